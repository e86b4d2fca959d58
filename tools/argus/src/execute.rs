//! Gets a result for each file: from the cache where it can, and from a VM where it must.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering},
};

use argus_bundle::Linked;
use argus_core::{
    digest::Digest,
    options::{Limits, RunOptions},
    ports::{Bundler, Cancel, Engine, Job, Reporter},
    result::{Failure, FileResult, InputsRead, Outcome, TestStatus},
    snapshot::{Entries, InlineWrite, SnapshotReport},
};
use argus_run_one::Runner;
use argus_snapshot::Updater;
use rayon::prelude::*;

use crate::{
    error::Error,
    history::History,
    pool::{self, Progress},
    result_cache::{ResultCache, has_written_snapshots},
    selection::TestFile,
    suite::Suite,
};

pub(crate) struct Choices {
    pub(crate) options: RunOptions,
    pub(crate) limits: Limits,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) workers: usize,
    /// How many tests may fail before no more files start. Zero is no limit.
    pub(crate) bail: usize,
    pub(crate) rerun: bool,
    pub(crate) release: bool,
}

pub(crate) struct Execution<'a> {
    pub(crate) suite: &'a Suite<'a>,
    pub(crate) choices: &'a Choices,
    pub(crate) cancel: &'a Cancel,
}

#[derive(Clone, Copy)]
pub(crate) struct Verdict {
    pub(crate) outcome: Outcome,
    pub(crate) has_written: bool,
}

impl Verdict {
    fn of(result: &FileResult) -> Self {
        Self { outcome: result.outcome, has_written: has_written_snapshots(result) }
    }
}

/// A file that has to run.
struct Pending<'a> {
    index: usize,
    file: &'a TestFile,
    key: Digest,
    snapshots: Entries,
}

enum Lookup<'a> {
    Known(Box<FileResult>),
    Unknown(Pending<'a>),
}

