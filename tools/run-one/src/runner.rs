//! Runs the files of one prelude, each in a process of its own.

use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use argus_core::{
    engine::{Vm, Waiting},
    nonce::Nonce,
    ports::{Job, Session},
    program::{Prelude, Settings},
    question::Trace,
    result::FileResult,
    transcript::{ImportTime, Transcript},
};
use argus_files::ScratchFolder;

use crate::{
    dialogue::Dialogue,
    error::LaunchError,
    host::{Host, serve},
    inspector::Inspector,
    parents::Parents,
    process::{Conditions, Output},
    profile::profile_of,
    remap::Remapper,
    seal::SealError,
    shell::Shell,
    time_zone,
    verdict::Judge,
};

/// The limit of a debugged run, which can be paused for any time.
const NO_TIME_LIMIT: Duration = Duration::from_hours(24 * 365);

/// What Argus's host does besides running a file. A stock VM can do none of it.
#[derive(Clone, Copy)]
pub enum Extra<'a> {
    /// Each file is forked from a parent that has run the setup files.
    Sharing,
    Profiling,
    Debugging(&'a Inspector),
}

enum Launcher {
    Shell(Shell),
    Host(Host),
}

/// What the runs found out besides their results, by the name of the test file.
#[derive(Default)]
pub struct Measurements {
    pub import_times: BTreeMap<String, Vec<ImportTime>>,
    /// Each is the text of a `.cpuprofile` file, or why there is none.
    pub profiles: BTreeMap<String, Result<String, String>>,
}

/// Share one between threads for all the files of a prelude.
pub struct Runner<'a> {
    vm: Vm,
    extra: Option<Extra<'a>>,
    // The parents are dropped first, while their prelude is still there.
    parents: Parents,
    launcher: Launcher,
    measurements: Mutex<Measurements>,
    _folder: Option<ScratchFolder>,
}

impl<'a> Runner<'a> {
    pub fn new(vm: &Vm, prelude: Prelude<'_>, extra: Option<Extra<'a>>) -> Result<Self, SealError> {
        let (path, folder) = if let Some(path) = prelude.path {
            (path.to_owned(), None)
        } else {
            let folder = ScratchFolder::new()?;
            (folder.path().join("prelude"), Some(folder))
        };
        let launcher = match vm.info.waiting() {
            Waiting::OnSocket => Launcher::Host(Host::new(vm.info.engine, prelude, &path)?),
            Waiting::OnSegment | Waiting::Never => Launcher::Shell(Shell::new(prelude, &path)?),
        };
        let (parents, measurements) = Default::default();
        Ok(Self { vm: vm.clone(), extra, parents, launcher, measurements, _folder: folder })
    }

    /// Never fails: whatever goes wrong is the file's outcome.
    pub fn run(&self, job: &Job<'_>, session: &mut dyn Session) -> (FileResult, Trace) {
        let started = Instant::now();
        let mut dialogue = Dialogue::new(job, session);
        let launched = self.launch(job, &mut dialogue);
        let judge = Judge::new(job, &self.vm.info, dialogue.session());
        let (result, used) = match launched {
            Ok((output, nonce)) => {
                let mut transcript = Transcript::read(&output.stdout, nonce);
                if job.options.time_imports {
                    let times = std::mem::take(&mut transcript.import_times);
                    self.measurements.lock().unwrap().import_times.insert(job.test.into(), times);
                }
                judge.judge(&output, transcript, nonce)
            }
            Err(error) => (judge.not_run(error.to_string()), None),
        };
        let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        (FileResult { duration_ms, ..result }, dialogue.trace(used))
    }

    pub fn take_measurements(&self) -> Measurements {
        std::mem::take(&mut self.measurements.lock().unwrap())
    }

    fn launch(
        &self,
        job: &Job<'_>,
        dialogue: &mut Dialogue<'_>,
    ) -> Result<(Output, Nonce), LaunchError> {
        let (Job { limits, cancel, .. }, time_zone) = (*job, time_zone::named_in(job.env)?);
        let conditions = Conditions { hermes: &self.vm.path, time_zone, limits, cancel };
        let settings = Settings {
            project: job.project,
            options: &job.options.before_turn(),
            vm: &self.vm.info,
            env: job.env,
            machine: [std::env::consts::OS, std::env::consts::ARCH],
            is_parent: false,
            is_debugged: false,
            reply_segment: None,
        };
        match &self.launcher {
            Launcher::Shell(shell) if self.vm.info.waiting() == Waiting::Never => {
                shell.run_restarting(conditions, settings, dialogue)
            }
            Launcher::Shell(shell) => shell.run_waiting(conditions, settings, dialogue),
            Launcher::Host(host) if matches!(self.extra, Some(Extra::Sharing)) => {
                self.parents.run(host, conditions, settings, dialogue)
            }
            Launcher::Host(host) => self.run_alone(host, job, conditions, settings, dialogue),
        }
    }

    fn run_alone(
        &self,
        host: &Host,
        job: &Job<'_>,
        mut conditions: Conditions<'_>,
        mut settings: Settings<'_>,
        dialogue: &mut Dialogue<'_>,
    ) -> Result<(Output, Nonce), LaunchError> {
        let mut samples = None;
        match self.extra {
            Some(Extra::Profiling) => {
                samples = Some(tempfile::NamedTempFile::with_prefix("argus-")?);
            }
            Some(Extra::Debugging(_)) => {
                conditions.limits = conditions.limits.with_timeout(NO_TIME_LIMIT);
                settings.is_debugged = true;
            }
            Some(Extra::Sharing) | None => {}
        }
        let samples = samples.as_ref().map(tempfile::NamedTempFile::path);
        let (process, channel, nonce) =
            host.start(conditions, settings, &dialogue.opening()?, samples)?;
        let output = thread::scope(|scope| {
            if let Some(Extra::Debugging(inspector)) = self.extra {
                scope.spawn(|| inspector.serve(&channel, job.maps));
            }
            // The inspector's thread ends only once the process has gone.
            let mut process = process;
            let ending = serve(&mut process, &channel, false, conditions, dialogue)?;
            Ok::<_, LaunchError>(process.take_output(ending.expect("it waited for no message")))
        })?;
        if let Some(samples) = samples {
            let root = Path::new(&job.project.root);
            let profile = profile_of(&fs::read(samples)?, root, &Remapper::new(job.maps));
            self.measurements.lock().unwrap().profiles.insert(job.test.into(), profile);
        }
        Ok((output, nonce))
    }
}
