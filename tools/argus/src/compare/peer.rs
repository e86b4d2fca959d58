//! The project's own runner: Jest, or Vitest, which writes the same report.

use std::{
    path::Path,
    process::{Command, Stdio},
};

use argus_core::config::Dialect;
use argus_files::read_text;
use serde::Deserialize;

use super::differences::{FileVerdicts, Status, TestVerdict};
use crate::{args::SuiteArgs, error::Error, output, selection::TestFile, setup::Setup};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<ReportedFile>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReportedFile {
    name: String,
    status: String,
    message: Option<String>,
    assertion_results: Vec<ReportedTest>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReportedTest {
    ancestor_titles: Vec<String>,
    title: String,
    status: String,
    failure_messages: Option<Vec<String>>,
}

fn is_vitest(setup: &Setup) -> bool {
    setup.workspace.projects.iter().any(|it| it.config.runtime.dialect == Dialect::Vitest)
}

pub(super) fn name(setup: &Setup) -> &'static str {
    if is_vitest(setup) { "Vitest" } else { "Jest" }
}

pub(super) fn run(
    setup: &Setup,
    args: &SuiteArgs,
    only: Option<&[TestFile]>,
) -> Result<Vec<FileVerdicts>, Error> {
    let name = name(setup);
    let program = Path::new("node_modules/.bin").join(name.to_lowercase());
    let mut candidates = setup.root().ancestors().map(|folder| folder.join(&program));
    let program = candidates.find(|path| path.exists()).ok_or_else(|| {
        Error::Peer(format!(
            "{name} is not installed in {}; install the project's packages, \
             or pass a report of `jest --json` with --jestReport",
            setup.root().display()
        ))
    })?;
    let folder = tempfile::tempdir().map_err(Error::system("make a temporary folder"))?;
    let report = folder.path().join("report.json");

    let mut command = Command::new(program);
    // Without `CI`, Vitest would write the snapshots that are missing.
    if is_vitest(setup) {
        command.args(["run", "--reporter=json", "--coverage.enabled=false"]).env("CI", "true");
    } else {
        command.args(["--json", "--ci", "--coverage=false", "--bail=0", "--forceExit"]);
        command.args(only.map(|_| "--runTestsByPath"));
    }
    command.arg(format!("--outputFile={}", report.display()));
    command.args(args.select.name_pattern.iter().map(|it| format!("--testNamePattern={it}")));
    if let Some(config) = &args.project.config {
        let path = setup.cwd.join(config);
        command.arg("--config").arg(if path.exists() { path } else { config.into() });
    }
    command.args(only.into_iter().flatten().map(|file| setup.root().join(&file.name)));

    output::note(format!("Running the tests under {name}, then on Hermes..."));
    let finished = command.current_dir(setup.root()).stdin(Stdio::null()).output();
    let finished =
        finished.map_err(|error| Error::Peer(format!("{name} did not start: {error}")))?;
    if !report.exists() {
        let reason = String::from_utf8_lossy(&finished.stderr);
        return Err(Error::Peer(format!("{name} wrote no report ({})\n{reason}", finished.status)));
    }
    read(setup, &report)
}

pub(super) fn read(setup: &Setup, path: &Path) -> Result<Vec<FileVerdicts>, Error> {
    let report: Report = serde_json::from_str(&without_lone_surrogates(&read_text(path)?))
        .map_err(|why| {
            Error::Peer(format!("{} is not Jest's JSON report: {why}", path.display()))
        })?;
    let plain = |text: String| console::strip_ansi_codes(&text).into_owned();
    let test = |test: ReportedTest| TestVerdict {
        name: [test.ancestor_titles, vec![test.title]].concat().join(" › "),
        status: match test.status.as_str() {
            "passed" => Status::Passed,
            "failed" => Status::Failed,
            "todo" => Status::Todo,
            _ => Status::Skipped,
        },
        message: test.failure_messages.into_iter().flatten().next().map(plain),
        cause: None,
    };
    let file = |file: ReportedFile| FileVerdicts {
        name: setup.name_of(Path::new(&file.name)),
        has_failed: file.status == "failed",
        message: file.message.filter(|text| !text.is_empty()).map(plain),
        cause: None,
        tests: file.assertion_results.into_iter().map(test).collect(),
    };
    Ok(report.test_results.into_iter().map(file).collect())
}

/// `JSON.stringify` escapes only the surrogates that have no partner, which Rust's strings refuse.
fn without_lone_surrogates(json: &str) -> String {
    let replace = |text: &str| {
        let mut parts = text.split("\\ud");
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |whole, part| match part.split_at_checked(3) {
            Some((digits, rest)) if digits >= "800" => whole + "\u{fffd}" + rest,
            _ => whole + "\\ud" + part,
        })
    };
    json.split("\\\\").map(replace).collect::<Vec<_>>().join("\\\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_escaped_surrogate_is_replaced() {
        let json = r#""a\ud83d \\ud83d \ud7ff""#;
        assert_eq!(without_lone_surrogates(json), "\"a\u{fffd} \\\\ud83d \\ud7ff\"");
    }
}
