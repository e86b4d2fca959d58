//! Carries a test's counters and maps through a build system, which passes on only LCOV.
//!
//! LCOV's own lines lose the columns and the statements, so their sums are not the report that
//! one run would give. Comments between the records hold the rest, and other readers skip them.

use std::{collections::BTreeMap, fmt::Write};

use serde_json::json;

use super::{Coverage, FileCoverage, projection::project};

const COMMENT: &str = "#argus ";

impl Coverage {
    /// Each record follows a comment for [`Measures`].
    pub fn lcov_to_merge(&self) -> String {
        let mut out = String::new();
        for (name, file) in &self.files {
            let _ = writeln!(out, "{COMMENT}{}", json!((name, file)));
            file.write_lcov(name, &mut out);
        }
        out
    }
}

/// By module, the sums for each map of it.
#[derive(Default)]
pub(crate) struct Measures(BTreeMap<String, Vec<FileCoverage>>);

impl Measures {
    /// Takes one record. False if it is another tool's.
    pub(crate) fn add(&mut self, record: &str) -> bool {
        let comment = record.lines().find_map(|line| line.strip_prefix(COMMENT));
        let decoded = comment.and_then(|it| serde_json::from_str::<(_, FileCoverage)>(it).ok());
        let Some((name, new)) = decoded else { return false };
        let sums = self.0.entry(name).or_default();
        match sums.iter_mut().find(|sum| (sum.origin, &sum.map) == (new.origin, &new.map)) {
            Some(sum) => sum.add(&new.counters),
            None => sums.push(new),
        }
        true
    }

    pub(crate) fn into_coverage(self) -> Coverage {
        let merged = self.0.into_iter().filter_map(|(name, mut sums)| {
            sums.sort_by_key(|sum| sum.origin);
            let file = sums.into_iter().reduce(|mut file, other| {
                file.add(&project(&other.counters, &other.map, &file.map));
                file
            });
            Some((name, file?))
        });
        Coverage { files: merged.collect() }
    }
}
