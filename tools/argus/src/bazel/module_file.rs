//! The `MODULE.bazel` of a new module.

use std::{collections::BTreeSet, fs, path::Path};

use argus_core::pins::Pin;
use argus_files::read_text;

use super::rule::{Value, quote};
use crate::error::Error;

const READABLE_LOCK_FILES: [&str; 3] = ["pnpm-lock.yaml", "yarn.lock", "package-lock.json"];

/// Where a new module gets the rules.
pub(super) enum RulesSource<'a> {
    /// The Bazel Central Registry, with the app's own VM if the release has it.
    Release { vm: Option<Pin> },
    /// By default, the checkout that this binary was built from.
    Checkout(Option<&'a Path>),
}

fn rules_lines(root: &Path, source: &RulesSource<'_>) -> Result<Vec<String>, Error> {
    let rules = match source {
        RulesSource::Checkout(rules) => rules,
        RulesSource::Release { vm } => {
            let version = env!("CARGO_PKG_VERSION");
            let mut lines =
                vec![format!(r#"bazel_dep(name = "rules_argus", version = "{version}")"#)];
            if let Some(Pin { release, .. }) = vm {
                lines.push(
                    "\nhermes = use_extension(\"@rules_argus//rules:extensions.bzl\", \"hermes\")"
                        .into(),
                );
                lines.push(format!("hermes.release(version = \"{release}\")"));
            }
            return Ok(lines);
        }
    };
    let own_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let rules = rules.unwrap_or(&own_checkout).canonicalize().ok();
    let rules = rules.filter(|folder| folder.join("rules/defs.bzl").exists()).ok_or_else(|| {
        Error::Usage("the Bazel rules were not found; name a checkout of Argus with --rules".into())
    })?;
    let path = rules.strip_prefix(root).unwrap_or(&rules);
    Ok(vec![
        r#"bazel_dep(name = "rules_argus")"#.to_owned(),
        "local_path_override(".to_owned(),
        r#"    module_name = "rules_argus","#.to_owned(),
        format!("    path = {},\n)", quote(&path.to_string_lossy())),
    ])
}

pub(super) fn module_file(root: &Path, rules: &RulesSource<'_>) -> Result<String, Error> {
    let mut lines = rules_lines(root, rules)?;
    if let Some(lock_file) = lock_file(root)? {
        lines.push(
            "\nnpm = use_extension(\"@rules_argus//rules:extensions.bzl\", \"npm\")".to_owned(),
        );
        lines.push(format!("npm.lock(\n    lockfile = \"//:{lock_file}\","));
        let patches = patches(root);
        if !patches.is_empty() {
            lines.push(format!("    patches = {},", Value::List(patches).text(&[])));
        }
        lines.push(")\nuse_repo(npm, \"npm\")".to_owned());
    }
    Ok(lines.join("\n") + "\n")
}

/// `None` for a project without packages.
fn lock_file(root: &Path) -> Result<Option<&'static str>, Error> {
    let found: Vec<_> =
        READABLE_LOCK_FILES.into_iter().filter(|name| root.join(name).exists()).collect();
    let has_packages =
        ["node_modules", "bun.lock", "bun.lockb"].iter().any(|name| root.join(name).exists());
    match found[..] {
        [] if has_packages => Err(Error::Usage(format!(
            "the rules take packages from one of {}, and there is none; run `npm install --package-lock-only`",
            READABLE_LOCK_FILES.join(", ")
        ))),
        [] | [_] => Ok(found.first().copied()),
        _ => Err(Error::Usage(format!(
            "there are several lock files, {}; remove those that the project does not install from",
            found.join(" and ")
        ))),
    }
}

/// The labels of what `patch-package` would apply, in its order.
fn patches(root: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(root.join("patches")).into_iter().flatten().flatten();
    let is_for_npm = |entry: &fs::DirEntry| {
        read_text(&entry.path()).is_ok_and(|text| text.contains("\n+++ b/node_modules/"))
    };
    let label = |entry: fs::DirEntry| format!("//:patches/{}", entry.file_name().display());
    entries.filter(is_for_npm).map(label).collect()
}
