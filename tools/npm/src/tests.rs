//! Each format, from files on disk to the tree and the record.

use std::{fs, os::unix::fs::symlink};

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::graph::Source;

struct Project(TempDir);

impl Project {
    /// Each file has a byte order mark and Windows's line ends.
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (name, text) in files {
            project.write(name, &format!("\u{feff}{}", text.replace('\n', "\r\n")));
        }
        project
    }

    fn write(&self, name: &str, text: &str) {
        argus_files::write_atomic(&self.0.path().join(name), text).unwrap();
    }

    fn install(&self, packages: &[(&str, &str)]) {
        for (location, version) in packages {
            let manifest =
                json!({ "name": argus_core::names::package_of(location), "version": version });
            self.write(&format!("{location}/package.json"), &manifest.to_string());
        }
    }

    fn read(&self, lock: &str, dev: bool) -> Result<Tree, String> {
        read_tree(&mut Folder::new(self.0.path()), lock, dev).map_err(|it| it.to_string())
    }

    fn tree(&self, lock: &str) -> Tree {
        self.read(lock, true).unwrap()
    }

    fn record(&self, lock: &str) -> Recorded {
        record_install(self.0.path(), lock, |_| panic!("the registry is asked")).unwrap()
    }
}

impl Tree {
    fn versions(&self) -> Vec<String> {
        let placed = self.places.iter().filter_map(|(at, it)| Some((at, it.package.as_ref()?)));
        placed
            .map(|(at, it)| format!("{} {}", at.replace("node_modules/", ""), it.version))
            .collect()
    }

    fn package(&self, target: &str) -> &tree::Placed {
        let location = &self.targets[target];
        let real = self.places[location].links.get(location).unwrap_or(location);
        self.places[real].package.as_ref().unwrap()
    }
}

fn copy(path: &str, is_packed: bool) -> Source {
    Source::Copy { path: path.into(), is_packed }
}

const NPM: &str = r#"{"lockfileVersion": 3, "packages": {
  "": {"dependencies": {"a": "1", "ours": "file:ours"}, "devDependencies": {"tool": "1"}},
  "ui": {"dependencies": {"b": "2"}},
  "node_modules/ui": {"link": true, "resolved": "ui"},
  "node_modules/a": {"version": "1.0.0", "integrity": "sha1-x sha512-a", "bundleDependencies": ["b"],
    "dependencies": {"b": "1"}, "optionalDependencies": {"native": "1"}},
  "node_modules/a/node_modules/b": {"version": "1.0.0", "inBundle": true},
  "node_modules/b": {"version": "2.0.0", "integrity": "sha512-b"},
  "node_modules/native": {"version": "1.0.0", "integrity": "sha512-n", "optional": true, "os": "darwin"},
  "node_modules/ours": {"version": "0.1.0", "resolved": "file:ours", "dependencies": {"b": "2"}},
  "node_modules/tool": {"version": "1.0.0", "dev": true, "resolved": "file:vendor/tool.tgz"}
}}"#;

#[test]
fn npm_lists_its_own_tree() {
    let project = Project::new(&[("package-lock.json", NPM)]);
    let tree = project.tree("package-lock.json");
    assert_eq!(tree.package("a").source, Source::download("", "sha512-a"));
    assert_eq!(
        tree.places["node_modules/a/node_modules/b"].package.as_ref().unwrap().source,
        Source::Provided
    );
    assert_eq!(tree.package("native").platforms, Some(vec!["macos-aarch64", "macos-x86_64"]));
    assert_eq!(tree.package("ours").source, copy("ours", true));
    assert!(tree.places["node_modules/ours"].needs.contains("node_modules/b"));
    assert_eq!(tree.package("tool").source, Source::Tarball { path: "vendor/tool.tgz".into() });
    assert_eq!(tree.targets["ui/node_modules/b"], "node_modules/b");
    assert_eq!(tree.places["node_modules/ui"].links["node_modules/ui"], "ui");
    assert!(!project.read("package-lock.json", false).unwrap().targets.contains_key("tool"));
}

