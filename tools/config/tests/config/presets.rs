//! Presets are understood by what they do. These have names that Argus has never seen.

use argus_config::Platform;
use argus_core::{config::AssetExports, pattern::PathPatterns};

use crate::{Folder, compiled, mapped};

const PRESET: &str = r"module.exports = {
    haste: { defaultPlatform: 'ios', platforms: ['android', 'ios', 'native'] },
    setupFiles: [require.resolve('./setup.js')],
    moduleNameMapper: { '^a$': 'from-preset', '^b$': 'from-preset' },
    globals: { flags: { a: 1, b: 1 } },
    testEnvironment: require.resolve('./environment.js'),
    resolver: require.resolve('./resolver.js'),
    transform: {
        '\\.js$': 'babel-jest',
        '\\.(png|svg)$': require.resolve('react-native/jest/assetFileTransformer.js'),
        '\\.ttf$': require.resolve('jest-expo/src/preset/assetFileTransformer.js'),
    },
}";
const ENVIRONMENT: &str =
    "module.exports = class extends require('jest-environment-node').TestEnvironment {
    customExportConditions = ['require', 'react-native'];
}";
const RESOLVER: &str =
    "module.exports = (request, options) => options.defaultResolver(request, options)";
const IMAGES: &str = "exports.process = (_, file) => ({
    code: `module.exports.testUri = ${JSON.stringify(require('path').relative(__dirname, file))}`,
})";

fn project(config: &str) -> Folder {
    Folder::with(&[
        ("package.json", r#"{"dependencies": {"plain": "1"}}"#),
        ("jest.config.json", config),
        ("node_modules/react-native/package.json", "{}"),
        ("node_modules/mobile/jest-preset.js", PRESET),
        ("node_modules/mobile/setup.js", ""),
        ("node_modules/mobile/environment.js", ENVIRONMENT),
        ("node_modules/mobile/resolver.js", RESOLVER),
        ("node_modules/react-native/jest/assetFileTransformer.js", IMAGES),
        (
            "node_modules/jest-expo/src/preset/assetFileTransformer.js",
            "exports.process = () => ({ code: 'module.exports = 1' })",
        ),
    ])
}

#[test]
fn the_config_is_laid_over_its_preset() {
    let config = project(
        r#"{"preset": "mobile", "setupFiles": ["./own.js"], "globals": {"flags": {"b": 2}},
            "moduleNameMapper": {"^b$": "own"}}"#,
    )
    .config();
    let setup_files = [
        "argus:src/in-project/react-native-globals.ts",
        "<rootDir>/node_modules/mobile/setup.js",
        "<rootDir>/own.js",
    ];
    assert_eq!(config.setup_files, setup_files);
    assert_eq!(["a", "b"].map(|name| mapped(&config, name).unwrap()), ["from-preset", "own"]);
    assert_eq!(config.runtime.globals["flags"], serde_json::json!({ "a": 1, "b": 2 }));
}

#[test]
fn its_modules_become_rules() {
    let folder = project(r#"{"preset": "mobile"}"#);
    let config = folder.config();
    assert_eq!(config.resolve.platforms, ["ios", "native"]);
    assert_eq!(config.resolve.export_conditions, ["require", "react-native"]);
    let [images, fonts] = &config.transform.assets[..] else { panic!("{config:?}") };
    assert!(
        matches!(&images.exports, AssetExports::TestUriFrom(from) if from == "node_modules/react-native/jest")
    );
    assert_eq!(fonts.exports, AssetExports::Value(1.into()));

    let android = folder.load_with(None, Some(Platform::Android)).unwrap();
    assert_eq!(android.projects[0].config.resolve.platforms, ["android", "native"]);
    assert!(android.projects[0].plan.iter().all(|plan| plan.tools().is_empty()));
}

#[test]
fn a_transformer_that_reads_its_file_is_run_for_each() {
    let folder = project(r#"{"preset": "mobile", "transform": {"\\.svg$": "<rootDir>/text.js"}}"#);
    folder.write("text.js", "exports.process = (text) => ({ code: `module.exports = '${text}'` })");
    let project = folder.load().projects.remove(0);

    let output = compiled(&*project.preprocessor.unwrap(), "a.svg", "<svg/>");
    assert_eq!(output, "module.exports = '<svg/>'");
    let images =
        PathPatterns::new(&[project.config.transform.assets[0].pattern.clone()], "").unwrap();
    assert_eq!((images.is_match("a.png"), images.is_match("a.svg")), (true, false));
}
