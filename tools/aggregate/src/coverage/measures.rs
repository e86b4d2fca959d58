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

#[cfg(test)]
mod tests {
    use argus_core::coverage::{CoverageMap, Point, Range};

    use super::*;
    use crate::coverage::Origin;

    /// Each statement is a line and its count.
    fn record(origin: Origin, statements: &[(u32, u64)]) -> String {
        let range = |&(line, _): &(u32, u64)| {
            let point = Point { line, column: 0 };
            Range { start: point, end: point }
        };
        let counters = statements.iter().map(|(_, count)| *count).collect();
        let map = CoverageMap {
            statements: statements.iter().map(range).collect(),
            ..CoverageMap::default()
        };
        Coverage { files: [("a.js".into(), FileCoverage { origin, map, counters })].into() }
            .lcov_to_merge()
    }

    fn lines(records: &[&str]) -> Vec<(u32, u64)> {
        let mut measures = Measures::default();
        assert!(records.iter().all(|record| measures.add(record)));
        measures.into_coverage().files["a.js"].lines().into_iter().collect()
    }

    #[test]
    fn a_module_has_the_map_of_hermes_or_else_of_jest() {
        let untested = record(Origin::Untested, &[(1, 0), (2, 0)]);
        let jest = record(Origin::Jest, &[(3, 7), (1, 2)]);
        let hermes = record(Origin::Hermes, &[(1, 1), (2, 0)]);
        assert_eq!(lines(&[&untested, &jest]), [(1, 2), (3, 7)]);
        assert_eq!(lines(&[&untested, &jest, &hermes, &hermes]), [(1, 4), (2, 0)]);
    }
}
