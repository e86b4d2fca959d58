//! A `testEnvironment` of the project's own.

use std::fs;

use argus_e2e::{Project, Run, binary, hosts, vms};
use serde_json::{Value, json};

use super::mixed_suite;

const TEST: &str = "test('globals', () => expect([BUILD, TENANT.id]).toEqual(['ci', 3]));";
const SETS_TENANT: &str = "async setup() { await super.setup(); this.global.TENANT = { id: 3 }; }";

/// `members` go in a class that extends Node's environment and sets `BUILD`.
fn use_environment(project: &Project, members: &str) {
    project.write("jest.config.json", r#"{"testEnvironment": "./environment.js"}"#);
    project.write("own.test.js", TEST);
    let class = format!(
        "const fs = require('fs');
        module.exports = class extends require('jest-environment-node').TestEnvironment {{
          constructor(config, context) {{
            super(config, context);
            this.file = context;
            this.moduleMocker.clearMocksOnScope = () => {{}};
            this.global.BUILD = 'ci';
          }}
          {members}
        }};"
    );
    project.write("environment.js", class);
}

fn without_node(project: &Project, arguments: &[&str]) -> Run {
    Run::of(project.command(binary("argus")).env("PATH", "").args(arguments))
}

#[test]
fn one_that_only_sets_globals_runs_once_and_an_opaque_global_sends_only_its_readers() {
    let project = Project::with_files(&[
        ("canvas.test.js", "test('draws', () => { try { Canvas.draw(); } catch {} });"),
        ("src/clone.js", "module.exports = (value) => structuredClone(value);"),
        ("clone.test.js", "test('FAILS', () => { require('./src/clone')(1); });"),
    ]);
    let others =
        "this.global.Canvas = { draw() {} }; this.global.structuredClone = structuredClone;";
    use_environment(&project, &SETS_TENANT.replace("await", &format!("{others} await")));
    for vm in vms() {
        let run = project.argus_on(vm, &["--hermes-only"]);
        run.exits(2).says("2 failed, 1 passed").says("the global `Canvas`").never_says("warning");
        run.says("A device has no `structuredClone`");
    }
    without_node(&project, &["own", "--rerun"]).exits(0);

    project.edit("environment.js", "id: 3", "id: 4");
    project.argus(&["own"]).exits(1);
}

#[test]
fn it_is_compiled_as_under_jest() {
    let project = mixed_suite();
    let compile = "exports.process = (code) => ({ code: code.replace('SECRET', '3')
        .replace(/import (\\w+) from (.*);/, 'const $1 = require($2).default;') });";
    project.write("compile.js", compile);
    project.write("own.test.js", "test('t', () => expect(ID).toBe(3));");
    let class = "class extends Base { setup() { this.global.ID = SECRET; } }";
    let import = "import Base from 'jest-environment-node';";
    project.write("mixed.js", format!("{import}\nmodule.exports = {class};"));
    let import = "import { TestEnvironment as Base } from 'jest-environment-node';";
    project.write("native.mjs", format!("{import} const SECRET = 3; export default {class}"));
    for file in ["./mixed.js", "./native.mjs"] {
        let config = json!({ "testEnvironment": file, "transform": { "mixed": "./compile.js" } });
        project.write("jest.config.json", config.to_string());
        project.jest(&["own"]).exits(0);
        project.argus(&["own", "--hermes-only"]).exits(0);
        project.argus(&["--showConfig"]).exits(0).says(r#""ID": 3"#);
    }
}

#[test]
fn its_hooks_run_once_around_each_file_while_that_runs_on_hermes() {
    let project = Project::with_files(&[("setup.js", "global.EARLY = typeof FILE;")]);
    use_environment(
        &project,
        "log(text) { fs.appendFileSync('log', text); }
        async setup() { this.log('<'); this.global.FILE = this.file.testPath; console.log('hello'); }
        async teardown() { this.log('>'); }",
    );
    project.edit("jest.config.json", "{", r#"{"setupFiles": ["./setup.js"], "#);
    let test = "test('t', () => expect([EARLY, FILE, typeof HermesInternal]).toEqual(['undefined', __filename, 'object']));";
    for name in ["own", "second", "third"] {
        project.write(&format!("{name}.test.js"), test);
    }
    assert!(project.argus(&["--listTests"]).says("own").stdout.contains("third"));
    assert!(!project.path("log").exists());
    for vm in vms().iter().chain(vms()) {
        project.argus_on(vm, &["-w1", "--hermes-only"]).exits(0).says("hello").never_says("cached");
        assert_eq!(project.read("log"), "<><><>");
        fs::remove_file(project.path("log")).unwrap();
    }

    project.write("own.test.js", "test('t', () => { for (;;); });");
    project.argus(&["own", "--timeout", "1000"]).exits(2);
    assert_eq!(project.read("log"), "<>");
    for vm in hosts() {
        let stock = project.stock_form_of(vm);
        let code = if vm.engine == "v1" { 2 } else { 0 };
        project.argus_on(&stock, &["second", "--hermes-only"]).exits(code);
    }
}

#[test]
fn its_handler_hears_what_it_hears_under_jest_and_may_skip_or_fail_a_test() {
    let project = mixed_suite();
    use_environment(
        &project,
        "events = [];
        handleTestEvent({ name, test, hook, describeBlock, testName, blockName }, state) {
          if (name === 'test_start' && test.name === 'skipped by it') test.mode = 'skip';
          if (name === 'test_done' && test.name === 'failed by it') test.errors.push(new Error('no'));
          if (name === 'add_hook' || name.startsWith('hook') && hook.type === 'beforeEach') return;
          this.events.push([name, testName, blockName, describeBlock?.name, hook?.type,
            test && [test.parent.name, test.name, test.errors.length, test.invocations]].join());
        }
        teardown() { fs.writeFileSync('events.json', JSON.stringify(this.events)); }",
    );
    project.write(
        "own.test.js",
        "describe('block', () => {
          beforeAll(() => {}); afterEach(() => {});
          test('passes', () => {});
          test('fails', () => expect(1).toBe(2));
          test.skip('skipped', () => {}); test.todo('todo');
        });
        test('skipped by it', () => expect(1).toBe(2)); test('failed by it', () => {});",
    );
    let events = || serde_json::from_str::<Value>(&project.read("events.json")).unwrap();
    let statuses = project.statuses(&project.jest(&["own", "--json"]).exits(1).json());
    let heard = events();
    for vm in vms() {
        let report = project.argus_on(vm, &["own", "--json", "--hermes-only"]).exits(1).json();
        assert_eq!((project.statuses(&report), events()), (statuses.clone(), heard.clone()));
    }
}

