//! Argus's rules for `module-resolver` mean what the plugin does.

use crate::babel::{PLAIN, with_tools, without_node};

#[test]
fn aliases_mean_what_the_plugin_makes_of_them() {
    let config = "module.exports = { plugins: [['module-resolver', {
        root: ['./src'], alias: { '~': './src' },
    }]] }";
    let test = "require('react-is'); test('t', () => expect([require('~/value'), require('value'), require('./clash'), require('./shadow')])
        .toEqual(['own', 'own', 'aliased', 'own semver']));";
    let project = with_tools(&[
        ("babel.config.js", config),
        ("jest.config.json", r#"{"moduleNameMapper": {"^~/both$": "<rootDir>/src/value"}}"#),
        ("src/value.js", "module.exports = 'own';"),
        ("src/both.js", "module.exports = 'aliased';"),
        ("src/semver.js", "module.exports = 'own semver';"),
        // The plugin does not take this for `react-is`, so the test file needs no Babel.
        ("src/react-is.config.js", ""),
        ("clash.js", "module.exports = require('~/both');"),
        ("shadow.js", "module.exports = require('semver');"),
        ("a.test.js", test),
    ]);
    project.unshare_packages();
    project.argus(&[]).exits(0);
    project.edit("a.test.js", "'t'", "'edited'");
    without_node(&project, &[]).exits(0);

    project.edit("babel.config.js", "'~': './src'", "'~': ([, rest]) => `./src${rest}`");
    project.argus(&[]).exits(0);
}

#[test]
fn an_alias_holds_only_where_the_plugin_puts_it() {
    let config = r"exports.ignore = ['./unseen.js'];
        exports.plugins = [['module-resolver', { root: ['./src'], alias: {
            '~': './src', deep: 'deep/dist', '^(.+)\\.old$': './src/\\1', first: ['./absent', './src'], short: 'long',
        } }]];";
    let files = [
        ("babel.config.js", config),
        ("src/value.js", PLAIN),
        ("src/typed.ts", PLAIN),
        ("__mocks__/long.js", PLAIN),
        ("unseen.js", "require('~/value');"),
        ("kept.old", PLAIN),
    ];
    let project = with_tools(&files);
    project.write("node_modules/deep/dist/index.js", PLAIN);
    project.write("node_modules/uses/index.js", "require('value');");
    let calls = [
        "require('~/value'), require('value'), require('value.old'), require('./kept.old')",
        "require('deep'), require('first/value'), require('short')",
        "FAILS require(['~', 'value'].join('/'))",
        "FAILS require(`~/value`)",
        "FAILS jest.createMockFromModule('~/value')",
        "FAILS require('typed')",
        "FAILS require('./unseen')",
        "FAILS require('uses')",
    ];
    for (index, title) in calls.iter().enumerate() {
        let call = title.trim_start_matches("FAILS");
        project
            .write(&format!("{index}.test.js"), format!("test({title:?}, () => void [{call}]);"));
    }
    let expected = project.statuses(&project.jest(&["--json", "-i"]).json());
    for (title, status) in expected.values().flatten() {
        assert_eq!(status == "failed", title.starts_with("FAILS"), "Jest: {title}");
    }
    for flags in [&["--json"][..], &["--json", "--babel"]] {
        assert_eq!(project.statuses(&project.argus(flags).json()), expected, "{flags:?}");
    }
}

#[test]
fn an_alias_that_starts_from_each_file_needs_node_only_below_another_start() {
    for (cwd, marker) in [("packagejson", "inner/package.json"), ("babelrc", "inner/.babelrc")] {
        let config = format!(
            "exports.plugins = [['module-resolver', {{ cwd: '{cwd}', alias: {{ '~': './src' }} }}]];"
        );
        let test = |name| format!("test('t', () => expect(require('~/name')).toBe('{name}'));");
        let project = with_tools(&[
            ("babel.config.js", &config),
            (marker, "{}"),
            ("src/name.js", "module.exports = 'outer';"),
            ("inner/src/name.js", "module.exports = 'inner';"),
            ("outer.test.js", &test("outer")),
            ("inner/a.test.js", &test("inner")),
        ]);
        project.jest(&["-i"]).exits(0);
        project.argus(&[]).exits(0);
        project.argus(&["doctor", "outer"]).never_says("module-resolver");
        project.argus(&["doctor", "inner"]).says("module-resolver");
    }
}

#[test]
fn an_alias_holds_in_a_package_only_if_babel_compiles_that() {
    let config = "exports.plugins = [['module-resolver', { alias: { 'react-is': './own' } }]]";
    let project = with_tools(&[
        ("babel.config.js", config),
        ("own.js", "module.exports = 'own';"),
        ("a.test.js", "test('t', () => expect(require('uses')).toBe(require('react-is')));"),
    ]);
    project.write("node_modules/uses/index.js", "module.exports = require('react-is');");
    project.argus(&[]).exits(1).says(r#"Expected: "own""#);
    project.argus(&["--transformIgnorePatterns", "node_modules/(?!uses)"]).exits(0);
}
