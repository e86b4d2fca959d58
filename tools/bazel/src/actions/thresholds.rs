//! `argus-bundle thresholds`: holds the coverage of many tests to `coverageThreshold`.

use std::{collections::BTreeMap, mem, path::PathBuf};

use argus_aggregate::{Coverage, CoverageMaps, Ending, Plan, Report, ReportArgs, headline};
use argus_core::{
    coverage::RequiredCoverage,
    names,
    ports::Reporter,
    result::{FileResult, Outcome},
    snapshot::SnapshotReport,
};
use argus_files::{read_format, write_atomic};
use clap::Args;
use serde_json::{Map, Value};

use crate::error::ActionError;

#[derive(Args)]
pub struct ThresholdsArgs {
    /// Jest's `coverageThreshold`.
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Map<String, Value>>(text))]
    thresholds: Map<String, Value>,
    /// Where its keys start, by its path from the root.
    #[arg(long, value_name = "NAME", default_value = "")]
    folder: String,
    /// The result of an instrumented test file.
    #[arg(long, value_name = "FILE")]
    result: Vec<PathBuf>,
    /// Files that count even if no test loads them, from `coverage-maps`.
    #[arg(long, value_name = "FILE")]
    coverage_maps: Vec<PathBuf>,
    /// Where to write those as argus.dat, in LCOV.
    #[arg(long, value_name = "DIR", env = "COVERAGE_DIR")]
    lcov_directory: Option<PathBuf>,
}

pub(super) fn run(arguments: &ThresholdsArgs) -> Result<(), ActionError> {
    let mut maps = CoverageMaps::default();
    for path in &arguments.coverage_maps {
        maps.required.extend(read_format::<RequiredCoverage>(path)?.maps);
    }
    // Each test reports its own counts to the build system.
    if let Some(folder) = &arguments.lcov_directory {
        write_atomic(&folder.join("argus.dat"), Coverage::of(&[], maps.clone())?.lcov_to_merge())?;
    }
    if arguments.thresholds.is_empty() {
        return Ok(());
    }

    let formats = ReportArgs {
        coverage_reporters: vec!["text".into()],
        coverage_threshold: Some(arguments.thresholds.clone()),
        ..ReportArgs::default()
    };
    let plan = Plan { files: arguments.result.len(), is_quiet: true, ..Plan::default() };
    let mut report = Report::new(&formats, plan)?;
    let folder = &names::join("", &arguments.folder);
    let mut objections = Vec::new();
    for (index, path) in arguments.result.iter().enumerate() {
        let mut result: FileResult = read_format(path)?;
        objections.extend(objection(&result));
        result.snapshots = SnapshotReport::default();
        result.coverage = from_folder(folder, result.coverage);
        result.coverage_maps = from_folder(folder, result.coverage_maps);
        // Tests on Hermes share their maps, so one copy is enough.
        if result.jest_version.is_none() {
            maps.loadable.extend(mem::take(&mut result.coverage_maps));
        }
        report.file_finished(index, result);
    }
    maps.required = from_folder(folder, maps.required);
    ActionError::unless_passed(report.finish(Ending {
        coverage: Some(maps),
        objections,
        ..Ending::default()
    }))
}

/// A file that stops early loads fewer modules, which can raise the figures.
fn objection(result: &FileResult) -> Option<String> {
    let failures = result.tests.iter().flat_map(|test| &test.failures);
    let why = result.errors.iter().chain(failures).next().map(headline).unwrap_or_default();
    (result.outcome != Outcome::Passed)
        .then(|| format!("{} failed while its coverage was measured: {why}", result.path))
}

fn from_folder<T>(folder: &str, by_name: BTreeMap<String, T>) -> BTreeMap<String, T> {
    by_name.into_iter().map(|(name, value)| (names::relative(folder, &name), value)).collect()
}
