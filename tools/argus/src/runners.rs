//! One run on two runners. Jest gets the files that need Node as they become known, and a share of
//! the workers, while Hermes goes on with the others.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    mem,
    sync::{
        Mutex,
        mpsc::{self, Sender},
    },
    thread,
};

use argus_core::{
    ports::{Cancel, Reporter, Stop, TestFile},
    result::{Failure, FileResult, Outcome},
};
use argus_node::Jest;
use argus_run_one::TrialArgs;

use crate::{
    choices::Choices, error::Error, execute::Hermes, history::History, jest, pool::Workers,
    result_cache::has_written_snapshots, snapshots::SnapshotKeeper, suite::Suite,
};

/// About how many files Hermes runs in the time that Jest takes for one.
const COST_OF_JEST: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub(crate) outcome: Outcome,
    pub(crate) has_written: bool,
}

pub(crate) struct Runners<'a> {
    pub(crate) suite: &'a Suite<'a>,
    pub(crate) choices: &'a Choices,
    pub(crate) jest: &'a mut Jest,
    /// So many of the first files start before the others.
    pub(crate) urgent: usize,
}

impl Runners<'_> {
    /// Gives each file's verdict, or `None` for a file that was cancelled or never started.
    pub(crate) fn run(
        self,
        files: &[TestFile],
        cancel: &Cancel,
        reporter: &mut dyn Reporter,
    ) -> Result<Vec<Option<Verdict>>, Error> {
        let Self { suite, choices, jest, urgent } = self;
        let stop = Stop::new(cancel, choices.bail);
        let reason_of = |(index, file)| Some((index, suite.node_tests.get(file)?.clone()));
        let mut router = Router {
            files,
            urgent,
            reporter,
            snapshots: SnapshotKeeper::new(suite, files, choices.options.update_snapshots),
            history: History::load(&suite.setup.store, suite.setup.root()),
            verdicts: vec![None; files.len()],
            reasons: files.iter().enumerate().filter_map(reason_of).collect(),
            waiting: Vec::new(),
        };
        let for_hermes;
        (router.waiting, for_hermes) =
            (0..files.len()).partition(|index| router.reasons.contains_key(index));
        let environments = &jest::environments(suite.setup, jest.invocation.clone(), choices);
        let (jest, workers, stop) = (&Mutex::new(jest), &Workers::new(choices.workers), &stop);
        let (sender, events) = mpsc::channel();

        thread::scope(|scope| {
            let mut left = for_hermes.len();
            let (batch, mut relay) = router.batch(for_hermes, Runner::Hermes, &sender);
            let hermes = Hermes { suite, choices, environments, workers };
            let mut hermes = Some(scope.spawn(move || hermes.run(&batch, stop, &mut relay)));
            // Until a file starts, cached findings may still come, and they all go in one batch.
            let (mut has_started, mut is_jest_busy) = (false, false);
            while hermes.is_some() || is_jest_busy {
                match events.recv().expect("this holds a sender") {
                    Event::Started(index) => {
                        has_started = true;
                        router.reporter.file_started(index, &files[index].name);
                    }
                    Event::Finished(runner, index, result) => {
                        left -= usize::from(runner == Runner::Hermes);
                        router.finish(index, *result);
                    }
                    Event::Printed(line) => router.reporter.printed(&line),
                    Event::Ended(Runner::Hermes) => {
                        hermes.take().expect("it ends once").join().expect("it did not panic")?;
                        left = 0;
                    }
                    Event::Ended(Runner::Jest) => is_jest_busy = false,
                }
                let share = share_of_jest(choices.workers, router.waiting.len(), left);
                let is_due = hermes.is_none() || (has_started && share < choices.workers);
                if is_due && share > 0 && !is_jest_busy && !choices.hermes_only {
                    is_jest_busy = true;
                    let waiting = mem::take(&mut router.waiting);
                    let (batch, mut relay) = router.batch(waiting, Runner::Jest, &sender);
                    let run = move || jest.lock().unwrap().run(&batch, share, stop, &mut relay);
                    scope.spawn(move || workers.lend(share, run));
                }
            }
            Ok::<_, Error>(())
        })?;

        for index in mem::take(&mut router.waiting) {
            router.finish(index, suite.not_run(&files[index], refusal(&router.reasons[&index])));
        }
        for (index, result) in router.snapshots.finish() {
            router.report(index, result);
        }
        for (&index, reason) in &router.reasons {
            suite.decisions.note(&files[index], format!("needs Jest: {reason}"));
        }
        if choices.trials.are_wanted() && !router.reasons.is_empty() && !choices.hermes_only {
            router.reporter.printed(&format!("warning: {}", TrialArgs::NOT_UNDER_JEST));
        }
        router.history.save(&suite.setup.store);
        Ok(router.verdicts)
    }
}

