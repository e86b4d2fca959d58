//! Argus's app is the real Metro's: the same modules and the same refusals, on both platforms.

use std::collections::BTreeSet;

use argus_e2e::{Project, Run};
use serde_json::Value;

use crate::babel::with_packages_of;

const SOURCES: [(&str, &str); 9] = [
    (
        "src/Shop.js",
        "import { Image, Platform } from 'react-native';
         import { SafeAreaProvider } from 'react-native-safe-area-context';
         import { pay } from './pay';
         import { sample } from './fixtures/sample';
         if (__DEV__) require('./debug');
         try { require('not-installed'); } catch {}
         const back = Platform.OS === 'android' ? require('./back') : null;
         const help = () => import('./help');
         export default () => (
           <SafeAreaProvider><Image source={require('./logo.png')} {...{ pay, sample, back, help }} /></SafeAreaProvider>
         );",
    ),
    ("src/pay.ios.js", "export const pay = 'apple';"),
    ("src/pay.native.js", "export const pay = 'card';"),
    ("src/fixtures/sample.js", "export const sample = 1;"),
    ("src/debug.js", "require('not-installed');"),
    ("src/back.js", "exports.back = true;"),
    ("src/help.js", "export default 'Help';"),
    ("src/logo.png", "GIF89a\x01\0\x01\0"),
    ("src/unused.js", "require('not-installed');"),
];

/// What only Babel's output or Metro's own runtime needs, for which Argus has its own, and the
/// modules that Metro makes up.
const NOT_COMPARED: [&str; 11] = [
    "@babel/runtime/",
    "flow-enums-runtime/",
    "metro-runtime/",
    "@react-native/js-polyfills/",
    "async-require-module",
    "asyncRequireModule",
    "asset-registry",
    "AssetRegistry",
    "__prelude__",
    "?ctx=",
    "\0",
];

/// Expo's command replaces the client for hot reloading, and so leaves out what that imports.
const FOR_HOT_RELOADING: [&str; 4] = [
    "node_modules/react-native/Libraries/Utilities/HMRClient.js",
    "node_modules/react-native/node_modules/ansi-styles/",
    "node_modules/react-native/node_modules/pretty-format/",
    "node_modules/react-is/",
];

/// Metro's progress bar needs this, which Node has from 22 on.
const FOR_NODE_20: &str = "Promise.withResolvers ??= () => {
    const it = {};
    it.promise = new Promise((resolve, reject) => Object.assign(it, { resolve, reject }));
    return it;
};";

/// Expo's map has a section for each module.
fn sources_of(map: &Value) -> Vec<&str> {
    match map["sections"].as_array() {
        Some(sections) => sections.iter().flat_map(|it| sources_of(&it["map"])).collect(),
        None => map["sources"].as_array().unwrap().iter().filter_map(Value::as_str).collect(),
    }
}

fn project_with(files: &[(&str, &str)]) -> Project {
    let project = with_packages_of("expo-app", &SOURCES);
    for (name, text) in files {
        project.write(name, text);
    }
    project
}

fn bundle(project: &Project, command: &str, platform: &str) -> Run {
    let mut metro = project.command("node");
    // Metro keeps its caches in the temporary folder.
    project.write("tmp/node-20.cjs", FOR_NODE_20);
    metro.args(["--require", "./tmp/node-20.cjs"]);
    metro.env("TMPDIR", project.path("tmp")).env("NODE_ENV", "production");
    metro.envs([("EXPO_OFFLINE", "1"), ("EXPO_NO_TELEMETRY", "1")]).env_remove("CI");
    Run::of(metro.args(command.split(' ')).args(["--platform", platform, "--max-workers", "1"]))
}

fn is_compared(name: &&str) -> bool {
    !name.starts_with("require-") && !NOT_COMPARED.iter().any(|part| name.contains(part))
}

