//! Runs files on Hermes. It gets a result for each file: from the cache where it can, and from a VM
//! where it must.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use argus_bundle::{Build, FileSession, Linked};
use argus_core::{
    digest::Digest,
    names,
    options::RunOptions,
    ports::{Cancel, Job, Reporter, Stop, TestFile},
    question::Trace,
    result::{Failure, FileResult},
    snapshot::Entries,
    trials::Trials,
};
use argus_node::{Environments, protocol::OpenEnvironment};
use argus_run_one::{Extra, Inspector, Runner, shell_line};
use rayon::prelude::*;

use crate::{
    choices::Choices,
    environment::WithEnvironment,
    error::Error,
    explain,
    inputs::{Inputs, Key},
    measurements,
    pool::{self, Progress, Workers},
    result_cache::{Miss, ResultCache},
    suite::Suite,
};

pub(crate) struct Hermes<'a> {
    pub(crate) suite: &'a Suite<'a>,
    pub(crate) choices: &'a Choices,
    pub(crate) environments: &'a Environments,
    pub(crate) workers: &'a Workers,
}

/// A run of fewer files is one that somebody waits for, and does nothing for later runs.
const MIN_FILES_TO_OPTIMISE: usize = 10;

/// What runs the files of one project. The VMs are dropped before the pieces that they read.
struct Program<'a> {
    runner: Runner<'a>,
    linked: Linked<'a>,
}

/// A file that has to run.
struct Pending<'a> {
    index: usize,
    file: &'a TestFile,
    key: Key,
    snapshots: Entries,
    miss: Box<Miss>,
}

enum Lookup<'a> {
    Known(Box<FileResult>),
    Unknown(Pending<'a>),
}

