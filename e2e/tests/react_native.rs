//! Real React Native and Expo projects, with their own presets and packages.

use std::collections::BTreeMap;

use argus_e2e::{Project, Run, vms};
use serde_json::json;

/// Whether each line that holds a statement ran, by file.
fn lines_run(lcov: &str) -> BTreeMap<&str, BTreeMap<u32, bool>> {
    let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
    let mut file = "";
    for line in lcov.lines() {
        if let Some(name) = line.strip_prefix("SF:") {
            file = name;
        } else if let Some((number, hits)) =
            line.strip_prefix("DA:").and_then(|it| it.split_once(','))
        {
            files.entry(file).or_default().insert(number.parse().unwrap(), hits != "0");
        }
    }
    files
}

#[test]
fn the_app_has_the_verdicts_and_the_coverage_that_jest_gives_it() {
    let project = Project::fixture("react-native-app").with_packages();
    let coverage = ["--json", "--coverage", "--coverageReporters", "lcovonly"];
    let expected = project.statuses(&project.jest(&coverage).exits(0).json());
    let lcov = project.read("coverage/lcov.info");
    let expected_lines = lines_run(&lcov);
    assert!(expected_lines.values().flat_map(BTreeMap::values).any(|has_run| !has_run));

    for vm in vms() {
        let run = project.argus_on(vm, &["--ci", "--json"]);
        assert_eq!(project.statuses(&run.exits(0).never_says("is ignored").json()), expected);

        project.write("coverage/lcov.info", "");
        project.argus_on(vm, &coverage).exits(0);
        assert_eq!(
            lines_run(&project.read("coverage/lcov.info")),
            expected_lines,
            "on {}",
            vm.engine
        );
    }
}

#[test]
fn a_broken_component_fails_the_apps_tests_and_android_has_its_own_files() {
    let project = Project::fixture("react-native-app").with_packages();
    project
        .argus(&["--ci", "--platform", "android", "ProductScreen"])
        .exits(1)
        .says(r#""elevation": 2"#);

    project.edit("src/checkout/AddressForm.tsx", "length === 0", "length >= 0");
    let run = project.argus(&["--ci", "AddressForm"]);
    run.exits(1).says("names every problem").says("AddressForm.test.tsx:18");
}

/// npm's newest template is that of 0.87. Its files run here on the packages of 0.89.
#[test]
fn the_test_of_react_natives_template_passes() {
    let packages = json!({ "dependencies": {
        "@babel/core": "7.28.4",
        "@react-native-community/template": "0.87.2",
        "@react-native/babel-preset": "0.89.1",
        "@react-native/jest-preset": "0.89.1",
        "@react-native/new-app-screen": "0.89.1",
        "jest": "29.7.0",
        "react": "19.3.0",
        "react-native": "0.89.1",
        "react-native-safe-area-context": "5.11.1",
        "react-test-renderer": "19.3.0",
    }});
    let project = Project::with_files(&[("package.json", &packages.to_string())]).with_packages();
    let template = "node_modules/@react-native-community/template/template/.";
    Run::of(project.command("cp").args(["-R", template, "."])).exits(0);

    for vm in vms() {
        let report = project.argus_on(vm, &["--ci", "--json"]).exits(0).json();
        let passed = vec![("renders correctly".into(), "passed".into())];
        assert_eq!(project.statuses(&report), [("__tests__/App.test.tsx".into(), passed)].into());
    }
}

#[test]
fn an_expo_app_passes_and_needs_its_worklets() {
    let project = Project::fixture("expo-app").with_packages();
    for vm in vms() {
        let run = project.argus_on(vm, &["--ci", "--json"]);
        assert_eq!(run.exits(0).never_says("is ignored").json()["numPassedTests"], 6);
    }

    let presets = "[['expo/internal/babel-preset', { worklets: false, reanimated: false }]]";
    project.write("babel.config.js", format!("module.exports = {{ presets: {presets} }}"));
    project
        .argus(&["--ci", "Progress"])
        .exits(1)
        .says("without a dependency array or Babel plugin");
}
