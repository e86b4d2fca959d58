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
        ("sources", r#"{"main": "node.js", "react-native": "native.js"}"#),
        ("node-only", r#"{"exports": {"react-native": null, "node": "./node.js"}}"#),
    ]);
    let cases = [
        ("string", "web"),
        ("map", "web"),
        ("both", "native"),
        ("conditions", "web"),
        ("fallback", "native"),
        ("sources", "node"),
        ("node-only", "node"),
    ];
    project.write("a.test.js", expecting(&cases));
    project.argus(&[]).exits(0).says("7 passed");

    project.write("jest.config.json", "{}");
    project.argus(&[]).exits(1).says("5 failed, 2 passed");
}

#[test]
fn a_package_that_only_serves_development_keeps_its_entry_for_node() {
    let dual = r#"{"main": "node.js", "browser": "web.js"}"#;
    let project = with_packages(&[
        ("app", r#"{"dependencies": {"shared": "1"}}"#),
        (
            "tool",
            r#"{"main": "node.js", "browser": "web.js", "dependencies": {"shared": "1", "helper": "1"}}"#,
        ),
        ("shared", dual),
        ("helper", dual),
    ]);
    project.write(
        "package.json",
        r#"{"dependencies": {"app": "1"}, "devDependencies": {"tool": "1"}}"#,
    );
    project
        .write("a.test.js", expecting(&[("tool", "node"), ("helper", "node"), ("shared", "web")]));
    project.argus(&[]).exits(0).says("3 passed");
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
fn a_tool_gets_the_file_that_it_names_in_another_package() {
    let maps = r#"{"browser": {"./node.js": "./web.js"}}"#;
    let project = with_packages(&[("queue", maps), ("tool", "{}"), ("shipped", "{}")]);
    for package in ["tool", "shipped"] {
        let index = format!("node_modules/{package}/index.js");
        project.write(&index, "module.exports = require('queue/node');");
    }
    project.write("app.js", "module.exports = require('shipped');");
    project.write("a.test.js", expecting(&[("tool", "node"), ("./app", "web")]));
    let mock = "jest.mock('queue/node', () => ({ where: 'mock' }));";
    project.write("b.test.js", [mock, &expecting(&[("tool", "mock"), ("./app", "mock")])].concat());
    project.argus(&[]).exits(0).says("4 passed");
}

#[test]
fn a_platform_file_that_metro_would_pass_over_gets_one_warning() {
    let project = with_packages(&[]);
    write_places(&project, &["a.ts", "a.ios.tsx", "b.ts", "b.ios.ts"]);
    project.write("a.test.js", expecting(&[("./a", "a.ios.tsx"), ("./b", "b.ios.ts")]));
    project.write("b.test.js", expecting(&[("./a", "a.ios.tsx")]));
    // The second run resolves nothing.
    for _ in 0..2 {
        let run = project.argus(&[]);
        run.exits(0).says("tests load a.ios.tsx, as under Jest, but Metro puts a.ts in the app");
        assert_eq!(run.output().matches("Metro").count(), 1);
    }
    project.write("b.test.js", expecting(&[("./b", "b.ios.ts")]));
    project.argus(&["b.test.js"]).exits(0).never_says("Metro");
}