#[test]
fn a_pass_holds_until_what_it_read_in_node_changes() {
    let project = Project::with_files(&[]);
    let handler = "handleTestEvent({ name }) {
        if (name === 'test_done' && (process.env.STRICT || fs.existsSync('veto'))) throw Error('vetoed');
    }";
    use_environment(&project, &format!("{SETS_TENANT} {handler}"));
    let warm = || {
        argus_e2e::eventually("the pass is kept", || {
            project.argus(&[]).exits(0).output().contains("1 cached").then_some(())
        });
    };
    warm();
    without_node(&project, &[]).exits(0).says("1 cached");
    Run::of(project.command(binary("argus")).env("STRICT", "1")).exits(1).says("vetoed");

    warm();
    project.write("strict.js", "module.exports = () => { process.env.STRICT = '1'; };");
    project.argus(&["--globalSetup", "./strict.js"]).exits(1).says("vetoed");

    warm();
    project.write("veto", "");
    project.argus(&[]).exits(1).says("vetoed");
    project.edit("environment.js", "fs.existsSync('veto')", "false");
    warm();
    project.edit("environment.js", "id: 3", "id: 4");
    project.argus(&[]).exits(1);
}

#[test]
fn what_it_cannot_do_from_node_is_the_reason_for_jest_and_what_it_throws_fails() {
    let project = Project::with_files(&[]);
    let keeps_list = "setup() { this.list = this.global.LIST = []; }
        teardown() { if (this.list.length > 0) throw 1; }";
    for (members, code, reason) in [
        ("setup() { this.global.Date.now = () => 1; }", 2, "reads the global `Date`"),
        ("setup() { this.moduleMocker.fn = null; }", 2, "replaces `jest.fn`"),
        ("teardown() { if (this.global.DIRTY) throw 1; }", 2, "the global `DIRTY`"),
        (keeps_list, 2, "the global `LIST`"),
        ("handleTestEvent({ test }) { if (test) test.fn = null; }", 2, "changes `fn`"),
        ("setup() { throw Error('early'); }", 2, "`testEnvironment` failed: Error: early"),
        ("teardown() { throw Error('late'); }", 1, "`testEnvironment` failed: Error: late"),
        ("handleTestEvent() { process.exit(0); }", 2, "Node stopped"),
    ] {
        use_environment(&project, members);
        project
            .write("own.test.js", "test('t', () => { global.DIRTY = 1; global.LIST?.push(1); });");
        project.argus(&["--hermes-only"]).exits(code).says(reason);
    }
}

#[test]
fn a_file_that_needs_more_gets_it_under_jest() {
    let project = mixed_suite();
    use_environment(&project, "async setup() { this.global.TENANT = { id: 3, save() {} }; }");
    project.argus(&["own", "native"]).exits(0).says("1 of 2 files ran on Node");
}

#[test]
fn the_options_in_a_docblock_reach_it() {
    let project = mixed_suite();
    let test = r#"/** @jest-environment-options {"customExportConditions": ["browser"]} */
        test('t', () => expect(require('two-ways')).toBe('browser'));"#;
    project.write("src/options.test.js", test);
    project.write("node_modules/two-ways/package.json", r#"{"exports": {"browser": "./b.js"}}"#);
    project.write("node_modules/two-ways/b.js", "module.exports = 'browser';");

    project.argus(&["options"]).exits(0).says("on Node: its docblock gives options");
}

#[test]
fn doctor_tries_the_setup_files_in_a_live_one() {
    let project = mixed_suite();
    use_environment(&project, "handleTestEvent() {}");
    project.argus(&["doctor", "own"]).exits(0).says("Tests: 1 of 1").never_says("Problem");
}
