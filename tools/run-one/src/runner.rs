//! Runs the files of one prelude, each in a process of its own.

use std::{
    collections::BTreeMap,
    error::Error,
    fs,
    path::Path,
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use argus_core::{
    engine::Vm,
    nonce::Nonce,
    ports::Job,
    program::Prelude,
    result::FileResult,
    transcript::{ImportTime, Transcript},
};

use crate::{
    epilogue::{Epilogue, Purpose},
    host::{Channel, Extra, Host},
    inspector::Inspector,
    parents::Parents,
    process::{Conditions, Output, Process},
    profile::profile_of,
    remap::Remapper,
    seal::{SealError, fresh_nonce},
    shell::Shell,
    time_zone,
    verdict::Judge,
};

/// How long the run that comes before a debugged one may take. The file may well be stuck.
const TRIAL_TIME: Duration = Duration::from_secs(10);
/// The limit of a debugged run, which can be paused for any time.
const NO_TIME_LIMIT: Duration = Duration::from_hours(24 * 365);

/// How the files run. All but the first need a VM with Argus's host.
#[derive(Clone, Copy)]
pub enum Mode<'a> {
    Shell,
    /// Under the sampling profiler. `root` is the folder from which modules are named.
    Profiled {
        root: &'a Path,
    },
    /// Each file starts from scratch.
    Unshared,
    /// Each file is forked from a parent that has run the setup files.
    Shared,
    Debugged(&'a Inspector),
}

enum Launcher<'a> {
    Shell(Shell),
    Profiled(Host, &'a Path),
    Unshared(Host),
    // The parents are dropped first, while their prelude is still there.
    Shared(Parents, Host),
    Debugged(Host, &'a Inspector),
}

/// What the runs found out besides their results.
#[derive(Default)]
pub struct Measurements {
    /// How many runs used each piece, by its name.
    pub piece_uses: BTreeMap<String, u32>,
    /// These two are by the name of the test file, and are of its last run.
    pub import_times: BTreeMap<String, Vec<ImportTime>>,
    /// Each is the text of a `.cpuprofile` file, or why there is none.
    pub profiles: BTreeMap<String, Result<String, String>>,
}

/// Share one between threads for all the files of a prelude.
pub struct Runner<'a> {
    vm: Vm,
    placeholder: Nonce,
    launcher: Launcher<'a>,
    measurements: Mutex<Measurements>,
}

impl<'a> Runner<'a> {
    pub fn new(vm: &Vm, prelude: Prelude<'_>, mode: Mode<'a>) -> Result<Self, SealError> {
        let host = || Host::new(vm.info.engine, prelude);
        let launcher = match mode {
            Mode::Shell => Launcher::Shell(Shell::new(prelude)?),
            Mode::Profiled { root } => Launcher::Profiled(host()?, root),
            Mode::Unshared => Launcher::Unshared(host()?),
            Mode::Shared => Launcher::Shared(Parents::default(), host()?),
            Mode::Debugged(inspector) => Launcher::Debugged(host()?, inspector),
        };
        let measurements = Mutex::default();
        Ok(Self { vm: vm.clone(), placeholder: prelude.placeholder, launcher, measurements })
    }

    /// Never fails: whatever goes wrong is the file's outcome.
    pub fn run(&self, job: &Job<'_>) -> FileResult {
        let started = Instant::now();
        let judge = Judge::new(job, &self.vm.info);
        let result = self.try_run(job, &judge).unwrap_or_else(|why| judge.never_ran(why));
        let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        FileResult { duration_ms, ..result }
    }

    pub fn take_measurements(&self) -> Measurements {
        std::mem::take(&mut self.measurements.lock().unwrap())
    }

    fn try_run(&self, job: &Job<'_>, judge: &Judge<'_>) -> Result<FileResult, String> {
        if job.bundle.placeholder != self.placeholder {
            return Err(SealError::Placeholder.to_string());
        }
        let conditions = Conditions {
            hermes: &self.vm.path,
            time_zone: time_zone::named_in(job.env)?,
            limits: job.limits,
            cancel: job.cancel,
        };
        let (output, nonce) = (self.launch(job, conditions))
            .map_err(|error| format!("cannot run {}: {error}", self.vm.path.display()))?;
        let mut transcript = Transcript::read(&output.stdout, nonce);
        self.keep_measurements(job, &mut transcript);
        Ok(judge.judge(&output, transcript, nonce))
    }

    fn keep_measurements(&self, job: &Job<'_>, transcript: &mut Transcript) {
        let mut measurements = self.measurements.lock().unwrap();
        for piece in transcript.pieces.drain(..) {
            *measurements.piece_uses.entry(piece).or_default() += 1;
        }
        if job.options.time_imports {
            let times = std::mem::take(&mut transcript.import_times);
            measurements.import_times.insert(job.bundle.path.clone(), times);
        }
    }

    fn launch(
        &self,
        job: &Job<'_>,
        conditions: Conditions<'_>,
    ) -> Result<(Output, Nonce), Box<dyn Error>> {
        let epilogue = |purpose| Epilogue::new(job, &self.vm.info, purpose);
        match &self.launcher {
            Launcher::Shell(shell) => shell.run(conditions, &epilogue(Purpose::OneFile)),
            Launcher::Profiled(host, root) => {
                let trace = tempfile::NamedTempFile::with_prefix("argus-")?;
                let extra = Extra::Trace(trace.path());
                let (process, _channel, nonce) =
                    start(host, conditions, extra, &epilogue(Purpose::OneFile))?;
                let output = process.finish(conditions)?;
                let remapper = Remapper::new(&job.bundle.map, job.prelude_maps);
                let profile = profile_of(&fs::read(trace.path())?, root, &remapper);
                self.measurements.lock().unwrap().profiles.insert(job.bundle.path.clone(), profile);
                Ok((output, nonce))
            }
            Launcher::Unshared(host) => run_alone(host, conditions, &epilogue(Purpose::OneFile)),
            Launcher::Shared(parents, host) => {
                let nonce = fresh_nonce()?;
                Ok((parents.run(host, conditions, &epilogue(Purpose::Parent), nonce)?, nonce))
            }
            Launcher::Debugged(host, inspector) => {
                // A run that lacks an answer is discarded, and nobody should step through one.
                let trial = with_time_limit(conditions, TRIAL_TIME);
                let (output, nonce) = run_alone(host, trial, &epilogue(Purpose::OneFile))?;
                if !Transcript::read(&output.stdout, nonce).unanswered.is_empty() {
                    return Ok((output, nonce));
                }
                let conditions = with_time_limit(conditions, NO_TIME_LIMIT);
                run_debugged(host, inspector, job, conditions, &epilogue(Purpose::Debugging))
            }
        }
    }
}

fn with_time_limit(conditions: Conditions<'_>, limit: Duration) -> Conditions<'_> {
    Conditions { limits: conditions.limits.with_timeout(limit), ..conditions }
}

/// Starts a host that runs one file.
fn start(
    host: &Host,
    conditions: Conditions<'_>,
    extra: Extra<'_>,
    epilogue: &Epilogue<'_>,
) -> Result<(Process, Channel, Nonce), Box<dyn Error>> {
    let nonce = fresh_nonce()?;
    let (process, channel) = host.start(conditions, extra)?;
    channel.send(&epilogue.parts());
    channel.send(&[&nonce.to_string()]);
    Ok((process, channel, nonce))
}

fn run_alone(
    host: &Host,
    conditions: Conditions<'_>,
    epilogue: &Epilogue<'_>,
) -> Result<(Output, Nonce), Box<dyn Error>> {
    let (process, _channel, nonce) = start(host, conditions, Extra::Nothing, epilogue)?;
    Ok((process.finish(conditions)?, nonce))
}

fn run_debugged(
    host: &Host,
    inspector: &Inspector,
    job: &Job<'_>,
    conditions: Conditions<'_>,
    epilogue: &Epilogue<'_>,
) -> Result<(Output, Nonce), Box<dyn Error>> {
    let (process, channel, nonce) = start(host, conditions, Extra::Nothing, epilogue)?;
    let output = thread::scope(|scope| {
        scope.spawn(|| inspector.serve(&channel, job.bundle));
        process.finish(conditions)
    });
    Ok((output?, nonce))
}
