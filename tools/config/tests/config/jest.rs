use argus_config::Platform;
use argus_core::config::Dialect;

use crate::{Folder, assert_warns};

#[test]
fn reads_every_kind_of_file() {
    for (name, text) in [
        ("package.json", r#"{"jest": {"testTimeout": 7}}"#),
        ("jest.config.json", "\u{feff}{\r\n// slow\r\n\"testTimeout\": 7.0,\r\n}"),
        (
            "jest.config.js",
            "#!/usr/bin/env node\nconsole.log('hi'); module.exports = { testTimeout: 7 }",
        ),
        ("jest.config.cjs", "\u{feff}module.exports = async () => ({ testTimeout: 7 })"),
        ("jest.config.mjs", "export default { testTimeout: await 7 }"),
        ("argus.config.js", "setInterval(() => {}, 9); module.exports = { testTimeout: 7 }"),
    ] {
        assert_eq!(Folder::with(&[(name, text)]).config().runtime.test_timeout, 7, "{name}");
    }
    let module = [
        ("package.json", r#"{"type": "module"}"#),
        ("jest.config.js", "export default { testTimeout: 7 }"),
    ];
    assert_eq!(Folder::with(&module).config().runtime.test_timeout, 7);
}

#[test]
fn a_bad_config_names_the_file_and_the_cause() {
    for (name, text, cause) in [
        ("jest.config.json", "{\n\"bail\" 1}", "line 2"),
        ("jest.config.json", r#"{"testTimeout": "slow"}"#, "`testTimeout`: invalid type"),
        ("jest.config.json", r#"{"testRegex": "("}"#, "`testRegex`: `(` is not a valid pattern"),
        ("jest.config.json", r#"{"testRegex": "a", "testMatch": ["b"]}"#, "with `testMatch`"),
        (
            "jest.config.json",
            r#"{"preset": "absent"}"#,
            "`absent` of jest.config.json: it was not found",
        ),
        ("jest.config.js", "throw new Error('planned')", "planned"),
        ("jest.config.js", "\nmodule.exports = {,}", "jest.config.js:2"),
        ("jest.config.js", "module.exports = 3", "expected an object"),
        ("jest.config.js", "console.error('bye'); process.exit(0)", "bye"),
        ("jest.config.js", "module.exports = () => new Promise(() => {})", "Node stopped"),
        ("argus.config.json", r#"{"engine": "v2"}"#, "expected `legacy` or `v1`"),
    ] {
        let error = Folder::with(&[(name, text)]).error();
        assert!(error.contains(name) && error.contains(cause), "{text}: {error}");
    }
    let folder = Folder::with(&[]);
    folder.write("jest.config.js", b"module.exports = { displayName: '\xe9' }");
    assert!(folder.error().contains("jest.config.js is not UTF-8"));
    folder.write("jest.config.json", "{}");
    assert!(folder.error().contains("both jest.config.js and jest.config.json"));
}

#[test]
fn warns_once_of_each_option_that_it_cannot_honour() {
    let config = r#"{
        "globalSetup": "./up.js", "reporters": ["default"], "watchman": true, "testMatchh": ["a"],
        "projects": [
            {"testEnvironment": "jsdom", "runtime": "./r.js", "setupFile": "a"},
            {"testEnvironment": "jsdom", "haste": {"hasteImplModulePath": "./h.js"}}
        ]}"#;
    let subjects = ["`runtime`", "`setupFile`", "`testMatchh`"];
    let workspace = Folder::with(&[("jest.config.json", config)]).load();
    assert_warns(&workspace, &subjects);
    assert_eq!(Vec::from_iter(workspace.ignored_options), ["haste.hasteImplModulePath"]);
}

#[test]
fn projects_come_from_folders_files_and_objects() {
    let top = r#"{"bail": true, "testTimeout": 9,
        "projects": ["packages/*", "<rootDir>/web/jest.json", {"displayName": {"name": "inline"}}]}"#;
    let folder = Folder::with(&[
        ("jest.config.json", top),
        ("packages/README.md", ""),
        ("packages/a/package.json", r#"{"jest": {"displayName": "a", "rootDir": "src"}}"#),
        ("packages/a/src/x.test.js", ""),
        ("packages/a/outside.test.js", ""),
        ("packages/b/package.json", "{}"),
        ("web/jest.json", r#"{"displayName": "web"}"#),
    ]);
    let workspace = folder.load();
    let configs: Vec<_> = workspace.projects.iter().map(|project| &project.config).collect();
    let found: Vec<_> = configs.iter().map(|c| (c.display_name.as_deref(), &*c.root_dir)).collect();
    let expected = [
        (Some("a"), "packages/a/src"),
        (None, "packages/b"),
        (Some("web"), "web"),
        (Some("inline"), ""),
    ];
    assert_eq!(found, expected);
    assert_eq!((workspace.settings.bail, configs[1].runtime.test_timeout), (1, 9));
    let tests = argus_config::discover(&workspace.root, configs[0]).unwrap().tests;
    assert_eq!(tests, ["packages/a/src/x.test.js"]);
}

#[test]
fn a_named_config_sets_the_root() {
    let folder = Folder::with(&[("config/jest.js", "module.exports = { rootDir: '..', bail: 3 }")]);
    let named = folder.load_with(Some("config/jest.js"), None).unwrap();
    assert_eq!((&named.root, named.settings.bail), (&folder.root, 3));
    assert_eq!(folder.load_with(Some(r#"{"bail": 4}"#), None).unwrap().settings.bail, 4);
}

#[test]
fn the_argus_key_has_its_own_settings_and_overrides_jests() {
    let manifest = r#"{
        "jest": {"testTimeout": 1, "setupFiles": ["./jest.js"]},
        "argus": {"testTimeout": 2, "setupFiles": ["./hermes.js"], "timeout": 3,
                  "hermes": "vm/hermes", "platform": "android"}}"#;
    let folder = Folder::with(&[("package.json", manifest)]);
    let (config, own) = (folder.config(), folder.load().settings.argus);
    assert_eq!(config.runtime.test_timeout, 2);
    assert_eq!(config.setup_files, ["<rootDir>/jest.js", "<rootDir>/hermes.js"]);
    assert_eq!(config.resolve.platforms, ["android", "native"]);
    assert_eq!((own.timeout, own.hermes), (Some(3), Some(folder.root.join("vm/hermes"))));
    let flagged = folder.load_with(None, Some(Platform::Ios)).unwrap();
    assert_eq!(flagged.projects[0].config.resolve.platforms, ["ios", "native"]);
}

#[test]
fn a_named_config_of_argus_leaves_jests_in_force() {
    let folder = Folder::with(&[
        ("jest.config.json", r#"{"bail": 2}"#),
        ("argus.config.json", r#"{"timeout": 1}"#),
        ("argus.ci.json", r#"{"timeout": 9}"#),
    ]);
    let settings = folder.load_with(Some("argus.ci.json"), None).unwrap().settings;
    assert_eq!((settings.bail, settings.argus.timeout), (2, Some(9)));
}

#[test]
fn the_dialect_is_that_of_the_installed_runner() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.config().runtime.dialect, Dialect::Jest30);
    folder.write("package.json", r#"{"devDependencies": {"vitest": "^3.0.0"}}"#);
    assert_eq!(folder.config().runtime.dialect, Dialect::Vitest);
    folder.write("../node_modules/jest/package.json", r#"{"version": "29.7.0"}"#);
    assert_eq!(folder.config().runtime.dialect, Dialect::Jest29);
}

#[test]
fn portable_json_holds_no_path_of_the_machine_and_loads_again() {
    let config = "module.exports = {
        roots: [__dirname],
        setupFiles: [require.resolve('./setup.js')],
        moduleNameMapper: { '^@/(.*)': __dirname + '/src/$1' },
        moduleDirectories: ['node_modules', __dirname],
        testPathIgnorePatterns: [__dirname + '/build/'],
    }";
    let folder = Folder::with(&[("jest.config.js", config), ("setup.js", "")]);
    let json = folder.load().portable_json(|_| <_>::default());
    assert!(!json.contains("my (app)"), "{json}");
    folder.write("portable.json", json);
    let again = folder.load_with(Some("portable.json"), None).unwrap();
    assert_eq!(again.projects[0].config, folder.config());
}

#[test]
fn a_tsconfig_says_how_fields_are_set_and_must_load() {
    let config = r#"{"transform": {"\\.ts$": ["ts-jest", {"diagnostics": false}]}}"#;
    let folder = Folder::with(&[("jest.config.json", config)]);
    let assigns = || folder.config().transform.syntax.assign_typescript_fields;
    assert!(assigns());
    folder.write("tsconfig.json", r#"{"compilerOptions": {"target": "ES2022"}}"#);
    assert!(!assigns());
    folder.write("tsconfig.json", "{ broken");
    assert!(folder.error().starts_with("tsconfig.json: "), "{}", folder.error());
}

#[test]
fn an_option_that_can_change_a_verdict_is_never_ignored() {
    let folder = Folder::with(&[("jest.config.json", r#"{"filter": "./few.js"}"#)]);
    assert!(folder.error().contains("`filter`"));

    folder.write("jest.config.json", r#"{"timers": "fake", "testRunner": "jest-jasmine2"}"#);
    let config = folder.load().projects.remove(0).config;
    assert_eq!(config.runtime.fake_timers["enableGlobally"], true);
    assert_eq!(config.discovery.node_tests, ["**"]);

    folder.write("argus.config.json", r#"{"testRunner": null}"#);
    assert!(folder.config().discovery.node_tests.is_empty());
}
