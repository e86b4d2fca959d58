//! The results of files that passed, kept until anything that they depend on changes.
//!
//! What is known before a run goes in the key. What the run turned out to read (environment
//! variables, the seed, the host's answers) is checked against the entry.

use argus_core::{
    digest::Digest,
    ports::TestFile,
    result::{FileResult, Outcome, TestResult},
};
use argus_files::Store;
use serde::{Deserialize, Serialize};

use crate::inputs::Inputs;

/// The entries of one test file.
pub(crate) struct ResultCache<'a> {
    pub(crate) inputs: Inputs<'a>,
    pub(crate) file: &'a TestFile,
}

#[derive(Serialize, Deserialize)]
struct Entry<R> {
    /// A digest, so that no secret reaches the disk.
    surroundings: Digest,
    result: R,
}

impl ResultCache<'_> {
    pub(crate) fn get(&self, key: Digest) -> Option<FileResult> {
        let entry: Entry<FileResult> =
            serde_json::from_slice(&self.store().get_bytes(key)?).ok()?;
        (entry.surroundings == self.inputs.found(self.file, &entry.result.inputs_read)?)
            .then_some(FileResult { cached: true, ..entry.result })
    }

    /// Keeps a clean pass, or the finding that the file needs Node, which spares it a VM next time.
    /// Any other result withdraws the pass that `--rerun` has just disproved.
    pub(crate) fn record(&self, key: Digest, result: &FileResult) {
        // On ext4, to replace a file takes three times as long as to remove it and write another.
        self.store().remove(key);
        if (is_repeatable(result) || result.needs_node.is_some())
            && let Some(surroundings) = self.inputs.found(self.file, &result.inputs_read)
        {
            let entry = Entry { surroundings, result };
            self.store().put_bytes(key, &serde_json::to_vec(&entry).expect("results are JSON"));
        }
    }

    fn store(&self) -> &Store {
        &self.inputs.suite.setup.store
    }
}

fn is_repeatable(result: &FileResult) -> bool {
    result.outcome == Outcome::Passed
        && !has_written_snapshots(result)
        && !result.tests.iter().any(TestResult::is_flaky)
}

pub(crate) fn has_written_snapshots(FileResult { snapshots, .. }: &FileResult) -> bool {
    snapshots.added + snapshots.updated > 0 || !snapshots.removed.is_empty()
}