impl Hermes<'_> {
    /// Starts the files in order, and reports each by its place in `files`. A file that was
    /// cancelled or never started gets no result.
    pub(crate) fn run(
        &self,
        files: &[TestFile],
        stop: &Stop,
        reporter: &mut dyn Reporter,
    ) -> Result<(), Error> {
        let lookups: Vec<_> =
            files.par_iter().enumerate().map(|(index, file)| self.look_up(index, file)).collect();
        let mut pending = Vec::new();
        for (index, lookup) in lookups.into_iter().enumerate() {
            match lookup {
                Lookup::Unknown(job) => pending.push(job),
                Lookup::Known(result) => reporter.file_finished(index, *result),
            }
        }

        if self.choices.profile_folder.is_some() && self.suite.vm.info.host.is_none() {
            return Err(Error::Usage(format!(
                "Hermes {} cannot profile a test: that needs Argus's host. `argus provision --provision` \
                 builds the app's own Hermes with it. --import-times works on any VM",
                self.suite.vm.info.release
            )));
        }
        let inspector = self.inspector(&pending)?;
        let programs = match self.link(&pending, inspector.as_ref(), &stop.cancel) {
            // Ctrl-C reaches the compiler too.
            Err(_) if stop.cancel.is_cancelled() => return Ok(()),
            programs => programs?,
        };
        let has_ended = AtomicBool::new(false);
        thread::scope(|scope| {
            // The optimiser is one more busy process.
            if pending.len() >= MIN_FILES_TO_OPTIMISE && self.choices.workers > 1 {
                let is_stopped = || has_ended.load(Ordering::Relaxed) || stop.is_due();
                let programs = programs.values();
                scope.spawn(move || programs.for_each(|it| it.linked.optimise(&is_stopped)));
            }
            self.run_pending(&pending, &programs, stop, reporter);
            has_ended.store(true, Ordering::Relaxed);
        });
        self.suite.projects.values().for_each(|project| project.disk.save_traces());
        for (&project, Program { runner, .. }) in &programs {
            let measured = runner.take_measurements();
            let name = self.suite.setup.workspace.projects[project].config.display_name.as_deref();
            measurements::deliver(&measured, name, self.choices, reporter)?;
        }
        Ok(())
    }

    fn run_pending(
        &self,
        pending: &[Pending],
        programs: &BTreeMap<usize, Program>,
        stop: &Stop,
        reporter: &mut dyn Reporter,
    ) {
        pool::run(
            pending,
            self.workers,
            || stop.is_due(),
            |job| {
                let program = &programs[&job.file.project];
                let (result, trace) = self.run_file(job, program, &stop.cancel)?;
                if pending.len() >= MIN_FILES_TO_OPTIMISE {
                    program.linked.count_uses(&trace);
                }
                // A file that needs Node has yet to get its verdict.
                if result.needs_node.is_none() {
                    stop.count_failures(&result);
                }
                Some(result)
            },
            |job, progress| match progress {
                Progress::Started => reporter.file_started(job.index, &job.file.name),
                Progress::Finished(None) => {}
                Progress::Finished(Some(result)) => reporter.file_finished(job.index, result),
            },
        );
    }

    fn inspector(&self, pending: &[Pending]) -> Result<Option<Inspector>, Error> {
        let (Some(port), [job]) = (self.choices.inspector_port, pending) else { return Ok(None) };
        let Suite { vm, setup, .. } = self.suite;
        Ok(Some(Inspector::listen(vm, port, setup.root(), &job.file.name)?))
    }

    /// What the host is to do for this many files of one project, if the VM has it.
    fn extra<'a>(&self, files: usize, inspector: Option<&'a Inspector>) -> Option<Extra<'a>> {
        if self.choices.profile_folder.is_some() && inspector.is_none() {
            return Some(Extra::Profiling);
        }
        let may_share = self.choices.may_share
            && (files > self.choices.workers || self.choices.trials.are_wanted());
        inspector.map(Extra::Debugging).or(may_share.then_some(Extra::Sharing))
    }

    fn inputs(&self) -> Inputs<'_> {
        Inputs { suite: self.suite, choices: self.choices }
    }

    fn cache<'a>(&'a self, file: &'a TestFile) -> ResultCache<'a> {
        ResultCache { inputs: self.inputs(), environments: Some(self.environments), file }
    }

    /// The pass or the need for Node that an earlier run found, if that still holds.
    pub(crate) fn known(&self, file: &TestFile) -> Option<FileResult> {
        let Lookup::Known(result) = self.look_up(0, file) else { return None };
        result.cached.then_some(*result)
    }

    fn look_up<'a>(&self, index: usize, file: &'a TestFile) -> Lookup<'a> {
        let snapshots = match argus_snapshot::read(&self.suite.snapshot_path(file)) {
            Ok(snapshots) => snapshots,
            Err(error) => {
                let why = Failure::from_message(error.to_string());
                return Lookup::Known(Box::new(self.suite.not_run(file, why)));
            }
        };
        let key = self.inputs().key(file, &snapshots);
        match self.cache(file).get(key) {
            Ok(pass) => {
                self.suite
                    .decisions
                    .note(file, "cached: nothing that it ran or read has changed".into());
                Lookup::Known(Box::new(FileResult { vm: self.suite.vm.info.clone(), ..pass }))
            }
            Err(miss) => {
                self.suite
                    .decisions
                    .note(file, format!("ran: {}", explain::some_of(&miss.reasons)));
                Lookup::Unknown(Pending { index, file, key, snapshots, miss })
            }
        }
    }

    /// One program for each project that has a file to run.
    fn link<'a>(
        &'a self,
        pending: &[Pending],
        inspector: Option<&'a Inspector>,
        cancel: &Cancel,
    ) -> Result<BTreeMap<usize, Program<'a>>, Error> {
        let mut programs = BTreeMap::new();
        for (&project, loaded) in &self.suite.projects {
            let own = pending.iter().filter(|job| job.file.project == project);
            let mut names: Vec<_> = own.map(|job| job.file.name.clone()).collect();
            names.sort();
            if !names.is_empty() && !cancel.is_cancelled() {
                let build =
                    Build { is_release: self.choices.release, is_debugged: inspector.is_some() };
                let linked = Linked::new(&loaded.disk, &names, &self.suite.vm, build)?;
                let extra = self.extra(names.len(), inspector);
                let runner = Runner::new(&self.suite.vm, linked.prelude(), extra)?;
                programs.insert(project, Program { runner, linked });
            }
        }
        Ok(programs)
    }

    fn environment(&self, file: &TestFile) -> Option<OpenEnvironment> {
        let project = &self.suite.setup.workspace.projects[file.project];
        Some(OpenEnvironment {
            environment: project.environment.live.clone()?,
            project: file.project,
            test_path: self.suite.setup.root().join(&file.name),
            conditions: project.config.resolve.export_conditions.clone(),
        })
    }

    fn run_file(
        &self,
        job: &Pending,
        program: &Program,
        cancel: &Cancel,
    ) -> Option<(FileResult, Trace)> {
        let Choices { options, trials, .. } = self.choices;
        let (mut first, mut trace, read_in_node) = self.run_once(job, program, options, cancel);
        first.flaky = job.miss.flakiness(&first);
        let trials = Trials {
            runs: trials.runs(),
            isolates_tests: trials.isolate_tests,
            options,
            run: &|options| self.run_once(job, program, options, cancel).0,
            command: &|flags| self.replay_command(job.file, flags),
            cancel,
        };
        let result = trials.after(first.clone());
        if cancel.is_cancelled() {
            return None;
        }
        // A debugger can change any value, and so any verdict.
        trace.is_unrepeatable |= self.choices.inspector_port.is_some();
        program.linked.narrow(&mut trace);
        first.flaky.clone_from(&result.flaky);
        self.cache(job.file).record(job.key, &first, &trace, read_in_node);
        Some((result, trace))
    }

    /// Also gives what a live environment read.
    fn run_once(
        &self,
        job: &Pending,
        Program { runner, linked }: &Program,
        options: &RunOptions,
        cancel: &Cancel,
    ) -> (FileResult, Trace, Vec<Digest>) {
        let (project, test) = (self.suite.project_of(job.file), &job.file.name);
        let last_trace = project.last_trace(test, self.inputs().is_filtered());
        let last_trace = last_trace.or_else(|| project.last_trace(test, false)).unwrap_or_default();
        let run = Job {
            test,
            project: &project.server.project,
            maps: &linked.program,
            options,
            limits: self.choices.limits,
            env: &self.choices.env,
            snapshots: &job.snapshots,
            cancel,
        };
        let session = FileSession::new(&linked.program, test, last_trace, cancel);
        let mut session =
            WithEnvironment::new(session, self.environments, self.environment(job.file));
        let (result, trace) = runner.run(&run, &mut session);
        (result, trace, session.close())
    }

    /// For the folder in which this command was given.
    fn replay_command(&self, file: &TestFile, flags: Vec<String>) -> String {
        let setup = self.suite.setup;
        let path = names::relative(
            &setup.cwd.to_string_lossy(),
            &setup.root().join(&file.name).to_string_lossy(),
        );
        let mut words = vec!["argus".into(), "--runTestsByPath".into(), path];
        words.extend(flags);
        if let [_, _, ..] = &setup.workspace.projects[..] {
            let name = &setup.workspace.projects[file.project].config.display_name;
            words.extend(name.iter().map(|name| format!("--selectProjects={name}")));
        }
        shell_line(words.into_iter().chain(self.choices.replayed.iter().cloned()))
    }
}
