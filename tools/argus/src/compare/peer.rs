//! The project's own runner: Jest, or Vitest, which writes the same report.

use std::{path::Path, slice};

use argus_core::{
    config::Dialect,
    ports::{Cancel, TestFile},
};
use argus_files::read_text;
use argus_node::protocol::RunCommand;
use serde::Deserialize;

use super::differences::{FileVerdicts, Status, TestVerdict};
use crate::{args::SuiteArgs, error::Error, output, setup::Setup};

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
    let script = RunCommand::find(setup.root(), is_vitest(setup)).ok_or_else(|| {
        Error::Peer(format!(
            "{name} is not installed in {}; install the project's packages, \
             or pass a report of `jest --json` with --jestReport",
            setup.root().display()
        ))
    })?;
    let folder = tempfile::tempdir().map_err(Error::system("make a temporary folder"))?;
    let report = folder.path().join("report.json");
    let mut arguments = arguments(setup, args, only);
    arguments.push(format!("--outputFile={}", report.display()));
    // Without `CI`, Vitest would write the snapshots that are missing.
    let variables = is_vitest(setup).then(|| ("CI".into(), "true".into())).into_iter().collect();
    output::note(format!("Running the tests under {name}, then on Hermes..."));
    let command = RunCommand { script, arguments, variables };
    let (status, said) = command.run(setup.root(), cancel)?;
    if !report.exists() {
        return Err(Error::Peer(format!("{name} wrote no report ({status})\n{said}")));
    }
    read(setup, &report)
}

fn arguments(setup: &Setup, args: &SuiteArgs, only: Option<&[TestFile]>) -> Vec<String> {
    // Files come before the flags that take lists, which would swallow them.
    let path_of = |file: &TestFile| setup.root().join(&file.name).display().to_string();
    let mut all: Vec<_> = only.into_iter().flatten().map(path_of).collect();
    if is_vitest(setup) {
        all.splice(..0, ["run", "--reporter=json", "--coverage.enabled=false"].map(String::from));
    } else {
        all.extend(only.map(|_| "--runTestsByPath".into()));
        all.extend(["--json", "--ci", "--coverage=false", "--bail=0"].map(String::from));
        // The project's reporters would overwrite their files with a run that nobody asked them about.
        all.extend(["--forceExit", "--reporters=default"].map(String::from));
        all.extend(args.select.select_projects.iter().map(|it| format!("--selectProjects={it}")));
        all.extend(args.select.ignore_projects.iter().map(|it| format!("--ignoreProjects={it}")));
        for (option, value) in &args.project.overrides.0 {
            for item in value.as_array().map_or(slice::from_ref(value), Vec::as_slice) {
                let text = item.as_str().map_or_else(|| item.to_string(), str::to_owned);
                all.push(format!("--{option}={text}"));
            }
        }
    }
    all.extend(args.select.name_pattern.iter().map(|it| format!("--testNamePattern={it}")));
    all.extend(args.project.config.iter().map(|config| match setup.cwd.join(config) {
        path if path.exists() => format!("--config={}", path.display()),
        _ => format!("--config={config}"),
    }));
    all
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