/// The workers with which Jest would end about when Hermes does.
fn share_of_jest(workers: usize, for_jest: usize, for_hermes: usize) -> usize {
    let cost = for_jest * COST_OF_JEST;
    (workers * cost / (cost + for_hermes).max(1)).max(1).min(for_jest)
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
    urgent: usize,
    reporter: &'a mut dyn Reporter,
    snapshots: SnapshotKeeper<'a>,
    history: History,
    verdicts: Vec<Option<Verdict>>,
    /// Why a file needs Node, by its index in `files`.
    reasons: BTreeMap<usize, String>,
    /// The indexes of those that Jest has yet to be given.
    waiting: Vec<usize>,
}

impl Router<'_> {
    fn batch(
        &self,
        mut indexes: Vec<usize>,
        runner: Runner,
        sender: &Sender<Event>,
    ) -> (Vec<TestFile>, Relay) {
        // A failure is what the user waits for. Then the slowest, so that the workers end together.
        indexes.sort_by_cached_key(|&index| {
            let last_run = self.history.of(&self.files[index]);
            let last_run = last_run.map_or((false, u64::MAX), |run| (run.failed, run.duration_ms));
            Reverse((index < self.urgent, last_run))
        });
        let files = indexes.iter().map(|&index| self.files[index].clone()).collect();
        (files, Relay { runner, indexes, sender: sender.clone() })
    }

    fn finish(&mut self, index: usize, mut result: FileResult) {
        if let Some(reason) = result.needs_node {
            self.reasons.insert(index, reason);
            return self.waiting.push(index);
        }
        result.needs_node = self.reasons.get(&index).cloned();
        for (index, result) in self.snapshots.take(index, result) {
            self.report(index, result);
        }
    }

    fn report(&mut self, index: usize, result: FileResult) {
        self.history.record(self.files[index].project, &result);
        self.verdicts[index] =
            Some(Verdict { outcome: result.outcome, has_written: has_written_snapshots(&result) });
        self.reporter.file_finished(index, result);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Runner {
    Hermes,
    Jest,
}

/// A file is given by its index in the run.
enum Event {
    Started(usize),
    Finished(Runner, usize, Box<FileResult>),
    Printed(String),
    Ended(Runner),
}

/// Carries what a runner says of one batch to the thread that reports.
struct Relay {
    runner: Runner,
    /// The index in the run of each file of the batch.
    indexes: Vec<usize>,
    sender: Sender<Event>,
}

impl Reporter for Relay {
    fn file_started(&mut self, place: usize, _: &str) {
        self.sender.send(Event::Started(self.indexes[place])).ok();
    }

    fn file_finished(&mut self, place: usize, result: FileResult) {
        self.sender.send(Event::Finished(self.runner, self.indexes[place], result.into())).ok();
    }

    fn printed(&mut self, line: &str) {
        self.sender.send(Event::Printed(line.into())).ok();
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.sender.send(Event::Ended(self.runner)).ok();
    }
}
