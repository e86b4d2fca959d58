//! Bazel has the packages that were installed, whatever the lock file leaves open.

use std::fs;

use argus_e2e::{Project, bazel::Server};
use serde_json::json;

use super::registries::{Registry, add_lock, pack};

const RECORD: &str = "argus.installed.json";
const LOAD: &str = "load('@rules_argus//rules:defs.bzl', 'argus_test')\n";

const LOCAL_LOCK: &str = r#"
"ours@file:./ours":
  version "1.0.0"
  dependencies:
    widget "file:../vendor/widget.tgz"

"widget@file:vendor/widget.tgz":
  version "1.0.0"
  resolved "file:vendor/widget.tgz#0000000000000000000000000000000000000000"
"#;

pub(crate) fn a_folder_is_copied_with_its_dependencies(server: &Server, project: &Project) {
    add_lock(project, "local", ("ours", "file:./ours"), ("yarn.lock", LOCAL_LOCK));
    let (widget, _) = pack(project, &[("index.js", "module.exports = 'widget';")]);
    let suite = "argus_test(name = 'tests', srcs = ['a.test.js'], deps = ['@local//:ours'])";
    for (name, text) in [
        ("BUILD.bazel", format!("{LOAD}{suite}").as_str()),
        ("a.test.js", "test('t', () => expect(require('ours')).toBe('widget'));"),
        // Neither Bazel package exports anything.
        ("vendor/BUILD.bazel", ""),
        ("ours/BUILD.bazel", ""),
        ("ours/index.js", "module.exports = require('./lib/late');"),
        ("ours/lib/late.js", "module.exports = require('widget');"),
        ("ours/.gitignore", "late.js"),
    ] {
        project.write(&format!("local/{name}"), text);
    }
    fs::write(project.path("local/vendor/widget.tgz"), widget).unwrap();
    server.test(&["//local:tests"]).exits(3).says("./lib/late");

    project.edit("local/ours/index.js", "late", "new");
    project.write("local/ours/lib/new.js", "module.exports = require('widget');");
    server.test(&["//local:tests"]).exits(0);
}

const BERRY_LOCK: &str = r#"__metadata:
  version: 8
"app@workspace:.":
  version: 0.0.0-use.local
  resolution: "app@workspace:."
  dependencies: { "@corp/a": "npm:1", "@corp/c": "npm:1", "@corp/unused": "npm:*" }
"@corp/a@npm:1": { version: 1.0.0, resolution: "@corp/a@npm:1.0.0" }
"@corp/b@npm:1": { version: 1.0.0, resolution: "@corp/b@npm:1.0.0" }
"@corp/b@npm:2": { version: 2.0.0, resolution: "@corp/b@npm:2.0.0" }
"@corp/c@npm:1": { version: 1.0.0, resolution: "@corp/c@npm:1.0.0", dependencies: { "@corp/b": "npm:2" } }
"@corp/unused@npm:*": { version: 1.0.0, resolution: "@corp/unused@npm:1.0.0" }
"#;

fn manifest(name: &str, version: &str) -> String {
    json!({ "name": format!("@corp/{name}"), "version": version }).to_string()
}

/// Has two versions of each package.
fn private_registry(scratch: &Project) -> Registry {
    let index = format!(
        "exports.b = require('@corp/b/package.json').version; // {}",
        scratch.root().display()
    );
    Registry::with_routes(|address| {
        let mut routes = Vec::new();
        for name in ["a", "b", "c", "unused"] {
            let mut versions = json!({});
            for version in ["1.0.0", "2.0.0"] {
                let path = format!("/@corp/{name}/-/{name}-{version}.tgz");
                let dist = json!({ "tarball": format!("http://{address}{path}") });
                versions[version] =
                    json!({ "name": format!("@corp/{name}"), "version": version, "dist": dist });
                routes.push((
                    path,
                    pack(
                        scratch,
                        &[("package.json", &manifest(name, version)), ("index.js", &index)],
                    )
                    .0,
                ));
            }
            let listing = json!({ "name": format!("@corp/{name}"), "versions": versions });
            routes.push((format!("/@corp%2f{name} "), listing.to_string().into_bytes()));
        }
        routes
    })
}

/// The install has the other version of `b` at the top than the lock file suggests.
fn installed_by_yarn(registry: &Registry) -> Project {
    let settings = format!(
        "npmScopes: {{ corp: {{ npmRegistryServer: 'http://{}', npmAuthToken: '${{NOT_SET:-sesame}}' }} }}\n\
         packageExtensions: {{ '@corp/a@1': {{ dependencies: {{ '@corp/b': '1' }} }} }}",
        registry.address
    );
    let test = "test('extended', () => expect(require('@corp/a').b).toBe('1.0.0'));
                test('undeclared', () => expect(require('@corp/b').b).toBe('2.0.0'));";
    let files = [
        ("package.json", "{}"),
        ("yarn.lock", BERRY_LOCK),
        (".yarnrc.yml", &settings),
        ("a.test.js", test),
    ];
    let project = Project::with_files(&files);
    for (name, version) in [("a", "1.0.0"), ("b", "2.0.0"), ("c", "1.0.0"), ("unused", "1.0.0")] {
        project.write(&format!("node_modules/@corp/{name}/package.json"), manifest(name, version));
        project.write(&format!("node_modules/@corp/{name}/index.js"), "");
    }
    project.write("node_modules/@corp/a/node_modules/@corp/b/package.json", manifest("b", "1.0.0"));
    project
}

pub(crate) fn sync_records_the_install_and_its_hashes(server: &Server, project: &Project) {
    let registry = private_registry(&Project::with_files(&[]));
    let installed = installed_by_yarn(&registry);
    let copy = |name: &str| project.write(&format!("berry/{name}"), installed.read(name));
    add_lock(project, "berry", ("@corp/a", "1"), ("yarn.lock", BERRY_LOCK));
    copy(".yarnrc.yml");
    copy("a.test.js");
    let suite = "argus_test(name = 'tests', srcs = ['a.test.js'], deps = ['@berry//:@corp/a', '@berry//:@corp/b'])";
    project.write("berry/BUILD.bazel", format!("{LOAD}{suite}"));
    let test = || server.test(&["--repository_cache=", "//berry:tests"]);
    test().exits(1).says("no hash").says("argus sync");
    assert_eq!(registry.asked(), "");

    installed.argus(&["init", "--bazel"]).exits(0).never_says("not those of");
    let record = installed.read(RECORD);
    assert!(!record.contains(&registry.address) && !record.contains("sesame"), "{record}");
    copy(RECORD);
    test().exits(0);
    registry.asked();
    installed.argus(&["sync", "--check"]).exits(0);
    assert_eq!(registry.asked(), "");

    let bumped = r#"2.0.0, resolution: "@corp/unused@npm:2.0.0""#;
    installed.edit("yarn.lock", r#"1.0.0, resolution: "@corp/unused@npm:1.0.0""#, bumped);
    installed.argus(&["sync"]).exits(0).says("not those of yarn.lock").says("@corp/unused@1.0.0");
    assert!(!registry.asked().contains("/b-"));
    copy("yarn.lock");
    copy(RECORD);
    let run = test();
    run.exits(0);
    assert!(run.spawns.is_empty(), "{:?}", run.spawns);
    assert_eq!(registry.asked(), "");
}
