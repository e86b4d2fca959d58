//! Real Bazel on a throwaway module that depends on this checkout.

mod install;
mod registry;
mod remote;

use std::{
    fs,
    ops::Deref,
    path::{Path, PathBuf},
    process::Command,
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde::Deserialize;
use tempfile::TempDir;

pub use self::{install::Bazel, remote::RemoteServer};
use crate::{Project, Run, binary, repository, tool_cache};

/// Each server is a JVM that uses every core.
static ONE_SERVER: Mutex<()> = Mutex::new(());

const STARTUP_OPTIONS: [&str; 5] = [
    "--nohome_rc",
    "--max_idle_secs=120",
    "--host_jvm_args=-Xmx1500m",
    // These servers live for a minute, too short for an optimising compiler to pay.
    "--host_jvm_args=-XX:TieredStopAtLevel=1",
    "--host_jvm_args=-XX:ParallelGCThreads=1",
];

/// A Bazel server for one folder, with an output base of its own. Dropping it stops the server.
pub struct Server {
    bazel: Bazel,
    workspace: PathBuf,
    scratch: TempDir,
    variables: &'static [(&'static str, &'static str)],
    _turn: MutexGuard<'static, ()>,
}

/// A process that Bazel ran, or took from a remote cache.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Spawn {
    pub mnemonic: String,
    pub target_label: String,
    pub runner: String,
}

pub struct Invocation {
    run: Run,
    pub spawns: Vec<Spawn>,
}

impl Deref for Invocation {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.run
    }
}

impl Invocation {
    /// The sorted labels of the targets that had a process of this kind.
    pub fn executed(&self, mnemonic: &str) -> Vec<&str> {
        let spawns = self.spawns.iter().filter(|spawn| spawn.mnemonic == mnemonic);
        let mut labels: Vec<_> = spawns.map(|spawn| spawn.target_label.as_str()).collect();
        labels.sort_unstable();
        labels.dedup();
        labels
    }
}

impl Server {
    pub fn start(bazel: Bazel, workspace: &Path) -> Self {
        let turn = ONE_SERVER.lock().unwrap_or_else(PoisonError::into_inner);
        Self {
            bazel,
            workspace: workspace.into(),
            scratch: TempDir::new().unwrap(),
            variables: &[],
            _turn: turn,
        }
    }

    /// As if the shell that runs Bazel had these.
    #[must_use]
    pub fn with_variables(mut self, variables: &'static [(&'static str, &'static str)]) -> Self {
        self.variables = variables;
        self
    }

    fn command(&self) -> Command {
        let mut command = self.bazel.command();
        command
            .current_dir(&self.workspace)
            .args(STARTUP_OPTIONS)
            .envs(self.variables.iter().copied());
        command.arg(format!("--output_base={}", self.scratch.path().join("output").display()));
        // What Cargo tells a test would make a nested build think that everything had changed.
        for (name, _) in std::env::vars().filter(|(name, _)| is_set_by_cargo(name)) {
            command.env_remove(name);
        }
        command
    }

    /// Runs `build`, `test`, `coverage` or `run`.
    pub fn run(&self, verb: &str, arguments: &[&str]) -> Invocation {
        let log = self.scratch.path().join("spawns.json");
        fs::write(&log, "").unwrap();
        let mut command = self.command();
        command.args([verb, "--color=no", "--curses=no", "--noshow_progress"]);
        command.args(["--test_output=errors", "--lockfile_mode=off"]);
        command.arg(format!("--symlink_prefix={}/", self.scratch.path().display()));
        command.arg(format!("--repository_cache={}", tool_cache().join("downloads").display()));
        command.arg(format!("--execution_log_json_file={}", log.display()));
        let run = Run::of(command.args(arguments));
        let log = fs::read(log).unwrap();
        let spawns = serde_json::Deserializer::from_slice(&log).into_iter().map(Result::unwrap);
        Invocation { run, spawns: spawns.collect() }
    }

    pub fn test(&self, arguments: &[&str]) -> Invocation {
        self.run("test", arguments)
    }

    /// A path under `bin`, `testlogs` or `out`.
    pub fn output(&self, path: &str) -> PathBuf {
        self.scratch.path().join(path)
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.output(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // This also stops the server, and removes the read-only folders that it made.
        self.command().args(["clean", "--expunge"]).output().ok();
    }
}

fn is_set_by_cargo(name: &str) -> bool {
    ["CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_"].iter().any(|prefix| name.starts_with(prefix))
}

/// A copy of the module in `e2e/<name>` that uses this checkout's rules and this build's binaries.
pub fn module(name: &str) -> Project {
    let project = Project::with_files(&[]);
    let source = repository().join("e2e").join(name).join(".");
    Run::of(Command::new("cp").arg("-RP").arg(source).arg(project.root())).exits(0);
    project.edit("MODULE.bazel", "../..", repository().to_str().unwrap());
    use_built_tools(&project);
    project
}

/// Hands Bazel the binaries under test as a release archive, so that it builds none.
pub fn use_built_tools(project: &Project) {
    let built = binary("argus-test");
    let mut command = project.command(repository().join("scripts/package-tools"));
    let packed = Run::of(command.arg("--from").arg(built.parent().unwrap()).arg("tools.tar"));
    project.write("MODULE.bazel", project.read("MODULE.bazel") + "\n" + &packed.exits(0).stdout);
}
