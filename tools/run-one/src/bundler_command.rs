//! Gets answers from `argus-bundle answer`, for a test that runs apart from its link action.

use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use argus_core::{ports::Answerer, program::TestBundle, request::Request};
use argus_files::{read_format, write_format};

/// Where the answers to a test's requests come from. By default, from where `link` read.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct AnswerArgs {
    /// The argus-bundle binary. By default, the one beside this program
    #[arg(long, value_name = "PATH")]
    pub bundler: Option<PathBuf>,

    /// A manifest of the only files that the test may ask for
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,

    /// A manifest of the runtime packages
    #[arg(long, value_name = "FILE")]
    runtime_inputs: Option<PathBuf>,

    /// The folder from which the paths in those manifests start
    #[arg(long, value_name = "DIR")]
    inputs_base: Option<PathBuf>,

    /// The Node that compiles an answer which needs the project's Babel
    #[arg(long, value_name = "PATH", requires = "tool_inputs")]
    node: Option<PathBuf>,

    /// A manifest of the files that this Node sees
    #[arg(long, value_name = "FILE", requires = "node")]
    tool_inputs: Option<PathBuf>,
}

pub(crate) struct BundlerCommand<'a> {
    pub(crate) arguments: &'a AnswerArgs,
    pub(crate) prelude_map: &'a Path,
}

impl BundlerCommand<'_> {
    fn run(
        &self,
        bundle: &TestBundle,
        misses: &[Vec<Request>],
    ) -> Result<TestBundle, Box<dyn Error>> {
        let folder = tempfile::tempdir()?;
        let bundle_file = folder.path().join("bundle.json");
        let misses_file = folder.path().join("misses.json");
        write_format(&bundle_file, bundle)?;
        fs::write(&misses_file, serde_json::to_vec(misses)?)?;
        let AnswerArgs { bundler, inputs, runtime_inputs, inputs_base, node, tool_inputs } =
            self.arguments;
        let program = match bundler {
            Some(program) => program.clone(),
            None => std::env::current_exe()?.with_file_name("argus-bundle"),
        };
        let mut command = Command::new(&program);
        command.arg("answer").arg("--prelude-map").arg(self.prelude_map);
        let paths = [
            ("--inputs", inputs),
            ("--runtime-inputs", runtime_inputs),
            ("--base", inputs_base),
            ("--node", node),
            ("--tool-inputs", tool_inputs),
        ];
        for (flag, path) in paths {
            if let Some(path) = path {
                command.arg(flag).arg(std::path::absolute(path)?);
            }
        }
        command.arg("--bundle").arg(&bundle_file).arg("--misses").arg(&misses_file);
        let output = command.arg("--output").arg(&bundle_file).output().map_err(|error| {
            format!("cannot run {}: {error}; name it with --bundler", program.display())
        })?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).trim().into());
        }
        Ok(read_format(&bundle_file)?)
    }
}

impl Answerer for BundlerCommand<'_> {
    fn answer(&self, bundle: &mut TestBundle, misses: &[Vec<Request>]) -> Result<(), String> {
        *bundle = self.run(bundle, misses).map_err(|error| error.to_string())?;
        Ok(())
    }
}
