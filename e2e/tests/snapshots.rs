//! Writing snapshots: the same bytes as the real runners, and never a lost entry or a torn file.

use std::{fs, os::unix::fs::MetadataExt, process::Stdio, thread, time::Duration};

use argus_e2e::{Project, Run, binary, vms};

const TEST: &str = "a.test.js";
const SNAPSHOT: &str = "__snapshots__/a.test.js.snap";
const HEADER: &str = "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n";

fn snapshot_file(entries: &[(&str, &str)]) -> String {
    let entries = entries.iter().map(|(key, value)| format!("\nexports[`{key}`] = `{value}`;\n"));
    [HEADER.to_owned()].into_iter().chain(entries).collect()
}

/// `write` and `check` are the real runner's arguments for writing snapshots and for not doing so.
fn agrees_with(runner: &str, version: &str, write: &[&str], check: &[&str]) {
    const WRITTEN: &str = "__snapshots__/values.test.js.snap";
    let project = Project::fixture("snapshot-writing");
    project.write("package.json", format!(r#"{{"devDependencies":{{"{runner}":"{version}"}}}}"#));
    if runner == "vitest" {
        project.write("vitest.config.mjs", "export default { test: { globals: true } };");
    }
    let project = project.with_packages();
    let program = project.path("node_modules/.bin").join(runner);
    let real = |arguments: &[&str]| Run::of(project.command(&program).args(arguments));
    let without_snapshots = project.read("inline.test.js");

    real(write).exits(0);
    let expected = project.read(WRITTEN);
    for vm in vms() {
        project.argus_on(vm, &["--ci"]).exits(0).never_says("obsolete");
    }
    for vm in vms() {
        fs::remove_file(project.path(WRITTEN)).unwrap();
        project.write("inline.test.js", &without_snapshots);
        project.argus_on(vm, &[]).exits(0).says("written");
        assert_eq!(project.read(WRITTEN), expected, "{runner} {version} on {}", vm.engine);
    }
    real(check).exits(0).never_says("written");
}

#[test]
fn jest_29_writes_the_same_bytes() {
    agrees_with("jest", "29.7.0", &["-i", "-u"], &["-i", "--ci"]);
}

#[test]
fn jest_30_writes_the_same_bytes() {
    agrees_with("jest", "30.5.2", &["-i", "-u"], &["-i", "--ci"]);
}

#[test]
fn vitest_writes_the_same_bytes() {
    agrees_with("vitest", "4.0.16", &["run", "-u"], &["run"]);
}

#[test]
fn a_snapshot_is_written_then_guards_then_is_updated() {
    let project = Project::with_files(&[(TEST, "test('t', () => expect(1).toMatchSnapshot());")]);
    project.argus(&["--ci"]).exits(1).says("New snapshot was not written");
    assert!(!project.path(SNAPSHOT).exists());
    project.argus(&[]).exits(0).says("1 snapshot written");

    project.edit(TEST, "(1)", "(2)");
    project.argus(&[]).exits(1).says("1 snapshot failed").says("run `argus -u`");
    assert_eq!(project.read(SNAPSHOT), snapshot_file(&[("t 1", "1")]));
    project.argus(&["-u"]).exits(0).says("1 snapshot updated");
    assert_eq!(project.read(SNAPSHOT), snapshot_file(&[("t 1", "2")]));
}

#[test]
fn only_what_no_test_could_want_is_obsolete() {
    let source = "test('kept', () => expect(1).toMatchSnapshot());
        test.skip('skipped', () => expect(1).toMatchSnapshot('hint'));
        test('throws', () => { throw new Error('early'); });
        test.failing('wrong', () => expect(2).toMatchSnapshot());";
    let kept = [("kept 1", "1"), ("skipped: hint 1", "1"), ("throws 1", "1"), ("wrong 1", "1")];
    let stored = snapshot_file(&[&kept[..], &[("kept 2", "1"), ("skipped too 1", "1")]].concat());
    let orphan = "__snapshots__/gone.test.js.snap";
    let project = Project::with_files(&[(TEST, source), (SNAPSHOT, &stored), (orphan, &stored)]);

    let run = project.argus(&[]);
    run.exits(1).says("2 snapshots obsolete").says("• kept 2").says("1 snapshot file obsolete");
    assert_eq!(project.read(SNAPSHOT), stored);

    project.argus(&["-u"]).exits(1).says("2 snapshots removed").says("1 snapshot file removed");
    assert_eq!(project.read(SNAPSHOT), snapshot_file(&kept));
    assert!(!project.path(orphan).exists());
}

#[test]
fn a_filtered_or_broken_run_deletes_nothing() {
    let stored = snapshot_file(&[("first 1", "1"), ("later 1", "1")]);
    let first = "test('first', () => expect(1).toMatchSnapshot());";
    for (rest, flags, code) in [
        ("", &["-t", "first"][..], 0),
        ("test.only('only', () => {}); test('later', () => {});", &[], 0),
        ("throw new Error('while loading');", &[], 2),
        ("describe('d', () => { throw new Error('while declaring'); });", &[], 2),
        ("beforeAll(() => { throw new Error('hook'); }); test('later', () => {});", &[], 1),
        ("test('hangs', () => { for (;;); });", &["--timeout", "1000"], 2),
    ] {
        let project = Project::with_files(&[(TEST, &[first, rest].concat()), (SNAPSHOT, &stored)]);
        project.argus(&[&["-u"], flags].concat()).exits(code).never_says("obsolete");
        assert_eq!(project.read(SNAPSHOT), stored, "{rest}");
    }
}

#[test]
fn a_checkout_with_crlf_matches_and_keeps_its_line_ends() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let source = |n| {
        format!(
            "test('t', () => {{\n  expect([{n}]).toMatchSnapshot();\n  \
             expect([{n}]).toMatchInlineSnapshot(`\n    [\n      {n},\n    ]\n  `);\n}});\n"
        )
    };
    let stored = |n| saved(&snapshot_file(&[("t 1", &format!("\n[\n  {n},\n]\n"))]));
    let project = Project::with_files(&[(TEST, &saved(&source(1))), (SNAPSHOT, &stored(1))]);
    project.argus(&["--ci"]).exits(0).says("2 passed, 2 total");

    project.write(TEST, saved(&source(1)).replace("[1]", "[2]"));
    project.argus(&["-u"]).exits(0).says("2 snapshots updated");
    assert_eq!((project.read(TEST), project.read(SNAPSHOT)), (saved(&source(2)), stored(2)));
}

#[test]
fn a_damaged_file_is_named_and_left_alone() {
    let damaged = format!("{HEADER}\n<<<<<<< HEAD\n");
    let source = "test('t', () => expect(1).toMatchSnapshot());";
    let project = Project::with_files(&[(TEST, source), (SNAPSHOT, &damaged)]);
    project.argus(&["-u"]).exits(2).says("a.test.js.snap:3").says("merge conflict");
    assert_eq!(project.read(SNAPSHOT), damaged);
}

#[test]
fn any_text_comes_back_from_a_file_and_from_the_source() {
    let source = r"
        const text = '`${process.exit(1)}`; \\ */ \0 \r \u2028 \x1b[2J \ud800 \udc00\ud83d\ude00';
        test(text, () => {
          expect(text).toMatchSnapshot(text);
          expect(text).toMatchInlineSnapshot();
        });";
    for vm in vms() {
        let project = Project::with_files(&[(TEST, source)]);
        project.argus_on(vm, &[]).exits(0).says("2 snapshots written");
        project.argus_on(vm, &["--ci"]).exits(0).says("2 passed, 2 total").never_says("obsolete");
        project.edit(TEST, r"\ud800", r"\ud801");
        project.argus_on(vm, &["--ci"]).exits(1).says("2 snapshots failed");
    }
}

#[test]
fn an_inline_snapshot_goes_to_the_call_of_a_custom_matcher() {
    let source = "const { toMatchInlineSnapshot } = require('jest-snapshot');
        expect.extend({ toBeDoubled(n, ...rest) { return toMatchInlineSnapshot.call(this, n * 2, ...rest); } });
        test('t', () => expect(2).toBeDoubled());";
    let project = Project::with_files(&[(TEST, source)]);
    project.argus(&[]).exits(0);
    assert_eq!(project.read(TEST), source.replace("toBeDoubled()", "toBeDoubled(`4`)"));
}

#[test]
fn the_format_comes_from_the_config_and_file_snapshots_are_refused() {
    let config =
        r#"{"jest": {"snapshotFormat": {"printBasicPrototype": true, "escapeString": true}}}"#;
    let source = r#"test('t', () => expect(['"']).toMatchSnapshot());"#;
    let project = Project::with_files(&[("package.json", config), (TEST, source)]);
    project.argus(&[]).exits(0);
    assert_eq!(project.read(SNAPSHOT), snapshot_file(&[("t 1", "\nArray [\n  \"\\\\\"\",\n]\n")]));

    let source = "test('t', () => expect(1).toMatchFileSnapshot('one.txt'));";
    let config = "export default { test: { globals: true } };";
    let project = Project::with_files(&[("vitest.config.mjs", config), (TEST, source)]);
    project.argus(&[]).exits(1).says("toMatchFileSnapshot needs a file system");
}

#[test]
fn one_inline_call_cannot_hold_two_values() {
    let source = "test.each([1, 2])('%d', (n) => expect(n).toMatchInlineSnapshot());";
    let project = Project::with_files(&[(TEST, source)]);
    project.argus(&["-u"]).exits(2).says("line 1 ran with different values");
    assert_eq!(project.read(TEST), source);
}

#[test]
fn killing_an_update_leaves_every_file_old_or_new() {
    let source = "test('t', () => {
          expect('x'.repeat(50000)).toMatchSnapshot();
          expect('y'.repeat(50000)).toMatchInlineSnapshot(`old`);
        });";
    let stored = snapshot_file(&[("t 1", "old")]);
    let project = Project::with_files(&[]);
    let pair = |n| {
        [(format!("{n}.test.js"), source), (format!("__snapshots__/{n}.test.js.snap"), &stored)]
    };
    let files: Vec<(String, &str)> = (0..6).flat_map(pair).collect();
    let restore = || files.iter().for_each(|(name, text)| project.write(name, text));
    restore();
    project.argus(&["-u"]).exits(0);
    let updated: Vec<_> = files.iter().map(|(name, _)| project.read(name)).collect();

    // Each round kills at the moment when one more of the files is seen to change.
    for (watched, _) in &files {
        restore();
        let identity =
            || fs::metadata(project.path(watched)).map(|file| (file.ino(), file.len())).ok();
        let before = identity();
        let mut command = project.command(binary("argus"));
        let mut argus = command.arg("-u").stdout(Stdio::null()).spawn().unwrap();
        while identity() == before && argus.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(200));
        }
        argus.kill().unwrap();
        argus.wait().unwrap();
        assert_ne!(identity(), before, "{watched} was never written");
        for ((name, old), new) in files.iter().zip(&updated) {
            let text = project.read(name);
            assert!(text == *old || text == *new, "{name} is torn after a kill at {watched}");
        }
        let stray = Run::of(project.command("find").args([".", "-name", ".argus-*"]));
        assert_eq!(stray.exits(0).stdout, "", "after a kill at {watched}");
    }
}

