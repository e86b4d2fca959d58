//! The Hermes engine. It gets a result for each file: from the cache where it can, and from a VM
//! where it must.

use std::collections::BTreeMap;

use argus_bundle::Linked;
use argus_core::{
    digest::Digest,
    ports::{Bundler, Cancel, Engine, Job, Reporter, Stop, TestFile},
    result::{Failure, FileResult},
    snapshot::Entries,
};
use argus_run_one::{Replayed, Runner, run_with_answers};
use rayon::prelude::*;

use crate::{
    choices::Choices,
    error::Error,
    inputs::Inputs,
    pool::{self, Progress},
    result_cache::ResultCache,
    suite::Suite,
};

pub(crate) struct Hermes<'a> {
    pub(crate) suite: &'a Suite<'a>,
    pub(crate) choices: &'a Choices,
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

impl Engine for Hermes<'_> {
    type Error = Error;

    fn run(
        &mut self,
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

        let programs = match self.link(&pending, &stop.cancel) {
            // Ctrl-C reaches the compiler too.
            Err(_) if stop.cancel.is_cancelled() => return Ok(()),
            programs => programs?,
        };
        pool::run(
            &pending,
            self.choices.workers,
            || stop.is_due(),
            |job| {
                let program = &programs[&job.file.project];
                let result = self.run_file(job, program, &stop.cancel)?;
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
        self.suite.projects.values().for_each(|project| project.graph.save_requests());
        Ok(())
    }
}

impl Hermes<'_> {
    fn inputs(&self) -> Inputs<'_> {
        Inputs { suite: self.suite, choices: self.choices }
    }

    fn cache<'a>(&'a self, file: &'a TestFile) -> ResultCache<'a> {
        ResultCache { inputs: self.inputs(), file }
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
        match (!self.choices.rerun).then(|| self.cache(file).get(key)).flatten() {
            Some(pass) => {
                Lookup::Known(Box::new(FileResult { vm: self.suite.vm.info.clone(), ..pass }))
            }
            None => Lookup::Unknown(Pending { index, file, key, snapshots }),
        }
    }

    /// One program for each project that has a file to run.
    fn link(
        &self,
        pending: &[Pending],
        cancel: &Cancel,
    ) -> Result<BTreeMap<usize, (Linked<'_>, Runner)>, Error> {
        let mut programs = BTreeMap::new();
        for (&project, loaded) in &self.suite.projects {
            let own = pending.iter().filter(|job| job.file.project == project);
            let mut names: Vec<_> = own.map(|job| job.file.name.clone()).collect();
            names.sort();
            if !names.is_empty() && !cancel.is_cancelled() {
                let linked =
                    Linked::new(&loaded.graph, &names, &self.suite.vm, self.choices.release)?;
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
        cancel: &Cancel,
    ) -> Option<FileResult> {
        let bundle = linked.bundle(&job.file.name);
        let first_run = Job {
            bundle: &bundle,
            prelude_maps: linked,
            options: &self.choices.options,
            limits: self.choices.limits,
            env: &self.choices.env,
            snapshots: &job.snapshots,
            cancel,
        };
        let Replayed { result, requests, .. } = run_with_answers(runner, linked, &first_run);
        if cancel.is_cancelled() {
            return None;
        }
        self.suite.projects[&job.file.project].graph.note_requests(&job.file.name, &requests);
        self.cache(job.file).record(job.key, &result);
        Some(result)
    }
}