fn compare(project: &Project, command: &str, fault: &str) {
    let report = project.argus(&["check", "--json"]).exits(0).json();
    for (index, platform) in ["ios", "android"].into_iter().enumerate() {
        bundle(project, command, platform).exits(0);
        let map: Value = serde_json::from_str(&project.read("tmp/app.map")).unwrap();
        let root = project.root().to_str().unwrap();
        let sources = sources_of(&map)
            .into_iter()
            .map(|it| it.trim_start_matches(root).trim_start_matches('/'));
        let by_metro: BTreeSet<_> = sources.filter(is_compared).collect();
        let modules = report["testResults"][index]["assertionResults"].as_array().unwrap();
        let modules = modules.iter().filter(|it| it["ancestorTitles"][0] == "bundle");
        let titles = modules.map(|it| it["title"].as_str().unwrap());
        let by_argus: BTreeSet<_> = titles.filter(is_compared).collect();
        assert!(by_metro.len() > 300 && by_metro.contains("src/fixtures/sample.js"));
        let missing: Vec<_> = by_metro.difference(&by_argus).collect();
        let extra: Vec<_> = by_argus
            .difference(&by_metro)
            .filter(|name| !FOR_HOT_RELOADING.iter().any(|it| name.starts_with(it)))
            .collect();
        assert!(
            missing.is_empty() && extra.is_empty(),
            "{platform}: missing {missing:#?}, extra {extra:#?}"
        );
    }

    // Only Android reaches this file.
    project.write("src/back.js", fault);
    bundle(project, command, "android").exits(1).says("back.js");
    let run = project.argus(&["check", "--json"]);
    let report = run.exits(1).says("src/Shop.js > src/back.js").json();
    assert_eq!([0, 1].map(|it| &report["testResults"][it]["status"]), ["passed", "failed"]);
}

#[test]
fn a_bare_app() {
    let project = project_with(&[
        ("package.json", r#"{"dependencies": {"react-native": "*"}}"#),
        ("babel.config.json", r#"{"presets": ["module:@react-native/babel-preset"]}"#),
        (
            "metro.config.js",
            "module.exports = require('@react-native/metro-config').getDefaultConfig(__dirname);",
        ),
        (
            "index.js",
            "import { AppRegistry } from 'react-native';
             import Shop from './src/Shop';
             AppRegistry.registerComponent('shop', () => Shop);",
        ),
    ]);
    let command = "node_modules/metro/src/cli.js build index.js --out tmp/app.js --source-map \
                   --dev false --minify false";
    compare(&project, command, "require('node:crypto');");

    // Babel's second look must not take an import for a `require`.
    project.write(
        "src/state/package.json",
        r##"{"imports": {"#s": {"import": "./a.js", "default": "./b.js"}}}"##,
    );
    project.write("src/state/index.js", "export { mode } from '#s';");
    project.write("src/state/a.js", "export const mode = import.meta.env;");
    project.write("src/state/b.js", "exports.mode = 1;");
    project.write("src/back.js", "require('./state');");
    project.argus(&["check", "--platform", "android"]).exits(1).says("src/state/a.js");

    // Neither swc nor Babel looks into a plain regular expression.
    project.write("src/back.js", "exports.back = true;\nexports.is = (it) => /[z-a]/.test(it);");
    let run = project.argus(&["check", "--platform", "android"]);
    if cfg!(any(target_os = "macos", target_arch = "x86_64")) {
        run.exits(1).says("The app's `hermesc` refuses").says("src/back.js:2");
    }
}

#[test]
fn an_expo_router_app() {
    let manifest =
        r#"{"main": "expo-router/entry", "dependencies": {"expo": "*", "expo-router": "*"}}"#;
    let project = project_with(&[
        ("package.json", manifest),
        (
            "app.json",
            r#"{/* JSON5 */ "expo": {"name": "shop", "slug": "shop", "plugins": ["expo-router"]}}"#,
        ),
        ("src/app/_layout.js", "export { Slot as default } from 'expo-router';"),
        ("src/app/index.js", "export { default } from '../Shop';"),
        ("src/app/orders+api.js", "require('not-installed');"),
    ]);
    let command = "node_modules/expo/bin/cli export:embed --bundle-output tmp/app.js \
                   --sourcemap-output tmp/app.map --dev false --minify false";
    compare(&project, command, "exports.load = (name) => require(name);");
}
