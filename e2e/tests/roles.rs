//! Tooling gets Node's globals and modules. The app gets what a device has, and its own polyfills.

use argus_e2e::{Project, vms};

const SIZE: &str = "exports.size = (text) => Buffer.byteLength(text);";

fn test_of(body: &str) -> String {
    format!("test('t', () => {{ {body} }});")
}

#[test]
fn the_app_lacks_a_global_that_its_test_has_used() {
    let tool = test_of(
        "expect(Buffer.from('é').toString('base64')).toBe('w6k=');
         expect({ Buffer }.Buffer).toBe(require('node:buffer').Buffer);
         expect([typeof Buffer, typeof globalThis.Buffer]).toEqual(['function', 'undefined']);
         expect(require('./test/size').size('é')).toBe(2);",
    );
    let project = Project::with_files(&[
        ("src/size.js", SIZE),
        ("test/size.js", SIZE),
        ("tool.test.js", &tool),
        ("app.test.js", &test_of("Buffer.from('a'); require('./src/size').size('é');")),
    ]);
    for vm in vms() {
        project.argus_on(vm, &["tool.test.js"]).exits(0);
        let run = project.argus_on(vm, &["app.test.js"]);
        run.exits(1).says("src/size.js counts as the app").says("`polyfills`").says("`tooling`");
    }

    project.write("argus.config.json", r#"{"tooling": ["src/size.js"]}"#);
    project.argus(&["app.test.js"]).exits(0);
    project.write("argus.config.json", r#"{"polyfills": ["Buffer"]}"#);
    project.argus(&["app.test.js"]).exits(0);
}

#[test]
fn a_package_that_both_roles_import_is_the_apps() {
    let project = Project::with_files(&[
        ("node_modules/bytes/index.js", SIZE),
        ("src/upload.js", "exports.upload = () => require('bytes');"),
        ("alone.test.js", &test_of("require('bytes').size('é');")),
        ("both.test.js", &test_of("require('bytes').size('é'); require('./src/upload');")),
    ]);
    let run = project.argus(&[]);
    run.exits(1).says("PASS alone.test.js").says("FAIL both.test.js");
    run.says("the app's src/upload.js imports it");
}

#[test]
fn a_name_of_node_means_the_installed_package_to_the_app_alone() {
    let project = Project::with_files(&[
        ("node_modules/path/index.js", "exports.sep = 'from npm';"),
        ("src/separator.js", "module.exports = require('path').sep;"),
        ("src/lines.js", "module.exports = require('util').format('%s', '\\n');"),
        (
            "a.test.js",
            &test_of(
                "expect([require('path').sep, require('./src/separator')]).toEqual(['/', 'from npm']);
                 expect(require('./src/lines')).toBe('\\n');",
            ),
        ),
        (
            "b.test.js",
            "jest.mock('path', () => ({ sep: 'mocked' }));
             test('t', () => expect(require('./src/separator')).toBe('mocked'));",
        ),
    ]);
    project.argus(&["a.test.js"]).exits(1).says("src/lines.js imports Node's 'util'");
    // Code that the entry does not reach cannot get to a device.
    project.write("index.js", "require('./src/separator');");
    project.argus(&[]).exits(0).never_says("warn");
}

#[test]
fn what_the_app_lacks_sends_no_file_to_jest() {
    let project = Project::with_files(&[
        ("src/shell.js", "exports.run = () => require('child_process').execSync('true');"),
        ("a.test.js", &test_of("require('./src/shell').run();")),
    ]);
    project.argus(&[]).exits(1).says("which a device does not have").never_says("its tooling");
}
