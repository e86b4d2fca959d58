//! One run on two runners: Hermes first, then Jest for every file that turned out to need Node.

use std::{cmp::Reverse, collections::BTreeMap};

use argus_core::{
    ports::{Cancel, Reporter, Stop, TestFile},
    result::{Failure, FileResult, Outcome},
};
use argus_node::Jest;

use crate::{
    choices::Choices, error::Error, execute::Hermes, history::History, jest,
    result_cache::has_written_snapshots, snapshots::SnapshotKeeper, suite::Suite,
};

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub(crate) outcome: Outcome,
    pub(crate) has_written: bool,
}

pub(crate) struct Runners<'a> {
    pub(crate) suite: &'a Suite<'a>,
    pub(crate) choices: &'a Choices,
    pub(crate) jest: &'a mut Jest,
}

impl Runners<'_> {
    /// Gives each file's verdict, or `None` for a file that was cancelled or never started.
    pub(crate) fn run(
        self,
        files: &[TestFile],
        cancel: &Cancel,
        reporter: &mut dyn Reporter,
    ) -> Result<Vec<Option<Verdict>>, Error> {
        let Self { suite, choices, jest } = self;
        let stop = Stop::new(cancel, choices.bail);
        let reason_of = |(index, file)| Some((index, suite.node_tests.get(file)?.clone()));
        let mut router = Router {
            files,
            reporter,
            snapshots: SnapshotKeeper::new(suite, files, choices.options.update_snapshots),
            history: History::load(&suite.setup.store, suite.setup.root()),
            verdicts: vec![None; files.len()],
            reasons: files.iter().enumerate().filter_map(reason_of).collect(),
            batch: Vec::new(),
        };

        let for_hermes = (0..files.len()).filter(|index| !router.reasons.contains_key(index));
        let batch = router.begin_batch(for_hermes.collect());
        let environments = &jest::environments(suite.setup, jest.invocation.clone(), choices);
        Hermes { suite, choices, environments }.run(&batch, &stop, &mut router)?;

        let batch = router.begin_batch(router.reasons.keys().copied().collect());
        if choices.hermes_only {
            for (place, file) in batch.iter().enumerate() {
                let refusal = refusal(&router.reasons[&router.batch[place]]);
                router.file_finished(place, suite.not_run(file, refusal));
            }
        } else {
            jest.run(&batch, &stop, &mut router);
        }
        for (index, result) in router.snapshots.finish() {
            router.report(index, result);
        }
        router.history.save(&suite.setup.store);
        Ok(router.verdicts)
    }
}

fn refusal(reason: &str) -> Failure {
    Failure {
        hint: Some("Without --hermes-only, it runs under the project's Jest.".to_owned()),
        ..Failure::from_message(format!("This file needs Node: {reason}."))
    }
}

/// Stands between a runner and the run's reporter, and holds back the files that need Node.
struct Router<'a> {
    files: &'a [TestFile],
    reporter: &'a mut dyn Reporter,
    snapshots: SnapshotKeeper<'a>,
    history: History,
    verdicts: Vec<Option<Verdict>>,
    /// Why a file needs Node, by its index in `files`.
    reasons: BTreeMap<usize, String>,
    /// The index in `files` of each file that the current runner was given.
    batch: Vec<usize>,
}

impl Router<'_> {
    fn begin_batch(&mut self, mut indexes: Vec<usize>) -> Vec<TestFile> {
        // A failure is what the user waits for. Then the slowest, so that the workers end together.
        indexes.sort_by_cached_key(|&index| {
            let last_run = self.history.of(&self.files[index]);
            Reverse(last_run.map_or((false, u64::MAX), |run| (run.failed, run.duration_ms)))
        });
        self.batch = indexes;
        self.batch.iter().map(|&index| self.files[index].clone()).collect()
    }

    fn report(&mut self, index: usize, result: FileResult) {
        self.history.record(self.files[index].project, &result);
        self.verdicts[index] =
            Some(Verdict { outcome: result.outcome, has_written: has_written_snapshots(&result) });
        self.reporter.file_finished(index, result);
    }
}

impl Reporter for Router<'_> {
    fn file_started(&mut self, place: usize, path: &str) {
        self.reporter.file_started(self.batch[place], path);
    }

    fn file_finished(&mut self, place: usize, mut result: FileResult) {
        let index = self.batch[place];
        if let Some(reason) = result.needs_node {
            self.reasons.insert(index, reason);
            return;
        }
        result.needs_node = self.reasons.get(&index).cloned();
        for (index, result) in self.snapshots.take(index, result) {
            self.report(index, result);
        }
    }

    fn printed(&mut self, line: &str) {
        self.reporter.printed(line);
    }
}
