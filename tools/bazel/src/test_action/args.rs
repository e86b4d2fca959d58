//! Every input and output is a flag. The variables of Bazel's test contract only supply defaults.

use std::{path::PathBuf, time::Duration};

use argus_core::{
    engine::EngineKind,
    options::{Limits, RunOptions, Shard},
    snapshot::UpdateMode,
};
use argus_run_one::{RunArgs, cli::InputArgs};
use clap::{Parser, builder::FalseyValueParser};

use crate::error::ActionError;

/// Kept back from the build system's limit, to report which test was running.
const TIME_TO_REPORT: Duration = Duration::from_secs(2);

/// Runs one test bundle on Hermes and reports it, as a test action of Bazel or Buck2.
#[derive(Debug, Parser)]
#[command(name = "argus-test", version, args_override_self = true)]
#[command(mut_arg("update_snapshots_in", |arg| arg.requires("bundler")))]
pub struct Args {
    #[command(flatten)]
    pub inputs: InputArgs,

    /// Fail unless the VM is this engine: legacy or v1
    #[arg(long)]
    pub engine: Option<EngineKind>,

    #[command(flatten)]
    pub contract: Contract,
}

// The flags that a file on Hermes and a file under Jest share.
#[derive(Debug, Parser)]
#[command(args_override_self = true)]
#[command(mut_arg("test_name_pattern", |arg| arg.env("TESTBRIDGE_TEST_ONLY")))]
#[command(mut_arg("seed", |arg| arg.env("TEST_RANDOM_SEED")))]
pub struct Contract {
    #[command(flatten)]
    pub(crate) run: RunArgs,

    /// The build system's limit. The VM is stopped just before it
    #[arg(long, value_name = "SECONDS", env = "TEST_TIMEOUT")]
    pub deadline: Option<u32>,

    /// Skip the rest of the file after its first failure
    #[arg(long, env = "TESTBRIDGE_TEST_RUNNER_FAIL_FAST", value_parser = FalseyValueParser::new())]
    fail_fast: bool,

    /// Split the file's tests into this many shares
    #[arg(long, value_name = "N", env = "TEST_TOTAL_SHARDS", default_value_t = 1)]
    total_shards: u32,

    /// The share to run, from 0
    #[arg(long, value_name = "N", env = "TEST_SHARD_INDEX", default_value_t = 0)]
    shard_index: u32,

    /// Where to put temporary files
    #[arg(long, value_name = "DIR", env = "TEST_TMPDIR")]
    pub temporary_directory: Option<PathBuf>,

    /// Update snapshots in the sources under this folder
    #[arg(long, value_name = "DIR")]
    pub update_snapshots_in: Option<PathBuf>,

    /// Also remove the project's snapshot files whose test file is gone
    #[arg(long, requires = "update_snapshots_in")]
    pub remove_obsolete: bool,

    /// A test file that is not gone, though the sources lack it. It may be repeated
    #[arg(long, value_name = "NAME", requires = "remove_obsolete")]
    pub generated_test: Vec<String>,

    /// The command to suggest when a snapshot differs
    #[arg(long, value_name = "COMMAND")]
    pub update_command: Option<String>,

    /// Files to count as uncovered, from `argus-bundle link --coverage-maps-output`
    #[arg(long, value_name = "FILE")]
    pub coverage_maps: Option<PathBuf>,

    /// List every test
    #[arg(long)]
    pub verbose: bool,

    #[command(flatten)]
    pub outputs: OutputArgs,
}

#[derive(Debug, clap::Args)]
pub struct OutputArgs {
    /// Write the result to this file and nothing else, and succeed even if it is a failure
    #[arg(long, value_name = "FILE")]
    pub only_result: Option<PathBuf>,

    /// Where to write JUnit XML
    #[arg(long, value_name = "FILE", env = "XML_OUTPUT_FILE")]
    pub junit: Option<PathBuf>,

    /// Where to write argus-result.json, for argus-aggregate
    #[arg(long, value_name = "DIR", env = "TEST_UNDECLARED_OUTPUTS_DIR")]
    pub result_directory: Option<PathBuf>,

    /// Where to write argus.dat, in LCOV
    #[arg(long, value_name = "DIR", env = "COVERAGE_DIR")]
    pub lcov_directory: Option<PathBuf>,

    /// Created to say that sharding is honoured
    #[arg(long, value_name = "FILE", env = "TEST_SHARD_STATUS_FILE")]
    pub shard_status_file: Option<PathBuf>,

    /// Exists from the start until every report is written
    #[arg(long, value_name = "FILE", env = "TEST_PREMATURE_EXIT_FILE")]
    pub premature_exit_file: Option<PathBuf>,

    /// Where to say why, when the fault is not the test's
    #[arg(long, value_name = "FILE", env = "TEST_INFRASTRUCTURE_FAILURE_FILE")]
    pub infrastructure_failure_file: Option<PathBuf>,
}

impl Contract {
    pub(crate) fn check(&self) -> Result<(), ActionError> {
        if self.shard_index >= self.total_shards {
            return Err(ActionError::Usage(
                "--shard-index must be less than --total-shards".into(),
            ));
        }
        Ok(())
    }

    pub(crate) fn options(&self) -> RunOptions {
        let shard = Shard { index: self.shard_index, total: self.total_shards };
        let is_updating = self.update_snapshots_in.is_some();
        let options = self.run.options();
        // The result of a build action must follow from its inputs.
        let is_built = self.outputs.only_result.is_some();
        RunOptions {
            seed: if is_built { self.run.seed.unwrap_or_default() } else { options.seed },
            shard: (shard.total > 1).then_some(shard),
            fail_fast: self.fail_fast,
            update_snapshots: if is_updating { UpdateMode::All } else { UpdateMode::None },
            ..options
        }
    }

    pub(crate) fn time_allowed(&self) -> Option<Duration> {
        let deadline = Duration::from_secs(self.deadline?.into());
        Some(deadline.saturating_sub(TIME_TO_REPORT).max(deadline / 2))
    }

    pub(crate) fn limits(&self) -> Limits {
        let Some(allowed) = self.time_allowed() else { return self.run.limits() };
        // A target's `size` or `timeout` may allow more than the default.
        let limits = Limits::new(self.run.timeout.or(Some(u32::MAX.into())), self.run.memory_limit);
        Limits { wall_clock: limits.wall_clock.min(allowed), ..limits }
    }
}
