//! From an installed monorepo to `bazel test //...`, with the lock file of each package manager.

use std::{fs, process::Command};

use argus_e2e::{
    Project, Run,
    bazel::{Bazel, Server, module, use_built_tools},
};
use serde_json::{Value, json};

const PACKAGE_MANAGERS: &str =
    r#"{"dependencies": {"@yarnpkg/cli-dist": "4.9.1", "pnpm": "10.12.3", "yarn": "1.22.22"}}"#;

const PATCH: &str = "\
diff --git a/index.js b/index.js
--- a/index.js
+++ b/index.js
@@ -9,5 +9,6 @@
 
 const isNumber = require('is-number');
 
+globalThis.isPatched = true;
 module.exports = function isOdd(value) {
   const n = Math.abs(value);
";

const SOURCES: [(&str, &str); 12] = [
    (
        "packages/ui/package.json",
        r#"{"name": "@shop/ui", "version": "1.0.0", "main": "index.js", "dependencies":
            {"is-number": "7.0.0", "react": "18.2.0", "use-sync-external-store": "1.2.0"}}"#,
    ),
    ("packages/ui/index.js", "exports.numbers = require('is-number/package.json').version;"),
    (
        "packages/ui/peers.test.js",
        "test('a peer is the same module', () => {
           const { useSyncExternalStore } = require('use-sync-external-store/shim');
           expect(useSyncExternalStore).toBe(require('react').useSyncExternalStore);
         });",
    ),
    (
        "app/versions.test.js",
        "test('a workspace', () => expect(require('@shop/ui').numbers).toBe('7.0.0'));
         test('an alias', () => expect(require('old-odd/package.json').version).toBe('0.1.2'));
         test('a patch', () => expect(require('is-odd')(1) && globalThis.isPatched).toBe(true));
         test('a path', () => expect(require('is-even')).toBe('ours'));
         test('an override', () => expect(require('old-odd') && globalThis.isOurs).toBe(true));",
    ),
    (
        "app/fixture.test.js",
        "test('data', () => expect(require('fs').readFileSync(__dirname + '/a.txt', 'utf8')).toBe('a'));",
    ),
    ("app/a.txt", "a"),
    // The registry has packages of these names and versions.
    ("vendor/is-even/package.json", r#"{"name": "is-even", "version": "1.0.0"}"#),
    ("vendor/is-even/index.js", "module.exports = 'ours';"),
    ("vendor/kind-of/package.json", r#"{"name": "kind-of", "version": "3.2.2"}"#),
    ("vendor/kind-of/index.js", "globalThis.isOurs = true;"),
    ("app/shared-one.test.js", "test('t', () => expect(require('is-odd')(3)).toBe(true));"),
    ("jest.config.js", "module.exports = { globals: { LIMIT: 1 } };"),
];

#[derive(Clone, Copy)]
enum Manager {
    Pnpm,
    YarnClassic,
    YarnBerry,
}

fn manifest(manager: Manager) -> Value {
    let mut manifest = json!({
        "name": "shop", "private": true, "workspaces": ["packages/*"],
        "dependencies": {
            "@shop/ui": "workspace:*", "is-odd": "3.0.1", "left-pad": "1.3.0", "old-odd": "npm:is-odd@0.1.2",
            "is-even": "./vendor/is-even",
        },
        "resolutions": { "kind-of": "./vendor/kind-of" },
    });
    match manager {
        Manager::Pnpm => {
            manifest["pnpm"] = json!({ "patchedDependencies": { "is-odd@3.0.1": "odd.patch" } });
        }
        Manager::YarnClassic => manifest["dependencies"]["@shop/ui"] = "1.0.0".into(),
        Manager::YarnBerry => {
            manifest["dependencies"]["is-odd"] = "patch:is-odd@npm%3A3.0.1#~/odd.patch".into();
        }
    }
    manifest
}

/// Empties the project, and installs it again with the real package manager.
fn install(project: &Project, tools: &Project, manager: Manager) {
    Run::of(project.command("find").args([".", "-mindepth", "1", "-delete"])).exits(0);
    for (name, text) in SOURCES {
        project.write(name, text);
    }
    project.write("package.json", manifest(manager).to_string());
    project.write("odd.patch", PATCH);
    let asked = Run::of(Command::new("npm").args(["config", "get", "registry"]));
    let registry = asked.exits(0).stdout.trim();
    let script = |name: &str| {
        let mut node = project.command("node");
        node.arg(tools.path("node_modules").join(name)).arg("install");
        node
    };
    let mut command = match manager {
        Manager::Pnpm => {
            project.write("pnpm-workspace.yaml", "packages:\n  - packages/*\n");
            script("pnpm/bin/pnpm.cjs")
        }
        Manager::YarnClassic => {
            project.write(".yarnrc", format!("registry {registry:?}\n"));
            script("yarn/bin/yarn.js")
        }
        Manager::YarnBerry => {
            let settings = "nodeLinker: node-modules\nenableTelemetry: false";
            project.write(".yarnrc.yml", format!("{settings}\nnpmRegistryServer: {registry:?}\n"));
            project.write("yarn.lock", "");
            script("@yarnpkg/cli-dist/bin/yarn.js")
        }
    };
    Run::of(&mut command).exits(0);
    if matches!(manager, Manager::YarnClassic) {
        // Yarn 1 leaves patches to `patch-package`.
        let name = "patches/is-odd+3.0.1.patch";
        project.write(name, PATCH.replace("/index.js", "/node_modules/is-odd/index.js"));
        Run::of(project.command("git").args(["apply", name])).exits(0);
    }
}

#[test]
fn each_lock_file_gives_the_standalone_verdicts_and_drift_is_red() {
    let tools = Project::with_files(&[("package.json", PACKAGE_MANAGERS)]).with_packages();
    let project = Project::with_files(&[]);
    let server = Server::start(Bazel::newest(), project.root());
    for manager in [Manager::YarnClassic, Manager::YarnBerry, Manager::Pnpm] {
        install(&project, &tools, manager);
        assert_eq!(project.argus(&["--json"]).exits(0).json()["numPassedTests"], 8);
        project.argus(&["init", "--bazel"]).exits(0);
        use_built_tools(&project);

        // There is a check beside the four test files.
        server.test(&["//..."]).exits(0).says("5 tests pass");
        project.argus(&["sync", "--check"]).exits(0);
    }
    let fetched = fs::read_dir(server.output("output/external")).unwrap().flatten();
    let fetched: Vec<_> = fetched.map(|entry| entry.file_name().into_string().unwrap()).collect();
    assert!(fetched.iter().any(|name| name.contains("is-odd")), "{fetched:?}");
    assert!(!fetched.iter().any(|name| name.contains("left-pad")), "{fetched:?}");

    a_bump_of_an_unused_package_needs_no_sync(&server, &project, &tools);
    a_new_import_reruns_its_own_test(&server, &project);
    a_changed_config_is_red_until_it_is_saved(&server, &project);
    a_test_without_a_target_is_red(&server, &project);
}

fn a_bump_of_an_unused_package_needs_no_sync(server: &Server, project: &Project, tools: &Project) {
    project.edit("package.json", r#""left-pad":"1.3.0""#, r#""left-pad":"1.2.0""#);
    let mut pnpm = project.command("node");
    pnpm.arg(tools.path("node_modules/pnpm/bin/pnpm.cjs"));
    Run::of(pnpm.args(["install", "--no-frozen-lockfile"])).exits(0);
    project.argus(&["sync", "--check"]).exits(0);

    let run = server.test(&["//..."]);
    run.exits(0);
    assert!(run.executed("ArgusCompile").is_empty());
    // This one may read `package.json`.
    assert_eq!(run.executed("TestRunner"), ["//:hermes_asking_tests/app/fixture.test.js"]);
}

fn a_new_import_reruns_its_own_test(server: &Server, project: &Project) {
    let name = "app/shared-one.test.js";
    project.write(name, project.read(name) + "test('u', () => { require('left-pad'); });");
    project.argus(&["sync", "--check"]).exits(1).says("BUILD.bazel is out of date");
    project.argus(&["sync"]).exits(0);

    let run = server.test(&["//..."]);
    run.exits(0);
    assert!(run.executed("ArgusCompile").is_empty());
    // A file that can ask for anything has the edited source as its data.
    let mut tests = run.executed("TestRunner");
    tests.retain(|test| !test.contains("asking_tests"));
    assert!(matches!(tests[..], [only] if only.ends_with(name)), "{tests:?}");
}

fn a_changed_config_is_red_until_it_is_saved(server: &Server, project: &Project) {
    let name = "app/shared-one.test.js";
    project.write(name, project.read(name) + "test('v', () => expect(LIMIT).toBe(1));");
    project.edit("jest.config.js", "LIMIT: 1", "LIMIT: 2");
    project.argus(&[]).exits(1);
    let run = server.test(&["//..."]);
    assert_ne!(run.code, Some(0));
    run.says("jest.config.js has changed").says("argus sync");

    project.argus(&["sync"]).exits(0);
    server.test(&["//..."]).exits(3).says("Received: 2");
    project.edit(name, "LIMIT).toBe(1)", "LIMIT).toBe(2)");
}

fn a_test_without_a_target_is_red(server: &Server, project: &Project) {
    project.write("packages/ui/__tests__/unforeseen.jsx", "test('t', () => expect(1).toBe(2));");
    server.test(&["//..."]).exits(3).says("unforeseen.jsx is a test of").says("has no target");

    let by_hand = "\n# Ours.\nfilegroup(name = \"docs\")\n";
    let build = "packages/ui/BUILD.bazel";
    project.write(build, project.read(build) + by_hand);
    project.argus(&["sync"]).exits(0);
    assert!(project.read(build).contains(by_hand));
    server.test(&["//..."]).exits(3).says("Received: 1").never_says("has no target");
}

/// `e2e/released` holds what the last release's `init` wrote.
#[test]
fn a_module_of_the_last_release_works_before_and_after_sync() {
    let project = module("released");
    let server = Server::start(Bazel::newest(), project.root());
    server.test(&["//..."]).exits(0).says("3 tests pass");
    project.argus(&["sync"]).exits(0);
    server.test(&["//..."]).exits(0).says("2 tests pass");

    project.edit("package.json", r#""LIMIT": 1"#, r#""LIMIT": 2"#);
    project.argus(&["sync"]).exits(0);
    server.test(&["//..."]).exits(3).says("Received: 2");
}
