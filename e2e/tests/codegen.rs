//! Argus's pass makes the view configs that the installed plugin makes, release by release.

use std::process::Command;

use argus_e2e::{Project, Run, binary};
use serde_json::Value;

/// What each spec came to, and the run.
fn probe(project: &Project, plugin: &str, flags: &[&str]) -> (Vec<String>, Run) {
    let mut argus = project.command(binary("argus"));
    let run = Run::of(argus.env("PLUGIN", plugin).args(["--json", "--explain"]).args(flags));
    let report = run.exits(0).json();
    let tests = report["testResults"][0]["assertionResults"].as_array().unwrap();
    (tests.iter().map(|test| test["title"].as_str().unwrap().into()).collect(), run)
}

#[track_caller]
fn compare(project: &Project, plugin: &str) -> (Vec<String>, Run) {
    let (expected, by_plugin) = probe(project, plugin, &["--babel"]);
    by_plugin.says("compiled in Node").says("src/Dial.js, src/Gauge.ts");
    let (actual, run) = probe(project, plugin, &[]);
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.iter().zip(&expected) {
        assert_eq!(actual, expected, "with {plugin}");
    }
    (actual, run)
}

#[test]
fn every_minor_release_has_the_view_configs_of_its_plugin() {
    let project = Project::fixture("codegen").with_packages();
    let manifest: Value = serde_json::from_str(&project.read("package.json")).unwrap();
    let names = manifest["devDependencies"].as_object().unwrap().keys();
    for plugin in names.filter(|name| name.starts_with("codegen-")) {
        let (specs, run) = compare(&project, plugin);

        run.says(&format!("compiled in Node, for {plugin}: src/reservedExport.ts\n"));
        assert!(specs[0].contains("\"uiViewClassName\":\"RCTDial\""), "{}", specs[0]);
        assert!(specs[1].contains("topReading"), "{}", specs[1]);
        assert!(specs[3].contains("'Commands' is a reserved export"), "{}", specs[3]);
    }
}

#[test]
fn what_the_plugin_refuses_fails_with_its_message() {
    let project = Project::fixture("codegen").with_packages();
    Run::of(Command::new("node").arg("write-variants.cjs").current_dir(project.root())).exits(0);
    for plugin in ["codegen-0.80.3", "codegen-0.89.1"] {
        let (specs, _) = compare(&project, plugin);

        let refused = specs.iter().filter(|spec| spec.contains(" fails: ")).count();
        assert!(refused > 50 && specs.len() - refused > 50, "{refused} of {}", specs.len());
    }
}

#[test]
fn coverage_names_a_file_that_it_leaves_out() {
    let project = Project::fixture("codegen").with_packages();
    project.write("other.test.js", "test('loads no spec', () => {});");
    project.write("src/torn.ts", "const a = 1;\nconst = 2;");
    let mut argus = project.command(binary("argus"));
    argus.env("PLUGIN", "codegen-0.89.1");

    let run = Run::of(argus.args(["other", "--coverage", "--collectCoverageFrom=src/*.ts"]));

    run.exits(0).says("coverage leaves out src/reservedExport.ts, which does not compile");
    run.says("is a reserved export").never_says("leaves out src/Gauge.ts");
    run.says("src/torn.ts, which does not compile at line 2");
}
