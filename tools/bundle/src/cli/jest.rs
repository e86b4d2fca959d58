//! `argus-bundle jest`: runs test files under the project's Jest, in a copy of the declared files.

use std::{
    env,
    path::{self, PathBuf},
    process::Command,
};

use argus_core::names;
use clap::Args;

use super::unpack::write_folder;
use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::BundleError,
    tree::SourceTree,
};

const JEST: &str = "node_modules/jest/bin/jest.js";

#[derive(Args)]
pub struct JestArgs {
    /// The Node to run Jest on.
    #[arg(long, value_name = "PATH")]
    node: PathBuf,
    /// A manifest of the files: Jest, its config, the tests and all that they need.
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,
    /// The folder from which the paths in the manifest start.
    #[arg(long, value_name = "DIR", default_value = ".")]
    base: PathBuf,
    /// Where Jest starts, by its path from the root.
    #[arg(long, value_name = "NAME", default_value = "")]
    folder: String,
    /// A test file, by its path from the root.
    #[arg(long, value_name = "NAME", required = true)]
    test: Vec<String>,
    /// Run only the tests whose full name matches this regular expression.
    #[arg(long, value_name = "REGEX", env = "TESTBRIDGE_TEST_ONLY")]
    test_name_pattern: Option<String>,
    /// Where to put the copy and Jest's cache.
    #[arg(long, value_name = "DIR", env = "TEST_TMPDIR")]
    temporary_directory: Option<PathBuf>,
    /// Further arguments for Jest.
    #[arg(last = true)]
    rest: Vec<String>,
}

pub(super) fn run(arguments: &JestArgs) -> Result<(), BundleError> {
    let action = ActionInputs { base: arguments.base.clone(), ..ActionInputs::default() };
    let tree = DeclaredTree::from_manifest(&arguments.inputs, names::VIRTUAL_ROOT, &action)?;
    let parent = arguments.temporary_directory.clone().unwrap_or_else(env::temp_dir);
    let cannot_unpack = |source| BundleError::Unpack { folder: parent.clone(), source };
    let scratch = tempfile::tempdir_in(&parent).map_err(cannot_unpack)?;
    let root = scratch.path().canonicalize().map_err(cannot_unpack)?.join("project");
    write_folder(&tree, tree.root(), &root, true).map_err(cannot_unpack)?;
    tree.check_archives()?;

    let folder = root.join(names::join("", &arguments.folder));
    let jest = folder
        .ancestors()
        .map(|above| above.join(JEST))
        .find(|file| file.starts_with(&root) && file.exists());
    let jest = jest.ok_or_else(|| {
        BundleError::Usage(
            "no declared dependency provides Jest; add `@npm//:jest` to `deps`".into(),
        )
    })?;
    let cannot_run =
        |error| BundleError::Usage(format!("cannot run {}: {error}", arguments.node.display()));
    let mut command = Command::new(path::absolute(&arguments.node).map_err(cannot_run)?);
    // pnpm's own launcher gives Jest this folder.
    command
        .env("NODE_PATH", root.join("node_modules/.pnpm/node_modules"))
        .env("TMPDIR", scratch.path());
    // Bazel counts a test as one core, and `--ci` keeps Jest from writing a missing snapshot.
    command.current_dir(folder).arg(jest).args([
        "--ci",
        "--runInBand",
        "--watchman=false",
        "--coverage=false",
    ]);
    command.args(
        arguments.test_name_pattern.iter().map(|pattern| format!("--testNamePattern={pattern}")),
    );
    command
        .args(&arguments.rest)
        .arg("--runTestsByPath")
        .args(arguments.test.iter().map(|name| root.join(name)));
    let status = command.status().map_err(cannot_run)?;
    if status.success() {
        Ok(())
    } else {
        Err(BundleError::Usage(format!("Jest failed ({status})")))
    }
}
