use argus_files::write_atomic;
use tempfile::TempDir;

use super::*;

const NPM: &str = "npm = use_extension(\"@rules_argus//rules:extensions.bzl\", \"npm\")\n";
const PATCH: &str = "diff --git a/node_modules/b/x.js b/node_modules/b/x.js\n";
const RELEASE: RulesSource = RulesSource::Release { vm: None };

fn folder(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, text) in files {
        write_atomic(&root.path().join(name), text).unwrap();
    }
    root
}

/// Once they are written, a second run changes nothing and the hub keeps its name.
fn written(given: &[(&str, &str)], rules: Option<&RulesSource>) -> (Files, Option<String>) {
    let folder = folder(given);
    let root = folder.path();
    let install = if root.join("app/yarn.lock").exists() { "app" } else { "" };
    let (first, hub) =
        (files(root, install, rules, false).unwrap(), hub_name(root, install).unwrap());
    for (name, text) in &first {
        write_atomic(&root.join(name), text).unwrap();
    }
    assert!(
        files(root, install, rules, false).unwrap().iter().all(|(name, text)| first[name] == *text)
    );
    assert_eq!(hub_name(root, install).unwrap(), hub);
    (first, hub)
}

fn with_tag(attributes: &str) -> String {
    format!("{NPM}npm.lock(\n{attributes})\nuse_repo(npm, \"npm\")\n")
}

#[test]
fn a_project_gains_a_tag_with_its_lock_file() {
    let (files, hub) = written(&[(MODULE_FILE, "a()")], None);
    assert_eq!((files, hub), ([(MODULE_FILE.into(), "a()".into())].into(), None));

    let (files, hub) = written(&[(MODULE_FILE, "a()"), ("yarn.lock", "")], None);
    let tag = with_tag("    lockfile = \"//:yarn.lock\",\n");
    assert_eq!((&files[MODULE_FILE], hub.unwrap()), (&format!("a()\n\n{tag}"), "npm".into()));
}

#[test]
fn the_names_of_rules_js_are_left_to_it() {
    let theirs = "npm = use_extension('@aspect_rules_js//npm:extensions.bzl', 'npm')\r\n\
        npm.npm_translate_lock(name = 'npm')\r\nuse_repo(npm, 'npm')\r\n";
    let (files, hub) = written(&[(MODULE_FILE, theirs), ("pnpm-lock.yaml", "")], Some(&RELEASE));
    let added = files[MODULE_FILE].strip_prefix(theirs).unwrap();
    assert!(added.contains("\nargus_npm.lock(\r\n    name = \"argus_npm\",\r\n"), "{added}");
    assert!(added.ends_with("\r\nuse_repo(argus_npm, \"argus_npm\")\r\n"), "{added}");
    assert_eq!(hub.unwrap(), "argus_npm");
}

#[test]
fn the_tag_follows_the_package_manager_wherever_it_is() {
    let included = format!("{NPM}npm.lock(lockfile = '//:yarn.lock')\nuse_repo(npm, js = 'npm')\n");
    let module = (MODULE_FILE, "include('//deps:js.MODULE.bazel')\n");
    let name = "deps/js.MODULE.bazel";
    let (files, hub) = written(&[module, (name, &included), ("pnpm-lock.yaml", "")], None);
    assert_eq!(files[name], included.replace("'//:yarn.lock'", "\"//:pnpm-lock.yaml\""));
    assert_eq!((&*files[MODULE_FILE], hub.unwrap()), (module.1, "js".into()));
}

#[test]
fn of_several_lock_files_only_a_kept_one_counts() {
    let locks = [("yarn.lock", ""), ("package-lock.json", "")];
    let tag = with_tag("    lockfile = '//:yarn.lock',  # keep\n");
    assert_eq!(written(&[(MODULE_FILE, &tag), locks[0], locks[1]], None).0[MODULE_FILE], tag);
    let root = folder(&[(MODULE_FILE, &tag.replace("# keep", "")), locks[0], locks[1]]);
    assert!(files(root.path(), "", None, false).unwrap_err().to_string().contains("several lock"));
}

