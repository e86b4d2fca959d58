//! A missing or obsolete snapshot fails the run where it does under the project's own runner.

use argus_e2e::{Project, Run, binary};
use serde_json::Value;

const TEST: &str = "src/a.test.js";
const SNAPSHOT: &str = "src/__snapshots__/a.test.js.snap";
const SOURCE: &str = "test('a', () => { expect(1).toMatchSnapshot(); }); test('b', () => {});";
const JEST_HEADER: &str = "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n";
const VITEST_HEADER: &str = "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n";

fn stored(header: &str, keys: &[&str]) -> String {
    let entries = keys.iter().map(|key| format!("\nexports[`{key}`] = `1`;\n"));
    [header.to_owned()].into_iter().chain(entries).collect()
}

fn with_runner(runner: &str, version: &str) -> Project {
    let manifest = format!(r#"{{"devDependencies":{{"{runner}":"{version}"}}}}"#);
    Project::with_files(&[("package.json", &manifest), (TEST, SOURCE)]).with_packages()
}

#[test]
fn obsolete_snapshots_give_the_exit_code_of_jest() {
    let project = with_runner("jest", "30.5.2");
    let config =
        r#"{"transform": {}, "testPathIgnorePatterns": ["slow\\.test\\.js$", "__snapshots__"]}"#;
    project.write("jest.config.json", config);
    let agree = |flags: &[&str], code| {
        let flags = [&["--json"], flags].concat();
        let theirs = project.jest(&flags).exits(code).json();
        let ours = project.argus(&[&["--ci"], &flags[..]].concat()).exits(code).json();
        for field in
            ["/success", "/numFailedTestSuites", "/snapshot/failure", "/snapshot/filesRemoved"]
        {
            assert_eq!(ours.pointer(field), theirs.pointer(field), "{field} with {flags:?}");
        }
    };
    let clean = stored(JEST_HEADER, &["a 1"]);
    project.write(SNAPSHOT, &clean);
    project.write("src/__snapshots__/ignored.slow.test.js.snap", &clean);
    agree(&["-t", "b"], 0);

    project.write(SNAPSHOT, stored(JEST_HEADER, &["a 1", "gone 1"]));
    agree(&[], 1);
    agree(&["-t", "b"], 1);
    project.argus(&["--ci"]).exits(1).says("1 cached").says("Obsolete snapshots fail the run");
    project.argus(&[]).exits(1);

    project.write(SNAPSHOT, &clean);
    project.write("far/__snapshots__/gone.test.js.snap", &clean);
    agree(&["src/a"], 1);

    project.argus(&["-u"]).exits(0).says("1 snapshot file removed");
    assert!(project.path("src/__snapshots__/ignored.slow.test.js.snap").exists());
    project.argus(&[]).exits(0);
}

#[test]
fn under_vitest_only_an_obsolete_entry_in_ci_fails() {
    let project = with_runner("vitest", "4.0.16");
    project.write("vitest.config.mjs", "export default { test: { globals: true } };");
    project.write("src/__snapshots__/gone.test.js.snap", stored(VITEST_HEADER, &["a 1"]));
    for (keys, is_ci, code) in
        [(&["a 1"][..], true, 0), (&["a 1", "gone 1"], false, 0), (&["a 1", "gone 1"], true, 1)]
    {
        project.write(SNAPSHOT, stored(VITEST_HEADER, keys));
        let variables = is_ci.then_some(("CI", "true"));
        let vitest = project.path("node_modules/.bin/vitest");
        Run::of(project.command(vitest).arg("run").envs(variables)).exits(code);
        Run::of(project.command(binary("argus")).envs(variables)).exits(code).says("obsolete");
    }
}

/// The sets of variables by which `ci-info` knows one service.
fn signs_of(rule: &Value) -> Vec<Vec<(String, String)>> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let set = |name: &Value| (text(name), "1".to_owned());
    match rule {
        Value::String(_) => vec![vec![set(rule)]],
        Value::Array(all) => vec![all.iter().map(set).collect()],
        Value::Object(fields) => match (fields.get("any"), fields.get("includes")) {
            (Some(Value::Array(any)), _) => any.iter().map(|name| vec![set(name)]).collect(),
            (_, Some(part)) => vec![vec![(text(&fields["env"]), text(part))]],
            _ => vec![fields.iter().map(|(name, value)| (name.clone(), text(value))).collect()],
        },
        _ => panic!("ci-info has a new kind of rule: {rule}"),
    }
}

#[test]
fn every_service_that_jest_knows_is_ci() {
    for version in ["29.7.0", "30.5.2"] {
        let vendors = with_runner("jest", version).read("node_modules/ci-info/vendors.json");
        let vendors: Vec<Value> = serde_json::from_str(&vendors).unwrap();
        assert!(vendors.len() > 40);
        for sign in vendors.iter().flat_map(|vendor| signs_of(&vendor["env"])) {
            let variable = |name: &str| Some(sign.iter().find(|pair| pair.0 == name)?.1.clone());
            assert!(argus_core::ci::is_ci(variable), "{sign:?}");
        }
    }
}

#[test]
fn a_missing_snapshot_is_written_only_outside_ci() {
    let project = Project::with_files(&[(TEST, SOURCE)]);
    for (variables, code) in [
        (&[("TF_BUILD", "True")][..], 1),
        (&[("CI", "0")], 1),
        (&[("CI", ""), ("TEAMCITY_VERSION", "2025")], 1),
        (&[("CI", "false"), ("TEAMCITY_VERSION", "2025")], 0),
    ] {
        Run::of(project.command(binary("argus")).envs(variables.iter().copied())).exits(code);
        assert_eq!(project.path(SNAPSHOT).exists(), code == 0, "{variables:?}");
    }
}
