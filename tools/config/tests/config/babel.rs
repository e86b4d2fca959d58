use crate::{Folder, assert_warns, mapped};

#[test]
fn the_usual_presets_need_no_babel() {
    let config = "module.exports = (api) => {
        api.cache(true);
        return {
            presets: ['module:@react-native/babel-preset', '@babel/typescript'],
            plugins: [['@babel/plugin-proposal-decorators', { legacy: true }]],
            env: { production: { plugins: ['transform-remove-console'] } },
        };
    }";
    let folder = Folder::with(&[("babel.config.js", config)]);
    let syntax = folder.config().transform.syntax;
    assert!(syntax.assign_class_fields && syntax.sloppy_modules && !syntax.classic_jsx);
    assert!(folder.load().projects[0].preprocessor.is_none());
}

#[test]
fn a_preset_of_the_teams_own_is_opened() {
    let preset = "module.exports = (api, { source }) => ({
        presets: [['@babel/react', { runtime: 'automatic', importSource: source }]],
    })";
    let folder = Folder::with(&[
        (".babelrc", "// JSON5\n{ presets: [['@team', { source: 'styled' }]], }"),
        ("node_modules/@team/babel-preset/index.js", preset),
    ]);
    assert_eq!(folder.config().transform.syntax.jsx_import_source.as_deref(), Some("styled"));
}

#[test]
fn module_resolver_aliases_become_mappings() {
    let config = r"module.exports = { plugins: [['module-resolver', {
        root: ['./src'],
        alias: { '@': './src', underscore: 'lodash', '^#(.+)': './parts/\\1/index' },
    }]] }";
    let config = Folder::with(&[("babel.config.js", config)]).config();
    assert_eq!(config.resolve.module_paths, ["<rootDir>/src"]);
    assert_eq!(mapped(&config, "@/a/b").unwrap(), "<rootDir>/src/a/b");
    assert_eq!(mapped(&config, "underscore").unwrap(), "lodash");
    assert_eq!(mapped(&config, "#cart").unwrap(), "<rootDir>/parts/cart/index");
    assert_eq!(mapped(&config, "@scope/package"), None);
}

#[test]
fn every_plugin_that_is_ignored_is_named() {
    let config = "module.exports = { plugins: [
        'absent', 'react-compiler', 'unwanted', ['module-resolver', { alias: { a: () => 'b' } }],
    ] }";
    let folder = Folder::with(&[
        ("babel.config.js", config),
        ("argus.config.json", r#"{"babelPlugins": {"unwanted": false}}"#),
    ]);
    assert_warns(&folder.load(), &["babel-plugin-absent", "react-compiler", "function for `a`"]);
}

#[test]
fn only_the_files_that_need_a_plugin_are_sent() {
    let folder = Folder::with(&[
        (
            "babel.config.js",
            "module.exports = { plugins: ['react-native-worklets/plugin', 'macros', './own'] }",
        ),
        ("argus.config.json", r#"{"babelPlugins": {"./own": "__OWN__"}}"#),
        ("jest.config.json", r#"{"transformIgnorePatterns": ["/node_modules/(?!react-native)"]}"#),
        ("own.js", ""),
        ("node_modules/react-native-worklets/plugin.js", ""),
        ("node_modules/babel-plugin-macros/index.js", ""),
    ]);
    let preprocessor = folder.load().projects.remove(0).preprocessor.unwrap();
    for (name, source, is_sent) in [
        ("a.tsx", "useAnimatedStyle(() => ({}))", true),
        ("a.ts", "import t from './t.macro'", true),
        ("a.ts", "__OWN__", true),
        ("a.ts", "export const plain = 1", false),
        ("a.json", "\"worklet\"", false),
        ("node_modules/react-native-charts/a.js", "'worklet'", true),
        ("node_modules/react-native-worklets/a.js", "'worklet'", false),
        ("node_modules/untransformed/a.js", "'worklet'", false),
    ] {
        assert_eq!(preprocessor.preprocess(name, source).is_some(), is_sent, "{name}: {source}");
    }
}