#[test]
fn patches_are_those_of_patch_package_in_its_order() {
    let tag = |patches: &[&str]| {
        let lines: Vec<_> = patches.iter().map(|it| format!("        {it}\n")).collect();
        with_tag(&format!(
            "    lockfile = '//:yarn.lock',\n    patches = [\n{}    ],\n",
            lines.concat()
        ))
    };
    let (first, second) =
        ("\"//patches:b+1.0.0+9+x.patch\",", "\"//patches:b+1.0.0+10.dev.patch\",");
    let mine = "'//:mine.patch',  # keep";
    let given = [
        (MODULE_FILE, &*tag(&[second, first, "'//:patches/gone+1.0.0.patch',", mine])),
        ("yarn.lock", ""),
        ("patches/BUILD", ""),
        ("patches/b+1.0.0+10.dev.patch", PATCH),
        ("patches/b+1.0.0+9+x.patch", PATCH),
        ("patches/@a/b+1.0.0.patch", PATCH),
        ("patches/b+1.0.0.patch.orig", PATCH),
        ("patches/notes.patch", PATCH),
        ("patches/c+1.0.0.patch", "diff --git a/x.js b/x.js\n"),
    ];
    let wanted = tag(&["\"//patches:@a/b+1.0.0.patch\",", first, second, mine]);
    assert_eq!(written(&given, None).0[MODULE_FILE], wanted);
}

#[test]
fn a_project_in_a_folder_has_the_patches_of_its_own_script() {
    let lock = "    lockfile = '//app:yarn.lock',\n";
    let given = [
        (MODULE_FILE, &*with_tag(lock)),
        ("app/yarn.lock", ""),
        (
            "app/package.json",
            r#"{"scripts": {"postinstall": "patch-package --patch-dir=./fixes"}}"#,
        ),
        ("app/fixes/b+1.0.0.patch", PATCH),
    ];
    let wanted = with_tag(&format!("{lock}    patches = [\"//app:fixes/b+1.0.0.patch\"],\n"));
    assert_eq!(written(&given, None).0[MODULE_FILE], wanted);
}

#[test]
fn no_flag_of_the_team_is_overridden() {
    let theirs = "import %workspace%/shared.rc\ntest:ci --test_output=all\n# --test_output=all\n";
    let shared = "common --config=cover\nbuild:cover \\\n  --coverage_report_generator //:mine\n";
    let (files, _) = written(&[(".bazelrc", theirs), ("shared.rc", shared)], Some(&RELEASE));
    let ours = "coverage --combined_report=lcov\n\
        coverage --experimental_collect_code_coverage_for_generated_files=true\n\
        test --test_output=errors\n";
    assert_eq!(files[".bazelrc"], format!("{theirs}\n{ours}"));
}

#[test]
fn node_is_pinned_unless_the_module_names_one() {
    let root = folder(&[(MODULE_FILE, "node = use_extension('@rules_nodejs//:e.bzl', 'node')\n")]);
    let text = &files(root.path(), "", None, true).unwrap()[MODULE_FILE];
    let version = node_version(root.path()).unwrap();
    assert!(text.ends_with(&format!("\nargus_node.release(version = \"{version}\")\n")), "{text}");

    let other = text.replace(&version, "1.2.3");
    let root = folder(&[(MODULE_FILE, &other)]);
    assert_eq!(files(root.path(), "", None, true).unwrap()[MODULE_FILE], other);
}

#[test]
fn only_a_vm_of_the_module_counts_as_its_own() {
    let extension = "hermes = use_extension('@rules_argus//rules:extensions.bzl', 'hermes')\n";
    for (tag, is_own) in [
        ("", false),
        ("# hermes.binary(label = '//:vm')", false),
        ("hermes.release(version = '0.12.0')", false),
        ("hermes.release(manifest = '//:prebuilts.json')", true),
        ("hermes.binary(label = '//:vm')", true),
    ] {
        let root = folder(&[(MODULE_FILE, &format!("{extension}{tag}\n"))]);
        assert_eq!(names_own_vm(root.path()).unwrap(), is_own, "{tag}");
    }
}
