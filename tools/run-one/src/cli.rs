//! `argus-run-one`: from flags to one result file.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
};

use argus_core::{
    engine::{Vm, VmInfo, Waiting},
    names::VIRTUAL_ROOT,
    options::{Limits, RunOptions},
    ports::{Cancel, Job},
    program::{Prelude, TestBundle},
    result::FileResult,
    trials::Trials,
};
use argus_files::{FileError, read_bytes, read_format};

use crate::{
    args::{RunArgs, TrialArgs},
    inspector::{DEFAULT_PORT, Inspector, InspectorError},
    quoting::shell_line,
    runner::{Extra, Runner},
    seal::{SealError, Sealer},
    sealed::{AnswerArgs, SealedProgram},
};

/// Runs one test bundle on Hermes and writes its result.
///
/// Exits 0 whenever it wrote a result, whatever the verdict: argus-aggregate gives the exit code.
#[derive(Debug, clap::Parser)]
#[command(name = "argus-run-one", version)]
pub struct Cli {
    #[command(flatten)]
    pub inputs: InputArgs,

    #[command(flatten)]
    pub run: RunArgs,

    /// Where to write the result
    #[arg(long, value_name = "FILE")]
    pub output: PathBuf,
}

/// Everything that one run reads.
#[derive(Clone, Debug, clap::Args)]
pub struct InputArgs {
    /// The `hermes` binary that compiled the prelude
    #[arg(long, value_name = "PATH", required_unless_present = "vm", conflicts_with = "vm")]
    pub hermes: Option<PathBuf>,

    /// That binary, as argus-provision described it
    #[arg(long, value_name = "FILE")]
    pub vm: Option<PathBuf>,

    /// With --hermes, the Hermes release that the app ships. By default, the one that `link` found
    #[arg(long, value_name = "RELEASE", conflicts_with = "vm")]
    pub pinned_release: Option<String>,

    /// The compiled prelude
    #[arg(long, value_name = "HBC")]
    pub prelude: PathBuf,

    /// The prelude's map
    #[arg(long, value_name = "FILE")]
    pub prelude_map: PathBuf,

    /// The test file's bundle
    #[arg(long, value_name = "FILE")]
    pub bundle: PathBuf,

    /// The test file's snapshot file, if it has one
    #[arg(long, value_name = "FILE")]
    pub snapshots: Option<PathBuf>,

    /// A variable for `process.env`; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    pub env: Vec<(String, String)>,

    /// Wait for a debugger on this port of the loopback interface, as Node does
    #[arg(long, value_name = "PORT", num_args = 0..=1, require_equals = true, default_missing_value = DEFAULT_PORT)]
    pub inspect_brk: Option<u16>,

    /// Where the debugger finds the sources
    #[arg(long, value_name = "DIR", env = "BUILD_WORKSPACE_DIRECTORY", default_value = ".")]
    pub source_root: PathBuf,

