//! `argus-bundle jest`: the test action of a file that runs under the project's Jest, in a copy of
//! the declared files.

mod arguments;
mod stand_ins;
mod write_back;

use std::{
    error::Error,
    io::{self, Write},
    path::{self, Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
};

use argus_aggregate::text;
use argus_core::{
    config::ProjectConfig,
    exit::Exit,
    names,
    options::Limits,
    ports::{Cancel, Reporter, Stop, TestFile},
    result::{Failure, FileResult, Outcome},
    snapshot::SnapshotReport,
};
use argus_files::read_bytes;
use argus_node::{
    Jest, NodeError,
    protocol::{ChooseProject, Hooks, Invocation},
};
use argus_resolve::tree::SourceTree;
use argus_snapshot::snapshot_name;
use clap::Args;

use self::{stand_ins::StandIns, write_back::Originals};
use super::{configs::merge_configs, unpack::write_folder};
use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::ActionError,
    test_action::{self, Contract, Runner, unknown_vm},
};

#[derive(Args)]
pub struct JestArgs {
    /// The Node to run Jest on.
    #[arg(long, value_name = "PATH")]
    node: PathBuf,
    /// A manifest of the files: Jest, its config, the test and all that they need.
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,
    /// The folder from which the paths in the manifest start.
    #[arg(long, value_name = "DIR", default_value = ".")]
    base: PathBuf,
    /// The project, as `argus --showConfig` prints it. A later one adds to those before it.
    #[arg(long, value_name = "FILE", required = true)]
    config: Vec<PathBuf>,
    /// A list of the packages or the files that exist, whether or not they are declared.
    #[arg(long, value_name = "FILE")]
    names: Vec<PathBuf>,
    /// Where Jest starts, by its path from the root.
    #[arg(long, value_name = "NAME", default_value = "")]
    folder: String,
    /// The test file, by its path from the root.
    #[arg(long, value_name = "NAME")]
    test: String,
    /// Its snapshot file, if it has one.
    #[arg(long, value_name = "FILE")]
    snapshots: Option<PathBuf>,
    /// Instrument the project's own modules.
    #[arg(long)]
    coverage: bool,
    /// Flags of argus-test and of Jest, in any order.
    #[arg(last = true)]
    rest: Vec<String>,
}

struct UnderJest<'a> {
    arguments: &'a JestArgs,
    contract: &'a Contract,
    for_jest: Vec<String>,
    tree: DeclaredTree,
    config: ProjectConfig,
}

pub(super) fn run(arguments: &JestArgs) -> Result<(), ActionError> {
    let (contract, for_jest) = &arguments::split(&arguments.rest)?;
    let action = ActionInputs { base: arguments.base.clone(), ..ActionInputs::default() };
    let mut tree = DeclaredTree::from_manifest(&arguments.inputs, names::VIRTUAL_ROOT, &action)?;
    if let Some(path) = &arguments.snapshots {
        tree.add_file(&snapshot_name(&arguments.test), read_bytes(path)?);
    }
    let config = merge_configs(&arguments.config, &tree)?.config;
    let runner = UnderJest { arguments, contract, for_jest: for_jest.clone(), tree, config };
    let exit = test_action::run(contract, &runner);
    ActionError::unless_passed(exit.map_err(|error| ActionError::Usage(error.to_string()))?)
}

impl Runner for UnderJest<'_> {
    fn run(&self, cancel: &Cancel) -> Result<FileResult, Box<dyn Error>> {
        let limit = self.contract.time_allowed().unwrap_or(Limits::DEFAULT.wall_clock);
        let (running, ended) = mpsc::channel::<()>();
        let stop = cancel.clone();
        let timer = thread::spawn(move || {
            let is_late = ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout);
            is_late.then(|| stop.cancel())
        });
        let result = self.run_in_copy(cancel);
        drop(running);
        if timer.join().expect("it does not panic").is_none() {
            return result;
        }
        let why = format!("The file did not finish in {} s.", limit.as_secs());
        Ok(FileResult { outcome: Outcome::Timeout, ..self.not_run(Failure::from_message(why)) })
    }

    fn not_run(&self, why: Failure) -> FileResult {
        let (test, project) = (&self.arguments.test, self.config.display_name.as_deref());
        let result = FileResult::not_run(test, project, &unknown_vm(None), why);
        FileResult { jest_version: Some("(version unknown)".into()), ..result }
    }

    fn config(&self) -> Result<ProjectConfig, Box<dyn Error>> {
        Ok(self.config.clone())
    }
}