impl Execution<'_> {
    /// Gives each file's verdict, or `None` for a file that was cancelled or never started.
    pub(crate) fn run(
        &self,
        files: &[TestFile],
        reporter: &mut dyn Reporter,
    ) -> Result<Vec<Option<Verdict>>, Error> {
        let setup = self.suite.setup;
        let mut history = History::load(&setup.store, setup.root());
        let mut verdicts = vec![None; files.len()];
        let lookups: Vec<_> =
            files.par_iter().enumerate().map(|(index, file)| self.look_up(index, file)).collect();
        let mut pending = Vec::new();
        for (index, lookup) in lookups.into_iter().enumerate() {
            match lookup {
                Lookup::Unknown(job) => pending.push(job),
                Lookup::Known(result) => {
                    history.record(files[index].project, &result);
                    verdicts[index] = Some(Verdict::of(&result));
                    reporter.file_finished(index, *result);
                }
            }
        }
        // A failure is what the user waits for. Then the slowest, so that the workers end together.
        pending.sort_by_cached_key(|job| {
            Reverse(
                history.of(job.file).map_or((false, u64::MAX), |it| (it.failed, it.duration_ms)),
            )
        });

        let programs = match self.link(&pending) {
            // Ctrl-C reaches the compiler too.
            Err(_) if self.cancel.is_cancelled() => return Ok(verdicts),
            programs => programs?,
        };
        let updater =
            Updater::new(setup.root(), self.choices.options.update_snapshots, &write_inline);
        let failures = AtomicUsize::new(0);
        let has_bailed = || (1..=failures.load(Ordering::SeqCst)).contains(&self.choices.bail);
        pool::run(
            &pending,
            self.choices.workers,
            || self.cancel.is_cancelled() || has_bailed(),
            |job| {
                let result = self.run_file(job, &programs[&job.file.project], &updater)?;
                failures.fetch_add(failure_count(&result), Ordering::SeqCst);
                Some(result)
            },
            |job, progress| match progress {
                Progress::Started => reporter.file_started(job.index, &job.file.name),
                Progress::Finished(None) => {}
                Progress::Finished(Some(result)) => {
                    history.record(job.file.project, &result);
                    verdicts[job.index] = Some(Verdict::of(&result));
                    reporter.file_finished(job.index, result);
                }
            },
        );
        history.save(&setup.store);
        Ok(verdicts)
    }

    fn cache(&self) -> ResultCache<'_> {
        let Choices { env, options, .. } = self.choices;
        ResultCache { store: &self.suite.setup.store, env, seed: options.seed }
    }

    fn look_up<'a>(&self, index: usize, file: &'a TestFile) -> Lookup<'a> {
        let snapshots = match argus_snapshot::read(&self.suite.snapshot_path(file)) {
            Ok(snapshots) => snapshots,
            Err(error) => return Lookup::Known(Box::new(self.not_run(file, error.to_string()))),
        };
        let Choices { options, limits, release, rerun, .. } = self.choices;
        // Unless it orders the tests, the seed counts only for a file that reads it.
        let seed = if options.randomize { options.seed } else { 0 };
        let key = Digest::of_json(&(
            self.suite.digest(file),
            RunOptions { seed, ..options.clone() },
            (limits.wall_clock, limits.memory_bytes),
            release,
            &snapshots,
        ));
        match (!rerun).then(|| self.cache().get(key)).flatten() {
            Some(pass) => {
                Lookup::Known(Box::new(FileResult { vm: self.suite.vm.info.clone(), ..pass }))
            }
            None => Lookup::Unknown(Pending { index, file, key, snapshots }),
        }
    }

    fn not_run(&self, file: &TestFile, reason: String) -> FileResult {
        let config = &self.suite.setup.workspace.projects[file.project].config;
        FileResult {
            path: file.name.clone(),
            display_name: config.display_name.clone(),
            outcome: Outcome::InfrastructureFailure,
            vm: self.suite.vm.info.clone(),
            duration_ms: 0,
            cached: false,
            tests: Vec::new(),
            errors: vec![Failure::from_message(reason)],
            logs: Vec::new(),
            snapshots: SnapshotReport::default(),
            coverage: BTreeMap::new(),
            coverage_maps: BTreeMap::new(),
            inputs_read: InputsRead::default(),
        }
    }

    /// One program for each project that has a file to run.
    fn link(&self, pending: &[Pending]) -> Result<BTreeMap<usize, (Linked<'_>, Runner)>, Error> {
        let mut programs = BTreeMap::new();
        for (&project, loaded) in &self.suite.projects {
            let own = pending.iter().filter(|job| job.file.project == project);
            let mut names: Vec<_> = own.map(|job| job.file.name.clone()).collect();
            names.sort();
            if !names.is_empty() && !self.cancel.is_cancelled() {
                let linked = loaded.graph.link(&names, &self.suite.vm, self.choices.release)?;
                let runner = Runner::new(&self.suite.vm, linked.bytecode(), linked.placeholder())?;
                programs.insert(project, (linked, runner));
            }
        }
        Ok(programs)
    }

    fn run_file(
        &self,
        job: &Pending,
        (linked, runner): &(Linked, Runner),
        updater: &Updater,
    ) -> Option<FileResult> {
        let bundle = linked.bundle(&job.file.name);
        let mut result = runner.run(&Job {
            bundle: &bundle,
            prelude_maps: linked,
            options: &self.choices.options,
            limits: self.choices.limits,
            env: &self.choices.env,
            snapshots: &job.snapshots,
            cancel: self.cancel,
        });
        if self.cancel.is_cancelled() {
            return None;
        }
        updater.apply_to(&self.suite.snapshot_name(job.file), bundle.config.dialect, &mut result);
        self.cache().record(job.key, &result);
        Some(result)
    }
}

fn write_inline(name: &str, source: &str, writes: &[InlineWrite]) -> Result<String, String> {
    argus_transform::write_inline_snapshots(name, source, writes).map_err(|error| error.to_string())
}

fn failure_count(result: &FileResult) -> usize {
    let tests = result.tests.iter().filter(|test| test.status == TestStatus::Failed).count();
    tests.max(usize::from(result.outcome != Outcome::Passed))
}
