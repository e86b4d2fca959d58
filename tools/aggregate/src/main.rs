//! `argus-aggregate`: result files in, reports and an exit code out.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use argus_aggregate::{
    CoverageMaps, Ending, Plan, Report, ReportArgs, ReportError, lcov_merge, read_results,
};
use argus_core::{exit::Exit, ports::Reporter};
use clap::Parser;

/// Reports the results that argus-run-one wrote, and exits with the worst of them
#[derive(Parser)]
#[command(name = "argus-aggregate", version)]
struct Cli {
    /// Result files, or folders to search for them, such as bazel-testlogs
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// The project's folder: makes paths in JSON absolute, and gives the HTML report its sources
    #[arg(long, value_name = "DIR", value_parser = |path: &str| std::fs::canonicalize(path))]
    root: Option<PathBuf>,
    /// Report the coverage that the results hold
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    report: ReportArgs,
}

fn run(cli: Cli) -> Result<Exit, ReportError> {
    let results = read_results(&cli.results)?;
    let plan = Plan { root: cli.root.unwrap_or_default(), files: results.len(), ..Plan::default() };
    let mut report = Report::new(&cli.report, plan)?;
    for (index, result) in results.into_iter().enumerate() {
        report.file_finished(index, result);
    }
    let coverage = cli.coverage.then(CoverageMaps::default);
    Ok(report.finish(Ending { coverage, ..Ending::default() }))
}

fn main() -> ExitCode {
    let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    let outcome = if program.ends_with(lcov_merge::PROGRAM_NAME) {
        lcov_merge::MergerArgs::parse().run().map(|()| Exit::Passed).map_err(ReportError::from)
    } else {
        run(Cli::parse())
    };
    let exit = outcome.unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "error: {error}");
        Exit::Error
    });
    exit.into()
}