impl UnderJest<'_> {
    fn run_in_copy(&self, cancel: &Cancel) -> Result<FileResult, Box<dyn Error>> {
        let Self { arguments: JestArgs { node, names, test, .. }, tree, .. } = self;
        let scratch = tempfile::tempdir()?;
        let scratch = &scratch.path().canonicalize()?;
        let root = &scratch.join("project");
        let cannot_unpack = |source| ActionError::Unpack { folder: root.clone(), source };
        write_folder(tree, tree.root(), root, true).map_err(cannot_unpack)?;
        tree.check_archives()?;
        let stand_ins = StandIns::write(root, names)?;
        let workspace = self.contract.update_snapshots_in.as_ref();
        let update = workspace.map(|workspace| (workspace, Originals::of(root, tree, test)));

        let mut jest = Jest::new(self.invocation(root), unknown_vm(None));
        jest.program = path::absolute(node)?;
        let request = ChooseProject {
            test: root.join(test),
            arguments: self.for_jest.clone(),
            variables: [("TMPDIR".into(), scratch.display().to_string())].into(),
        };
        let mut result = self
            .run_between_hooks(jest, &request, cancel)
            .unwrap_or_else(|error| self.not_run(Failure::from_message(error.to_string())));

        let undeclared = stand_ins.loaded();
        let is_sound = undeclared.is_empty() && !cancel.is_cancelled();
        if !undeclared.is_empty() {
            result.outcome = Outcome::InfrastructureFailure;
            result.errors.extend(undeclared);
        }
        match update {
            Some((workspace, originals)) if is_sound => originals.write_back(workspace, &result)?,
            Some(_) => result.snapshots = SnapshotReport::default(),
            None => {}
        }
        Ok(result)
    }

    fn invocation(&self, root: &Path) -> Invocation {
        let Self { arguments, config, .. } = self;
        let platform = config.runtime.platform.as_deref();
        Invocation {
            cwd: root.join(names::join("", &arguments.folder)),
            root: root.to_owned(),
            config: None,
            root_dir: None,
            flags: [("watchman".into(), false.into())].into_iter().collect(),
            platform: ["ios", "android"].into_iter().find(|known| platform == Some(known)),
            projects: vec![(root.join(&config.root_dir), config.display_name.clone())],
            options: self.contract.options(),
            coverage: arguments.coverage,
            // Bazel counts a test as one core.
            workers: 1,
        }
    }

    fn run_between_hooks(
        &self,
        mut jest: Jest,
        request: &ChooseProject,
        cancel: &Cancel,
    ) -> Result<FileResult, NodeError> {
        let Hooks { setups, teardowns } = jest.choose_project(request, cancel, &mut print)?;
        let mut heard = OneResult(None);
        jest.set_up(setups, teardowns, cancel, &mut heard)?;
        let file = TestFile { project: 0, name: self.arguments.test.clone() };
        jest.run(&[file], 1, &Stop::new(cancel, 0), &mut heard);
        let mut result = heard.0.ok_or(NodeError::Interrupted)?;
        // Jest may have given no result of its own.
        result.jest_version = result.jest_version.or(self.not_run(Failure::default()).jest_version);

        let (outcome, why) = match jest.finish(cancel, &mut print) {
            Ok(status) if status.success() => return Ok(result),
            Ok(status) => {
                (Outcome::Failed, format!("Jest or a global hook fails the run ({status})."))
            }
            Err(error) => (Outcome::InfrastructureFailure, error.to_string()),
        };
        if Exit::from(outcome) > Exit::from(result.outcome) {
            result.outcome = outcome;
        }
        result.errors.push(Failure::from_message(why));
        Ok(result)
    }
}

struct OneResult(Option<FileResult>);

impl Reporter for OneResult {
    fn file_started(&mut self, _: usize, _: &str) {}

    fn file_finished(&mut self, _: usize, result: FileResult) {
        self.0 = Some(result);
    }

    fn printed(&mut self, line: &str) {
        print(line);
    }
}

fn print(line: &str) {
    writeln!(io::stderr(), "{}", text::plain(line)).ok();
}
