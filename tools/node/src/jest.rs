//! Runs files under the project's Jest, between its global hooks.
//!
//! Jest does not say what a file read, so none of its results is cached.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, mem,
    path::{Path, PathBuf},
    process::ExitStatus,
    time::Duration,
};

use argus_core::{
    engine::VmInfo,
    names,
    ports::{Cancel, Reporter, Stop, TestFile},
    result::{Excerpt, Failure, FileResult, Outcome, StackFrame, TestStatus},
};

use crate::{
    process::{Heard, Launch, NODE_ON_PATH, Node, NodeError, Patience},
    protocol::{
        ChooseProject, Hook, Hooks, Invocation, Leave, Message, OpenJest, ReportedFile, RunFiles,
        RunHooks, StopFiles,
    },
};

/// How long Node gets for each step of winding down, such as `globalTeardown` in a cancelled run.
pub(crate) const GRACE: Duration = Duration::from_secs(5);

/// One Node process serves a whole run, so a teardown finds what its setup left in `globalThis`.
pub struct Jest {
    pub invocation: Invocation,
    /// The Node to start.
    pub program: PathBuf,
    /// The run's VM, which every result names.
    vm: VmInfo,
    node: Option<Node>,
    teardowns: Vec<Hook>,
}

pub(crate) fn start(
    program: &Path,
    invocation: &Invocation,
    launch: Launch,
) -> Result<Node, NodeError> {
    let launch = Launch { leads_group: true, ..launch };
    let node = Node::start(program, &invocation.cwd, launch)?;
    node.tell(&OpenJest { invocation: invocation.clone() })?;
    Ok(node)
}

impl Jest {
    /// Node starts when a hook or a file first needs it.
    pub fn new(invocation: Invocation, vm: VmInfo) -> Self {
        Self { invocation, program: NODE_ON_PATH.into(), vm, node: None, teardowns: Vec::new() }
    }

    /// Gives the global hooks of the project that it finds.
    pub fn choose_project(
        &mut self,
        request: &ChooseProject,
        cancel: &Cancel,
        print: &mut dyn FnMut(&str),
    ) -> Result<Hooks, NodeError> {
        self.node()?.ask(request, Patience::After(cancel, GRACE), printing(print))
    }

    /// Runs `setups`, and gives the variables that they set or, as `None`, removed. `teardowns` run
    /// when this is finished or dropped.
    pub fn set_up(
        &mut self,
        setups: Vec<Hook>,
        teardowns: Vec<Hook>,
        cancel: &Cancel,
        reporter: &mut dyn Reporter,
    ) -> Result<BTreeMap<String, Option<String>>, NodeError> {
        let request = RunHooks { option: "globalSetup", hooks: setups };
        let variables = self.run_hooks(&request, cancel, &mut |line| reporter.printed(line))?;
        self.teardowns = teardowns;
        Ok(variables)
    }

    /// Runs the teardowns and ends Node. A hook may have set its exit code.
    pub fn finish(
        &mut self,
        cancel: &Cancel,
        print: &mut dyn FnMut(&str),
    ) -> Result<ExitStatus, NodeError> {
        let request = RunHooks { option: "globalTeardown", hooks: mem::take(&mut self.teardowns) };
        let outcome = self.run_hooks(&request, cancel, print);
        let patience = Patience::After(cancel, GRACE);
        let node = self.node.take();
        let end = node.map(|mut it| it.end(&Leave { within_ms: 0 }, patience, printing(print)));
        outcome?;
        Ok(end.transpose()?.unwrap_or_default().0)
    }

    fn node(&mut self) -> Result<&mut Node, NodeError> {
        let started = || start(&self.program, &self.invocation, Launch::default());
        let node = self.node.take().map_or_else(started, Ok);
        Ok(self.node.insert(node?))
    }

