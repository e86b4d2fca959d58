//! `argus init --bazel`: writes a module and a suite for each project, and overwrites nothing.

mod build_file;

use std::{collections::BTreeSet, fs, path::Path};

use argus_config::Workspace;
use argus_core::{format, names};
use argus_files::{read_text, write_atomic};

use self::build_file::{Suite, build_file, call, lines, string};
use crate::{
    error::Error,
    output::{say, warn},
};

const LOCK_FILE: &str = "package-lock.json";
const OTHER_LOCK_FILES: [&str; 3] = ["yarn.lock", "pnpm-lock.yaml", "bun.lock"];
const BAZELRC: &str = "\
coverage --combined_report=lcov
coverage --coverage_report_generator=@rules_argus//rules:lcov_merger
test --test_output=errors
";

/// `rules` is a checkout of Argus. By default, the one that this binary was built from.
pub(crate) fn init(workspace: &Workspace, rules: Option<&Path>) -> Result<(), Error> {
    let root = &workspace.root;
    let has_packages = root.join(LOCK_FILE).exists();
    let needs_packages = |name: &&str| root.join(name).exists();
    if !has_packages && OTHER_LOCK_FILES.iter().chain(&["node_modules"]).any(needs_packages) {
        return Err(Error::Usage(format!(
            "the rules take packages from {LOCK_FILE}, and there is none; \
             run `npm install --package-lock-only`"
        )));
    }

    let suites = suites(workspace)?;
    let mut files = vec![
        ("MODULE.bazel".to_owned(), module_file(root, rules, has_packages)?),
        ("BUILD.bazel".to_owned(), build_file(workspace, &suites, has_packages)?),
        (".bazelrc".to_owned(), BAZELRC.to_owned()),
        (".bazelignore".to_owned(), "node_modules\n".to_owned()),
    ];
    for suite in &suites {
        let json = serde_json::to_string_pretty(&format::tagged(suite.config));
        files
            .push((suite.config_file.clone(), json.expect("configs have string keys only") + "\n"));
    }
    let mut taken = files.iter().map(|(name, _)| name.as_str()).chain(["BUILD"]);
    // On macOS a `build` folder answers to `BUILD`.
    let exists = |name: &&str| root.join(name).symlink_metadata().is_ok_and(|it| !it.is_dir());
    if let Some(name) = taken.find(exists) {
        return Err(Error::Usage(format!("{name} already exists; nothing changed")));
    }

    for tool in workspace.projects.iter().flat_map(|project| &project.tools) {
        warn(format!("`{tool}` needs Node, so it does not run under Bazel"));
    }
    for (name, text) in &files {
        write_atomic(&root.join(name), text)?;
        say(format!("Wrote {name}"));
    }
    say("\nRun the tests with `bazel test //...`, and add `/bazel-*` to .gitignore.");
    Ok(())
}

fn suites(workspace: &Workspace) -> Result<Vec<Suite<'_>>, Error> {
    let mut suites = Vec::new();
    for (index, project) in workspace.projects.iter().enumerate() {
        if let Some(resolver) = &project.snapshot_resolver {
            return Err(Error::Usage(format!(
                "`snapshotResolver` ({resolver}) needs Node, so it cannot run under Bazel; move the \
                 snapshots to `__snapshots__/<test file>.snap` and set the option to null"
            )));
        }
        let config = &project.config;
        let suffix = if index == 0 { String::new() } else { format!("_{}", index + 1) };
        let config_file = names::join(&config.root_dir, &format!("argus{suffix}.bazel.json"));
        if config_file.starts_with("../") {
            let folder = &config.root_dir;
            return Err(Error::Usage(format!("the project in {folder} is outside this folder")));
        }
        let tests = argus_config::discover(&workspace.root, config)?;
        if !tests.is_empty() {
            suites.push(Suite {
                name: format!("hermes_tests{suffix}"),
                config,
                config_file,
                tests,
            });
        }
    }
    if suites.is_empty() {
        return Err(Error::Usage(
            "the project has no tests; `argus init` writes a first one".into(),
        ));
    }
    Ok(suites)
}

fn module_file(root: &Path, rules: Option<&Path>, has_packages: bool) -> Result<String, Error> {
    let own_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let rules = rules.unwrap_or(&own_checkout).canonicalize().ok();
    let rules = rules.filter(|folder| folder.join("rules/defs.bzl").exists()).ok_or_else(|| {
        Error::Usage("the Bazel rules were not found; name a checkout of Argus with --rules".into())
    })?;
    let path = rules.strip_prefix(root).unwrap_or(&rules);
    let mut text = format!(
        "bazel_dep(name = \"rules_argus\")\n\
         local_path_override(\n    module_name = \"rules_argus\",\n    path = {},\n)\n",
        string(&path.to_string_lossy()),
    );
    if has_packages {
        text += "\nnpm = use_extension(\"@rules_argus//rules:extensions.bzl\", \"npm\")\n";
        let mut attributes = vec![("lockfile", string(&format!("//:{LOCK_FILE}")))];
        let patches = patches(root);
        if !patches.is_empty() {
            attributes.push(("patches", format!("[{}]", lines(patches.into_iter(), 1))));
        }
        text += &call("npm.lock", &attributes);
        text += "use_repo(npm, \"npm\")\n";
    }
    Ok(text)
}

/// The labels of what `patch-package` would apply, in its order.
fn patches(root: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(root.join("patches")).into_iter().flatten().flatten();
    let is_for_npm = |entry: &fs::DirEntry| {
        read_text(&entry.path()).is_ok_and(|text| text.contains("\n+++ b/node_modules/"))
    };
    let label = |entry: fs::DirEntry| format!("//:patches/{}", entry.file_name().display());
    entries.filter(is_for_npm).map(|entry| string(&label(entry))).collect()
}
