//! Whether Hermes or Jest runs a file, and that the two make one run.

use std::fs;

use argus_e2e::{Project, Run, binary, vms};
use serde_json::json;

use super::{files_of, mixed_suite};

#[test]
fn hermes_and_jest_give_one_report_one_coverage_total_and_one_exit_code() {
    let project = mixed_suite();

    let run = project.argus(&["--json", "--junit", "junit.xml", "--coverage"]);

    run.exits(1).says("2 failed, 4 passed, 6 total").says("3 of 4 files ran on Node");
    run.says("(on Node: `nodeTests` names it)").says("> 11 |   expect(document");
    run.says("Not checked on Hermes").says("1 test in 1 file: its tooling uses child_process");
    let report = run.json();
    let files = files_of(&report);
    for (name, status, reason) in [
        ("src/listed.test.js", "passed", "`nodeTests`"),
        ("src/process.test.js", "failed", "execSync"),
        ("src/web.test.js", "failed", "docblock"),
    ] {
        let file = files[name];
        assert!(file["status"] == status && file["argus"]["jestVersion"] == "29.7.0", "{file}");
        assert!(file["argus"]["needsNode"].as_str().unwrap().contains(reason), "{file}");
    }
    assert!(files["src/native.test.js"]["argus"]["jestVersion"].is_null());
    let junit = project.read("junit.xml");
    assert!(junit.contains("runs on Hermes") && junit.contains("FAILS in a DOM"), "{junit}");
    // Each runner takes one arm of the `if`.
    let price = &report["coverageMap"][project.path("src/price.js").to_str().unwrap()];
    assert_eq!((&price["b"], &price["f"]), (&json!({"0": [1, 1]}), &json!({"0": 1, "1": 2})));

    project.argus(&["listed", "native"]).exits(0).says("2 passed, 2 total");
}

#[test]
fn selection_and_snapshots_cover_the_files_of_jest() {
    let project = mixed_suite();
    project.argus(&["web", "-t", "has a DOM"]).exits(0).says("1 skipped, 1 passed");
    let related = project.argus(&["--listTests", "--findRelatedTests", "src/price.js"]);
    related.says("web.test.js").never_says("listed.test.js");
    project.argus(&["web", "process", "-i", "--bail"]).exits(1).says("1 failed, 1 not run");

    project.write("src/listed.test.js", "test('snap', () => expect(1).toMatchSnapshot());");
    project.argus(&["listed", "--ci"]).exits(1).says("not written");
    project.argus(&["listed", "-u"]).exits(0).says("1 written");
    assert!(project.read("src/__snapshots__/listed.test.js.snap").contains("`1`"));
}

#[test]
fn a_file_that_needs_node_fails_where_jest_is_forbidden_or_missing() {
    let project = Project::fixture("mixed-suite");
    for vm in vms() {
        let run = project.argus_on(vm, &["--hermes-only"]);
        run.exits(2).says("3 failed, 1 passed").says("This file needs Node: its tooling uses");
    }
    let run = project.argus(&[]);
    run.exits(2).says("3 failed, 1 passed").says("One cause failed 3 test files");
    assert_eq!(run.output().matches("Jest is not installed").count(), 1, "{}", run.output());
}

#[test]
fn files_that_go_to_jest_for_one_reason_are_listed_under_it() {
    let project = mixed_suite();
    project.write("setup.js", "require('child_process').execSync('true');");
    for name in ["a", "b", "c"] {
        project.write(&format!("many/{name}.test.js"), "test('t', () => {});");
    }

    let run = project.argus(&["many", "-i", "--setupFiles", "./setup.js"]);

    run.exits(0)
        .says("3 files: its tooling uses child_process.execSync() in the setup file setup.js");
    run.says("   • many/a.test.js\n   • many/b.test.js\n   • many/c.test.js\n");
    assert_eq!(run.stdout.matches("(on Node, like many/a.test.js)").count(), 2, "{}", run.stdout);
}

#[test]
fn a_run_that_needs_no_jest_starts_no_node() {
    let project = Project::fixture("mixed-suite");
    project.write("src/red.test.js", "test('red', () => expect(document).toBeDefined());");
    project.argus(&["native"]).exits(0);

    let mut without_node = project.command(binary("argus"));
    let run = Run::of(without_node.env("PATH", "").args(["native", "red"]));

    run.exits(1).says("1 failed, 1 passed").never_says("on Node").never_says("Node stopped");
}

#[test]
fn what_jest_fails_outside_its_tests_is_red_and_an_imitated_note_gains_nothing() {
    let project = mixed_suite();
    project.write("argus.config.json", r#"{"nodeTests": ["odd/*"]}"#);
    project.write("odd/empty.test.js", "");
    project.write("odd/hook.test.js", "test('a', () => {}); afterAll(() => { throw 'late'; });");
    project.write("odd/syntax.test.js", "test(");
    let note = r#"globalThis.print?.('__ARGUS_NOTE__:{"needsNode":"nothing"}')"#;
    project.write("odd.test.js", format!("test('red', () => {{ {note}; expect(1).toBe(2); }});"));

    let run = project.argus(&["odd"]);

    run.exits(2).says("4 failed, 4 total").says("at least one test").says("late");
}

#[test]
fn a_web_project_goes_to_jest_while_its_native_twin_stays() {
    let project = mixed_suite();
    let config = json!({ "projects": [
        { "testMatch": ["**/both.js"], "globals": { "ENGINE": "object" } },
        { "testMatch": ["**/both.js"], "globals": { "ENGINE": "undefined" }, "haste": { "defaultPlatform": "web" } },
    ]});
    project.write("jest.config.json", config.to_string());
    project.write("both.js", "test('engine', () => expect(typeof HermesInternal).toBe(ENGINE));");

    project.argus(&[]).exits(0).says("for the web").says("1 of 2 files ran on Node");
}

#[test]
fn adopting_the_differences_makes_the_suite_green() {
    let project = mixed_suite();
    fs::remove_file(project.path("src/native.test.js")).unwrap();
    let on_node = "test('on Node', () => expect(typeof HermesInternal).toBe('undefined'));";
    project.write("app/(tabs)/[id].test.js", on_node);
    project.write("app/(tabs)/i.test.js", "test('anywhere', () => {});");

    let run = project.argus(&["compare", "--adopt", "app", "listed"]);

    run.exits(0).says("Files: 1 different, 1 the same, 1 left to Jest");
    project.argus(&["app", "listed"]).exits(0).says("2 of 3 files ran on Node");

    project.argus(&["compare", "listed"]).exits(2).says("nothing was compared");
    project.argus(&["compare", "i.test", "-t", "nowhere"]).exits(2).says("nothing was compared");
}

#[test]
fn jest_starts_while_hermes_is_still_at_work() {
    let project = mixed_suite();
    let waits = "test('waits', () => { while (!require('fs').existsSync('ran')); });";
    project.write("side/hermes.test.js", waits);
    project.write(
        "side/node.test.js",
        "test('t', () => { require('child_process').execSync('touch ran'); });",
    );

    project
        .argus(&["side", "-w2", "--timeout", "120000"])
        .exits(0)
        .says("1 of 2 files ran on Node");
}
