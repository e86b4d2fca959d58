//! What `init --bazel` and `sync` do to the files that people also write.

use argus_e2e::Project;

const TEST: (&str, &str) = ("a.test.js", "test('t', () => {});");
const PATCH: &str = "--- a/node_modules/b/x.js\n+++ b/node_modules/b/x.js\n";

#[test]
fn init_adds_to_a_module_that_exists() {
    let theirs = [
        ("MODULE.bazel", "module(name = 'shop')  # Ours.\r\n"),
        (".bazelrc", "coverage --coverage_report_generator=//tools:merge"),
        ("BUILD", "filegroup(\n\tname = 'docs',\n)\n"),
    ];
    let project = Project::with_files(&[&theirs[..], &[TEST]].concat());
    project.argus(&["init", "--bazel"]).exits(0);
    let written = theirs.map(|(name, _)| project.read(name));
    for ((_, before), after) in theirs.iter().zip(&written) {
        assert!(after.contains(before) && after != before, "{after}");
    }
    assert!(!written[1].contains("lcov_merger"), "{}", written[1]);

    project.argus(&["sync", "--check"]).exits(0);
}

#[test]
fn a_late_patch_is_out_of_date_until_sync_lists_it() {
    let lock = ("package-lock.json", r#"{"lockfileVersion": 3, "packages": {"": {}}}"#);
    let project = Project::with_files(&[TEST, lock]);
    project.argus(&["init", "--bazel"]).exits(0);
    project.write("patches/b+1.0.0.patch", PATCH);
    project.argus(&["sync", "--check"]).exits(1).says("MODULE.bazel is out of date");
    project.argus(&["sync"]).exits(0);
    assert!(project.read("MODULE.bazel").contains(r#"patches = ["//:patches/b+1.0.0.patch"],"#));
}

#[test]
fn sync_keeps_a_sum_and_stops_before_it_would_lose_a_mark() {
    let project = Project::with_files(&[TEST]);
    project.argus(&["init", "--bazel"]).exits(0);
    let name = "name = \"hermes_tests\",";
    let sum =
        "\n    data = [\n        \":fixtures\",  # keep\n    ] + select({\":a\": [\":more\"]}),";
    project.edit("BUILD.bazel", name, &format!("{name}{sum}"));
    project.argus(&["sync", "--check"]).exits(0);

    project.edit("BUILD.bazel", name, "name = \"hermes_old_tests\",");
    project.write("package.json", r#"{"jest": {"clearMocks": true}}"#);
    let read = || ["BUILD.bazel", "argus.bazel.json"].map(|name| project.read(name));
    let before = read();
    project.argus(&["sync"]).exits(2).says("BUILD.bazel:").says("hermes_old_tests").says("# keep");
    assert_eq!(read(), before);
}

#[test]
fn a_project_may_be_one_folder_of_a_module() {
    let project = Project::with_files(&[
        ("MODULE.bazel", "module(name = 'shop')\n"),
        ("server/BUILD", "java_library(name = 'server')\n"),
        ("app/package.json", "{}"),
        ("app/package-lock.json", r#"{"lockfileVersion": 3, "packages": {"": {}}}"#),
        ("app/a.test.js", TEST.1),
    ]);
    let mut init = project.command(argus_e2e::binary("argus"));
    argus_e2e::Run::of(init.current_dir(project.path("app")).args(["init", "--bazel"])).exits(0);
    assert!(!project.path("app/MODULE.bazel").exists());
    assert!(project.read("MODULE.bazel").contains(r#"lockfile = "//app:package-lock.json""#));
    assert!(project.read("BUILD.bazel").contains("//app:hermes_tests"));
    assert_eq!(project.read("server/BUILD"), "java_library(name = 'server')\n");
    project.argus(&["sync", "--check"]).exits(0);
}
