//! The packages of an npm, Yarn or pnpm workspace, and those that are installed.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use argus_core::{glob::Globs, names};
use serde::Deserialize;
use serde_json::Value;

use crate::read_text;

/// How far a `**` in a workspace's pattern is followed.
const MAX_DEPTH: usize = 4;

/// The folder of a package that the code in `folder` can import.
pub fn installed_package(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut candidates = folder.ancestors().map(|above| above.join("node_modules").join(name));
    candidates.find(|package| package.join("package.json").is_file())
}

/// The folders that the workspace at `root` names, sorted. The package manager reports a file that
/// cannot be read, so here it names nothing.
pub fn package_folders(root: &Path) -> Vec<PathBuf> {
    let patterns = [in_package_json(root), in_pnpm_workspace(root)];
    let patterns: Vec<_> = patterns.into_iter().flatten().flatten().collect();
    folders_matching(root, &patterns, &mut Vec::new()).iter().map(|it| root.join(it)).collect()
}

/// The paths from `root` that a workspace's patterns name, sorted. `listed` gets each folder whose
/// entries decide that.
pub fn folders_matching(root: &Path, patterns: &[String], listed: &mut Vec<String>) -> Vec<String> {
    let normal = |pattern: &String| match pattern.strip_prefix('!') {
        Some(excluded) => format!("!{}", names::join("", excluded)),
        None => names::join("", pattern),
    };
    let patterns: Vec<_> = patterns.iter().map(normal).filter(|it| !it.is_empty()).collect();
    let Ok(globs) = Globs::new(&patterns, "") else { return Vec::new() };
    let mut found = BTreeSet::new();
    for pattern in patterns.iter().filter(|it| !it.starts_with('!') && !it.starts_with("..")) {
        let wild = pattern.find(['*', '?', '[', '{', '(']);
        let start = wild.map_or(pattern.as_str(), |at| names::parent(&pattern[..at]));
        let segments = pattern[start.len()..].split('/').filter(|it| !it.is_empty());
        let mut level = vec![start.to_owned()];
        found.extend(level.clone());
        for _ in 0..segments.map(|it| if it == "**" { MAX_DEPTH } else { 1 }).sum() {
            listed.extend(level.clone());
            level = level.iter().flat_map(|folder| subfolders(root, folder)).collect();
            found.extend(level.clone());
        }
    }
    found
        .into_iter()
        .filter(|it| !it.is_empty() && globs.is_match(it) && root.join(it).is_dir())
        .collect()
}

fn subfolders(root: &Path, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name != "node_modules" && !name.starts_with('.'))
        .map(|name| names::join(folder, &name))
        .collect()
}

fn in_package_json(root: &Path) -> Option<Vec<String>> {
    let package: Value = serde_json::from_str(&read_text(&root.join("package.json")).ok()?).ok()?;
    let workspaces = &package["workspaces"];
    serde_json::from_value(workspaces.get("packages").unwrap_or(workspaces).clone()).ok()
}

fn in_pnpm_workspace(root: &Path) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Workspace {
        packages: Vec<String>,
    }
    let text = read_text(&root.join("pnpm-workspace.yaml")).ok()?;
    serde_saphyr::from_str(&text).ok().map(|it: Workspace| it.packages)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_folders_and_lists_no_others() {
        let root = tempfile::tempdir().unwrap();
        for folder in ["apps/a#1", "apps/old", "libs/x/y", "libs/node_modules/z", "tool", "other/b"]
        {
            fs::create_dir_all(root.path().join(folder)).unwrap();
        }
        let yaml = "\u{feff}\"packages\": [ # Ours.\r\n  ./apps/*, '!./apps/old',\r\n  'libs/**/y', tool/, ., absent ]\r\n";
        fs::write(root.path().join("pnpm-workspace.yaml"), yaml).unwrap();
        let expected = ["apps/a#1", "libs/x/y", "tool"].map(|it| root.path().join(it));
        assert_eq!(package_folders(root.path()), expected);

        let mut listed = Vec::new();
        folders_matching(root.path(), &["apps/*".into(), "tool".into()], &mut listed);
        assert_eq!(listed, ["apps"]);
    }
}
