use std::{fs, slice};

use argus_core::{
    digest::Digest,
    engine::VmInfo,
    result::{InputsRead, Location},
    snapshot::InlineWrite,
};
use argus_files::write_atomic;
use tempfile::TempDir;

use super::*;

const SNAPSHOT: &str = "__snapshots__/a.test.ts.snap";
const STORED: &str = "// Jest Snapshot v1, old link\n\nexports[`old 1`] = `1`;\n";

fn project(name: &str, text: &str) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    write_atomic(&root.path().join(name), text).unwrap();
    root
}

fn result(outcome: Outcome, snapshots: SnapshotReport) -> FileResult {
    let version = "Hermes release version: 0.12.0\nHBC bytecode version: 89";
    FileResult {
        path: "a.test.ts".into(),
        display_name: None,
        outcome,
        vm: VmInfo::from_version_output(version, "a test").unwrap(),
        duration_ms: 0,
        cached: false,
        tests: Vec::new(),
        errors: Vec::new(),
        logs: Vec::new(),
        snapshots,
        coverage: [].into(),
        coverage_maps: [].into(),
        inputs_read: InputsRead::default(),
        needs_node: None,
        jest_version: None,
        flaky: None,
        replay: None,
    }
}

fn old_is_obsolete() -> SnapshotReport {
    SnapshotReport { obsolete: vec!["old 1".into()], ..SnapshotReport::default() }
}

fn apply(root: &TempDir, mode: UpdateMode, mut result: FileResult) -> FileResult {
    let mut updater = Updater::new(root.path(), mode, &|_, _, _| unreachable!());
    updater.apply(SNAPSHOT, Dialect::Jest30, slice::from_mut(&mut result));
    result
}

fn text(root: &TempDir, name: &str) -> String {
    fs::read_to_string(root.path().join(name)).unwrap()
}

#[test]
fn a_new_entry_keeps_the_others_and_the_way_the_file_was_saved() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let root = project(SNAPSHOT, &saved(STORED));
    let writes = [("two 1".into(), "\na\nb\n".into())].into();

    apply(
        &root,
        UpdateMode::New,
        result(Outcome::Passed, SnapshotReport { writes, ..old_is_obsolete() }),
    );

    assert_eq!(
        text(&root, SNAPSHOT),
        saved(&format!("{STORED}\nexports[`two 1`] = `\na\nb\n`;\n"))
    );
}

#[test]
fn removing_the_last_entry_removes_the_file() {
    let root = project(SNAPSHOT, STORED);
    let result = apply(&root, UpdateMode::All, result(Outcome::Passed, old_is_obsolete()));
    assert!(!root.path().join(SNAPSHOT).exists());
    assert_eq!(result.snapshots.removed, ["old 1"]);
}

#[test]
fn a_run_that_broke_removes_nothing() {
    let root = project(SNAPSHOT, STORED);
    let mut escaped = result(Outcome::Failed, old_is_obsolete());
    escaped.errors.push(Failure::from_message("a describe block threw"));
    for broken in [escaped, result(Outcome::Timeout, old_is_obsolete())] {
        assert!(apply(&root, UpdateMode::All, broken).snapshots.obsolete.is_empty());
        assert_eq!(text(&root, SNAPSHOT), STORED);
    }
}

#[test]
fn a_file_that_does_not_parse_is_left_alone() {
    let root = project(SNAPSHOT, "<<<<<<< HEAD\n");
    let result = apply(&root, UpdateMode::All, result(Outcome::Passed, old_is_obsolete()));
    assert_eq!(result.outcome, Outcome::InfrastructureFailure);
    assert_eq!(text(&root, SNAPSHOT), "<<<<<<< HEAD\n");
}

#[test]
fn only_an_update_replaces_an_entry_that_appeared_during_the_run() {
    let root = project(SNAPSHOT, STORED);
    let writes = [("old 1".into(), "2".into())].into();
    let adding = result(Outcome::Passed, SnapshotReport { writes, ..SnapshotReport::default() });
    let result = apply(&root, UpdateMode::New, adding);
    assert!(result.errors[0].message.contains("changed during the run"));
    assert_eq!(text(&root, SNAPSHOT), STORED);
}

const HELPER: &str = "helper.ts";
const SOURCE: &str = "a\nb\n";

fn append_after_line(source: &str, writes: &[InlineWrite]) -> String {
    let lines = (1..).zip(source.split_inclusive('\n')).flat_map(|(number, line)| {
        let write = writes.iter().find(|write| write.location.line == number);
        [line, write.map_or("", |write| &write.value)]
    });
    lines.collect()
}

fn inline_updater(root: &TempDir) -> Updater<'_> {
    Updater::new(root.path(), UpdateMode::All, &|_, source, writes| {
        Ok(append_after_line(source, writes))
    })
}

/// Applies the result of a test that ran `SOURCE`, and wants `value` on that line or matched there.
fn run_helper(updater: &mut Updater, line: u32, value: Option<&str>) -> Outcome {
    let location = Location { path: HELPER.into(), line, column: 1 };
    let mut report = SnapshotReport::default();
    report.source_digests.insert(HELPER.into(), Digest::of(SOURCE));
    match value {
        Some(value) => report.inline_writes.push(InlineWrite { location, value: value.into() }),
        None => report.matched_calls.push(location),
    }
    let mut results = [result(Outcome::Passed, report)];
    updater.apply(SNAPSHOT, Dialect::Jest30, &mut results);
    results[0].outcome
}

#[test]
fn results_that_share_a_source_write_at_its_original_lines() {
    let root = project(HELPER, SOURCE);
    let mut updater = inline_updater(&root);
    for (line, value) in [(1, "A\n"), (2, "B\n"), (1, "A\n")] {
        assert_eq!(run_helper(&mut updater, line, Some(value)), Outcome::Passed);
    }
    assert_eq!(text(&root, HELPER), "a\nA\nb\nB\n");
}

#[test]
fn a_call_that_results_disagree_on_stays_as_it_was_in_any_order() {
    for [first, second] in [[Some("A\n"), Some("X\n")], [Some("A\n"), None], [None, Some("A\n")]] {
        let root = project(HELPER, SOURCE);
        let mut updater = inline_updater(&root);
        assert_eq!(run_helper(&mut updater, 2, Some("B\n")), Outcome::Passed);
        assert_eq!(run_helper(&mut updater, 1, first), Outcome::Passed);
        assert_eq!(run_helper(&mut updater, 1, second), Outcome::InfrastructureFailure);
        assert_eq!(text(&root, HELPER), "a\nb\nB\n");
    }
}

#[test]
fn a_source_that_was_saved_before_or_between_writes_is_left_alone() {
    for has_written in [false, true] {
        let root = project(HELPER, SOURCE);
        let mut updater = inline_updater(&root);
        if has_written {
            assert_eq!(run_helper(&mut updater, 1, Some("A\n")), Outcome::Passed);
        }
        fs::write(root.path().join(HELPER), "saved\na\nb\n").unwrap();
        assert_eq!(run_helper(&mut updater, 2, Some("B\n")), Outcome::InfrastructureFailure);
        assert_eq!(text(&root, HELPER), "saved\na\nb\n");
    }
}
