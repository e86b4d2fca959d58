use std::os::unix::fs::symlink;

use crate::Folder;

fn folder_of(names: &[&str]) -> Folder {
    Folder::with(&names.iter().map(|name| (*name, "")).collect::<Vec<_>>())
}

#[test]
fn finds_what_jest_finds_by_default() {
    let tests = ["__tests__/a.js", "app/(tabs)/[id].spec.tsx", "build/b.test.js", "é ü/test.ts"];
    let others = ["__tests__/a.json", "contest.js", "node_modules/x/a.test.js", ".git/a.test.js"];
    assert_eq!(folder_of(&[tests, others].concat()).tests(), tests);
}

#[test]
fn stays_out_of_native_builds() {
    let folder = folder_of(&[
        "ios/Podfile",
        "ios/Pods/a.test.js",
        "ios/own.test.js",
        "android/app/build.gradle",
        "android/app/build/a.test.js",
    ]);
    assert_eq!(folder.tests(), ["ios/own.test.js"]);
}

#[test]
fn honours_roots_expressions_and_ignore_patterns() {
    let folder =
        folder_of(&["a/x.check.js", "a/old/x.check.js", "a/old/kept.check.js", "b/x.check.js"]);
    folder.write(
        "jest.config.json",
        r#"{"roots": ["a", "<rootDir>/a/old"], "testRegex": "\\.check\\.js$",
            "testPathIgnorePatterns": ["<rootDir>/a/old/(?!kept)"]}"#,
    );
    assert_eq!(folder.tests(), ["a/old/kept.check.js", "a/x.check.js"]);
}

#[test]
fn finds_snapshots_wherever_a_test_could_be() {
    let snapshots = ["__snapshots__/a.test.js.snap", "src/__snapshots__/b.test.js.snap"];
    let folder = folder_of(&[&snapshots[..], &["old/__snapshots__/c.test.js.snap"]].concat());
    folder.write("src/__snapshots__/d.test.js", "");
    folder.write("../outside/__snapshots__/e.test.js.snap", "");
    symlink("../outside", folder.root.join("linked")).unwrap();
    folder.write("jest.config.json", r#"{"testPathIgnorePatterns": ["/old/", "__snapshots__"]}"#);
    let found = argus_config::discover(&folder.root, &folder.config()).unwrap();
    assert_eq!((found.snapshots, found.tests), (snapshots.map(String::from).into(), vec![]));
}

#[test]
fn the_target_of_a_linked_snapshot_file_is_no_test() {
    let folder = folder_of(&["a.test.js", "stored/content", "__snapshots__/keep"]);
    symlink("../stored/content", folder.root.join("__snapshots__/a.test.js.snap")).unwrap();
    assert_eq!(folder.tests(), ["a.test.js"]);
}

#[test]
fn a_missing_root_is_an_error() {
    let folder = Folder::with(&[("jest.config.json", r#"{"roots": ["scr"]}"#)]);
    let error = argus_config::discover(&folder.root, &folder.config()).unwrap_err();
    assert!(error.to_string().ends_with("/scr is not a folder; check `roots`"), "{error}");
}

#[test]
fn follows_links_and_finds_each_file_once() {
    let folder = folder_of(&["src/a.test.js", "../outside/b.test.js", "../output/a.test.js"]);
    for (target, link) in [
        ("../outside", "linked"),
        ("../output", "bazel-bin"),
        ("src", "again"),
        ("src/a.test.js", "a-link.test.js"),
        ("..", "src/up"),
        ("../..", "src/above"),
        (".", "../outside/itself"),
        ("ring", "ring"),
        ("nowhere", "broken.test.js"),
    ] {
        symlink(target, folder.root.join(link)).unwrap();
    }
    assert_eq!(folder.tests(), ["../outside/b.test.js", "src/a.test.js"]);
}

#[test]
fn covers_sources_and_not_their_tests() {
    let folder = folder_of(&[
        "src/a.ts",
        "src/a.test.ts",
        "src/a.json",
        "src/a.png",
        "src/setup.ts",
        "src/__mocks__/a.ts",
        "src/generated/a.ts",
    ]);
    folder.write(
        "jest.config.json",
        r#"{"collectCoverageFrom": ["src/**", "!**/generated/**"], "setupFiles": ["./src/setup.ts"]}"#,
    );
    assert_eq!(
        argus_config::discover_covered(&folder.root, &folder.config()).unwrap(),
        ["src/a.ts"]
    );
}
