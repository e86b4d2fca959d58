//! The results of files that passed, kept until anything that they depend on changes.
//!
//! The key is what is known before a run, with the trace of its questions and their answers. The
//! variables, the seed and the date that the run turned out to read are checked against the entry.

use std::time::UNIX_EPOCH;

use argus_core::{
    digest::Digest,
    ports::TestFile,
    question::Trace,
    result::{FileResult, InputsRead, Outcome, TestResult},
};
use argus_files::Store;
use argus_node::Environments;
use serde::{Deserialize, Serialize};

use crate::inputs::Inputs;

/// The entries of one test file.
pub(crate) struct ResultCache<'a> {
    pub(crate) inputs: Inputs<'a>,
    /// Without these, no result of a live environment holds.
    pub(crate) environments: Option<&'a Environments>,
    pub(crate) file: &'a TestFile,
}

#[derive(Serialize, Deserialize)]
struct Entry<R> {
    /// A digest, so that no secret reaches the disk.
    surroundings: Digest,
    /// What a live `testEnvironment` read.
    read_in_node: Vec<Digest>,
    result: R,
}

impl ResultCache<'_> {
    /// Asks again what the file asked when it last ran.
    pub(crate) fn get(&self, key: Digest) -> Option<FileResult> {
        let (project, test) = (self.inputs.suite.project_of(self.file), &self.file.name);
        let questions = project.last_trace(test, self.inputs.is_filtered())?;
        let key = Digest::of_set(vec![key, project.digest_of_answers(test, &questions)]);
        let entry: Entry<FileResult> =
            serde_json::from_slice(&self.store().get_bytes(key)?).ok()?;
        let read = &entry.result.inputs_read;
        let now = UNIX_EPOCH.elapsed().ok()?.as_millis().try_into().ok()?;
        let is_valid = entry.surroundings == self.surroundings(read)
            && self.environments.is_none_or(|it| it.are_current(&entry.read_in_node))
            && read.day.is_none_or(|(start, end)| (start..end).contains(&now));
        is_valid.then_some(FileResult { cached: true, ..entry.result })
    }

    /// Keeps a clean pass, or the finding that the file needs Node, which spares it a VM next time.
    /// Any other result withdraws the pass that `--rerun` has just disproved.
    pub(crate) fn record(
        &self,
        key: Digest,
        result: &FileResult,
        trace: &Trace,
        read_in_node: Vec<Digest>,
    ) {
        let project = self.inputs.suite.project_of(self.file);
        let answers = project.note_trace(&self.file.name, self.inputs.is_filtered(), trace);
        let key = Digest::of_set(vec![key, answers]);
        // On ext4, to replace a file takes three times as long as to remove it and write another.
        self.store().remove(key);
        if !trace.is_unrepeatable && (is_repeatable(result) || result.needs_node.is_some()) {
            let entry = Entry {
                surroundings: self.surroundings(&result.inputs_read),
                read_in_node,
                result,
            };
            self.store().put_bytes(key, &serde_json::to_vec(&entry).expect("results are JSON"));
        }
    }

    /// A live environment is given the project's path and options, and the variables that a setup set.
    fn surroundings(&self, read: &InputsRead) -> Digest {
        let project = &self.inputs.suite.setup.workspace.projects[self.file.project];
        let variables = self.environments.map(|it| &it.variables);
        let given = |live| self.store().conceal("environment", &(live, variables));
        Digest::of_json(&(self.inputs.found(read), project.environment.live.as_ref().map(given)))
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
