//! The project's own runner: Jest, or Vitest, which writes the same report.

use std::{
    fs::File,
    io,
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    slice, thread,
    time::Duration,
};

use argus_core::{
    config::Dialect,
    ports::{Cancel, TestFile},
};
use argus_files::{read_bytes, read_text};
use serde::Deserialize;

use super::differences::{FileVerdicts, Status, TestVerdict};
use crate::{args::SuiteArgs, error::Error, output, setup::Setup};

const CANCEL_CHECK: Duration = Duration::from_millis(20);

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
    cancel: &Cancel,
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
    let log_path = folder.path().join("log");
    let log = || File::options().create(true).append(true).open(&log_path);

    let mut command = Command::new(program);
    add_arguments(&mut command, setup, args, only);
    command.arg(format!("--outputFile={}", report.display())).current_dir(setup.root());
    output::note(format!("Running the tests under {name}, then on Hermes..."));
    let status = log()
        .and_then(|stdout| command.stdin(Stdio::null()).stdout(stdout).stderr(log()?).spawn())
        .and_then(|child| wait(child, cancel))
        .map_err(|error| Error::Peer(format!("{name} did not run: {error}")))?;
    if !report.exists() {
        let said = String::from_utf8_lossy(&read_bytes(&log_path)?).into_owned();
        return Err(Error::Peer(format!("{name} wrote no report ({status})\n{said}")));
    }
    read(setup, &report)
}

fn add_arguments(
    command: &mut Command,
    setup: &Setup,
    args: &SuiteArgs,
    only: Option<&[TestFile]>,
) {
    // Files come before the flags that take lists, which would swallow them.
    let files = only.into_iter().flatten().map(|file| setup.root().join(&file.name));
    if is_vitest(setup) {
        // Without `CI`, Vitest would write the snapshots that are missing.
        command.arg("run").args(files).env("CI", "true");
        command.args(["--reporter=json", "--coverage.enabled=false"]);
    } else {
        command.args(files).args(only.map(|_| "--runTestsByPath"));
        command.args(["--json", "--ci", "--coverage=false", "--bail=0", "--forceExit"]);
        // The project's reporters would overwrite their files with a run that nobody asked them about.
        command.arg("--reporters=default");
        command.args(args.select.select_projects.iter().map(|it| format!("--selectProjects={it}")));
        command.args(args.select.ignore_projects.iter().map(|it| format!("--ignoreProjects={it}")));
        for (option, value) in &args.project.overrides.0 {
            for item in value.as_array().map_or(slice::from_ref(value), Vec::as_slice) {
                let text = item.as_str().map_or_else(|| item.to_string(), str::to_owned);
                command.arg(format!("--{option}={text}"));
            }
        }
    }
    command.args(args.select.name_pattern.iter().map(|it| format!("--testNamePattern={it}")));
    if let Some(config) = &args.project.config {
        let path = setup.cwd.join(config);
        command.arg("--config").arg(if path.exists() { path } else { config.into() });
    }
}

fn wait(mut child: Child, cancel: &Cancel) -> io::Result<ExitStatus> {
    while child.try_wait()?.is_none() {
        if cancel.is_cancelled() {
            child.kill()?;
        }
        thread::sleep(CANCEL_CHECK);
    }
    child.wait()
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
        is_on_node: false,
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