const RESOLVER: &str = "exports.resolveSnapshotPath = (test, extension) =>
  test.replace('__tests__', '__tests__/__snapshots__') + extension + '.ios';";

fn project_with_resolver(resolver: &str) -> Project {
    let source = "test('t', () => expect(2).toMatchSnapshot());";
    Project::with_files(&[
        ("package.json", r#"{"jest": {"snapshotResolver": "./resolver.js"}}"#),
        ("resolver.js", resolver),
        ("__tests__/deep/a.test.js", source),
        ("b.test.js", source),
    ])
}

#[test]
fn a_resolver_says_where_snapshots_are_read_and_written() {
    let stored = "__tests__/__snapshots__/deep/a.test.js.snap.ios";
    let project = project_with_resolver(RESOLVER);
    project.write(stored, snapshot_file(&[("t 1", "1")]));
    project.argus(&[]).exits(1).says("1 snapshot failed").says("1 snapshot written");
    assert_eq!(project.read("b.test.js.snap.ios"), snapshot_file(&[("t 1", "2")]));

    project.write("shown.json", &project.argus(&["--showConfig"]).stdout);
    project.argus(&["-c", "shown.json"]).exits(1).says("1 snapshot failed");

    project.argus(&["-u"]).exits(0).says("1 snapshot updated");
    assert_eq!(project.read(stored), snapshot_file(&[("t 1", "2")]));
    project.argus(&["--ci"]).exits(0);
    assert!(!project.path("__snapshots__").exists());

    project.edit("resolver.js", ".ios", ".android");
    project.argus(&["--ci"]).exits(1).says("New snapshot was not written");
}

#[test]
fn an_update_keeps_the_files_that_a_resolver_names_after_no_test() {
    let project = project_with_resolver(
        "exports.resolveSnapshotPath = (test) =>
           test.replace(/(\\w+).test.js$/, '__snapshots__/$1.snap');",
    );
    project.argus(&["-u"]).exits(0);
    assert_eq!(project.read("__snapshots__/b.snap"), snapshot_file(&[("t 1", "2")]));
}

#[test]
fn a_resolver_that_cannot_be_honoured_stops_the_run() {
    for (resolver, cause) in [
        ("throw new Error('broken');", "broken"),
        ("", "must export a `resolveSnapshotPath`"),
        ("exports.resolveSnapshotPath = (test) => test;", "must give a path"),
        ("exports.resolveSnapshotPath = () => 'all.snap';", "the same file"),
    ] {
        let project = project_with_resolver(resolver);
        project.argus(&["-u"]).exits(2).says("`snapshotResolver`").says(cause);
        assert!(!project.path("__snapshots__").exists());
    }
}

#[test]
fn build_actions_refuse_a_resolver() {
    let project = project_with_resolver(RESOLVER);
    project.argus(&["init", "--bazel"]).exits(2).says("cannot run under Bazel");
    assert!(!project.path("BUILD.bazel").exists());

    project.write("shown.json", &project.argus(&["--showConfig"]).stdout);
    let mut provision = project.command(binary("argus-provision"));
    Run::of(provision.args(["--runtime-output", "runtime"])).exits(0);
    let link = "link --root . --runtime runtime --engine legacy --config shown.json --test b.test.js \
                --prelude-output prelude --map-output map --bundle-output bundle";
    Run::of(project.command(binary("argus-bundle")).args(link.split(' ')))
        .exits(2)
        .says("shown.json: `snapshotResolver` needs Node");
}
