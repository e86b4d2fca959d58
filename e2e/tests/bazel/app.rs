//! Tests know the same app under Bazel as under `argus`, and one test is `argus check`.

use argus_e2e::{
    Project, Run,
    bazel::{Bazel, Server, use_built_tools},
};
use serde_json::Value;

const ENTRY: &str = "require('./src/shim');
global.structuredClone = () => 'from the entry';
require('./src/fixtures/cart');
require('./src/total');
";

const FILES: [(&str, &str); 9] = [
    ("package.json", "{}"),
    ("index.js", ENTRY),
    ("src/shim.js", "global.Buffer = require('./bytes').Bytes;"),
    ("src/bytes.js", "exports.Bytes = class Bytes {};"),
    ("src/fixtures/cart.js", "exports.folder = () => ((own) => own.path)(module);"),
    ("src/total.js", "exports.total = 1;"),
    (
        "polyfills.test.js",
        "test('t', () => expect([Buffer.name, structuredClone()]).toEqual(['Bytes', 'from the entry']));",
    ),
    (
        "role.test.js",
        "test('t', () => expect(require('./src/fixtures/cart').folder()).toBeUndefined());",
    ),
    ("total.test.js", "test('t', () => expect(require('./src/total').total).toBe(1));"),
];

#[test]
fn roles_polyfills_and_refusals_are_the_standalone_ones() {
    let project = Project::with_files(&FILES);
    project.argus(&[]).exits(0);
    project.argus(&["init", "--bazel"]).exits(0);
    let app_in = |text: &str| serde_json::from_str::<Value>(text).unwrap()["app"].take();
    let shown = project.argus(&["--showConfig"]).stdout;
    assert_eq!(app_in(&shown), app_in(&project.read("argus.bazel.json")));
    use_built_tools(&project);
    let server = Server::start(Bazel::newest(), project.root());
    server.test(&["//..."]).exits(0).says("5 tests pass");
    assert!(server.read("testlogs/hermes_app/test.xml").contains("runs to its end"));

    // A new file of the app needs no `sync`.
    project.write("src/tax.js", "exports.tax = 1;");
    project.write("src/total.js", "exports.total = require('./tax').tax;");
    let run = server.test(&["//..."]);
    run.exits(0);
    assert_eq!(run.executed("TestRunner"), ["//:hermes_app", "//:hermes_tests/total.test.js"]);

    project.edit("index.js", "require('./src/shim');", "");
    server.test(&["//:hermes_app"]).exits(3).says("its polyfills. Run `argus sync`");

    project.write("src/tax.js", "exports.tax = 1; exports.id = () => require('node:crypto');");
    project.argus(&["sync"]).exits(0);
    let standalone = project.argus(&[]);
    let run = server.test(&["//..."]);
    for run in [standalone.exits(1), run.exits(3)] {
        run.says("FAIL polyfills.test.js")
            .says("FAIL total.test.js")
            .never_says("FAIL role.test.js");
        run.says("The app cannot be built").never_says("has changed");
    }
    assert!(
        server.read("testlogs/hermes_app/test.xml").contains("Metro cannot bundle this import")
    );
    a_resolver_is_followed_and_a_new_answer_is_red(&server, &project);
}

const RESOLVER: &str = "module.exports = (request, options) =>
    options.defaultResolver(request.replace(/^\\.\\/real-/, './fake-'), options);";

fn a_resolver_is_followed_and_a_new_answer_is_red(server: &Server, project: &Project) {
    Run::of(project.command("sh").args(["-c", "rm -r src *.js"])).exits(0);
    project.write("package.json", r#"{"jest": {"resolver": "./resolver.js"}}"#);
    project.write("resolver.js", RESOLVER);
    for name in ["real-a", "fake-a", "real-b", "fake-b"] {
        project.write(&format!("{name}.js"), format!("module.exports = '{name}';"));
    }
    project.write("a.test.js", "test('t', () => expect(require('./real-a')).toBe('fake-a'));");
    project.argus(&["sync"]).exits(0);
    server.test(&["//..."]).exits(0).says("3 tests pass");

    project.write("a.test.js", "test('t', () => expect(require('./real-b')).toBe('real-b'));");
    project.argus(&[]).exits(1);
    server.test(&["//..."]).exits(3).says("where its resolver leads './real-b'");
    project.argus(&["sync"]).exits(0);
    server.test(&["//..."]).exits(3).says("Received: \"fake-b\"").never_says("has changed");
}
