//! Test files that are linked and compiled, ready to run.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf, process::Command, time::Duration};

use argus_core::{
    options::{Limits, RunOptions},
    result::{Failure, FileResult},
};
use argus_e2e::{Project, Run, TestVm, binary, repository, vms};
use argus_run_one::{AnswerArgs, Cancel, cli::InputArgs};

pub(crate) const TEST_FILE: &str = "a.test.ts";

/// Far beyond what any of these programs needs, on any machine.
pub(crate) const ROOMY: Limits = Limits {
    wall_clock: Duration::from_mins(5),
    one_step: Duration::from_mins(5),
    memory_bytes: 1 << 30,
};

pub(crate) struct Program {
    pub(crate) project: Project,
    pub(crate) hermes: PathBuf,
}

impl Program {
    pub(crate) fn link(project: Project, vm: &TestVm, tests: &[&str]) -> Self {
        let runtime = argus_provision::runtime_packages(repository()).unwrap();
        let mut link = project.command(binary("argus-bundle"));
        link.args(["link", "--engine", vm.engine, "--runtime"]).arg(runtime);
        // The answers to requests come from here, whichever folder the test runs in.
        link.arg("--root").arg(project.root());
        link.args(["--prelude-output", "prelude.js", "--map-output", "prelude.map"]);
        for test in tests {
            link.args(["--test", test, "--bundle-output", &format!("{test}.bundle")]);
        }
        Run::of(&mut link).exits(0);
        let mut compile = project.command(binary("argus-bundle"));
        compile.args(["compile", "--source", "prelude.js", "--output", "prelude.hbc", "--hermes"]);
        Run::of(compile.arg(&vm.path)).exits(0);
        Self { project, hermes: vm.path.clone() }
    }

    pub(crate) fn of(source: &str, vm: &TestVm) -> Self {
        Self::link(Project::with_files(&[(TEST_FILE, source)]), vm, &[TEST_FILE])
    }

    pub(crate) fn on_default_vm(source: &str) -> Self {
        Self::of(source, &vms()[0])
    }

    /// Puts a shell script between the host and the VM. It runs the VM as `"$hermes" "$@"`.
    pub(crate) fn wrap_vm(&mut self, script: &str) {
        let real = vms()[0].path.display();
        let head = format!("#!/bin/sh\nhermes='{real}'\nPATH=/usr/bin:/bin\n");
        let version = "if [ \"$1\" = --version ]; then exec \"$hermes\" \"$@\"; fi";
        self.project.write("wrapper.txt", format!("{head}{version}\n{script}\n"));
        self.hermes = self.project.path("wrapper");
        // A file that this process wrote could still be open in a sibling's fork, and not run.
        Run::of(self.project.command("cp").args(["wrapper.txt", "wrapper"])).exits(0);
        fs::set_permissions(&self.hermes, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub(crate) fn run(&self) -> FileResult {
        self.run_with(TEST_FILE, &RunOptions::default(), ROOMY)
    }

    pub(crate) fn run_with(&self, test: &str, options: &RunOptions, limits: Limits) -> FileResult {
        let mut answers = AnswerArgs::default();
        answers.bundler = Some(binary("argus-bundle"));
        let inputs = InputArgs {
            hermes: Some(self.hermes.clone()),
            vm: None,
            pinned_release: None,
            prelude: self.project.path("prelude.hbc"),
            prelude_map: self.project.path("prelude.map"),
            bundle: self.project.path(&format!("{test}.bundle")),
            snapshots: None,
            env: Vec::new(),
            inspect_brk: None,
            source_root: PathBuf::new(),
            answers,
        };
        inputs
            .run(options, limits, argus_run_one::TrialArgs::default(), &Cancel::default())
            .unwrap()
    }

    /// The binary, set to write `result.json`.
    pub(crate) fn command(&self) -> Command {
        let mut command = self.project.command(binary("argus-run-one"));
        command.args(["--prelude", "prelude.hbc", "--prelude-map", "prelude.map"]);
        command.args(["--bundle", &format!("{TEST_FILE}.bundle"), "--output", "result.json"]);
        command.arg("--hermes").arg(&self.hermes);
        command
    }
}

pub(crate) fn failures(result: &FileResult) -> Vec<&Failure> {
    result.errors.iter().chain(result.tests.iter().flat_map(|test| &test.failures)).collect()
}

#[track_caller]
pub(crate) fn assert_says(result: &FileResult, text: &str) {
    let failures = failures(result);
    let is_said = failures.iter().any(|failure| failure.message.contains(text));
    assert!(is_said, "{}: expected {text:?} in {failures:#?}", result.path);
}
