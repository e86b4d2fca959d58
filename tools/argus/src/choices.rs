//! How one run goes: the flags over the config over the defaults.

use std::{collections::BTreeMap, env, num::NonZeroUsize, path::PathBuf, thread};

use argus_core::{
    options::{Limits, RunOptions},
    snapshot::UpdateMode,
};
use argus_run_one::{TrialArgs, random_seed};

use crate::{
    args::{SuiteArgs, values::Workers},
    error::Error,
    setup::Setup,
};

#[expect(clippy::struct_excessive_bools, reason = "independent switches")]
pub(crate) struct Choices {
    pub(crate) options: RunOptions,
    /// Whether the user chose the seed, and so wants no pass that drew other numbers.
    pub(crate) is_seed_given: bool,
    pub(crate) trials: TrialArgs,
    /// The flags with which a command repeats a failure of this run, apart from the seed.
    pub(crate) replayed: Vec<String>,
    pub(crate) limits: Limits,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) workers: usize,
    /// How many tests may fail before no more files start. Zero is no limit.
    pub(crate) bail: usize,
    pub(crate) rerun: bool,
    pub(crate) release: bool,
    /// `--babel`.
    pub(crate) babel: bool,
    pub(crate) hermes_only: bool,
    pub(crate) may_share: bool,
    pub(crate) inspector_port: Option<u16>,
    pub(crate) profile_folder: Option<PathBuf>,
}

impl Choices {
    pub(crate) fn new(setup: &Setup, args: &SuiteArgs) -> Result<Self, Error> {
        let (run, settings) = (&args.run, &setup.workspace.settings);
        let update_snapshots = if run.update_snapshots {
            UpdateMode::All
        } else if run.ci.unwrap_or_else(is_ci) {
            UpdateMode::None
        } else {
            UpdateMode::New
        };
        let timeout = run.timeout.or(settings.argus.timeout);
        let memory = run.memory_limit.or(settings.argus.memory_limit);
        let name_pattern =
            args.select.name_pattern.iter().map(|it| format!("--testNamePattern={it}"));
        Ok(Self {
            options: RunOptions {
                test_name_pattern: args.select.name_pattern.clone(),
                update_snapshots,
                randomize: run.randomize || settings.randomize,
                seed: run.seed.unwrap_or_else(random_seed),
                test_locations: settings.test_location_in_results,
                time_imports: run.import_times,
                ..RunOptions::default()
            },
            is_seed_given: run.seed.is_some(),
            trials: run.trials,
            babel: args.project.babel,
            replayed: args.replayed.iter().cloned().chain(name_pattern).collect(),
            limits: Limits::new(timeout, memory.unwrap_or(Limits::DEFAULT_MEMORY_MIB)),
            env: variables(setup),
            workers: workers(setup, args)?,
            bail: run.bail.unwrap_or(settings.bail) as usize,
            rerun: run.rerun
                || run.trials.are_wanted()
                || run.inspect_brk.is_some()
                || run.cpu_prof.is_some()
                || run.import_times,
            release: run.release,
            hermes_only: run.hermes_only,
            // Each file must load its setup files to be timed. On macOS, Hermes uses system
            // frameworks that are not safe after a fork.
            may_share: !run.no_sharing && !run.import_times && cfg!(target_os = "linux"),
            inspector_port: run.inspect_brk,
            profile_folder: run.cpu_prof.as_ref().map(|folder| setup.cwd.join(folder)),
        })
    }
}

pub(crate) fn workers(setup: &Setup, args: &SuiteArgs) -> Result<usize, Error> {
    if args.run.in_band {
        return Ok(1);
    }
    let settings = &setup.workspace.settings;
    let own = settings.argus.concurrency.and_then(NonZeroUsize::new).map(Workers::Count);
    let jest = settings.max_workers.as_deref().map(str::parse).transpose();
    let jest = jest.map_err(|why| Error::Usage(format!("the config's `maxWorkers`: {why}")))?;
    let processors = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    Ok(args.run.concurrency.or(own).or(jest).map_or(processors, |workers| workers.of(processors)))
}

fn variables(setup: &Setup) -> BTreeMap<String, String> {
    let text = |value: std::ffi::OsString| value.to_string_lossy().into_owned();
    let inherited = env::vars_os().map(|(key, value)| (text(key), text(value)));
    inherited.chain(setup.workspace.settings.env.clone()).collect()
}

fn is_ci() -> bool {
    argus_core::ci::is_ci(|name| env::var(name).ok())
}
