//! `argus doctor` foretells a run, and each line of config that it gives has its effect.

use std::fs;

use argus_e2e::{Project, vms};

use crate::babel::with_tools;

const PASSES: &str = "test('t', () => {});";
const SPAWNS: &str = "require('child_process').execSync('true');";

#[test]
fn it_tells_what_is_known_in_advance_from_what_a_run_has_shown() {
    let page = format!("/** @jest-environment jsdom */ {PASSES}");
    let project = Project::with_files(&[
        ("argus.config.json", r#"{"nodeTests": ["listed.*"]}"#),
        ("listed.test.js", PASSES),
        ("page.test.js", &page),
        ("other-page.test.js", &page),
        ("plain.test.js", "test('t', () => require('fs').writeFileSync('ran', ''));"),
        ("pure.test.js", PASSES),
        ("spawns.test.js", &format!("{SPAWNS} {PASSES}")),
    ]);

    let run = project.argus(&["doctor"]);
    run.exits(0).says("Tests: 3 of 6 files will start on Hermes").says("3  without a current pass");
    run.says("2  will go to Jest, such as other-page.test.js (known in advance)");
    run.says("`nodeTests` names it").never_says("Problem");
    assert!(!project.path("ran").exists());

    project.argus(&["--hermes-only"]).exits(2).says("4 failed, 2 passed");
    let run = project.argus(&["doctor"]);
    run.says("Tests: 2 of 6").says("1  passed there").says("child_process.execSync()");
    run.says("1  will go to Jest, such as spawns.test.js (shown by its last run)");

    project.write("spawns.test.js", PASSES);
    project.argus(&["doctor"]).says("Tests: 3 of 6").never_says("execSync");
    project.argus(&["doctor", "page"]).says("Tests: 0 of 2");
}

#[test]
fn it_notices_a_setup_file_that_sends_every_file_to_jest() {
    let project = Project::with_files(&[
        ("jest.config.json", r#"{"setupFilesAfterEnv": ["./setup.js"]}"#),
        ("a.test.js", PASSES),
        ("b.test.js", PASSES),
    ]);
    for vm in vms() {
        let doctor = |setup: &str| {
            project.write("setup.js", setup);
            project.argus(&["doctor", "--hermes", vm.path.to_str().unwrap()])
        };
        let run = doctor(SPAWNS);
        run.says("Tests: 0 of 2").says("(shown by the setup files alone)");
        run.says("execSync() in the setup file setup.js").says("if (!globalThis.HermesInternal)");
        doctor(&format!("beforeAll(() => {{ {SPAWNS} }});")).says("Tests: 0 of 2");
        let run = doctor(&format!("if (!globalThis.HermesInternal) {SPAWNS}"));
        run.says("Tests: 2 of 2").never_says("Problem");
        doctor("throw new Error('no');").exits(0).says("empty test, at setup.js:1: Error: no");
    }
}

#[test]
fn the_lines_of_config_that_it_gives_remove_their_causes() {
    let jest = r#"{"setupFiles": ["./setup.js"], "testEnvironment": "jsdom"}"#;
    let project = Project::with_files(&[
        ("jest.config.json", jest),
        ("node_modules/database/index.js", "require('./database.node');"),
        ("node_modules/database/database.node", ""),
        ("a.test.js", PASSES),
        ("setup.js", "require('database');"),
        ("stand-in.js", ""),
    ]);
    let lines = [
        r#""testEnvironment": "node""#,
        r#""moduleNameMapper": {"^database$": "<rootDir>/stand-in.js"}"#,
    ];
    for (index, line) in lines.iter().enumerate() {
        project.argus(&["doctor"]).says("Tests: 0 of 1").says(line);
        project.write("argus.config.json", format!("{{{}}}", lines[..=index].join(",")));
    }
    project.argus(&["doctor"]).says("Tests: 1 of 1");
    project.argus(&["--hermes-only"]).exits(0);
}

#[test]
fn it_names_the_entry_and_what_start_up_installs_without_any_test() {
    let project = Project::with_files(&[
        ("jest.config.json", r#"{"haste": {"defaultPlatform": "ios", "platforms": ["native"]}}"#),
        ("node_modules/decoder/index.js", "globalThis.TextDecoder = class {};"),
        ("index.js", "import 'decoder'; global.Buffer = class {};"),
    ]);
    let run = project.argus(&["doctor"]);
    run.exits(0).says("Entry files: index.js").says("Tests: 0 of 0");
    run.says("decoder installs TextDecoder").says("index.js installs Buffer");
}

#[test]
fn it_counts_the_modules_that_each_plugin_sends_to_babel_and_compiles_none() {
    let plugin = "module.exports = () => ({ visitor: { Program(_, { filename }) {
        if (filename.endsWith('/b.js')) require('fs').writeFileSync('ran', '');
    } } });";
    let project = with_tools(&[
        (".babelrc", r#"{"plugins": ["./plugin.js"]}"#),
        ("plugin.js", plugin),
        ("a.test.js", "require('./b'); require('./c');"),
        ("b.js", "// marked"),
        ("c.js", ""),
    ]);
    project.argus(&["doctor"]).says("up to 3 of 3 modules").says("3  ./plugin.js");
    project.write("argus.config.json", r#"{"babelPlugins": {"./plugin.js": "marked"}}"#);
    project.argus(&["doctor"]).says("up to 1 of 3 modules");
    assert!(!project.path("ran").exists());
}

#[test]
fn it_says_which_vm_the_app_ships_and_how_to_get_it() {
    let project = Project::with_files(&[
        ("node_modules/react-native/package.json", r#"{"version": "0.86.3"}"#),
        ("node_modules/react-native/sdks/.hermesversion", "hermes-v0.17.0"),
        ("node_modules/react-native/sdks/.hermesv1version", "hermes-v250829098.0.99"),
        ("ios/Podfile", "ENV['RCT_HERMES_V1_ENABLED'] ||= '0' if properties['v1'] == 'false'"),
        ("app.config.js", "// useHermesV1: false,"),
    ]);
    let run = project.argus(&["doctor"]);
    run.says("Pin: Hermes 250829098.0.99").says("`argus provision --provision` builds it");
    run.never_says("chooses");
    for (file, text) in [
        ("android/gradle.properties", "\u{feff}react.hermesV1Enabled = false\r\n"),
        ("ios/Podfile", "ENV['RCT_HERMES_V1_ENABLED'] = '0' # for now"),
        (
            "app.json",
            r#"{"expo": {"plugins": [["expo-build-properties", {"useHermesV1": false}]]}}"#,
        ),
    ] {
        project.write(file, text);
        project
            .argus(&["doctor"])
            .says(&format!(r#"{file} chooses legacy: put "engine": "legacy""#));
    }
    project.write("argus.config.json", r#"{"engine": "legacy"}"#);
    let run = project.argus(&["doctor"]);
    run.says("Pin: Hermes 0.17.0").says("--provision --engine legacy`").never_says("chooses");
}

#[test]
fn it_shows_the_sources_and_the_caches_outside_a_project_and_without_a_vm() {
    let project = Project::with_files(&[("a.test.js", PASSES)]);
    project.argus(&["doctor", "--hermes", "absent"]).exits(0).says("Cache: ").says("Problem: ");
    fs::remove_file(project.path("package.json")).unwrap();
    project.argus(&["doctor"]).exits(0).says("Sources, in order").never_says("Tests:");
}
