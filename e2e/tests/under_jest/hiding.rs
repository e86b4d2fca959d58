//! Jest never clears a failure on Hermes. With `--hermes-only`, a file that would go there says so.

use argus_e2e::{Project, vms};

use super::mixed_suite;

const GOES_TO_JEST: &str = "This file needs Node";
const SPAWN: &str = "require('child_process').execSync('true')";

#[test]
fn a_failure_on_hermes_stands_though_the_file_needs_node() {
    let project = mixed_suite();
    project.write("src/lowest.js", "exports.lowest = (list) => list.toSorted()[0];");
    let on_node = "test('red', () => expect(typeof HermesInternal).toBe('undefined'));";
    let snapshot = "expect(typeof HermesInternal).toMatchInlineSnapshot(`\"undefined\"`)";
    for (name, source) in [
        ("before", format!("{on_node} afterAll(() => {{ {SPAWN}; }});")),
        ("hook", format!("{on_node} afterEach(() => {{ {SPAWN}; }});")),
        ("snapshot", format!("test('red', () => {{ {snapshot}; {SPAWN}; }});")),
        (
            "after",
            format!(
                "test('node', () => {{ {SPAWN}; }});\ntest('red', () => {{ require('../src/lowest').lowest([1]); }});"
            ),
        ),
    ] {
        project.write(&format!("kept/{name}.test.js"), source);
    }
    for vm in vms() {
        let run = project.argus_on(vm, &["kept"]);
        run.exits(1)
            .says("4 failed, 1 skipped")
            .says("goes to Jest once")
            .never_says("ran on Node");
    }

    let endless = format!("test('loops', () => {{ try {{ {SPAWN}; }} catch {{ for (;;); }} }});");
    project.write("stuck.test.js", format!("{on_node} {endless}"));
    project.argus(&["stuck", "--timeout", "2000"]).exits(2).says("Expected: \"undefined\"");
}

#[test]
fn what_failed_for_want_of_node_or_passed_at_a_retry_does_not_stand() {
    let project = mixed_suite();
    let source = format!(
        "jest.retryTimes(1); let tries = 0, made;
        describe('first', () => {{ test('flaky', () => expect(++tries).toBe(2)); }});
        test('makes', () => {{ made = {SPAWN}; }});
        test('uses', () => expect(made.length).toBe(0));"
    );
    project.write("goes.test.js", source);
    project.argus(&["goes"]).exits(0).says("1 of 1 file ran on Node");
}

#[test]
fn the_app_cannot_send_a_file_through_a_callback() {
    let project = Project::with_files(&[
        ("src/later.js", "module.exports = () => Promise.resolve('true').then(global.run);"),
        ("src/handed.js", "exports.run = require('child_process').execSync;"),
        (
            "later.test.js",
            "global.run = require('child_process').execSync; test('t', require('./src/later'));",
        ),
        ("handed.test.js", "test('t', () => { require('./src/handed').run('true'); });"),
    ]);
    for vm in vms() {
        let run = project.argus_on(vm, &["--hermes-only"]);
        run.exits(1).says("2 failed, 2 total").never_says(GOES_TO_JEST);
    }
}

#[test]
fn a_tools_request_sends_the_file_though_the_app_has_another_of_nodes_modules() {
    let request = "test('t', (done) => { require('./src/app'); require('http').get('http://localhost:1', done); });";
    let project =
        Project::with_files(&[("src/app.js", "require(['timers'][0]);"), ("a.test.js", request)]);
    project.argus(&["--hermes-only"]).exits(2).says(GOES_TO_JEST);
}

#[test]
fn a_stand_in_for_native_code_sends_the_file_and_the_apps_own_need_does_not() {
    let validate = "exports.run = () => WebAssembly.validate(new Uint8Array(8));";
    let project = Project::with_files(&[
        ("node_modules/db/index.js", "exports.run = () => require('./db.node');"),
        ("node_modules/wasm/index.js", validate),
    ]);
    project.write("node_modules/db/db.node", [0xff, 0]);
    project.write("src/own.node", [0xff, 0]);
    for (app, test, code, message) in [
        ("module.exports = require('db');", "./src/app", 2, "uses the native addon"),
        ("", "wasm", 2, "uses WebAssembly.validate()"),
        ("exports.run = () => require('./own.node');", "./src/app", 1, "a device cannot load"),
        ("module.exports = require('wasm');", "./src/app", 1, "no `WebAssembly`"),
    ] {
        project.write("src/app.js", app);
        project.write("a.test.js", format!("test('t', () => {{ require('{test}').run(); }});"));
        for vm in vms() {
            project.argus_on(vm, &["--hermes-only"]).exits(code).says(message);
        }
    }
}
