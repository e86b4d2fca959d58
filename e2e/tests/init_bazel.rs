//! What `argus init --bazel` writes and refuses. `bazel/react_native_app.rs` runs the result.

use argus_e2e::Project;

const TEST: (&str, &str) = ("a.test.js", "test('t', () => {});");

#[test]
fn a_refusal_writes_nothing() {
    for (files, arguments, cause) in [
        (&[TEST, ("BUILD", "")][..], &[][..], "BUILD already exists"),
        (&[TEST, (".bazelrc", "")], &[], ".bazelrc already exists"),
        (&[TEST, ("bun.lock", "")], &[], "npm install --package-lock-only"),
        (&[TEST, ("yarn.lock", ""), ("pnpm-lock.yaml", "")], &[], "several lock files"),
        (&[TEST], &["--rules", "."], "name a checkout of Argus"),
        (&[], &[], "no tests"),
    ] {
        let project = Project::with_files(files);
        project.argus(&[&["init", "--bazel"], arguments].concat()).exits(2).says(cause);
        assert!(!project.path("MODULE.bazel").exists());
    }
}

#[test]
fn the_config_is_that_of_show_config_and_patches_are_listed() {
    let project = Project::with_files(&[
        TEST,
        ("package.json", r#"{ "jest": { "clearMocks": true } }"#),
        ("package-lock.json", "{}"),
        ("patches/b+1.0.0.patch", "--- a/node_modules/b/x.js\n+++ b/node_modules/b/x.js\n"),
        ("patches/README.md", ""),
    ]);
    project.argus(&["init", "--bazel"]).exits(0);

    assert_eq!(project.read("argus.bazel.json"), project.argus(&["--showConfig"]).stdout);
    let module = project.read("MODULE.bazel");
    assert!(module.contains(r#"patches = ["//:patches/b+1.0.0.patch"],"#), "{module}");
}

#[test]
fn sync_needs_a_module_and_leaves_a_broken_build_file_alone() {
    let project = Project::with_files(&[TEST]);
    project.argus(&["sync"]).exits(2).says("argus init --bazel");
    project.argus(&["init", "--bazel"]).exits(0);

    let broken = project.read("BUILD.bazel") + "filegroup(name = \"open\",\n";
    project.write("BUILD.bazel", &broken);
    project.argus(&["sync"]).exits(2).says("BUILD.bazel:").says("never closed");
    assert_eq!(project.read("BUILD.bazel"), broken);
}