    #[command(flatten)]
    pub answers: AnswerArgs,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Snapshots(#[from] argus_snapshot::SnapshotError),
    #[error(transparent)]
    Inspector(#[from] InspectorError),
    #[error("{}: {source}", path.display())]
    Prelude { path: PathBuf, source: SealError },
    #[error("cannot run {}: {source}", path.display())]
    Spawn { path: PathBuf, source: io::Error },
    #[error("{} is not a Hermes VM: its --version names no bytecode version", .0.display())]
    NotHermes(PathBuf),
}

impl InputArgs {
    /// Reads the inputs and runs the file. The result carries the coverage maps that it needs.
    pub fn run(
        &self,
        options: &RunOptions,
        limits: Limits,
        trials: TrialArgs,
        cancel: &Cancel,
    ) -> Result<FileResult, RunError> {
        let mut bundle: TestBundle = read_format(&self.bundle)?;
        let root = Some(&bundle.project.root).filter(|root| *root != VIRTUAL_ROOT);
        if let Some(Ok(real)) = root.map(std::fs::canonicalize) {
            bundle.project.root = real.to_string_lossy().into_owned();
        }
        let mut vm = self.load_vm()?;
        if self.vm.is_none() {
            vm.info.pinned_release = self.pinned_release.clone().or(bundle.pinned_release.clone());
        }
        let listen = |port| Inspector::listen(&vm, port, &self.source_root, &bundle.path);
        let inspector = self.inspect_brk.map(listen).transpose()?;
        let bytecode = read_bytes(&self.prelude)?;
        let prelude = Prelude { bytecode: &bytecode, placeholder: bundle.placeholder, path: None };
        // On macOS, Hermes uses system frameworks that are not safe after a fork.
        let sharing = (trials.are_wanted() && cfg!(target_os = "linux")).then_some(Extra::Sharing);
        let extra = inspector.as_ref().map(Extra::Debugging).or(sharing);
        // A host is sent its nonce, so only this tells that the two files belong together.
        let runner = Sealer::new(&bytecode, bundle.placeholder)
            .and_then(|_| Runner::new(&vm, prelude, extra))
            .map_err(|source| RunError::Prelude { path: self.prelude.clone(), source })?;
        let snapshots = self.snapshots.as_deref().map(argus_snapshot::read).transpose()?;
        let program = SealedProgram {
            bundle: &bundle,
            bundle_path: &self.bundle,
            prelude_map: &self.prelude_map,
            arguments: &self.answers,
            can_vm_wait: vm.info.waiting() != Waiting::Never,
            sources: Mutex::new(bundle.sources.clone()),
            prelude_sources: OnceLock::new(),
        };
        let job = Job {
            test: &bundle.path,
            project: &bundle.project,
            maps: &program,
            options,
            limits,
            env: &self.env.iter().cloned().collect::<BTreeMap<_, _>>(),
            snapshots: &snapshots.unwrap_or_default(),
            cancel,
        };
        let run = |options: &_| runner.run(&Job { options, ..job }, &mut program.session()).0;
        let trials = Trials {
            runs: trials.runs(),
            isolates_tests: trials.isolate_tests,
            options,
            run: &run,
            command: &|flags| replay_command(options, flags, job.env.get("TEST_TARGET")),
            cancel,
        };
        let mut result = trials.after(run(options));
        result.coverage_maps = program.sources.into_inner().unwrap().coverage_maps;
        result.coverage_maps.retain(|name, _| result.coverage.contains_key(name));
        Ok(result)
    }

    fn load_vm(&self) -> Result<Vm, RunError> {
        match &self.hermes {
            Some(path) => identify_vm(path),
            None => Ok(read_format(self.vm.as_ref().expect("clap requires one of the two"))?),
        }
    }
}

/// `target` is the label of the test, where Bazel runs it.
fn replay_command(options: &RunOptions, mut flags: Vec<String>, target: Option<&String>) -> String {
    flags.extend(options.randomize.then(|| "--randomize".into()));
    flags.extend(options.test_name_pattern.iter().map(|it| format!("--testNamePattern={it}")));
    let Some(target) = target else {
        return format!("the same command, with {}", shell_line(flags));
    };
    let arguments = flags.iter().map(|flag| format!("--test_arg={flag}"));
    format!("bazel test {}", shell_line([target.clone()].into_iter().chain(arguments)))
}

/// Asks a `hermes` binary which release it is.
pub fn identify_vm(path: &Path) -> Result<Vm, RunError> {
    // A bare name would be looked for on PATH.
    let program = std::path::absolute(path);
    let output = program.and_then(|it| std::process::Command::new(it).arg("--version").output());
    let output = output.map_err(|source| RunError::Spawn { path: path.into(), source })?;
    let info = VmInfo::from_version_output(&String::from_utf8_lossy(&output.stdout), "--hermes");
    Ok(Vm { path: path.into(), info: info.ok_or_else(|| RunError::NotHermes(path.into()))? })
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
