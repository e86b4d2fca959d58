use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use crate::{
    options::{Limits, RunOptions},
    ports::SourceMaps,
    program::TestBundle,
    result::FileResult,
    snapshot::Entries,
};

/// Runs test files that were linked against one prelude.
pub trait Engine: Sync {
    /// Never fails: whatever goes wrong is the file's outcome.
    fn run(&self, job: &Job<'_>) -> FileResult;
}

/// One run of one test file.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub bundle: &'a TestBundle,
    pub prelude_maps: &'a dyn SourceMaps,
    pub options: &'a RunOptions,
    pub limits: Limits,
    /// What the test sees as `process.env`.
    pub env: &'a BTreeMap<String, String>,
    /// The entries of the test file's snapshot file.
    pub snapshots: &'a Entries,
    pub cancel: &'a Cancel,
}

/// Asks running jobs to stop. Clones share one flag. A stopped job is an infrastructure failure.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }

    /// For a signal handler to set.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }
}
