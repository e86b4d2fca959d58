//! `argus-run-one`: from flags to one result file.

use std::{collections::BTreeMap, io, path::PathBuf};

use argus_core::{
    engine::{Vm, VmInfo},
    options::{Limits, RunOptions},
    ports::{Cancel, Job},
    program::TestBundle,
    result::FileResult,
};
use argus_files::{FileError, read_bytes, read_format};

use crate::{MapFile, RunArgs, Runner, SealError};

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

    /// With --hermes, the Hermes release that the app ships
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
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Snapshots(#[from] argus_snapshot::SnapshotError),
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
        cancel: &Cancel,
    ) -> Result<FileResult, RunError> {
        let mut bundle: TestBundle = read_format(&self.bundle)?;
        let runner = Runner::new(&self.load_vm()?, &read_bytes(&self.prelude)?, bundle.placeholder)
            .map_err(|source| RunError::Prelude { path: self.prelude.clone(), source })?;
        let snapshots = self.snapshots.as_deref().map(argus_snapshot::read).transpose()?;
        let mut result = runner.run(&Job {
            bundle: &bundle,
            prelude_maps: &MapFile::new(&self.prelude_map),
            options,
            limits,
            env: &self.env.iter().cloned().collect::<BTreeMap<_, _>>(),
            snapshots: &snapshots.unwrap_or_default(),
            cancel,
        });
        bundle.coverage.retain(|name, _| result.coverage.contains_key(name));
        result.coverage_maps = bundle.coverage;
        Ok(result)
    }

    fn load_vm(&self) -> Result<Vm, RunError> {
        let Some(path) = self.hermes.clone() else {
            return Ok(read_format(self.vm.as_ref().expect("clap requires one of the two"))?);
        };
        let output = std::process::Command::new(&path).arg("--version").output();
        let output = output.map_err(|source| RunError::Spawn { path: path.clone(), source })?;
        match VmInfo::from_version_output(&String::from_utf8_lossy(&output.stdout), "--hermes") {
            Some(info) => Ok(Vm {
                path,
                info: VmInfo { pinned_release: self.pinned_release.clone(), ..info },
            }),
            None => Err(RunError::NotHermes(path)),
        }
    }
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
