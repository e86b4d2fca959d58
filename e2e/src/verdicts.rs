//! Checks a report against a fixture's `expected.json`.
//!
//! That file gives each test file its outcome and its number of tests in each status. Within a
//! file, a test must fail exactly when its title starts with `FAILS`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::Project;

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Verdict {
    outcome: String,
    passed: usize,
    failed: usize,
    pending: usize,
    todo: usize,
    /// Texts that the file's failure messages must hold.
    says: Vec<String>,
}

/// `report` is Jest-shaped JSON. Returns the exit code that the run must have had.
#[track_caller]
pub fn check_verdicts(project: &Project, report: &Value, label: &str) -> i32 {
    let expected: BTreeMap<String, Verdict> =
        serde_json::from_str(&project.read("expected.json")).unwrap();
    let files = report["testResults"].as_array().unwrap();
    let mut problems = Vec::new();
    for (name, verdict) in &expected {
        let suffix = format!("/{name}");
        let is_named = |file: &&Value| format!("/{}", text(&file["name"])).ends_with(&suffix);
        match files.iter().find(is_named) {
            Some(file) => {
                problems.extend(compare(file, verdict).map(|why| format!("{name}: {why}")));
            }
            None => problems.push(format!("{name} was not run")),
        }
    }
    assert!(problems.is_empty(), "{label}:\n{}", problems.join("\n\n"));
    assert_eq!(files.len(), expected.len(), "{label}: expected.json must list every test file");
    let code = |verdict: &Verdict| match verdict.outcome.as_str() {
        "passed" => 0,
        "failed" => 1,
        _ => 2,
    };
    expected.values().map(code).max().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn compare(file: &Value, expected: &Verdict) -> Option<String> {
    let tests = file["assertionResults"].as_array().unwrap();
    let wrong: Vec<_> = tests
        .iter()
        .filter(|test| (test["status"] == "failed") != text(&test["title"]).starts_with("FAILS"))
        .map(|test| format!("{} {} {}", test["fullName"], test["status"], test["failureMessages"]))
        .collect();
    if !wrong.is_empty() {
        return Some(wrong.join("\n"));
    }
    let count = |status: &str| tests.iter().filter(|test| test["status"] == status).count();
    let message = text(&file["message"]);
    let actual = Verdict {
        outcome: text(&file["argus"]["outcome"]).to_owned(),
        passed: count("passed"),
        failed: count("failed"),
        pending: count("pending"),
        todo: count("todo"),
        says: expected.says.iter().filter(|part| message.contains(*part)).cloned().collect(),
    };
    (actual != *expected).then(|| format!("expected {expected:?}\nfound    {actual:?}\n{message}"))
}
