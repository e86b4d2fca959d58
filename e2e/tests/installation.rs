//! The npm packages, installed outside the checkout.

use std::fs;

use argus_e2e::{Project, Run, binary, repository};

/// Installs the packed tarballs in a folder of the project, and gives the path of the command.
fn install(project: &Project) -> std::path::PathBuf {
    let script = r#"
        platform=$(node -p 'process.platform + "-" + process.arch')
        "$0" "my tools" "$platform=$1" && cd "my tools" && echo {} > package.json &&
        npm install --offline --ignore-scripts --no-audit ./*.tgz"#;
    let mut shell = project.command("sh");
    shell.args(["-c", script]).arg(repository().join("scripts/pack-npm")).arg(binary("argus"));
    Run::of(&mut shell).exits(0);
    project.path("my tools/node_modules/.bin/argus")
}

#[test]
fn the_npm_packages_run_the_react_native_app() {
    let project = Project::fixture("react-native-app").with_packages();
    let launcher = install(&project);
    let report = Run::of(project.command(&launcher).args(["--ci", "--json"])).exits(0).json();
    assert!(report["numPassedTests"].as_u64().unwrap() > 20);

    // Some package managers start every command with Node.
    let by_node = || Run::of(project.command("node").arg(&launcher).arg("no such test"));
    by_node().exits(2).says("`no such test`");
    Run::of(project.command(&launcher).arg("no such test")).exits(2).says("`no such test`");

    for package in fs::read_dir(project.path("my tools/node_modules")).unwrap().flatten() {
        if package.file_name().to_string_lossy().starts_with("argus-hermes-") {
            fs::remove_dir_all(package.path()).unwrap();
        }
    }
    Run::of(&mut project.command(&launcher)).exits(2).says("is not installed");
}

#[test]
fn the_types_that_init_writes_accept_the_example_and_reject_a_mistake() {
    let project = Project::fixture("example");
    project.write("package.json", r#"{"devDependencies": {"typescript": "5.9.3"}}"#);
    project.write("tsconfig.json", r#"{"compilerOptions": {"strict": true, "noEmit": true, "target": "es2022", "module": "preserve"}}"#);
    let project = project.with_packages();
    let check = || Run::of(&mut project.command(project.path("node_modules/.bin/tsc")));
    project.argus(&["init"]).exits(0);
    check().exits(0);
    project.edit("src/checkout.test.ts", "mockResolvedValue('payment-1')", "mockResolvedValue(1)");
    check().exits(2).says("src/checkout.test.ts");
}
