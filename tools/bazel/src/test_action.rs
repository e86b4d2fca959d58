//! One test action: whatever happens to what runs the file, every report is written.

mod args;
mod on_hermes;
mod snapshots;

use std::{error::Error, fs, path::Path, slice};

use argus_aggregate::{Coverage, CoverageMaps, Ending, Plan, Report, ReportArgs};
use argus_core::{
    config::ProjectConfig,
    coverage::RequiredCoverage,
    engine::{EngineKind, VmInfo},
    exit::Exit,
    ports::Reporter,
    result::{Failure, FileResult, Outcome},
};
use argus_files::{FileError, read_format, write_atomic, write_format};
use argus_run_one::{Cancel, TrialArgs, cancel_on_signals};

pub use self::args::{Args, Contract};

/// Hermes or Jest, with one test file.
pub trait Runner {
    /// Writes the snapshots too, if it is asked to. An error is no fault of the test's.
    fn run(&self, cancel: &Cancel) -> Result<FileResult, Box<dyn Error>>;
    fn not_run(&self, why: Failure) -> FileResult;
    fn config(&self) -> Result<ProjectConfig, Box<dyn Error>>;
}

pub fn run(args: &Contract, runner: &dyn Runner) -> Result<Exit, Box<dyn Error>> {
    args.check()?;
    let cancel = cancel_on_signals()?;
    let outputs = &args.outputs;
    write_if_named(outputs.premature_exit_file.as_deref(), "")?;
    write_if_named(outputs.shard_status_file.as_deref(), "")?;
    if let Some(folder) = &args.temporary_directory {
        tempfile::env::override_temp_dir(folder).ok();
    }

    let mut result = match runner.run(&cancel) {
        Ok(result) => result,
        Err(error) => {
            let cause = error.to_string().replace('\n', " ");
            let note = format!("argus-test\n{cause}\n");
            write_if_named(outputs.infrastructure_failure_file.as_deref(), &note)?;
            runner.not_run(Failure::from_message(cause))
        }
    };
    if cancel.is_cancelled() && Exit::from(result.outcome) != Exit::Error {
        result.outcome = Outcome::InfrastructureFailure;
        result.errors.push(Failure::from_message("The run was interrupted by a signal."));
    }

    if let (Outcome::Timeout, Some(error)) = (result.outcome, result.errors.first_mut())
        && args.deadline.is_some()
    {
        error.hint.get_or_insert_with(|| "The target's `size` or `timeout` sets the limit.".into());
    }

    if let (Some(_), Some(error)) = (&result.needs_node, result.errors.first_mut()) {
        error.hint = Some(
            "Add the file to `nodeTests` in argus.config.json, and `argus sync` gives it a target that runs Jest."
                .into(),
        );
    }

    if let Some(path) = &outputs.only_result {
        // The build system would keep the result, and a later run may well finish.
        if cancel.is_cancelled() || result.outcome == Outcome::Timeout {
            return Err(format!("{} was stopped before it finished", result.path).into());
        }
        write_format(path, &result)?;
        return Ok(Exit::Passed);
    }

    let mut ending = Ending::default();
    // As with `argus -u`, an update of some tests, or an interrupted one, removes no file.
    if let Some(root) = &args.update_snapshots_in
        && args.remove_obsolete
        && args.options().test_name_pattern.is_none()
        && !cancel.is_cancelled()
    {
        ending.removed_snapshot_files =
            snapshots::remove_obsolete(root, runner.config()?, &args.generated_test)?;
    }

    let exit = report(args, result, ending)?;
    if let Some(path) = &outputs.premature_exit_file {
        fs::remove_file(path).map_err(|source| FileError::Write { path: path.clone(), source })?;
    }
    Ok(exit)
}

/// For a result that no VM gave.
pub(crate) fn unknown_vm(engine: Option<EngineKind>) -> VmInfo {
    VmInfo {
        engine: engine.unwrap_or(EngineKind::Legacy),
        release: "unknown".to_owned(),
        bytecode_version: 0,
        source: "--hermes".to_owned(),
        pinned_release: None,
        host: None,
    }
}

fn report(args: &Contract, result: FileResult, ending: Ending) -> Result<Exit, Box<dyn Error>> {
    let outputs = &args.outputs;
    if let Some(folder) = &outputs.result_directory {
        write_format(&folder.join("argus-result.json"), &result)?;
    }
    if let Some(folder) = &outputs.lcov_directory {
        let required = args.coverage_maps.as_deref().map(read_format::<RequiredCoverage>);
        let required = required.transpose()?.unwrap_or_default().maps;
        let maps = CoverageMaps { required, ..CoverageMaps::default() };
        let coverage = Coverage::of(slice::from_ref(&result), maps)?;
        write_atomic(&folder.join("argus.dat"), coverage.lcov_to_merge())?;
    }
    let formats =
        ReportArgs { junit: outputs.junit.clone(), verbose: args.verbose, ..ReportArgs::default() };
    let plan = Plan {
        files: 1,
        trials: args.run.trials.describe(),
        update_command: args.update_command.clone(),
        ..Plan::default()
    };
    let mut report = Report::new(&formats, plan)?;
    if let Some(warning) = argus_core::pins::stand_in_warning(&result.vm) {
        report.warn(&warning);
    }
    if args.run.trials.are_wanted() && result.jest_version.is_some() {
        report.warn(TrialArgs::NOT_UNDER_JEST);
    }
    report.file_finished(0, result);
    Ok(report.finish(ending))
}

fn write_if_named(path: Option<&Path>, text: &str) -> Result<(), FileError> {
    path.map_or(Ok(()), |path| write_atomic(path, text))
}
