//! What `argus init --bazel` writes and refuses. `bazel/react_native_app.rs` runs the result.

use argus_e2e::{Project, Run, binary};
use serde_json::Value;

const TEST: (&str, &str) = ("a.test.js", "test('t', () => {});");

#[test]
fn a_refusal_writes_nothing() {
    for (files, arguments, cause) in [
        (&[TEST, ("bun.lock", "")][..], &[][..], "npm install --package-lock-only"),
        (&[TEST, ("yarn.lock", ""), ("pnpm-lock.yaml", "")], &[], "several lock files"),
        (&[TEST], &["--rules", "."], "name a checkout of Argus"),
        (&[], &[], "no tests"),
        (&[TEST, ("jest.config.json", r#"{"globalSetup": "./a.js"}"#)], &[], "`globalSetup`"),
        (&[TEST, ("jest.config.json", r#"{"globalTeardown": "./a.js"}"#)], &[], "`globalTeardown`"),
        (&[TEST, ("jest.config.json", r#"{"reporters": ["./a.js"]}"#)], &[], "may fail a run"),
        (&[TEST, ("argus.config.json", r#"{"hermes": "vm"}"#)], &[], "`hermes.binary`"),
    ] {
        let project = Project::with_files(files);
        project.argus(&[&["init", "--bazel"], arguments].concat()).exits(2).says(cause);
        assert!(!project.path("MODULE.bazel").exists());
    }
}

#[test]
fn the_config_is_that_of_show_config_and_settings_become_attributes() {
    let settings = r#"{
        "jest": { "clearMocks": true, "randomize": true, "reporters": ["default"] },
        "scripts": { "test": "TZ=Asia/Tokyo jest" },
        "argus": { "engine": "legacy", "timeout": 9000, "memoryLimit": 512 }
    }"#;
    let project = Project::with_files(&[TEST, ("package.json", settings)]);
    project.argus(&["init", "--bazel"]).exits(0).says("sets TZ, which Bazel's tests do not get");

    let without_origins = |text: &str| {
        let mut config: Value = serde_json::from_str(text).unwrap();
        config["savedFrom"].take();
        config
    };
    let shown = project.argus(&["--showConfig"]).stdout;
    assert_eq!(without_origins(&project.read("argus.bazel.json")), without_origins(&shown));
    let build = project.read("BUILD.bazel");
    for text in [r#"engine = "legacy""#, "--timeout=9000", "--memory-limit=512", "--randomize"] {
        assert!(build.contains(text), "{build}");
    }
}

const WORKSPACES: [(&str, &str); 9] = [
    ("package.json", r#"{"private": true, "workspaces": ["packages/*"]}"#),
    ("packages/app/package.json", r#"{"name": "app", "jest": {"setupFiles": ["./setup.js"]}}"#),
    ("packages/app/setup.js", ""),
    ("packages/app/a.test.js", TEST.1),
    ("packages/ui/package.json", r#"{"name": "ui"}"#),
    ("packages/ui/jest.config.json", r#"{"roots": ["<rootDir>", "../app"]}"#),
    ("packages/ui/other.json", r#"{"globals": {"FROM": "the flag"}, "passWithNoTests": true}"#),
    ("packages/plain/package.json", r#"{"name": "plain"}"#),
    ("packages/plain/b.test.js", TEST.1),
];

#[test]
fn one_command_finds_every_config_from_any_folder() {
    let project = Project::with_files(&WORKSPACES);
    let argus_in = |folder: &str, arguments: &[&str]| {
        Run::of(project.command(binary("argus")).current_dir(project.path(folder)).args(arguments))
    };
    project.argus(&["init", "--bazel"]).exits(0);
    assert!(project.read("packages/app/argus_2.bazel.json").contains("setup.js"));
    // Two configs run this test, and Jest's defaults run the one that neither claims.
    assert_eq!(project.read("packages/app/BUILD.bazel").matches("a.test.js").count(), 2);
    assert!(
        project.read("packages/plain/BUILD.bazel").contains(r#"project = "//:hermes_project""#)
    );
    for folder in ["", "packages/app", "packages/ui"] {
        argus_in(folder, &["sync", "--check"]).exits(0);
    }

    argus_in("packages/ui", &["sync", "--config", "other.json"])
        .exits(0)
        .says("Removed packages/app/argus_2");
    project.argus(&["sync", "--check"]).exits(0);
    assert!(project.read("packages/ui/argus.bazel.json").contains("the flag"));
    assert_eq!(project.read("packages/app/BUILD.bazel").matches("a.test.js").count(), 1);
}

#[test]
fn sync_needs_a_module_and_leaves_a_broken_build_file_alone() {
    let project = Project::with_files(&[TEST]);
    project.argus(&["sync"]).exits(2).says("argus init --bazel");
    project.argus(&["init", "--bazel"]).exits(0);

    let broken = project.read("BUILD.bazel") + "filegroup(name = \"open\",\n";
    project.write("BUILD.bazel", &broken);
    project.argus(&["sync"]).exits(2).says("BUILD.bazel:");
    assert_eq!(project.read("BUILD.bazel"), broken);
}

#[test]
fn sync_says_which_configs_run_no_test() {
    let project = Project::with_files(&WORKSPACES);
    project.write("scripts/jest.config.json", "{}");
    project.write("packages/empty/package.json", r#"{"name": "empty", "jest": {}}"#);
    let run = project.argus(&["init", "--bazel"]);
    run.exits(0)
        .says("no target runs the config in scripts")
        .says("./packages/empty finds no test");

    project.write("packages/ui/jest.config.json", r#"{"testMatch": ["**/*.tset.js"]}"#);
    project.argus(&["sync"]).exits(2).says("./packages/ui finds no test");
}

#[test]
fn a_suite_with_an_attribute_of_ones_own_is_not_removed() {
    let project = Project::with_files(&[TEST]);
    project.argus(&["init", "--bazel"]).exits(0);
    project.edit(
        "BUILD.bazel",
        "name = \"hermes_tests\",",
        "name = \"hermes_tests\", tags = [\"mine\"],",
    );
    project.write(TEST.0, "test('t', () => { require('fs'); });");
    project.argus(&["sync"]).exits(2).says("hermes_tests is no longer needed");
    assert!(project.read("BUILD.bazel").contains("mine"));
}

const WRITTEN: [&str; 2] = ["BUILD.bazel", "argus.bazel.json"];

/// It has a secret in `.env`, in `local.json` and in a file outside the project.
fn with_secrets(config: (&str, &str)) -> Project {
    Project::with_files(&[
        TEST,
        config,
        (".gitignore", ".env\nlocal.*\nkeys/\n"),
        (".env", "planted-in-env"),
        ("local.json", r#"{ "key": "planted-in-json" }"#),
        ("local.mjs", "export default 'planted-in-module';"),
        ("keys/a.txt", "planted-in-folder"),
        ("../outside.txt", "planted-outside"),
    ])
}

const OPTIONAL_SECRETS: &str = "const fs = require('fs');
const attempt = async (read) => { try { return await read(); } catch { return 'none'; } };
module.exports = async () => {
  if (fs.existsSync('.env')) process.env.FROM_FILE = fs.readFileSync('.env', 'utf8');
  process.env.TOKEN ||= 'test';
  Object.assign(process.env, { ...process.env });
  return { globals: {
    SHELL: process.env.TOKEN,
    REQUIRED: await attempt(() => require('./local').key),
    PROMISED: await attempt(() => fs.promises.readFile('keys/a.txt', 'utf8')),
    LISTED: fs.readdirSync('.').filter((name) => name.startsWith('.env')),
    OUTSIDE: await attempt(() => fs.readFileSync('../outside.txt', 'utf8')),
    PROGRAM: await attempt(() => `${require('child_process').execSync('cat .env')}`),
  } };
};";

#[test]
fn what_is_saved_is_what_a_fresh_checkout_gives() {
    for is_repository in [false, true] {
        let project = with_secrets(("jest.config.js", OPTIONAL_SECRETS));
        if is_repository {
            Run::of(project.command("git").arg("init")).exits(0);
        }
        let mut init = project.command(binary("argus"));
        let run = Run::of(init.env("TOKEN", "planted-in-shell").args(["init", "--bazel"]));
        run.exits(0).says("FROM_FILE").says("TOKEN").says("env_inherit").never_says("planted");
        for key in ["SHELL", "REQUIRED", "PROMISED", "LISTED", "OUTSIDE", "PROGRAM"] {
            run.says(&format!("globals.{key}"));
        }
        let written = WRITTEN.map(|name| project.read(name)).concat();
        assert!(written.contains(r#""TOKEN": "test""#), "{written}");
        assert!(!written.contains("planted") && !written.contains(".env"), "{written}");
        assert!(!written.contains(project.root().to_str().unwrap()), "{written}");
        // `argus` itself still sees them.
        project.argus(&["--showConfig"]).exits(0).says("planted-in-json");

        let secrets = [".env", "local.json", "local.mjs", "keys", "../outside.txt"];
        Run::of(project.command("rm").arg("-r").args(secrets)).exits(0);
        project.argus(&["sync", "--check"]).exits(0).never_says("globals.");
    }
}

#[test]
fn a_config_that_cannot_do_without_a_secret_is_refused() {
    for (config, cause) in [
        (("jest.config.js", "exports.globals = require('./local.json');"), "./local.json"),
        (("jest.config.js", "require('fs').readFileSync('.env');"), ".env (not in git)"),
        (("jest.config.js", "require('child_process').execSync('cat .env');"), "runs `cat .env`"),
        (("jest.config.js", "if (!process.env.PATH) throw new Error('no PATH');"), "no PATH"),
        (
            ("jest.config.mjs", "import a from './local.mjs'; export default { globals: { a } };"),
            "local.mjs",
        ),
        (("package.json", r#"{ "jest": "./local.json" }"#), "local.json, which git ignores"),
    ] {
        let project = with_secrets(config);
        let run = project.argus(&["init", "--bazel"]);
        run.exits(2).says(cause).says("Give the config a default").never_says("planted");
        assert!(!project.path("BUILD.bazel").exists());
    }
}

#[test]
fn sync_takes_out_a_value_once_its_file_is_no_longer_tracked() {
    let config = "const fs = require('fs');
        if (fs.existsSync('.env')) process.env.KEY = fs.readFileSync('.env', 'utf8');";
    let project = with_secrets(("jest.config.js", config));
    let git = |arguments: &[&str]| Run::of(project.command("git").args(arguments));
    git(&["init"]).exits(0);
    git(&["add", "--force", ".env"]).exits(0);
    project.argus(&["init", "--bazel"]).exits(0);
    assert!(project.read("BUILD.bazel").contains("planted-in-env"));

    git(&["rm", "--cached", ".env"]).exits(0);
    project.argus(&["sync"]).exits(0);
    let written = WRITTEN.map(|name| project.read(name)).concat();
    assert!(!written.contains("planted") && !written.contains(".env"), "{written}");
}

#[test]
fn an_ignored_test_or_import_must_be_named() {
    let project = with_secrets(("b.test.js", "require('./local.json'); require('./inner/made');"));
    project.write("inner/.gitignore", "made.js");
    project.write("inner/made.js", "");
    Run::of(project.command("git").args(["init", "inner"])).exits(0);
    let run = project.argus(&["init", "--bazel"]);
    run.exits(0)
        .says("need local.json")
        .says("need inner/made.js")
        .says("`data` of //:hermes_sources");
    let named = r#""hermes_sources", data = ["local.json"] + glob(["inner/*.js"]),"#;
    project.edit("BUILD.bazel", r#""hermes_sources","#, named);
    project.argus(&["sync"]).exits(0).never_says("warning");

    project.write("local.test.js", TEST.1);
    project.argus(&["sync"]).exits(2).says("local.test.js is a test, and git ignores it");
    let own = r#"argus_test(name = "own", srcs = ["local.test.js"], project = ":hermes_project")"#;
    project.write("BUILD.bazel", project.read("BUILD.bazel") + own);
    project.argus(&["sync"]).exits(0);
}