#[test]
fn an_install_of_npm_is_never_recorded() {
    let project = Project::new(&[("package-lock.json", NPM)]);
    project.install(&[
        ("node_modules/a", "1.0.0"),
        ("node_modules/a/node_modules/b", "1.0.0"),
        ("node_modules/b", "2.0.0"),
    ]);
    project.install(&[
        ("node_modules/ours", "0.1.0"),
        ("node_modules/tool", "v1.0.0"),
        ("node_modules/extra", "1.0.0"),
    ]);
    symlink("../ui", project.0.path().join("node_modules/ui")).unwrap();
    let Recorded { text, faults, strays } = project.record("package-lock.json");
    assert_eq!((text.as_str(), faults), ("", vec![]));
    assert_eq!(strays, ["node_modules/extra (extra@1.0.0)"]);

    project.install(&[("node_modules/b", "1.0.0")]);
    let Recorded { text, faults, .. } = project.record("package-lock.json");
    assert_eq!(text, "");
    assert_eq!(faults, ["node_modules/b is b@1.0.0, and locked at b@2.0.0"]);
}

/// After a document of pnpm's own, and as Prettier writes it.
const PNPM_9: &str = r#"---
lockfileVersion: "9.0"
importers:
  .:
    configDependencies: {}
---
lockfileVersion: "9.0"
patchedDependencies:
  a: 0123
importers:
  .:
    dependencies:
      a: { specifier: "1", version: 1.0.0(patch_hash=0123)(b@2.0.0) }
      ours: { specifier: "file:ours", version: "file:ours" }
      ui: { specifier: "workspace:*", version: "link:ui" }
  ui:
    devDependencies:
      old: { specifier: "npm:b@1", version: b@1.0.0 }
packages:
  a@1.0.0:
    resolution:
      {
        integrity: sha512-a,
      }
    peerDependencies: { b: "*" }
  b@1.0.0: { resolution: { integrity: sha512-b1 } }
  b@2.0.0: { resolution: { integrity: sha512-b2 } }
  ours@file:ours:
    resolution: { directory: ours, type: directory }
snapshots:
  ? a@1.0.0(patch_hash=0123)(b@2.0.0)
  : dependencies:
      b: 2.0.0
  b@1.0.0: {}
  b@2.0.0: {}
  ours@file:ours:
    dependencies:
      b: 1.0.0
"#;

