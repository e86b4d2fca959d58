use std::sync::{Arc, Mutex};

use argus_core::result::{Failure, LogEntry, Outcome, TestStatus};

use super::*;
use crate::{
    Annotations,
    samples::{failed_test, file, test},
};

#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `results` are in the order in which they finish.
fn report(args: ReportArgs, files: usize, results: Vec<(usize, FileResult)>) -> (String, Exit) {
    let args = ReportArgs { annotations: Annotations::None, ..args };
    let mut report = Report::new(&args, Plan { files, ..Plan::default() }).unwrap();
    let captured = Captured::default();
    report.screen = Screen::on(captured.clone());
    for (index, result) in results {
        report.file_finished(index, result);
    }
    let exit = report.finish(Ending::default());
    (String::from_utf8(captured.0.lock().unwrap().clone()).unwrap(), exit)
}

fn passing(path: &str) -> FileResult {
    file(path, Outcome::Passed, vec![test("works", TestStatus::Passed)])
}

#[test]
fn files_appear_in_discovery_order_with_their_details() {
    let mut failing = file("cart.test.ts", Outcome::Failed, vec![failed_test("adds", "Error: no")]);
    failing.tests[0].failures[0].hint = Some("Try again.".into());
    failing.logs.push(LogEntry { kind: "log".into(), text: "two\nlines".into(), location: None });
    let cached = FileResult { cached: true, ..passing("src/tax.test.ts") };

    let (text, exit) = report(ReportArgs::default(), 2, vec![(1, cached), (0, failing)]);

    assert_eq!(exit, Exit::Failed);
    assert_eq!(
        text,
        "\
FAIL cart.test.ts

  ● Console

    console.log
      two
      lines

  ● cart › adds

    Error: no

       9 | it('adds', () => {
    > 10 |   check();
         |   ^
      11 | });

      at cart.test.ts:10:3

    Hint: Try again.

PASS src/tax.test.ts (cached)

Test Suites: 1 failed, 1 passed, 2 total (1 cached)
Tests:       1 failed, 1 passed, 2 total
Snapshots:   0 total
Time:        24 ms
VM:          Hermes 0.12.0 (legacy), from the cache
"
    );
}

#[test]
fn verbose_lists_tests_and_silent_hides_logs() {
    let mut result = passing("a.test.ts");
    result.tests[0].retried_failures.push(Failure::from_message("first try"));
    result.tests.push(test("later", TestStatus::Todo));
    result.logs.push(LogEntry { kind: "log".into(), text: "noise".into(), location: None });
    let args = ReportArgs { verbose: true, silent: true, ..ReportArgs::default() };

    let (text, exit) = report(args, 1, vec![(0, result)]);

    assert_eq!(exit, Exit::Passed);
    let tree = "PASS a.test.ts (flaky)\n  cart\n    ✓ works (flaky)\n    ✎ todo later\n";
    assert!(text.starts_with(tree), "{text}");
    assert!(text.contains("first try") && text.contains("2 total (1 flaky)"), "{text}");
    assert!(!text.contains("noise"), "{text}");
}

#[test]
fn the_worst_file_gives_the_exit() {
    let failing = file("b", Outcome::Failed, vec![failed_test("adds", "no")]);
    let results = vec![(0, file("a", Outcome::Timeout, vec![])), (1, failing), (2, passing("c"))];
    assert_eq!(report(ReportArgs::default(), 3, results).1, Exit::Error);
}

#[test]
fn a_missing_file_or_a_contradiction_never_passes() {
    let (text, exit) = report(ReportArgs::default(), 2, vec![(1, passing("b"))]);
    assert!(text.contains("PASS b") && text.contains("1 not run, 1 passed, 2 total"), "{text}");
    assert_eq!(exit, Exit::Error);

    let contradiction = file("a", Outcome::Passed, vec![failed_test("adds", "no")]);
    assert_eq!(report(ReportArgs::default(), 1, vec![(0, contradiction)]).1, Exit::Failed);
}

#[test]
fn a_long_run_repeats_its_failures_and_lists_the_slowest() {
    let mut results: Vec<_> = (0..21).map(|index| (index, passing(&format!("{index}")))).collect();
    results[0].1 = file("0", Outcome::Failed, vec![failed_test("adds", "Error: no")]);
    results[7].1.duration_ms = 2500;

    let (text, _) = report(ReportArgs { slowest: Some(1), ..ReportArgs::default() }, 21, results);

    assert_eq!(text.matches("● cart › adds").count(), 2);
    assert!(text.contains("Slowest files\n    2.50 s  7\n\n"), "{text}");
}

fn broken_by_setup(index: usize) -> (usize, FileResult) {
    let mut result = file(&format!("{index}.test.ts"), Outcome::InfrastructureFailure, vec![]);
    result.errors = failed_test("", &format!("Error: no setup for {index}.test.ts")).failures;
    (index, result)
}

#[test]
fn a_cause_that_fails_several_files_is_given_once_with_its_count() {
    let (text, _) = report(ReportArgs::default(), 3, (0..3).map(broken_by_setup).collect());

    assert_eq!(text.matches("no setup").count(), 1, "{text}");
    assert_eq!(text.matches(".test.ts (the same cause as in 0.test.ts)\n").count(), 2, "{text}");
    assert!(text.contains("One cause failed 3 test files"), "{text}");
}

#[test]
fn after_a_long_run_the_summary_gives_a_shared_cause_once() {
    let (text, _) = report(ReportArgs::default(), 30, (0..30).map(broken_by_setup).collect());

    let (_, summary) = text.split_once("Summary of all failing tests").unwrap();
    assert_eq!(summary.matches("no setup").count(), 1, "{summary}");
    assert!(summary.contains("One cause failed 30 test files") && !summary.contains("FAIL"));
}

#[test]
fn assertions_that_only_read_alike_are_not_one_cause() {
    let failing = || file("cart.test.ts", Outcome::Failed, vec![failed_test("adds", "Error: no")]);
    let (text, _) = report(ReportArgs::default(), 2, vec![(0, failing()), (1, failing())]);
    assert_eq!(text.matches("Error: no").count(), 2, "{text}");
}
