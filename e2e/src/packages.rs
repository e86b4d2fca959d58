//! npm packages for a project, installed once and shared by every test that asks for the same.

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Run, tool_cache};

const MANIFESTS: [&str; 2] = ["package.json", "package-lock.json"];

/// Gives `project` a `node_modules` of hard links: real paths stay inside the project, and the
/// copy takes a fraction of a second.
pub(crate) fn link_into(project: &Path) {
    let installed = installed_for(project).join("node_modules");
    Run::of(Command::new("cp").arg("-al").arg(installed).arg(project)).exits(0);
}

fn installed_for(project: &Path) -> PathBuf {
    let manifests = MANIFESTS.map(|name| fs::read(project.join(name)).ok());
    let mut hasher = DefaultHasher::new();
    manifests.hash(&mut hasher);
    let folder = tool_cache().join("packages").join(format!("{:016x}", hasher.finish()));
    fs::create_dir_all(&folder).unwrap();
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    if !folder.join("complete").exists() {
        for (name, bytes) in MANIFESTS.iter().zip(&manifests) {
            if let Some(bytes) = bytes {
                fs::write(folder.join(name), bytes).unwrap();
            }
        }
        let verb = if manifests[1].is_some() { "ci" } else { "install" };
        if project.join(".npmrc").exists() {
            fs::copy(project.join(".npmrc"), folder.join(".npmrc")).unwrap();
        }
        let flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"];
        Run::of(Command::new("npm").arg(verb).args(flags).current_dir(&folder)).exits(0);
        fs::write(folder.join("complete"), "").unwrap();
    }
    folder
}
