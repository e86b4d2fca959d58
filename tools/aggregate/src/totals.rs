//! The counts that every summary gives.

use argus_core::{
    exit::Exit,
    result::{FileResult, Outcome, TestStatus},
};

#[derive(Default)]
pub(crate) struct Totals {
    pub files: FileTotals,
    pub tests: TestTotals,
    pub snapshots: SnapshotTotals,
}

#[derive(Default)]
pub(crate) struct FileTotals {
    pub passed: usize,
    pub failed: usize,
    /// Those that gave no verdict.
    pub errored: usize,
    pub skipped: usize,
    pub cached: usize,
    pub flaky: usize,
    /// Those that Jest ran.
    pub on_node: usize,
}

#[derive(Default)]
pub(crate) struct TestTotals {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub todo: usize,
    /// A part of `passed`.
    pub flaky: usize,
    pub all: usize,
}

#[derive(Default)]
pub(crate) struct SnapshotTotals {
    pub matched: usize,
    pub unmatched: Spread,
    pub added: Spread,
    pub updated: Spread,
    pub obsolete: Spread,
    pub removed: Spread,
}

/// A number of snapshots, and the number of files that they are in.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spread {
    pub snapshots: usize,
    pub files: usize,
}

impl Spread {
    fn add(&mut self, snapshots: usize) {
        self.snapshots += snapshots;
        self.files += usize::from(snapshots > 0);
    }
}

impl SnapshotTotals {
    pub(crate) fn all(&self) -> usize {
        self.matched + self.unmatched.snapshots + self.added.snapshots + self.updated.snapshots
    }
}

/// Whether the file passed without running a test.
pub(crate) fn is_skipped(file: &FileResult) -> bool {
    file.outcome == Outcome::Passed
        && !file.tests.is_empty()
        && file.tests.iter().all(|test| test.status == TestStatus::Skipped)
}

/// The outcome decides, but a result that holds a failure never passes.
pub(crate) fn exit_of(file: &FileResult) -> Exit {
    let has_failure =
        !file.errors.is_empty() || file.tests.iter().any(|test| test.status == TestStatus::Failed);
    Exit::from(file.outcome).max(if has_failure { Exit::Failed } else { Exit::Passed })
}

impl Totals {
    pub(crate) fn of(files: &[FileResult]) -> Self {
        let mut totals = Self::default();
        for file in files {
            totals.add(file);
        }
        totals
    }

    pub(crate) fn add(&mut self, file: &FileResult) {
        *match exit_of(file) {
            Exit::Passed if is_skipped(file) => &mut self.files.skipped,
            Exit::Passed => &mut self.files.passed,
            Exit::Failed => &mut self.files.failed,
            Exit::Error => &mut self.files.errored,
        } += 1;
        self.files.cached += usize::from(file.cached);
        self.files.flaky += usize::from(file.flaky.is_some());
        self.files.on_node += usize::from(file.jest_version.is_some());
        for test in &file.tests {
            *match test.status {
                TestStatus::Passed => &mut self.tests.passed,
                TestStatus::Failed => &mut self.tests.failed,
                TestStatus::Skipped => &mut self.tests.skipped,
                TestStatus::Todo => &mut self.tests.todo,
            } += 1;
            self.tests.flaky += usize::from(test.is_flaky());
            self.tests.all += 1;
        }
        let (totals, snapshots) = (&mut self.snapshots, &file.snapshots);
        totals.matched += snapshots.matched as usize;
        totals.unmatched.add(snapshots.unmatched as usize);
        totals.added.add(snapshots.added as usize);
        totals.updated.add(snapshots.updated as usize);
        totals.obsolete.add(snapshots.obsolete.len());
        totals.removed.add(snapshots.removed.len());
    }
}
