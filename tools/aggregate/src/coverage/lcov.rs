//! LCOV's tracefile format.

use std::{collections::BTreeSet, fmt::Write};

use super::{Coverage, FileCoverage};
use crate::text;

impl Coverage {
    pub fn lcov(&self) -> String {
        let mut out = String::new();
        for (name, file) in &self.files {
            file.write_lcov(name, &mut out);
        }
        out
    }
}

impl FileCoverage {
    pub(super) fn write_lcov(&self, name: &str, out: &mut String) {
        let summary = self.summary();
        let _ = writeln!(out, "TN:\nSF:{}", text::one_line(name));
        // Readers key functions by name, and end the name at a comma.
        let mut taken = BTreeSet::new();
        let mut counts = String::new();
        for (index, (function, count)) in self.functions().enumerate() {
            let mut name = text::one_line(&function.name).replace(',', "_");
            if !taken.insert(name.clone()) {
                let _ = write!(name, "_{index}");
            }
            let _ = writeln!(out, "FN:{},{name}", function.declaration.start.line);
            let _ = writeln!(counts, "FNDA:{count},{name}");
        }
        let (functions, lines, branches) = (summary.functions, summary.lines, summary.branches);
        let _ = write!(out, "FNF:{}\nFNH:{}\n{counts}", functions.total, functions.covered);
        for (line, count) in self.lines() {
            let _ = writeln!(out, "DA:{line},{count}");
        }
        let _ = writeln!(out, "LF:{}\nLH:{}", lines.total, lines.covered);
        for (block, (branch, arms)) in self.branches().enumerate() {
            for (arm, count) in arms.iter().enumerate() {
                let _ = writeln!(out, "BRDA:{},{block},{arm},{count}", branch.range.start.line);
            }
        }
        let _ = writeln!(out, "BRF:{}\nBRH:{}\nend_of_record", branches.total, branches.covered);
    }
}
