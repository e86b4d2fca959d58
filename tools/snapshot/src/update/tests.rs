use std::fs;

use argus_core::{
    engine::VmInfo,
    result::{InputsRead, Location},
};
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
    }
}

fn old_is_obsolete() -> SnapshotReport {
    SnapshotReport { obsolete: vec!["old 1".into()], ..SnapshotReport::default() }
}

fn apply(root: &TempDir, mode: UpdateMode, mut result: FileResult) -> FileResult {
    Updater::new(root.path(), mode, &|_, _, _| unreachable!()).apply(Dialect::Jest30, &mut result);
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
fn results_that_share_a_source_write_at_its_original_lines() {
    let root = project("shared.ts", "a\nb\n");
    let append_after_line = |_: &str, source: &str, writes: &[InlineWrite]| {
        let lines = (1..).zip(source.split_inclusive('\n')).flat_map(|(number, line)| {
            let write = writes.iter().find(|write| write.location.line == number);
            [line, write.map_or("", |write| &write.value)]
        });
        Ok(lines.collect())
    };
    let updater = Updater::new(root.path(), UpdateMode::New, &append_after_line);
    let write = |line, value: &str| {
        let location = Location { path: "shared.ts".into(), line, column: 1 };
        let inline_writes = vec![InlineWrite { location, value: value.into() }];
        let mut result =
            result(Outcome::Passed, SnapshotReport { inline_writes, ..SnapshotReport::default() });
        updater.apply(Dialect::Jest30, &mut result);
        result.outcome
    };

    assert_eq!([write(1, "A\n"), write(2, "B\n"), write(1, "A\n")], [Outcome::Passed; 3]);
    assert_eq!(write(1, "other\n"), Outcome::InfrastructureFailure);
    assert_eq!(text(&root, "shared.ts"), "a\nA\nb\nB\n");
}
