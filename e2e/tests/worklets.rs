//! Argus's pass makes the worklets that the installed plugin makes, release by release.

use argus_e2e::{Project, Run, binary, vms};
use serde_json::Value;

fn titles(report: &Value) -> Vec<&str> {
    let tests = report["testResults"][0]["assertionResults"].as_array().unwrap();
    tests.iter().map(|test| test["title"].as_str().unwrap()).collect()
}

/// `--babel` gives the project's files to the plugin.
#[track_caller]
fn compare(project: &Project, plugin: &str, options: &str, flags: &[&str]) {
    let run = |more: &str| {
        let mut argus = project.command(binary("argus"));
        argus.env("PLUGIN", plugin).env("PLUGIN_OPTIONS", options);
        argus.env("IS_COVERED", flags.contains(&"--coverage").to_string());
        Run::of(argus.args(["--json", more]).args(flags))
    };
    let (by_pass, by_plugin) = (run("--explain"), run("--babel"));
    by_pass.exits(0).says("compiled in Node, for worklets-").says(": src/hard.ts\n");
    let (actual, expected) = (by_pass.json(), by_plugin.exits(0).json());
    assert!(titles(&expected).iter().filter(|title| title.contains("closure")).count() > 15);
    assert_eq!(titles(&actual).len(), titles(&expected).len());
    for (actual, expected) in titles(&actual).into_iter().zip(titles(&expected)) {
        assert_eq!(actual, expected, "with {plugin} and {options}");
    }
}

#[test]
fn every_minor_release_has_the_worklets_of_its_plugin() {
    let project = Project::fixture("worklets").with_packages();
    let manifest: Value = serde_json::from_str(&project.read("package.json")).unwrap();
    let names = manifest["devDependencies"].as_object().unwrap().keys();
    for plugin in names.filter(|name| name.starts_with("worklets-")) {
        compare(&project, plugin, "{}", &[]);
    }
}

#[test]
fn so_have_options_coverage_and_each_vm() {
    let project = Project::fixture("worklets").with_packages();
    // Reanimated 4 hands the plugin on in this way.
    let hands_on = "module.exports = require('worklets-0.11.5/plugin');";
    project.write("node_modules/worklets-handed-on/plugin.js", hands_on);
    compare(&project, "worklets-handed-on", "{}", &[]);
    compare(
        &project,
        "worklets-0.8.3",
        r#"{"globals": ["allowed"]}"#,
        &["--coverage", "--coverageReporters=none"],
    );
    for vm in vms() {
        compare(
            &project,
            "worklets-0.14.1",
            r#"{"strictGlobal": true}"#,
            &["--hermes", vm.path.to_str().unwrap()],
        );
    }
}
