//! The actions of `argus-bundle`: from flags to files.

mod answer;
mod app;
mod check;
mod configs;
mod coverage_maps;
mod gaps;
mod installed_paths;
mod jest;
mod kept;
mod last_link;
mod link;
mod lock;
mod mirror;
mod node_session;
mod node_tools;
mod pin;
mod prelude_map;
mod reserve;
mod saved_app;
mod thresholds;
mod trees;
mod unpack;

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

use argus_bundle::{Compiler, Optimisation};
use argus_core::{engine::Vm, program::PRELUDE_PIECE};
use argus_files::{Store, read_bytes, read_format, read_text, write_atomic};
use argus_run_one::identify_vm;
use argus_transform::write_inline_snapshots;
use clap::{Args, Parser};

use self::{
    answer::AnswerArgs, app::AppArgs, check::CheckArgs, coverage_maps::CoverageMapsArgs,
    jest::JestArgs, link::LinkArgs, thresholds::ThresholdsArgs,
};
use crate::{declared_tree::ActionInputs, error::ActionError};

/// Resolves, transforms and links test files into programs for Hermes.
#[derive(Parser)]
#[command(name = "argus-bundle", version)]
pub enum Cli {
    /// Write a suite's prelude as source, its map, and a bundle for each test file.
    Link(Box<LinkArgs>),
    /// Answer what a running test asks and its bundle lacks. argus-run-one starts this.
    Answer(Box<AnswerArgs>),
    /// Compile a prelude with the VM that will run it.
    Compile(CompileArgs),
    /// Write values into the inline snapshots of one source file.
    InlineSnapshots(InlineSnapshotsArgs),
    /// Say where the targets and the saved configs no longer describe the workspace.
    Check(CheckArgs),
    /// Do what `argus check` does, in a copy of the declared files, and say if the saved app is out of date.
    App(AppArgs),
    /// Run a test file under the project's Jest, in a copy of the declared files, and report it.
    Jest(JestArgs),
    /// Read a lock file, or the files around it, for a repository rule.
    #[command(subcommand)]
    Lock(lock::LockQuestion),
    /// Write the coverage maps of the inputs that collectCoverageFrom selects.
    CoverageMaps(Box<CoverageMapsArgs>),
    /// Hold the coverage in some results to coverageThreshold.
    Thresholds(ThresholdsArgs),
}

#[derive(Args)]
pub struct CompileArgs {
    /// A Hermes binary.
    #[arg(long, value_name = "PATH", required_unless_present = "vm", conflicts_with = "vm")]
    hermes: Option<PathBuf>,
    /// The file that argus-provision wrote.
    #[arg(long, value_name = "FILE")]
    vm: Option<PathBuf>,
    /// Optimise, as for a shipped app.
    #[arg(long)]
    release: bool,
    /// The prelude's source.
    #[arg(long, value_name = "FILE")]
    source: PathBuf,
    /// Where to write the bytecode.
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Args)]
pub struct InlineSnapshotsArgs {
    /// The source's path from the root.
    #[arg(long)]
    name: String,
    /// Its text.
    #[arg(long, value_name = "FILE")]
    source: PathBuf,
    /// The `inlineWrites` of a result, as JSON.
    #[arg(long, value_name = "FILE")]
    writes: PathBuf,
    /// Where to write the edited text.
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

/// Gives the warnings to print. `store` only saves time: the outputs are the same with any.
pub fn run(cli: Cli, store: &Store, action: &ActionInputs) -> Result<String, ActionError> {
    let at = |path: &Path| action.base.join(path);
    match cli {
        Cli::Link(arguments) => return link::run(&arguments, store, action),
        Cli::Answer(arguments) => answer::run(&arguments, store, action)?,
        Cli::App(arguments) => app::run(&arguments, action)?,
        Cli::Check(arguments) => check::run(&arguments, action)?,
        Cli::Jest(arguments) => jest::run(&arguments)?,
        Cli::Lock(question) => lock::run(&question)?,
        Cli::CoverageMaps(arguments) => return coverage_maps::run(&arguments, store, action),
        Cli::Thresholds(arguments) => thresholds::run(&arguments)?,
        Cli::Compile(arguments) => {
            let vm = match arguments.vm {
                Some(file) => {
                    read_format(&at(&file)).map(|vm: Vm| Vm { path: at(&vm.path), ..vm })?
                }
                None => identify_vm(&at(&arguments.hermes.unwrap_or_default()))?,
            };
            let compiler = Compiler::new(
                &vm,
                Optimisation::of_release(arguments.release),
                &argus_files::Store::disabled(),
            );
            let bytecode = compiler.compile(PRELUDE_PIECE, read_text(&at(&arguments.source))?)?;
            write_atomic(&at(&arguments.output), bytecode)?;
        }
        Cli::InlineSnapshots(InlineSnapshotsArgs { name, source, writes, output }) => {
            let invalid = |error: &dyn Display| ActionError::Usage(format!("{name}: {error}"));
            let writes: Vec<_> =
                serde_json::from_str(&read_text(&at(&writes))?).map_err(|it| invalid(&it))?;
            // `read_text` would drop a byte order mark.
            let source = String::from_utf8(read_bytes(&at(&source))?).map_err(|it| invalid(&it))?;
            write_atomic(&at(&output), write_inline_snapshots(&name, &source, &writes)?)?;
        }
    }
    Ok(String::new())
}
