//! swc's output must do what that of the real Babel presets does, and refuse what they refuse.

use std::collections::BTreeMap;

use argus_e2e::{Project, Run, TestVm, repository, vms};
use serde_json::Value;

/// The probes for which Hermes and Node differ, whichever compiler has run.
fn engine_differences(vm: &TestVm) -> Vec<&'static str> {
    // No Hermes checks that a variable has been declared before it is used.
    let mut titles = vec!["modules: a let without a value keeps what was stored early"];
    if vm.engine == "legacy" {
        titles.extend([
            "classes: a call on an instance, as old subclasses make",
            "classes: the prototype of a method",
            "functions: new on a method",
            "functions: the prototype of an arrow",
        ]);
    }
    titles
}

/// The messages of the tests under `folder` that failed, by their file within it and their title.
fn failures(report: &Value, folder: &str) -> BTreeMap<(String, String), String> {
    let mut failures = BTreeMap::new();
    for file in report["testResults"].as_array().unwrap() {
        let tests = file["assertionResults"].as_array().unwrap();
        assert!(!tests.is_empty(), "{} ran no test: {}", file["name"], file["message"]);
        let Some((_, name)) = file["name"].as_str().unwrap().split_once(folder) else { continue };
        for test in tests.iter().filter(|test| test["status"] != "passed") {
            let title = test["title"].as_str().unwrap();
            failures.insert((name.into(), title.into()), test["failureMessages"].to_string());
        }
    }
    failures
}

/// `prepare.cjs` runs the presets, and takes the right answers from their output on Node. Argus
/// gets only the `SyntaxConfig` that was derived from each, so no file can fall back on Babel.
#[test]
fn swc_agrees_with_the_real_presets() {
    let project = Project::fixture("babel-presets").with_packages();
    let describer = repository().join("tools/node/js/syntax.cjs");
    Run::of(project.command("node").arg("prepare.cjs").arg(describer)).exits(0);

    let uncovered: Value = serde_json::from_str(&project.read("uncovered.json")).unwrap();
    assert_eq!(uncovered["env"], serde_json::json!([]));
    for release in ["0.76", "0.81", "0.86", "0.89"] {
        let plugins = &uncovered[format!("react-native-{release}")];
        assert_eq!(*plugins, serde_json::json!(["anonymous", "transform-react-display-name"]));
    }

    for vm in vms() {
        let report = project.argus_on(vm, &["--json", "--config", "projects.json"]).json();
        // Seven configs, each with its probes through both compilers and its snippets through swc.
        assert_eq!(report["numTotalTestSuites"], 7 * 3);
        let with_swc = failures(&report, "/project/swc/");
        let with_babel = failures(&report, "/project/babel/");
        for (test, message) in with_swc.iter().chain(&with_babel) {
            let is_the_engine = engine_differences(vm).contains(&test.1.as_str())
                && with_swc.contains_key(test)
                && with_babel.contains_key(test);
            assert!(is_the_engine, "on {}, {test:?}: {message}", vm.engine);
        }
    }
}

/// A project whose Babel config holds only `preset`, which is JSON.
fn project_with(preset: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::fixture("babel-presets").with_packages();
    project.write("babel.config.json", format!(r#"{{ "presets": [{preset}] }}"#));
    for (name, text) in files {
        project.write(name, text);
    }
    project
}

const READS_A_FIELD: &str = "
  class Base { get size() { return 0; } }
  class Box extends Base { size = 1; }
  exports.size = new Box().size;";

#[test]
fn an_old_preset_is_followed_except_in_the_packages_that_jest_leaves_alone() {
    let test = "
      test('an arrow', () => expect((() => {}).prototype).toBeDefined());
      test('a field is assigned, in a sloppy class', () => expect(require('./box').size).toBe(0));
      test('a package', () => expect(require('box').size).toBe(1));
      test('a static block', () => {
        expect(() => require('./block')).toThrow('static block');
        require('block');
      });";
    let static_block = "class A { static {} }";
    let project = project_with(
        r#""module:react-native-0.81""#,
        &[
            ("a.test.js", test),
            ("box.js", READS_A_FIELD),
            ("node_modules/box/index.js", READS_A_FIELD),
            ("block.js", static_block),
            ("node_modules/block/index.js", static_block),
        ],
    );
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0).says("4 passed");
    }
}

#[test]
fn a_new_preset_is_followed_and_only_the_app_is_held_to_what_hermes_compiles() {
    let test = "
      test('a field is defined', () => expect(require('./box').size).toBe(1));
      test('Flow that only Babel parses', () => expect(require('./sum').sum).toBe(3));
      test('the v flag in a test', () => expect(/[[a-c]--b]/v.test('b')).toBe(false));
      test('the v flag in the app', () => expect(() => require('./sets')).toThrow('`v` flag'));";
    let sum = "// @flow\nexport let sum = 0;\nfor (const n: number of [1, 2]) sum += n;";
    let project = project_with(
        r#""module:react-native-0.89""#,
        &[
            ("a.test.js", test),
            ("box.js", READS_A_FIELD),
            ("sum.js", sum),
            ("sets.js", "export const neverCalled = () => /[[a-c]--b]/v;"),
        ],
    );
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0).says("4 passed");
    }
}

#[test]
fn preset_env_makes_commonjs_strict() {
    let project = project_with(
        r#"["@babel/env", { "targets": { "node": "current" } }]"#,
        &[
            ("reducer.js", "exports.add = (state) => { state.count++; };"),
            ("a.test.js", "test('a', () => require('./reducer').add({ get count() {} }));"),
        ],
    );
    project.argus(&[]).exits(1).says("TypeError");
}

#[test]
fn no_plugin_of_a_real_preset_sends_every_file_to_babel() {
    let project = Project::fixture("babel-presets").with_packages();
    for preset in ["react-native-0.76", "react-native-0.89", "expo-57"] {
        project.write("babel.config.json", format!(r#"{{"presets": ["module:{preset}"]}}"#));
        let config = project.argus(&["--showConfig"]).exits(0).json();
        let triggers = &config["plan"]["routes"][0]["treatment"]["babel"]["own"]["triggers"];
        for trigger in triggers.as_array().unwrap() {
            assert!(trigger["texts"][0].is_string() || trigger["pattern"].is_string(), "{trigger}");
        }
    }
}

/// `check.cjs` runs the first and the last release of each plugin that has a trigger.
#[test]
fn a_real_plugin_leaves_alone_what_meets_none_of_its_triggers() {
    let project = Project::fixture("babel-triggers").with_packages();
    let scripts = repository().join("tools/node/js");
    let mut node = project.command("node");
    Run::of(node.env("NODE_PATH", project.path("peers")).arg("check.cjs").arg(scripts)).exits(0);
}