fn pnpm_project() -> Project {
    Project::new(&[
        ("pnpm-lock.yaml", PNPM_9),
        ("pnpm-workspace.yaml", "patchedDependencies:\n  a: a.patch\n"),
        ("ours/package.json", r#"{"version": "0.1.0"}"#),
    ])
}

#[test]
fn pnpm_links_a_store_or_hoists() {
    let project = pnpm_project();
    let tree = project.tree("pnpm-lock.yaml");
    let stored = [
        ".pnpm/a@1.0.0/a 1.0.0",
        ".pnpm/b@1.0.0/b 1.0.0",
        ".pnpm/b@2.0.0/b 2.0.0",
        ".pnpm/ours@file+ours/ours 0.1.0",
    ];
    assert_eq!(tree.versions(), stored);
    assert_eq!(tree.package("a").patches, ["a.patch"]);
    assert_eq!(tree.package("ours").source, copy("ours", true));
    assert_eq!(tree.package("ui/node_modules/old").version, "1.0.0");
    let links = &tree.places["node_modules/.pnpm/a@1.0.0/node_modules/a"].links;
    assert_eq!(links["node_modules/.pnpm/a@1.0.0/node_modules/b"], tree.targets["b"]);

    project.write(".npmrc", "node-linker = hoisted # As Metro wants.\n");
    let hoisted = ["a 1.0.0", "b 2.0.0", "old 1.0.0", "ours 0.1.0", "ours/b 1.0.0"];
    assert_eq!(project.tree("pnpm-lock.yaml").versions(), hoisted);
}

#[test]
fn a_recorded_link_of_pnpm_leads_into_the_store() {
    let project = pnpm_project();
    let record = json!({ "format": "argus-installed", "version": 1, "places": { "node_modules/b": { "package": "b@1.0.0" } } });
    project.write(RECORD_FILE, &record.to_string());
    assert_eq!(project.tree("pnpm-lock.yaml").package("b").version, "1.0.0");
}

#[test]
fn pnpm_6_has_no_snapshots_and_may_have_no_importers() {
    let lock = "lockfileVersion: 6.0
dependencies:
  '@s/a': {specifier: '1', version: 1.0.0}
  w: {specifier: 'file:w.tgz', version: 'file:w.tgz'}
packages:
  /@s/a@1.0.0:
    resolution: {integrity: sha512-a}
    optionalDependencies: {alias: /native@1.0.0}
  /native@1.0.0: {resolution: {integrity: sha512-n}, os: [linux], cpu: [x64], optional: true}
  file:w.tgz: {resolution: {tarball: 'file:w.tgz'}, name: w, version: 2.0.0}
";
    let tree = Project::new(&[("pnpm-lock.yaml", lock)]).tree("pnpm-lock.yaml");
    assert_eq!(
        tree.versions(),
        [
            ".pnpm/@s+a@1.0.0/@s/a 1.0.0",
            ".pnpm/file+w.tgz/w 2.0.0",
            ".pnpm/native@1.0.0/native 1.0.0"
        ]
    );
    assert_eq!(tree.package("alias").platforms, Some(vec!["linux-x86_64"]));
}

const YARN_1: &str = r#"# yarn lockfile v1

a@1, "a@>=1 <2":
  version "1.0.0"
  resolved "https://example.com/a/-/a-1.0.0.tgz#0000000000000000000000000000000000000000"
  dependencies:
    b "1"
  optionalDependencies:
    watcher "*"

b@1:
  version "1.0.0"
  resolved "https://example.com/b/-/b-1.0.0.tgz"
  integrity sha512-b1

b@2:
  version "2.0.0"
  resolved "https://example.com/b/-/b-2.0.0.tgz"
  integrity "sha1-x sha512-b2"

"ours@file:./modules/ours":
  version "0.1.0"
  dependencies:
    b "2"
    inner "file:../../cache/npm-ours-0.1.0/node_modules/inner"

"inner@file:modules/inner":
  version "0.2.0"

watcher@*:
  version "1.0.0"
  resolved "https://example.com/watcher/-/watcher-1.0.0.tgz"
  integrity sha512-w
"#;

fn yarn_1_project() -> Project {
    Project::new(&[
        ("yarn.lock", YARN_1),
        ("package.json", r#"{"workspaces": ["apps/*"], "dependencies": {"a": "1"}}"#),
        (
            "apps/ui/package.json",
            r#"{"name": "ui", "dependencies": {"b": "2", "ours": "file:../../modules/ours"}}"#,
        ),
    ])
}

#[test]
fn yarn_1_hoists_the_most_used_version() {
    let project = yarn_1_project();
    let mut folder = Folder::new(project.0.path());
    let tree = read_tree(&mut folder, "yarn.lock", true).unwrap();
    assert_eq!(
        tree.versions(),
        ["a 1.0.0", "a/b 1.0.0", "b 2.0.0", "inner 0.2.0", "ours 0.1.0", "watcher 1.0.0"]
    );
    let sha1 = format!("sha1-{}=", "A".repeat(27));
    assert_eq!(
        tree.package("a").source,
        Source::download("https://example.com/a/-/a-1.0.0.tgz", &sha1)
    );
    assert_eq!(tree.package("ours").source, copy("modules/ours", false));
    assert!(tree.places["node_modules/ours"].needs.contains("node_modules/b"));
    assert_eq!(tree.places["node_modules/ui"].links["node_modules/ui"], "apps/ui");
    assert_eq!(folder.listed, ["apps"]);
    assert!(
        ["yarn.lock", "apps/ui/package.json", RECORD_FILE]
            .iter()
            .all(|it| folder.read.contains(&(*it).into()))
    );
}

#[test]
fn the_record_makes_the_tree_the_installed_one_on_any_machine() {
    let project = yarn_1_project();
    project.install(&[
        ("node_modules/a", "1.0.0"),
        ("node_modules/b", "1.0.0"),
        ("node_modules/inner", "0.2.0"),
    ]);
    project.install(&[
        ("node_modules/ours", "0.1.0"),
        ("node_modules/ours/node_modules/b", "2.0.0"),
        ("apps/ui/node_modules/b", "2.0.0"),
    ]);
    symlink("../apps/ui", project.0.path().join("node_modules/ui")).unwrap();
    let Recorded { text, faults, .. } = project.record("yarn.lock");
    assert_eq!(faults, [""; 0]);
    // The nested copies follow from the one at the top.
    assert_eq!(text.matches("\"package\"").count(), 1, "{text}");
    project.install(&[("node_modules/watcher", "1.0.0")]);
    assert_eq!(project.record("yarn.lock").text, text);

    project.write(RECORD_FILE, &text);
    let installed = [
        "apps/ui/b 2.0.0",
        "a 1.0.0",
        "b 1.0.0",
        "inner 0.2.0",
        "ours 0.1.0",
        "ours/b 2.0.0",
        "watcher 1.0.0",
    ];
    assert_eq!(project.tree("yarn.lock").versions(), installed);

    fs::remove_dir_all(project.0.path().join("apps/ui/node_modules")).unwrap();
    let partial = project.record("yarn.lock");
    assert_eq!(
        (partial.text, partial.faults),
        (text, vec!["b for apps/ui is b@1.0.0, and locked at b@2.0.0".into()])
    );

    project.write("yarn.lock", &YARN_1.replace("\"1.0.0\"", "\"1.0.1\""));
    let error = project.read("yarn.lock", true).unwrap_err();
    assert!(error.contains("b@1.0.0 at node_modules/b") && error.contains("argus sync"), "{error}");
}

const BERRY: &str = r#"__metadata:
  version: 8

"a@npm:1":
  version: 1.0.0
  resolution: "a@npm:1.0.0"

"a@patch:a@npm%3A1#~/a.patch":
  version: 1.0.0
  resolution: "a@patch:a@npm%3A1.0.0#~/a.patch::version=1.0.0&hash=1"
  dependencies:
    hook: "npm:1"
    core: "npm:1"

"app@workspace:.":
  version: 0.0.0-use.local
  resolution: "app@workspace:."
  dependencies:
    a: "npm:1"
    core: "catalog:"
    hook: "npm:1"
    ours: "file:ours"

"core@npm:1":
  version: 1.0.0
  resolution: "core@npm:1.0.0"

"core@npm:2":
  version: 2.0.0
  resolution: "core@npm:2.0.0"

"extra@npm:1":
  version: 1.0.0
  resolution: "extra@npm:1.0.0"
  conditions: os=linux & cpu=x64 & libc=musl

"hook@npm:1":
  version: 1.0.0
  resolution: "hook@npm:1.0.0"
  peerDependencies:
    core: "*"

"ours@file:ours::locator=app%40workspace%3A.":
  version: 0.1.0
  resolution: "ours@file:ours#ours::hash=1&locator=app%40workspace%3A."
  dependencies:
    core: "npm:2"
"#;

const YARNRC: &str = "catalog: {core: 2}
packageExtensions:
  'core@^2': {dependencies: {extra: 1}}
  'core@3': {dependencies: {absent: 1}}
";

fn berry_project() -> Project {
    let manifest =
        r#"{"resolutions": {"a": "patch:a@npm%3A1#~/a.patch"}, "devDependencies": {"a": "1"}}"#;
    Project::new(&[("yarn.lock", BERRY), ("package.json", manifest), (".yarnrc.yml", YARNRC)])
}

#[test]
fn a_later_yarn_keeps_peers_together_and_reads_its_settings() {
    let project = berry_project();
    let tree = project.tree("yarn.lock");
    let versions = [
        "a 1.0.0",
        "a/core 1.0.0",
        "a/hook 1.0.0",
        "core 2.0.0",
        "extra 1.0.0",
        "hook 1.0.0",
        "ours 0.1.0",
    ];
    assert_eq!(tree.versions(), versions);
    assert_eq!(tree.package("a").patches, ["a.patch"]);
    assert_eq!(tree.package("ours").source, copy("ours", false));
    assert!(tree.places["node_modules/core"].needs.contains("node_modules/extra"));
    assert_eq!(tree.package("extra").platforms, Some(vec![]));
    assert!(!project.read("yarn.lock", false).unwrap().targets.contains_key("a"));
}

#[test]
fn a_recorded_hash_is_used_and_never_asked_again() {
    let project = berry_project();
    let ids = ["a@1.0.0", "core@1.0.0", "core@2.0.0", "extra@1.0.0", "hook@1.0.0", "gone@1.0.0"];
    let tarballs: BTreeMap<_, _> = ids.map(|it| (it, json!({ "integrity": "sha512-h" }))).into();
    project.write(
        RECORD_FILE,
        &json!({ "format": "argus-installed", "version": 1, "tarballs": tarballs }).to_string(),
    );
    assert_eq!(project.tree("yarn.lock").package("a").source, Source::download("", "sha512-h"));
    let text = project.record("yarn.lock").text;
    assert!(text.contains("\"hook@1.0.0\": {\n") && !text.contains("gone"), "{text}");
}

#[test]
fn versions_that_need_each_other_end_in_a_link() {
    let entry = |name, version, other, wanted| {
        format!(
            "{name}@{version}:\n  version \"{version}\"\n  dependencies:\n    {other} \"{wanted}\"\n"
        )
    };
    let lock = [
        entry("a", 1, "b", 1),
        entry("b", 1, "a", 2),
        entry("a", 2, "b", 2),
        entry("b", 2, "a", 1),
    ];
    let project = Project::new(&[
        ("yarn.lock", &lock.concat()),
        ("package.json", r#"{"dependencies": {"a": "1"}}"#),
    ]);
    assert!(project.tree("yarn.lock").places.values().any(|it| !it.links.is_empty()));
}

#[test]
fn a_file_that_cannot_be_used_is_named_with_the_cause() {
    let cut_off = &PNPM_9[..PNPM_9.find("integrity: sha512-a").unwrap()];
    for (name, text, cause) in [
        ("package-lock.json", r#"{"lockfileVersion": 1}"#, "version 2 or 3"),
        ("package-lock.json", &NPM[..100], "EOF"),
        ("pnpm-lock.yaml", "lockfileVersion: 5.4\ndependencies:\n  a: 1.0.0\n", "version 6 or 9"),
        ("pnpm-lock.yaml", cut_off, "is not valid"),
        (
            "pnpm-lock.yaml",
            "lockfileVersion: '9.0'\nimporters: {.: {dependencies: {a: {version: 1.0.0}}}}",
            "no entry for a@1.0.0",
        ),
        ("yarn.lock", "a@1:\n<<<<<<< ours\n", ":2 has a merge conflict"),
        ("yarn.lock", "a@2:\n  version \"2.0.0\"\n", "no entry for a@1"),
        ("yarn.lock", "a@1:\n  version \"1.0", "is not valid"),
        ("yarn.lock", "a@1:\n  resolved \"x\"\n", "has no version"),
        ("yarn.lock", BERRY, "no entry for core@catalog:"),
        ("bun.lock", "", "is not a package-lock.json"),
    ] {
        let project =
            Project::new(&[(name, text), ("package.json", r#"{"dependencies": {"a": "1"}}"#)]);
        let error = project.read(name, true).unwrap_err();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn registries_come_from_several_files_and_no_error_shows_a_token() {
    let project = Project::new(&[
        (
            "home/.yarnrc.yml",
            "npmScopes: {corp: {npmAuthToken: '${TOKEN}'}}\nnpmAuthToken: general",
        ),
        (".yarnrc.yml", "npmScopes: {corp: {npmRegistryServer: 'https://example.com/c'}}"),
        (".yarnrc", "--install.check true\nregistry \"https://example.com/r\" # Ours.\n"),
        ("bad/.yarnrc.yml", "\nnpmScopes: sesame"),
    ]);
    let read = |names: &[&str], scope| {
        let files: Vec<_> = names.iter().map(|it| project.0.path().join(it)).collect();
        registry_settings(&files, scope).map(BTreeMap::from_iter)
    };
    let own = read(&["home/.yarnrc.yml", ".yarnrc", ".yarnrc.yml"], "@corp").unwrap();
    assert_eq!(own["@corp:registry"], "https://example.com/c");
    assert_eq!(own["https://example.com/c:_authToken"], "${TOKEN}");
    assert_eq!(own["registry"], "https://example.com/r");
    assert!(read(&["home/.yarnrc.yml", ".yarnrc.yml"], "corp").unwrap().is_empty());
    let error = read(&["bad/.yarnrc.yml"], "a").unwrap_err().to_string();
    assert!(error.contains("line 2") && !error.contains("sesame"), "{error}");
}

#[test]
fn a_packed_copy_has_what_would_be_published() {
    let files = ["index.js", "lib/a.js", "lib/a.test.js", "node_modules/b/index.js", "src/a.ts"]
        .map(|it| (it, ""));
    let project = Project::new(&files);
    let copied =
        |is_packed| copied_files(&mut Folder::new(project.0.path()), is_packed).unwrap().join(" ");
    project.write("package.json", r#"{"main": "./index.js", "files": ["lib/", "!**/*.test.js"]}"#);
    assert_eq!(copied(true), "index.js lib/a.js package.json");
    assert_eq!(copied(false), "index.js lib/a.js lib/a.test.js package.json src/a.ts");
    project.write("package.json", "{}");
    project.write(".npmignore", "src\n.*\n");
    assert_eq!(copied(true), "index.js lib/a.js lib/a.test.js package.json");
}
