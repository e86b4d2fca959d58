//! One turn of the watch: load the project afresh, choose the files, run them.

use std::{
    collections::{BTreeMap, BTreeSet},
    panic,
    path::PathBuf,
    sync::mpsc::{Receiver, Sender},
    thread,
    time::SystemTime,
};

use argus_aggregate::ReportArgs;
use argus_core::{
    ports::{Cancel, TestFile},
    result::Outcome,
};

use super::{
    event::{Event, Key},
    folders::Folders,
    scope::Scope,
    screen,
};
use crate::{
    args::{SuiteArgs, values},
    choices::Choices,
    error::Error,
    inputs::{self, Change, Changes, Inputs, Record},
    output,
    reports::Reports,
    selection::{self, Discovered, Since},
    setup::Setup,
    suite::Suite,
    test_run::TestRun,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trigger {
    /// The watch began, or its scope or a filter is new.
    Selection,
    Change,
    Again,
    UpdateSnapshots,
}

type Changed = BTreeMap<TestFile, Change>;

pub(super) enum Next {
    Run(Trigger),
    Wait,
    Quit,
}

pub(super) struct Watch {
    pub(super) args: SuiteArgs,
    pub(super) report: ReportArgs,
    /// The patterns that the command began with, which may have said where the project is.
    pub(super) origin: Vec<String>,
    pub(super) scope: Scope,
    /// Each file's inputs when it was last considered. `None` after an error.
    pub(super) seen: Option<BTreeMap<TestFile, Record>>,
    pub(super) last_run: BTreeSet<TestFile>,
    /// The files that failed, or were interrupted, in their last run.
    pub(super) not_passed: BTreeSet<TestFile>,
    /// The files that went first in the last run.
    pub(super) ran_the_edit: BTreeSet<TestFile>,
    /// Of the last run.
    pub(super) explanation: Vec<String>,
    pub(super) last_error: Option<String>,
    pub(super) was_cut_short: bool,
    pub(super) is_change_waiting: bool,
    pub(super) folders: Folders,
    pub(super) sender: Sender<Event>,
    pub(super) events: Receiver<Event>,
}

/// Tells the event loop that the run is over, even if it panicked.
struct EndNotice(Sender<Event>);

impl Drop for EndNotice {
    fn drop(&mut self) {
        self.0.send(Event::RunEnded).ok();
    }
}

impl Watch {
    /// Digests decide what is affected. File events only say when to look.
    pub(super) fn cycle(&mut self, trigger: Trigger) -> Result<Next, Error> {
        let started = SystemTime::now();
        let select = &self.args.select;
        select.name_pattern.as_deref().map(values::pattern).transpose().map_err(Error::Usage)?;
        let setup = Setup::for_run(&self.args, &self.origin)?;
        let discovered = selection::discover(&setup, select)?;
        let matching = selection::matching(&setup, select, &discovered.tests)?;
        let files = selection::share(matching, select.shard);
        let suite = Suite::load_following(&setup, &self.args, files, true)?;

        let choices = Choices::new(&setup, &self.args)?;
        let inputs = Inputs { suite: &suite, choices: &choices };
        self.not_passed.retain(|file| setup.root().join(&file.name).exists());
        let changed = self.renew_records(inputs, trigger);
        let chosen = self.choose(inputs, changed.as_ref(), trigger);
        self.last_error = None;
        let Some(mut files) = chosen? else {
            self.is_change_waiting |= self.folders.follow(&suite)?;
            return Ok(Next::Wait);
        };

        let mut changed = changed.unwrap_or_default();
        if self.was_cut_short {
            changed.extend(self.ran_the_edit.iter().map(|it| (it.clone(), Change::ToWhatItRan)));
        }
        self.ran_the_edit = files
            .iter()
            .filter(|it| changed.get(it) == Some(&Change::ToWhatItRan))
            .cloned()
            .collect();
        files.sort_by_key(|file| !self.ran_the_edit.contains(file));
        screen::clear();
        self.last_run = files.iter().cloned().collect();
        let next = if files.is_empty() {
            self.is_change_waiting |= self.folders.follow(&suite)?;
            output::say(match self.scope {
                _ if suite.files.is_empty() => "No test file matches.",
                Scope::Failed => "No test file is failing.",
                _ => "No test file is affected by a change yet.",
            });
            if self.report.output_file.is_some() {
                // Editors know this sentence of Jest's, and wait for a report after it.
                output::note("No tests found related to files changed since last commit.");
                let (args, flags) = (&self.args, &self.report);
                let choices = &Choices::new(&setup, args)?;
                Reports { setup: &setup, args, flags, choices }.write_empty()?;
            }
            Next::Wait
        } else {
            self.run(inputs, &discovered, &files, &changed, trigger, started)?
        };
        if matches!(next, Next::Wait) {
            self.show_keys();
        }
        Ok(next)
    }

    pub(super) fn show_keys(&self) {
        screen::keys(&self.args.select, self.scope);
    }

    /// Gives the files whose inputs have changed since the last turn, if there was one.
    fn renew_records(&mut self, inputs: Inputs, trigger: Trigger) -> Option<Changed> {
        let mut before = self.seen.take();
        let (mut now, mut changed) = (BTreeMap::new(), Changed::new());
        for file in &inputs.suite.files {
            let record = before.as_mut().and_then(|records| records.remove(file));
            let change = match &record {
                Some(record) => inputs.change_since(file, record),
                None => (trigger != Trigger::Selection).then_some(Change::ToWhatItRan),
            };
            changed.extend(change.map(|change| (file.clone(), change)));
            let record = record.filter(|_| change.is_none());
            now.insert(file.clone(), record.unwrap_or_else(|| inputs.record(file)));
        }
        self.seen = Some(now);
        before.map(|_| changed)
    }

    /// `None` when a change has touched no test, so that the screen stays as it is.
    fn choose(
        &self,
        inputs: Inputs,
        changed: Option<&Changed>,
        trigger: Trigger,
    ) -> Result<Option<Vec<TestFile>>, Error> {
        let (suite, select) = (inputs.suite, &self.args.select);
        let mut wanted = self.not_passed.clone();
        if let Some(changed) = changed {
            let lost_one = self.last_run.iter().any(|file| !suite.files.contains(file));
            if trigger == Trigger::Change && changed.is_empty() && !lost_one && !self.was_cut_short
            {
                return Ok(None);
            }
            let may_differ = |(file, change): &(&TestFile, &Change)| {
                **change == Change::ToWhatItRan || !selection::has_cached_pass(inputs, file)
            };
            let mut worth_showing: Vec<_> = changed.iter().filter(may_differ).collect();
            // Passes that still hold would scroll the news away, and are shown only if there is none.
            if worth_showing.is_empty() {
                worth_showing.extend(changed);
            }
            wanted.extend(worth_showing.into_iter().map(|(file, _)| file.clone()));
        }
        match trigger {
            _ if self.scope == Scope::Failed => wanted.clone_from(&self.not_passed),
            _ if self.scope == Scope::All => wanted.extend(suite.files.clone()),
            Trigger::Again | Trigger::UpdateSnapshots => wanted.extend(self.last_run.clone()),
            Trigger::Change if changed.is_some() => {}
            Trigger::Change | Trigger::Selection => {
                wanted.extend(self.starting_files(suite)?);
                // The watch can follow what these read only once they have run.
                wanted.extend(selection::unpredictable(inputs));
            }
        }
        let allowed = if select.related {
            selection::affected(suite, &self.args)?
        } else {
            suite.files.clone()
        };
        Ok(Some(allowed.into_iter().filter(|file| wanted.contains(file)).collect()))
    }

    /// What uncommitted changes affect; under a filter or outside git, everything.
    fn starting_files(&self, suite: &Suite) -> Result<BTreeSet<TestFile>, Error> {
        let select = &self.args.select;
        let everything = || suite.files.iter().cloned().collect();
        match select.since() {
            Some(since) => selection::changed_since(suite, since),
            None if select.all || !select.is_everything() => Ok(everything()),
            None => {
                Ok(selection::changed_since(suite, Since::Head).unwrap_or_else(|_| everything()))
            }
        }
    }

    fn run(
        &mut self,
        inputs: Inputs,
        discovered: &Discovered,
        files: &[TestFile],
        changed: &Changed,
        trigger: Trigger,
        started: SystemTime,
    ) -> Result<Next, Error> {
        let suite = inputs.suite;
        let (mut args, report) = (self.args.clone(), self.report.clone());
        args.run.rerun |= trigger == Trigger::Again;
        args.run.update_snapshots |= trigger == Trigger::UpdateSnapshots;
        let reason = |file: &TestFile| match changed.get(file) {
            Some(Change::ToWhatItRan) => "something that it ran or read has changed",
            Some(Change::WithinReach) => "something that it imports has changed",
            None if self.not_passed.contains(file) => "it did not pass last time",
            None => "the watch's mode and filters take it in",
        };
        let selected: Vec<_> = files.iter().map(|it| (it.clone(), reason(it).to_owned())).collect();
        let run = TestRun {
            suite,
            discovered,
            args: &args,
            report: &report,
            started,
            is_watching: true,
            urgent: self.ran_the_edit.len(),
            selected: &selected,
        };
        let cancel = Cancel::default();
        let notice = EndNotice(self.sender.clone());
        let (finished, next) = thread::scope(|scope| {
            let running = scope.spawn(|| {
                let _notice = notice;
                run.run(files, &cancel)
            });
            // An update changes the test files itself.
            let next = self.attend(suite, &cancel, !args.run.update_snapshots);
            if next.is_err() {
                cancel.cancel();
            }
            (running.join().unwrap_or_else(|payload| panic::resume_unwind(payload)), next)
        });
        if matches!(next, Ok(Next::Quit)) {
            return next;
        }
        let finished = finished?;
        self.explanation = finished.explanation;
        for (file, verdict) in files.iter().zip(finished.verdicts) {
            if verdict.is_some_and(|verdict| verdict.outcome == Outcome::Passed) {
                self.not_passed.remove(file);
            } else {
                self.not_passed.insert(file.clone());
            }
            let record = self.seen.as_mut().and_then(|seen| seen.get_mut(file));
            if let Some((record, verdict)) = record.zip(verdict) {
                *record = inputs.after_run(file, record, verdict.has_written);
            }
        }
        // The run may have read from places that were not watched yet.
        self.is_change_waiting |= self.folders.follow(suite)?;
        self.was_cut_short = matches!(next, Ok(Next::Run(_)));
        next
    }

    /// Handles events until the run ends. A key stops the run, and so does a save that outdates it.
    fn attend(&mut self, suite: &Suite, cancel: &Cancel, may_restart: bool) -> Result<Next, Error> {
        self.is_change_waiting |= self.folders.follow(suite)?;
        let outdates = |paths: &[PathBuf]| {
            let changes = Changes { changed: paths.to_vec(), added: Vec::new() };
            // The run writes snapshots itself.
            let is_own_write = |file: &TestFile| paths.contains(&suite.snapshot_path(file));
            !inputs::reading(suite, &changes).iter().all(is_own_write)
        };
        let mut next = Next::Wait;
        loop {
            match self.events.recv() {
                Ok(Event::RunEnded) | Err(_) => return Ok(next),
                Ok(Event::Quit | Event::Key(Key::Char('q') | Key::EndOfInput)) => {
                    cancel.cancel();
                    next = Next::Quit;
                }
                Ok(Event::Key(
                    Key::Enter | Key::Escape | Key::Char('a' | 'f' | 'o' | 'p' | 't'),
                )) => {
                    cancel.cancel();
                }
                Ok(Event::Changed(paths)) if self.folders.notice(&paths) => {
                    self.is_change_waiting = true;
                    if may_restart && !cancel.is_cancelled() && outdates(&paths) {
                        cancel.cancel();
                        next = Next::Run(Trigger::Change);
                    }
                }
                Ok(Event::Key(_) | Event::Changed(_)) => {}
            }
        }
    }
}
