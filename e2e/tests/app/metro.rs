//! Metro's config decides which files are the app, which file an import means, and what cannot ship.

use argus_e2e::vms;

use super::{app, test_of};

const SIZE: &str = "exports.size = () => Buffer.byteLength('a');";

#[test]
fn no_name_makes_tooling_of_what_the_entry_reaches() {
    let project = app(&[
        ("src/fixtures/size.js", SIZE),
        ("src/__mocks__/size.js", SIZE),
        ("node_modules/size/index.js", SIZE),
        ("fixture.test.js", &test_of("require('./src/fixtures/size').size();")),
        ("mock.test.js", &test_of("require('./src/__mocks__/size').size();")),
        ("package.test.js", &test_of("require('size').size();")),
        ("index.js", "if (__DEV__) require('./src/all');"),
        ("src/all.js", "require('./fixtures/size'); require('./__mocks__/size'); require('size');"),
    ]);
    project.argus(&[]).exits(0);
    project.write("index.js", "require('./src/all');");
    project.argus(&[]).exits(1).never_says("PASS");
    project.write("argus.config.json", r#"{"tooling": ["src/fixtures/**"]}"#);
    project.argus(&[]).exits(1).says("PASS fixture.test.js");
    project.write("argus.config.json", r#"{"entry": "src/fixtures/size.js"}"#);
    project.argus(&[]).exits(1).says("FAIL fixture.test.js").says("PASS package.test.js");
    project.write("argus.config.json", r#"{"entry": "src/gone.js"}"#);
    project.argus(&[]).exits(2).says("entry").says("src/gone.js");
}

#[test]
fn a_tool_that_only_unshipped_code_imports_has_node() {
    let project = app(&[
        ("node_modules/size/index.js", &format!("require('fs'); {SIZE}")),
        ("src/builders.js", "module.exports = require('size');"),
        ("a.test.js", &test_of("require('./src/builders').size();")),
        ("index.js", ""),
    ]);
    project.argus(&[]).exits(1);
    project.edit("package.json", "{", r#"{"devDependencies": {"size": "1"}, "#);
    project.argus(&[]).exits(0);
    project.write("index.js", "global.screens = [() => require('./src/builders')];");
    project.argus(&[]).exits(1);

    // A mapping may choose a package's entry for Node.
    project.write("node_modules/size/package.json", r#"{"browser": "web.js"}"#);
    project.write("node_modules/size/web.js", "exports.size = () => Buffer.from('');");
    project.argus(&[]).exits(1).says("web.js");
    project
        .argus(&["--moduleNameMapper", r#"{"^size$": "<rootDir>/node_modules/size/index.js"}"#])
        .exits(0);
}

#[test]
fn the_build_for_node_that_unshipped_code_gets_has_node() {
    let project = app(&[
        ("node_modules/size/package.json", r#"{"browser": "web.js"}"#),
        ("node_modules/size/index.js", &format!("require('fs'); {SIZE}")),
        ("node_modules/size/web.js", SIZE),
        ("src/sizes.js", "module.exports = require('size');"),
        ("a.test.js", &test_of("require('./src/sizes').size();")),
        ("index.js", ""),
    ]);
    project.argus(&[]).exits(0);
    project.write("index.js", "global.screens = [() => require('./src/sizes')];");
    project.argus(&[]).exits(1).says("web.js");
}

#[test]
fn a_tool_that_searches_for_its_addon_needs_node() {
    let project = app(&[
        ("node_modules/db/index.js", "try { require('./build/db.node'); } catch {}"),
        ("a.test.js", &test_of("require('db');")),
    ]);
    project.argus(&["--hermes-only"]).exits(2).says("native addon");
}

#[test]
fn a_module_that_cannot_ship_fails_the_tests_that_load_it() {
    let project = app(&[
        ("index.js", "global.screens = [() => require('./src/screen')];"),
        (
            "node_modules/state/package.json",
            r#"{"exports": {"import": "./esm.js", "default": "./cjs.js"}}"#,
        ),
        ("node_modules/state/esm.js", "export const mode = import.meta.env;"),
        ("node_modules/state/cjs.js", "exports.mode = 1;"),
        ("a.test.js", &test_of("require('./src/screen');")),
        ("b.test.js", &test_of("")),
    ]);
    for (screen, reason) in [
        ("exports.load = (name) => require('./' + name);", "require"),
        ("exports.help = () => require('./Help');", "'./Help'"),
        ("import 'node:crypto';", "part of Node"),
        ("import { mode } from 'state'; export default mode;", "node_modules/state/esm.js"),
    ] {
        project.write("src/screen.js", screen);
        for vm in vms() {
            let run = project.argus_on(vm, &[]);
            run.exits(1).says("PASS b.test.js").says("The app cannot be built").says(reason);
        }
    }
    // A checkout may lack a generated file, which the tests then mock.
    project.write("src/screen.js", "require('./secrets');");
    project.argus(&["--moduleNameMapper", r#"{"secrets": "<rootDir>/gone.js"}"#]).exits(1);
    project.argus(&["--moduleNameMapper", r#"{"secrets": "<rootDir>/index.js"}"#]).exits(0);
    project.edit(
        "a.test.js",
        "require(",
        "jest.doMock('./src/secrets', () => 1, { virtual: true }); require(",
    );
    project.argus(&[]).exits(0);
    project.argus(&["check"]).exits(1).says("./secrets");

    let guarded = "try { require('crypto'); exports.has = true; } catch {} require('state');";
    project.write("src/screen.js", guarded);
    project.write("b.test.js", test_of("expect(require('./src/screen').has).toBeUndefined();"));
    project.argus(&[]).exits(0).never_says("warn");
}

#[test]
fn the_app_gets_metros_file_and_a_tool_shares_it() {
    let config = "module.exports = { resolver: {
        extraNodeModules: { events: require.resolve('emitter') },
        resolveRequest: (context, name, platform) =>
          context.resolveRequest(context, name === 'old' ? 'new' : name, platform),
    } };";
    let exports = |word: &str| format!("module.exports = '{word}';");
    let project = app(&[
        ("metro.config.js", config),
        ("node_modules/emitter/index.js", &exports("emitter")),
        ("node_modules/old/index.js", &exports("old")),
        ("node_modules/new/index.js", &exports("new")),
        ("node_modules/two/package.json", r#"{"main": "node.js", "react-native": "phone.js"}"#),
        ("node_modules/two/node.js", &exports("node")),
        ("node_modules/two/phone.js", &exports("phone")),
        ("src/a.ts", &exports("plain")),
        ("src/a.ios.tsx", &exports("ios")),
        (
            "src/all.js",
            "module.exports = [require('events'), require('old'), require('two'), require('./a')];",
        ),
        (
            "app.test.js",
            &test_of(
                "expect(require('two')).toBe('phone');
                 expect(require('./src/all')).toEqual(['emitter', 'new', 'phone', 'plain']);
                 expect(require('events').EventEmitter).toBeDefined();",
            ),
        ),
        (
            "tool.test.js",
            &test_of("expect([require('two'), require('old')]).toEqual(['node', 'old']);"),
        ),
        (
            "mock.test.js",
            &test_of(
                "jest.doMock('old', () => 'mock'); expect(require('./src/all')[1]).toBe('mock');",
            ),
        ),
    ]);
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0).never_says("warn");
    }
    project.write("index.js", "");
    project.argus(&[]).exits(1).says("PASS tool.test.js").says("FAIL app.test.js");
    project.write("index.js", "require('./src/all');");
    project.argus(&[]).exits(1).says("FAIL tool.test.js").says("PASS app.test.js");
    let mut without_node = project.command(argus_e2e::binary("argus"));
    argus_e2e::Run::of(without_node.env("PATH", "").args(["--rerun", "app.test.js"]))
        .exits(0)
        .never_says("warn");
    project.edit("metro.config.js", "'new'", "'old'");
    project.argus(&["app.test.js"]).exits(1);
}

#[test]
fn the_bundle_has_the_aliases_of_a_release_build_and_not_those_of_tests() {
    let babel =
        "const forTests = process.env.NODE_ENV === 'test' ? { helper: './src/helper' } : {};
        exports.plugins = [['module-resolver', { alias: { '~': './src', ...forTests } }]];";
    let transformer = "exports.transform = ({ filename, src, plugins }) =>
        require('@babel/core').transformSync(src, { filename, plugins, ast: true });";
    let project = crate::babel::with_tools(&[
        ("babel.config.js", babel),
        ("transformer.js", transformer),
        (
            "metro.config.js",
            "exports.transformer = { babelTransformerPath: './transformer', unstable_allowRequireContext: true };",
        ),
        ("index.js", "import '~/shop'; require.context('./screens');"),
        ("screens/home.js", ""),
        ("src/shop.js", ""),
        ("src/helper.js", ""),
    ]);
    project.argus(&["check", "--verbose"]).exits(0).says("src/shop.js").says("screens/home.js");
    project.write("index.js", "import 'helper';");
    project.argus(&["check"]).exits(1).says("Cannot find module 'helper'");
}

#[test]
fn jests_file_stands_in_for_one_that_needs_native_code_which_nothing_mocks() {
    let project = app(&[
        ("node_modules/store/package.json", r#"{"main": "node.js", "react-native": "device.js"}"#),
        ("node_modules/store/node.js", "require('fs'); exports.kind = 'node';"),
        ("node_modules/store/device.js", "require('storage'); exports.kind = 'device';"),
        ("node_modules/storage/index.js", "throw new Error('NativeModule is null');"),
        ("node_modules/storage/ios/Storage.m", ""),
        ("index.js", "globalThis.later = () => require('./src/kind');"),
        ("src/kind.js", "module.exports = require('store').kind;"),
        ("a.test.js", &test_of("expect(require('./src/kind')).toBe('node');")),
        (
            "b.test.js",
            &test_of(
                "jest.doMock('storage', () => ({})); expect(require('./src/kind')).toBe('device');",
            ),
        ),
    ]);
    project.argus(&[]).exits(0);
    project.write("node_modules/storage/index.js", "new TextDecoder();");
    project.argus(&["a.test"]).exits(1).says("TextDecoder");
    project.write("node_modules/store/device.js", "throw new Error('its own fault');");
    project.argus(&["a.test"]).exits(1).says("its own fault");
}

#[test]
fn only_the_build_that_ships_must_do_without_nodes_modules() {
    let manifest = r#"{"exports": {"import": "./device.js", "require": "./node.js"}}"#;
    let project = app(&[
        ("node_modules/client/package.json", manifest),
        ("node_modules/client/device.js", "export const get = 1;"),
        ("node_modules/client/node.js", "require('http'); exports.get = 1;"),
        ("index.js", "globalThis.later = () => require('./src/api');"),
        ("src/api.js", "export { get } from 'client';"),
        ("a.test.js", &test_of("expect(require('./src/api').get).toBe(1);")),
    ]);
    project.argus(&[]).exits(0);
    project.write("node_modules/client/device.js", "import 'http'; export const get = 1;");
    project.argus(&[]).exits(1).says("'http'");
}
