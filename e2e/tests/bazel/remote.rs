//! Remote execution and the remote cache, on both engines.

use std::{fs, process::Command};

use argus_e2e::{
    Project, Run,
    bazel::{Bazel, RemoteServer, Server, module, use_built_tools},
    binary, check_verdicts, repository, vms,
};

use super::incremental::PASSING;

/// The consumer, with the hostile fixtures as a package and one suite for every engine at hand.
fn checkout() -> Project {
    let project = module("consumer");
    let hostile = repository().join("fixtures/hostile");
    Run::of(Command::new("cp").arg("-R").arg(hostile).arg(project.root())).exits(0);
    let engines: Vec<_> = vms().iter().map(|vm| vm.engine).collect();
    project.write(
        "hostile/BUILD.bazel",
        format!(
            "load('@rules_argus//rules:defs.bzl', 'argus_test')\n\
             argus_test(name = 'tests', srcs = glob(['**/*.test.*']), data = glob(['**']), \
                        engine = {engines:?}, tags = ['manual'])"
        ),
    );
    project.edit("cart/BUILD.bazel", "size =", &format!("engine = {engines:?}, size ="));
    if let Some(v1) = vms().iter().find(|vm| vm.engine == "v1") {
        fs::copy(&v1.path, project.path("hermes")).unwrap();
        project.write("BUILD.bazel", "exports_files(['hermes'])");
        let tag = "hermes = use_extension('@rules_argus//rules:extensions.bzl', 'hermes')\n\
                   hermes.binary(engine = 'v1', label = '//:hermes')\n";
        project.write("MODULE.bazel", project.read("MODULE.bazel") + tag);
    }
    project
}

fn report(server: &Server, logs: &str) -> Run {
    Run::of(Command::new(binary("argus-aggregate")).arg("--json").arg(server.output(logs)))
}

#[test]
fn everything_runs_remotely_and_a_second_checkout_runs_nothing() {
    let remote = RemoteServer::start();
    let executor = format!("--remote_executor={}", remote.url);
    let flags = [executor.as_str(), "--jobs=2", "--remote_download_outputs=all"];
    let tests = PASSING.len() + 2 * (vms().len() - 1);

    let first = checkout();
    let server = Server::start(Bazel::newest(), first.root());
    let run = server.test(&[&flags[..], &["//..."]].concat());
    run.exits(0);
    assert_eq!(run.executed("TestRunner").len(), tests);
    assert!(run.spawns.iter().all(|it| it.runner.starts_with("remote")), "{:?}", run.spawns);

    server.test(&[&flags[..], &["//hostile:tests"]].concat()).exits(3);
    for vm in vms() {
        let cart = report(&server, &format!("testlogs/cart/tests_{}", vm.engine));
        assert_eq!(cart.exits(0).json()["testResults"][0]["argus"]["vm"]["engine"], vm.engine);
        let hostile = report(&server, &format!("testlogs/hostile/tests_{}", vm.engine));
        hostile.exits(check_verdicts(&Project::fixture("hostile"), &hostile.json(), vm.engine));
    }
    drop(server);

    let second = checkout();
    let server = Server::start(Bazel::newest(), second.root());
    let run = server.test(&[&format!("--remote_cache={}", remote.url), "//..."]);
    run.exits(0);
    assert_eq!(run.executed("TestRunner").len(), tests);
    assert!(!run.executed("ArgusLink").is_empty());
    assert!(run.spawns.iter().all(|it| it.runner == "remote cache hit"), "{:?}", run.spawns);
}

const PLUGIN: &str = "module.exports = () => ({ visitor: { StringLiteral({ node }) {
  if (node.value === 'before') node.value = 'after';
} } });";

#[test]
fn a_babel_plugin_and_a_jest_test_run_remotely() {
    let manifest = r#"{"devDependencies": {"@babel/core": "7.28.4", "jest": "29.7.0"}}"#;
    let project = Project::with_files(&[
        ("package.json", manifest),
        ("argus.config.json", r#"{"nodeTests": ["**/node.test.js"]}"#),
        ("babel.config.js", "module.exports = { plugins: ['./plugin.js'] };"),
        ("plugin.js", PLUGIN),
        ("word.js", "module.exports = 'before';"),
        ("hermes.test.js", "test('t', () => expect(require('./word')).toBe('after'));"),
        (
            "node.test.js",
            "test('t', () => expect(require('./word') + process.release.name).toBe('afternode'));",
        ),
    ]);
    Run::of(project.command("npm").args(["install", "--prefer-offline", "--no-audit"])).exits(0);
    project.argus(&["init", "--bazel"]).exits(0);
    use_built_tools(&project);

    let remote = RemoteServer::start();
    let executor = format!("--remote_executor={}", remote.url);
    let flags = [executor.as_str(), "--jobs=2", "//..."];
    let server = Server::start(Bazel::newest(), project.root());
    let run = server.test(&flags);
    run.exits(0).says("3 tests pass");
    assert!(run.spawns.iter().all(|it| it.runner.starts_with("remote")), "{:?}", run.spawns);

    project.edit("plugin.js", "'after'", "'other'");
    project.argus(&["sync"]).exits(0);
    server.test(&flags).exits(3).says("2 fail");
}