    fn run_hooks(
        &mut self,
        request: &RunHooks,
        cancel: &Cancel,
        print: &mut dyn FnMut(&str),
    ) -> Result<BTreeMap<String, Option<String>>, NodeError> {
        if request.hooks.is_empty() {
            return Ok(BTreeMap::new());
        }
        self.node()?.ask(request, Patience::After(cancel, GRACE), printing(print))
    }

    /// Reports each file by its place in `files`. A Jest that does not run fails its own files, and
    /// costs those on Hermes nothing.
    pub fn run(
        &mut self,
        files: &[TestFile],
        workers: usize,
        stop: &Stop,
        reporter: &mut dyn Reporter,
    ) {
        if files.is_empty() || stop.is_due() {
            return;
        }
        let (vm, Invocation { root, projects, .. }) = (self.vm.clone(), self.invocation.clone());
        let not_run = |index: usize, why: &str| {
            let TestFile { project, name } = &files[index];
            let display_name = projects[*project].1.as_deref();
            FileResult::not_run(name, display_name, &vm, Failure::from_message(why))
        };
        let mut unfinished: BTreeSet<_> = (0..files.len()).collect();
        let mut is_stopping = false;
        let listen = |node: &Node, heard| {
            match heard {
                Heard::Printed(line) => reporter.printed(&line),
                Heard::Message(Message::FileStarted(index)) => {
                    reporter.file_started(index, &files[index].name);
                }
                // Jest fails the files that it was told to abandon.
                Heard::Message(Message::FileFinished(index, from_jest)) if !is_stopping => {
                    let result = into_result(*from_jest, not_run(index, ""), &root);
                    unfinished.remove(&index);
                    stop.count_failures(&result);
                    reporter.file_finished(index, result);
                }
                _ => {}
            }
            is_stopping = is_stopping || stop.is_due() && node.tell(&StopFiles {}).is_ok();
        };
        let (request, patience) =
            (RunFiles { files: files.into(), workers }, Patience::After(&stop.cancel, GRACE));
        let why = match self.node().and_then(|node| node.ask(&request, patience, listen)) {
            Ok(()) => "Jest gave no result for this file.".to_owned(),
            Err(error) => error.to_string(),
        };
        for index in unfinished.into_iter().filter(|_| !stop.is_due()) {
            reporter.file_finished(index, not_run(index, &why));
        }
    }
}

fn printing(print: &mut dyn FnMut(&str)) -> impl FnMut(&Node, Heard) {
    |_, heard| {
        if let Heard::Printed(line) = heard {
            print(&line);
        }
    }
}

impl Drop for Jest {
    /// A run that ends in an error still tears down what it set up.
    fn drop(&mut self) {
        // Being cancelled bounds the wait.
        let cancel = Cancel::default();
        cancel.cancel();
        self.finish(&cancel, &mut |_| {}).ok();
    }
}

/// `blank` says which file this is. Names start from `root`.
fn into_result(mut file: ReportedFile, blank: FileResult, root: &Path) -> FileResult {
    let has_failed_test = file.tests.iter().any(|test| test.status == TestStatus::Failed);
    let outcome = if file.tests.is_empty() {
        Outcome::InfrastructureFailure
    } else if has_failed_test || !file.errors.is_empty() {
        Outcome::Failed
    } else {
        Outcome::Passed
    };
    let in_tests = file.tests.iter_mut().flat_map(|test| &mut test.failures);
    for failure in in_tests.chain(&mut file.errors) {
        failure.excerpt = failure.stack.iter().find_map(|frame| match frame {
            StackFrame::Source { location, .. } if names::is_first_party(&location.path) => {
                Excerpt::around(location, &fs::read_to_string(root.join(&location.path)).ok()?)
            }
            _ => None,
        });
    }
    FileResult {
        outcome,
        duration_ms: file.duration_ms,
        tests: file.tests,
        errors: file.errors,
        logs: file.logs,
        snapshots: file.snapshots,
        coverage: file.coverage,
        coverage_maps: file.coverage_maps,
        jest_version: Some(file.jest_version),
        ..blank
    }
}
