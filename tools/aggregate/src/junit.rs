//! JUnit XML: a suite for each file and a case for each test.

use std::{fmt::Write, time::SystemTime};

use argus_core::{
    exit::Exit,
    result::{Failure, FileResult, Location, TestResult, TestStatus},
};
use junit_report::{Duration, OffsetDateTime, Report, TestCase, TestCaseBuilder, TestSuite};

use crate::{
    terminal::{Palette, failure, file::notes},
    text,
};

/// The writer knows `file` and not `line`, so this parts the two within `file`. Being a control
/// character, it has been spelled out in all other text.
const LINE_FOLLOWS: char = '\u{1}';

/// Without `started`, the timestamps are the epoch, so the same results give the same bytes.
pub fn junit(files: &[FileResult], started: Option<SystemTime>) -> String {
    let timestamp = OffsetDateTime::from(started.unwrap_or(SystemTime::UNIX_EPOCH));
    let timestamp = timestamp.replace_nanosecond(0).expect("0 is in range");
    let mut report = Report::new();
    report.add_testsuites(files.iter().map(|file| suite(file, timestamp)));
    let mut xml = Vec::new();
    report.write_xml(&mut xml).expect("writing to memory cannot fail");
    round_times(&String::from_utf8_lossy(&xml).replace(LINE_FOLLOWS, "\" line=\"")) + "\n"
}

fn suite(file: &FileResult, timestamp: OffsetDateTime) -> TestSuite {
    let path = text::one_line(&file.path);
    let name = match &file.display_name {
        Some(project) => format!("[{}] {path}", text::one_line(project)),
        None => path.clone(),
    };
    let mut suite = TestSuite::new(&name);
    suite.package.clone_from(&path);
    suite.set_timestamp(timestamp);
    suite.add_testcases(file.tests.iter().map(case).chain(file_case(file)));
    for case in &mut suite.testcases {
        case.set_classname(&name);
    }
    let mut logs = String::new();
    for entry in &file.logs {
        let _ = writeln!(logs, "[{}] {}", text::one_line(&entry.kind), text::plain(&entry.text));
    }
    if !logs.is_empty() {
        suite.set_system_out(&character_data(&logs));
    }
    let notes = notes(file);
    if !notes.is_empty() {
        suite.set_system_err(&character_data(&notes.join("\n")));
    }
    suite
}

fn case(test: &TestResult) -> TestCase {
    let (name, time) = (text::one_line(&test.full_name()), time(test.duration_ms));
    let mut case = match test.status {
        TestStatus::Passed => TestCase::success(&name, time),
        TestStatus::Skipped | TestStatus::Todo => TestCase::skipped(&name),
        TestStatus::Failed => {
            TestCaseBuilder::failure(&name, time, "failed", &headline(&test.failures))
                .set_trace(&trace(&test.failures))
                .build()
        }
    };
    if let Some(Location { path, line, .. }) = &test.location {
        case.set_filepath(&format!("{}{LINE_FOLLOWS}{line}", text::one_line(path)));
    }
    if test.is_flaky() {
        let earlier = trace(&test.retried_failures);
        case.set_system_err(&format!("Flaky: passed on a retry, after:\n\n{earlier}"));
    }
    case
}

/// Stands for what went wrong outside the tests, which no reader would otherwise count.
fn file_case(file: &FileResult) -> Option<TestCase> {
    let exit = Exit::from(file.outcome);
    let a_test_failed = file.tests.iter().any(|test| test.status == TestStatus::Failed);
    let is_explained = exit == Exit::Passed || (exit == Exit::Failed && a_test_failed);
    if file.errors.is_empty() && is_explained {
        return None;
    }
    let kind = serde_json::to_value(file.outcome).expect("an outcome is a string");
    let build = if exit == Exit::Error { TestCaseBuilder::error } else { TestCaseBuilder::failure };
    let in_tests = file.tests.iter().map(|test| test.duration_ms).sum();
    let time = time(file.duration_ms.saturating_sub(in_tests));
    let mut case =
        build(failure::file_error_title(file), time, kind.as_str()?, &headline(&file.errors));
    Some(case.set_trace(&trace(&file.errors)).build())
}

fn time(milliseconds: u64) -> Duration {
    Duration::milliseconds(u32::try_from(milliseconds).unwrap_or(u32::MAX).into())
}

fn headline(failures: &[Failure]) -> String {
    failures.first().map(failure::headline).unwrap_or_default()
}

fn trace(failures: &[Failure]) -> String {
    let text: String = failures.iter().map(|each| failure::full(each, Palette::PLAIN)).collect();
    character_data(text.trim_end())
}

/// The writer puts text in a CDATA section as it is, so its terminator is split over two.
fn character_data(text: &str) -> String {
    text.replace("]]>", "]]]]><![CDATA[>")
}

/// The writer prints times such as 1.1179999999999999, and Jenkins's schema allows three places.
fn round_times(xml: &str) -> String {
    const ATTRIBUTE: &str = " time=\"";
    let mut out = String::with_capacity(xml.len());
    for piece in xml.split_inclusive("]]>") {
        let (markup, data) = piece.split_at(piece.find("<![CDATA[").unwrap_or(piece.len()));
        let mut parts = markup.split(ATTRIBUTE);
        out.extend(parts.next());
        for part in parts {
            let (number, rest) = part.split_at(part.find('"').unwrap_or(0));
            let _ = match number.parse::<f64>() {
                Ok(seconds) => write!(out, "{ATTRIBUTE}{seconds:.3}{rest}"),
                // A name that ends in ` time=`, followed by its own closing quote.
                Err(_) => write!(out, "{ATTRIBUTE}{part}"),
            };
        }
        out += data;
    }
    out
}

#[cfg(test)]
mod tests {
    use argus_core::result::Outcome;

    use super::*;
    use crate::samples::{failed_test, file, test};

    #[test]
    fn a_crash_is_an_error_beside_the_tests_that_ran() {
        let mut crashed = file("a.test.ts", Outcome::Timeout, vec![test("x", TestStatus::Todo)]);
        crashed.errors.push(Failure::from_message("too slow"));
        let xml = junit(&[crashed], None);
        assert!(xml.contains(r#"tests="2" errors="1" failures="0""#), "{xml}");
        assert!(xml.contains(r#"<error type="timeout" message="too slow">"#), "{xml}");
        assert!(xml.contains(r#"timestamp="1970-01-01T00:00:00Z""#), "{xml}");
    }

    #[test]
    fn a_failed_file_is_red_even_without_a_failed_test() {
        let result = file("a.test.ts", Outcome::Failed, vec![test("x", TestStatus::Passed)]);
        assert!(junit(&[result], None).contains(r#"tests="2" errors="0" failures="1""#));
    }

    #[test]
    fn times_are_rounded_and_text_is_not() {
        let mut slow = failed_test("a time=", "no\n time=\"1.23456\" ]]> time=\"1.23456\"");
        slow.duration_ms = 1118;
        let xml = junit(&[file("a.test.ts", Outcome::Failed, vec![slow])], None);
        assert!(xml.contains(r#"name="cart a time=" time="1.118""#), "{xml}");
        assert!(xml.contains(r#" time="1.23456" ]]]]><![CDATA[> time="1.23456""#), "{xml}");
    }
}
