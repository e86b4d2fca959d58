//! Jest's `resolver`, which runs in Node.

use std::fs;

use argus_e2e::{Project, Run, binary};
use serde_json::json;

use super::{expecting, write_places};

const CONFIG: &str = r#"{
    "resolver": "./resolver.js",
    "haste": {"defaultPlatform": "ios", "platforms": ["ios", "native"]}
}"#;

/// Like those of React Native's preset and of its libraries.
const PRESET_RESOLVER: &str = "module.exports = (request, options) => {
    const isPlain = options.basedir.includes('plain') && request === './web';
    return options.defaultResolver(request, {
        ...options,
        extensions: options.extensions.filter((end) => !isPlain || !end.includes('native')),
        packageFilter: (manifest) => {
            if (manifest.name === 'sealed') delete manifest.exports;
            return manifest;
        },
    });
};";

fn with_resolver(source: &str) -> Project {
    Project::with_files(&[("jest.config.json", CONFIG), ("resolver.js", source)])
}

#[test]
fn it_may_change_the_request_the_options_and_the_answer() {
    let project = with_resolver(
        "const { existsSync } = require('fs');
        exports.sync = (request, { defaultResolver, ...options }) => {
            if (request === 'direct') return options.rootDir + '/lib/direct.js';
            if (request === 'forbidden') throw new Error('use the wrapper');
            let found;
            try {
                found = defaultResolver(request, {
                    ...options,
                    conditions: ['custom'],
                    packageFilter: (manifest) => ({ ...manifest, main: manifest.source }),
                });
            } catch {
                found = defaultResolver('./lib/' + request, { ...options, basedir: options.rootDir });
            }
            const fake = found.replace(/\\.js$/, '.fake.js');
            return existsSync(fake) ? fake : found;
        };",
    );
    let conditional = r#"{"exports": {"custom": "./custom.js", "default": "./index.js"}}"#;
    project.write("node_modules/conditional/package.json", conditional);
    project.write("node_modules/filtered/package.json", "\u{feff}{\"source\": \"source.js\"}");
    let cases = [
        ("direct", "lib/direct.js"),
        ("fallback", "lib/fallback.js"),
        ("conditional", "node_modules/conditional/custom.js"),
        ("filtered", "node_modules/filtered/source.js"),
        ("./api", "api.fake.js"),
    ];
    write_places(&project, &cases.map(|(_, place)| place));
    write_places(&project, &["api.js", "node_modules/forbidden/index.js"]);
    project.write("a.test.js", expecting(&cases));
    project.argus(&[]).exits(0).says("5 passed");
    project.argus(&["--showConfig"]).exits(0).says("`resolver` (<rootDir>/resolver.js)");

    fs::remove_file(project.path("api.fake.js")).unwrap();
    project.write("b.test.js", "test('b', () => { require('forbidden'); });");
    project.argus(&[]).exits(1).says("2 failed, 4 passed").says("use the wrapper");
}

#[test]
fn node_hears_only_of_the_requests_that_are_new() {
    let project = with_resolver(
        "module.exports = (request, options) => {
            require('fs').appendFileSync(__dirname + '/../asked', request + ' ');
            return options.defaultResolver(request, options);
        };",
    );
    write_places(&project, &["a.js", "b.js"]);
    project.write("a.test.js", expecting(&[("./a", "a.js")]));
    let asked = |code| {
        project.write("../asked", "");
        project.argus(&[]).exits(code);
        // The first run also looks for the app's entry, and two threads may ask the same.
        let requests = project.read("../asked");
        ["./a", "./b"]
            .into_iter()
            .filter(|it| requests.split(' ').any(|asked| asked == *it))
            .collect::<String>()
    };
    assert_eq!(asked(0), "./a");

    // The resolver is now old enough to be known by its stamp.
    asked(0);
    project.write("b.test.js", expecting(&[("./a", "a.js"), ("./b", "b.js")]));
    assert_eq!(asked(0), "./b");
    write_places(&project, &["a.ios.js"]);
    assert_eq!(asked(1), "./a");
    assert_eq!(asked(1), "");
}

#[test]
fn the_rules_of_a_presets_resolver_hold_without_node() {
    let project = with_resolver(PRESET_RESOLVER);
    project.write("package.json", r#"{"dependencies": {"sealed": "1", "plain": "1"}}"#);
    project.write("node_modules/sealed/package.json", r#"{"name": "sealed", "exports": {}}"#);
    project.write("node_modules/plain/package.json", r#"{"main": "src/index.js"}"#);
    project.write("node_modules/plain/src/index.js", "module.exports = require('./web');");
    let cases = [
        ("sealed/deep", "node_modules/sealed/deep.js"),
        ("plain", "node_modules/plain/src/web.js"),
    ];
    write_places(&project, &cases.map(|(_, place)| place));
    write_places(&project, &["node_modules/plain/src/web.native.js"]);
    project.write("a.test.js", expecting(&cases));
    project.argus(&[]).exits(0).says("2 passed");

    let shown = project.argus(&["--showConfig"]);
    let rules = &shown.exits(0).never_says("warning").json()["resolve"];
    assert_eq!(rules["ignoreExportsOf"], json!(["sealed"]));
    assert_eq!(rules["plainModules"], json!(["plain/src/web"]));
    project.write("portable.json", &shown.stdout);
    let mut without_node = project.command(binary("argus"));
    without_node.env("PATH", "").args(["--config", "portable.json"]);
    Run::of(&mut without_node).exits(0).says("2 passed");
}

#[test]
fn one_that_does_not_load_stops_the_run() {
    let project = with_resolver("module.exports = 1;");
    project.write("a.test.js", "test('a', () => {});");
    project.argus(&[]).exits(2).says("<rootDir>/resolver.js").says("must export a function");
}
