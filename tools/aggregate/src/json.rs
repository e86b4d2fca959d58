//! The results in the shape of Jest's `--json`. What only Argus knows is under `argus` keys.

use std::time::SystemTime;

use argus_core::{
    exit::Exit,
    result::{Failure, FileResult, TestResult, TestStatus},
};
use serde_json::{Map, Value, json};

use crate::{
    Coverage, Ending, Plan,
    terminal::{self, Palette, causes::Causes, failure},
    text,
    totals::{Totals, exit_of, is_skipped},
};

pub(crate) struct Run<'a> {
    pub files: &'a [FileResult],
    pub plan: &'a Plan,
    pub ending: &'a Ending,
    pub coverage: Option<&'a Coverage>,
    pub exit: Exit,
}

/// `processed` is the report as the project's `testResultsProcessor` left it.
pub(crate) fn render(run: &Run, processed: Option<Map<String, Value>>) -> String {
    let mut report = if let Some(processed) = processed {
        Value::Object(processed)
    } else {
        let mut report = totals(run);
        report["testResults"] = run.files.iter().map(|each| file(each, run.plan)).collect();
        report
    };
    // No processor can call a red run green.
    report["success"] = (run.exit == Exit::Passed).into();
    report["argus"] = about_argus(run);
    // `##` starts a command anywhere in the log of some CI services. It can only be in a string.
    report.to_string().replace("##", "#\\u0023") + "\n"
}

fn about_argus(run: &Run) -> Value {
    json!({ "exitCode": run.exit as u8, "seed": run.plan.seed })
}

fn start_time(plan: &Plan) -> u64 {
    let since_epoch =
        plan.started.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    since_epoch.unwrap_or_default().as_millis().try_into().unwrap_or_default()
}

/// The report, with `testResults` left null.
pub(crate) fn totals(run: &Run) -> Value {
    let totals = Totals::of(run.files);
    let mut report = json!({
        "numFailedTestSuites": totals.files.failed + totals.files.errored,
        "numFailedTests": totals.tests.failed,
        "numPassedTestSuites": totals.files.passed,
        "numPassedTests": totals.tests.passed,
        "numPendingTestSuites": totals.files.skipped,
        "numPendingTests": totals.tests.skipped,
        "numRuntimeErrorTestSuites": totals.files.errored,
        "numTodoTests": totals.tests.todo,
        "numTotalTestSuites": run.plan.files.max(run.files.len()),
        "numTotalTests": totals.tests.all,
        "openHandles": [],
        "snapshot": snapshots(run, &totals),
        "startTime": start_time(run.plan),
        "success": run.exit == Exit::Passed,
        "testResults": null,
        "wasInterrupted": run.ending.interrupted,
        "argus": about_argus(run),
    });
    if let Some(coverage) = run.coverage {
        report["coverageMap"] = coverage.istanbul(&run.plan.root);
    }
    report
}

fn snapshots(run: &Run, totals: &Totals) -> Value {
    let (totals, ending) = (&totals.snapshots, run.ending);
    let unchecked = |file: &FileResult| {
        let keys = [&file.snapshots.obsolete[..], &file.snapshots.removed].concat();
        (!keys.is_empty()).then(|| json!({ "filePath": run.plan.locate(&file.path), "keys": keys }))
    };
    let files = ending.obsolete_snapshot_files.iter().chain(&ending.removed_snapshot_files);
    let files: Vec<_> = files.map(|name| run.plan.locate(name)).collect();
    let changed = totals.updated.snapshots + totals.removed.snapshots;
    json!({
        "added": totals.added.snapshots,
        "didUpdate": changed + ending.removed_snapshot_files.len() > 0,
        "failure": totals.unmatched.snapshots > 0 || ending.has_failing_obsolete_snapshots(run.files),
        "filesAdded": totals.added.files,
        "filesRemoved": files.len(),
        "filesRemovedList": files,
        "filesUnmatched": totals.unmatched.files,
        "filesUpdated": totals.updated.files,
        "matched": totals.matched,
        "total": totals.all(),
        "unchecked": totals.obsolete.snapshots + totals.removed.snapshots,
        "uncheckedKeysByFile": run.files.iter().filter_map(unchecked).collect::<Value>(),
        "unmatched": totals.unmatched.snapshots,
        "updated": totals.updated.snapshots,
    })
}

pub(crate) fn file(file: &FileResult, plan: &Plan) -> Value {
    let started = start_time(plan);
    let status = match exit_of(file) {
        Exit::Failed | Exit::Error => "failed",
        Exit::Passed if is_skipped(file) => "skipped",
        Exit::Passed if file.tests.iter().any(|test| test.status == TestStatus::Skipped) => {
            "focused"
        }
        Exit::Passed => "passed",
    };
    let mut entry = json!({
        "assertionResults": null,
        "endTime": started.saturating_add(file.duration_ms),
        "message": terminal::file::failures(file, &Causes::default(), Palette::PLAIN),
        "name": plan.locate(&file.path),
        "startTime": started,
        "status": status,
        "summary": "",
        "argus": {
            "outcome": file.outcome,
            "path": file.path,
            "displayName": file.display_name,
            "cached": file.cached,
            "flaky": file.is_flaky(),
            "replay": file.replay,
            "vm": file.jest_version.is_none().then_some(&file.vm),
            "jestVersion": file.jest_version,
            "needsNode": file.needs_node,
            "logs": file.logs,
        },
    });
    entry["assertionResults"] = file.tests.iter().map(test).collect();
    entry
}

fn test(test: &TestResult) -> Value {
    let messages = |failures: &[Failure]| failures.iter().map(failure::compact).collect::<Value>();
    let (status, ran) = match test.status {
        TestStatus::Passed => ("passed", true),
        TestStatus::Failed => ("failed", true),
        TestStatus::Skipped => ("pending", false),
        TestStatus::Todo => ("todo", false),
    };
    let location = test.location.as_ref();
    json!({
        "ancestorTitles": test.ancestors,
        "duration": ran.then_some(test.duration_ms),
        "failureDetails": test.failures.iter().map(details).collect::<Value>(),
        "failureMessages": messages(&test.failures),
        "fullName": test.full_name(),
        "invocations": 1 + test.retried_failures.len(),
        "location": location.map(|it| json!({ "column": it.column, "line": it.line })),
        "numPassingAsserts": test.passing_assertions,
        "retryReasons": messages(&test.retried_failures),
        "status": status,
        "title": test.title,
    })
}

/// Jest gives the error itself here, of which tools read `message` and `stack`.
fn details(failure: &Failure) -> Value {
    json!({
        "message": text::plain(&failure.message),
        "stack": failure::compact(failure),
        "location": failure.excerpt.as_ref().map(|excerpt| &excerpt.location),
        "hint": failure.hint,
    })
}

#[cfg(test)]
mod tests {
    use argus_core::result::Outcome;
    use proptest::prelude::*;

    use super::*;
    use crate::samples::{self, failed_test, hostile_text, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_title_comes_back_exactly_and_gives_no_command(title in hostile_text()) {
            let files = [samples::file("a.ts", Outcome::Failed, vec![failed_test(&title, &title)])];
            let (plan, ending) = (&Plan::default(), &Ending::default());
            let text =
                render(&Run { files: &files, plan, ending, coverage: None, exit: Exit::Failed }, None);
            prop_assert!(!text.contains("##"));
            let report: Value = serde_json::from_str(&text).unwrap();
            prop_assert_eq!(&report["testResults"][0]["assertionResults"][0]["title"], &title);
        }
    }
}
