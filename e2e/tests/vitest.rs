//! Vitest's API, beyond the verdicts of `fixtures/vitest`.

use std::collections::BTreeSet;

use argus_e2e::{Project, Run, vms};
use serde_json::Value;

const CONFIG: (&str, &str) = ("vitest.config.mjs", "export default {};");

fn titles(report: &Value, status: &str) -> BTreeSet<String> {
    let files = report["testResults"].as_array().unwrap();
    let tests = files.iter().flat_map(|file| file["assertionResults"].as_array().unwrap());
    tests.filter(|test| test["status"] == status).map(|test| test["title"].to_string()).collect()
}

#[test]
fn the_fixture_has_the_verdicts_of_real_vitest() {
    let project = Project::fixture("vitest");
    let manifest = project.read("package.json");
    project.write("package.json", r#"{"devDependencies":{"vitest":"4.0.16"}}"#);
    let project = project.with_packages();
    project.write("package.json", manifest);

    let mut vitest = project.command(project.path("node_modules/.bin/vitest"));
    Run::of(vitest.args(["run", "--reporter=json", "--outputFile=theirs.json"])).exits(1);
    let theirs: Value = serde_json::from_str(&project.read("theirs.json")).unwrap();
    let ours = project.argus(&["--ci", "--json"]).exits(1).json();
    for status in ["passed", "failed"] {
        assert_eq!(titles(&ours, status), titles(&theirs, status));
    }
}

#[test]
fn a_pass_on_a_retry_is_flaky_and_is_not_cached() {
    let source = "import { expect, test } from 'vitest';
        let attempts = 0;
        test('t', { retry: 1, repeats: 1 }, () => {
          expect('the same key each time').toMatchSnapshot();
          expect(++attempts).toBeGreaterThan(1);
        });";
    let project = Project::with_files(&[CONFIG, ("a.test.js", source)]);
    project.argus(&[]).exits(0).says("1 snapshot written");
    for _ in 0..2 {
        project.argus(&["--ci"]).exits(0).says("(1 flaky)").never_says("cached");
    }
}

#[test]
fn a_jest_project_holds_no_chai_until_it_imports_vitest() {
    let project = Project::with_files(&[("a.test.js", "test('t', () => expect(1).toBe(1));")]);
    let has_chai = || {
        let mut grep = project.command("grep");
        Run::of(grep.args(["-rqF", "Invalid Chai property"]).arg(project.cache_directory())).code
            == Some(0)
    };
    project.argus(&[]).exits(0);
    assert!(!has_chai());

    let both = "const vitest = require('vitest');
        test('passes', () => { vitest.expect([1]).to.eql([1]); expect([1]).toContain(1); });
        test('FAILS under Chai', () => { vitest.expect(1).toBe(2); });
        test('FAILS under Jest', () => { expect([1]).toContain(2); });";
    project.write("a.test.js", both);
    for vm in vms() {
        project.argus_on(vm, &[]).exits(1).says("2 failed, 1 passed").says("expected 1 to be 2");
    }
    assert!(has_chai());
}
