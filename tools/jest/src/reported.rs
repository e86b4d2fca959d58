//! One file's result as `node/results.cjs` sends it.

use std::{collections::BTreeMap, fs, path::Path};

use argus_core::{
    coverage::{Counters, CoverageMap},
    names,
    result::{Excerpt, Failure, FileResult, LogEntry, Outcome, StackFrame, TestResult, TestStatus},
    snapshot::SnapshotReport,
};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ReportedFile {
    jest_version: String,
    duration_ms: u64,
    tests: Vec<TestResult>,
    errors: Vec<Failure>,
    logs: Vec<LogEntry>,
    snapshots: SnapshotReport,
    coverage: Counters,
    coverage_maps: BTreeMap<String, CoverageMap>,
}

impl ReportedFile {
    /// `blank` says which file this is. Names start from `root`.
    pub(crate) fn into_result(mut self, blank: FileResult, root: &Path) -> FileResult {
        let has_failed_test = self.tests.iter().any(|test| test.status == TestStatus::Failed);
        let outcome = if self.tests.is_empty() {
            Outcome::InfrastructureFailure
        } else if has_failed_test || !self.errors.is_empty() {
            Outcome::Failed
        } else {
            Outcome::Passed
        };
        let in_tests = self.tests.iter_mut().flat_map(|test| &mut test.failures);
        for failure in in_tests.chain(&mut self.errors) {
            failure.excerpt = excerpt(&failure.stack, root);
        }
        FileResult {
            outcome,
            duration_ms: self.duration_ms,
            tests: self.tests,
            errors: self.errors,
            logs: self.logs,
            snapshots: self.snapshots,
            coverage: self.coverage,
            coverage_maps: self.coverage_maps,
            jest_version: Some(self.jest_version),
            ..blank
        }
    }
}

fn excerpt(stack: &[StackFrame], root: &Path) -> Option<Excerpt> {
    stack.iter().find_map(|frame| match frame {
        StackFrame::Source { location, .. } if names::is_first_party(&location.path) => {
            Excerpt::around(location, &fs::read_to_string(root.join(&location.path)).ok()?)
        }
        _ => None,
    })
}
