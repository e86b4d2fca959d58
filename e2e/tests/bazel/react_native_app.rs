//! A real app, with its packages from the lock file.

use argus_e2e::{
    Project,
    bazel::{Bazel, Server, use_built_tools},
};

use super::{coverage::both_reports, warm_target};

const WITHOUT_CONFIG: &str = r#"
argus_test(
    name = "from_attributes",
    srcs = ["src/components/ProductRow.test.tsx", "src/App.test.tsx"],
    aliases = {"@": "./src"},
    preset = "@react-native/jest-preset",
    setup_files_after_env = ["jest.setup.ts"],
    deps = [":hermes_sources", "@npm//:node_modules"],
)
"#;

#[test]
fn init_is_followed_by_a_green_run_with_no_edits() {
    let project = Project::fixture("react-native-app").with_packages();
    let files = project.argus(&["--listTests"]).exits(0).stdout.lines().count();
    project.argus(&["init", "--bazel"]).exits(0);
    project.argus(&["init", "--bazel"]).exits(0).never_says("Wrote");

    let (server, tools) = (Server::start(Bazel::newest(), project.root()), warm_target());
    let run = server.test(&[&tools, "//..."]);
    run.exits(0).says("the app ships Hermes");
    // The others are those of the targets, of the app and of the coverage.
    assert_eq!(run.executed("TestRunner").len(), files + 3);

    project.write("BUILD.bazel", project.read("BUILD.bazel") + WITHOUT_CONFIG);
    server.test(&[&tools, "//:from_attributes"]).exits(0).says("2 tests pass");

    let [bazel, standalone] = both_reports(&server, &project, &[&tools, "//:hermes_tests"], "src/");
    assert_eq!(bazel, standalone);
    assert!(bazel.contains("SF:src/checkout/receipt.ts"), "the untested file is missing:\n{bazel}");
}

#[test]
fn an_expo_app_finds_its_native_mocks() {
    let project = Project::fixture("expo-app").with_packages();
    project.argus(&["init", "--bazel"]).exits(0);
    use_built_tools(&project);
    let server = Server::start(Bazel::newest(), project.root());
    let targets = ["//:hermes_asking_tests/__tests__/modules-test.ts", "//:hermes_check"];
    server.test(&targets).exits(0).says("2 tests pass");

    project.edit("mocks/Pedometer.ts", "export", "throw new Error('broken');\nexport");

    server.test(&targets).exits(3).says("Cannot find native module");
}
