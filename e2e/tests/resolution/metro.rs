//! A React Native project gets the files that Metro would put in the app, in place of Node's.

use argus_e2e::Project;

use super::{expecting, write_places};

const NATIVE: &str = r#"{"haste": {"defaultPlatform": "ios", "platforms": ["ios", "native"]}}"#;

/// Each package has a `node.js`, a `web.js` and a `native.js`.
fn with_packages(manifests: &[(&str, &str)]) -> Project {
    let project = Project::with_files(&[("jest.config.json", NATIVE)]);
    for (name, manifest) in manifests {
        project.write(&format!("node_modules/{name}/package.json"), manifest);
        for file in ["node", "web", "native"] {
            project.write(
                &format!("node_modules/{name}/{file}.js"),
                format!("exports.where = '{file}';"),
            );
        }
    }
    project
}

#[test]
fn an_entry_for_node_gives_way_to_metros() {
    let project = with_packages(&[
        ("string", r#"{"main": "node.js", "browser": "web.js"}"#),
        ("map", r#"{"main": "node.js", "browser": {"./node.js": "./web.js"}}"#),
        ("both", r#"{"main": "node.js", "browser": "web.js", "react-native": "native.js"}"#),
        ("conditions", r#"{"exports": {"node": "./node.js", "default": "./web.js"}}"#),
        ("fallback", r#"{"exports": {"react-native": "./native.js", "default": "./node.js"}}"#),
        ("own", r#"{"main": "node.js", "react-native": "native.js"}"#),
        ("sources", r#"{"main": "node.js", "react-native": "native.js", "source": "native.js"}"#),
        ("builds", r#"{"exports": {"import": "./web.js", "require": "./node.js"}}"#),
        ("node-only", r#"{"exports": {"react-native": null, "node": "./node.js"}}"#),
    ]);
    let cases = [
        ("string", "web"),
        ("map", "web"),
        ("both", "native"),
        ("conditions", "web"),
        ("fallback", "native"),
        ("own", "native"),
        ("sources", "node"),
        ("builds", "node"),
        ("node-only", "node"),
    ];
    project.write("app.js", cases.map(|(name, _)| format!("export * from '{name}';")).concat());
    project.write("a.test.js", expecting(&cases) + "exports.reach = () => require('./app');");
    project.argus(&[]).exits(0).says("9 passed");

    project.write("jest.config.json", "{}");
    project.argus(&[]).exits(1).says("6 failed, 3 passed");
}

#[test]
fn a_package_can_switch_off_or_replace_what_it_imports() {
    let maps = r#"{"browser": {"crypto": false, "./node.js": false, "ws": "./web.js"}}"#;
    let project = with_packages(&[("cipher", maps)]);
    project.write(
        "node_modules/cipher/index.js",
        "module.exports = [require('crypto'), require('./node'), require('ws')];",
    );
    project.write("app.js", "module.exports = require('cipher');");
    project.write(
        "a.test.js",
        "test('maps', () => expect(require('./app')).toEqual([{}, {}, { where: 'web' }]));",
    );
    project.argus(&[]).exits(0);
}

#[test]
fn a_tool_gets_jests_file_unless_the_app_has_the_other() {
    let maps = r#"{"browser": {"./node.js": "./web.js"}}"#;
    let project = with_packages(&[("queue", maps), ("tool", "{}"), ("shipped", "{}")]);
    for package in ["tool", "shipped"] {
        let index = format!("node_modules/{package}/index.js");
        project.write(&index, "module.exports = require('queue/node');");
    }
    project.write("app.js", "module.exports = require('shipped');");
    project.write("a.test.js", expecting(&[("tool", "web"), ("./app", "web")]));
    let mock = "jest.mock('queue/node', () => ({ where: 'mock' }));";
    project.write("b.test.js", [mock, &expecting(&[("tool", "mock"), ("./app", "mock")])].concat());
    project.write("c.test.js", expecting(&[("tool", "node")]));
    project.argus(&[]).exits(0).says("5 passed");
}

#[test]
fn platform_files_are_tried_in_metros_order() {
    let project = with_packages(&[]);
    write_places(&project, &["a.ts", "a.ios.tsx", "b.ts", "b.ios.ts"]);
    project.write("a.test.js", expecting(&[("./a", "a.ts"), ("./b", "b.ios.ts")]));
    project.argus(&[]).exits(0);
}
