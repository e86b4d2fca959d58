//! The packages of an npm, Yarn or pnpm workspace, and those that are installed.

use std::{
    fs,
    path::{Path, PathBuf},
};

use argus_core::glob::Globs;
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
    let patterns: Vec<String> = [in_package_json(root), in_pnpm_workspace(root)]
        .into_iter()
        .flatten()
        .flatten()
        .map(|pattern| pattern.trim_start_matches("./").trim_end_matches('/').to_owned())
        .collect();
    let Ok(globs) = Globs::new(&patterns, "") else { return Vec::new() };
    let depth_of = |pattern: &String| {
        if pattern.contains("**") { MAX_DEPTH } else { pattern.split('/').count() }
    };
    let mut packages = Vec::new();
    let mut level = vec![PathBuf::new()];
    for _ in 0..patterns.iter().map(depth_of).max().unwrap_or(0) {
        level = level.iter().flat_map(|folder| subfolders(root, folder)).collect();
        let named = level.iter().filter(|folder| globs.is_match(&folder.to_string_lossy()));
        packages.extend(named.map(|folder| root.join(folder)));
    }
    packages.sort();
    packages
}

fn subfolders(root: &Path, folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .map(|entry| entry.file_name())
        .filter(|name| name != "node_modules" && !name.to_string_lossy().starts_with('.'))
        .map(|name| folder.join(name))
        .collect()
}

fn in_package_json(root: &Path) -> Option<Vec<String>> {
    let package: Value = serde_json::from_str(&read_text(&root.join("package.json")).ok()?).ok()?;
    let workspaces = &package["workspaces"];
    serde_json::from_value(workspaces.get("packages").unwrap_or(workspaces).clone()).ok()
}

/// Reads the list under `packages:`, written one item a line or in brackets.
fn in_pnpm_workspace(root: &Path) -> Option<Vec<String>> {
    let text = read_text(&root.join("pnpm-workspace.yaml")).ok()?;
    let mut lines = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default())
        .skip_while(|line| !line.starts_with("packages:"));
    let on_first_line = lines.next()?.trim_start_matches("packages:").split(',');
    let below = lines.take_while(|line| !line.starts_with(char::is_alphabetic));
    let items = on_first_line.chain(below).map(|item| {
        item.trim()
            .trim_start_matches("- ")
            .trim_matches(['[', ']', ',', ' ', '"', '\''])
            .to_owned()
    });
    Some(items.filter(|item| !item.is_empty()).collect())
}
