//! Which Bazel package each file of a module belongs to.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use argus_config::install_folder;
use argus_core::names;
use argus_files::package_folders;

const BUILD_FILES: [&str; 2] = ["BUILD.bazel", "BUILD"];

/// Here a name is a path from the module's root.
pub(super) struct Layout {
    pub(super) root: PathBuf,
    /// The folder of Jest's config.
    pub(super) run_folder: String,
    /// The folder of the lock file.
    pub(super) install_folder: String,
    /// That folder and the packages of its workspace. Each gets a BUILD file.
    pub(super) workspaces: BTreeSet<String>,
}

impl Layout {
    pub(super) fn new(root: &Path, run_root: &Path) -> Self {
        let name = |path: &Path| names::relative(&root.to_string_lossy(), &path.to_string_lossy());
        let install =
            install_folder(run_root).filter(|it| it.starts_with(root)).unwrap_or(run_root);
        let members =
            package_folders(install).into_iter().filter(|it| it.join("package.json").is_file());
        let workspaces = members.map(|folder| name(&folder)).chain([name(install)]).collect();
        Self {
            root: root.into(),
            run_folder: name(run_root),
            install_folder: name(install),
            workspaces,
        }
    }

    /// The name of a module of the run, or of an absolute path.
    pub(super) fn name_of(&self, path: &str) -> String {
        if path.starts_with('/') {
            names::relative(&self.root.to_string_lossy(), path)
        } else {
            names::join(&self.run_folder, path)
        }
    }

    /// The BUILD file that a folder has.
    pub(super) fn build_file(&self, folder: &str) -> Option<String> {
        BUILD_FILES
            .iter()
            .map(|file| names::join(folder, file))
            .find(|name| self.root.join(name).is_file())
    }

    fn is_package(&self, folder: &str) -> bool {
        folder == self.run_folder
            || self.workspaces.contains(folder)
            || self.build_file(folder).is_some()
    }

    pub(super) fn package_of<'a>(&self, name: &'a str) -> &'a str {
        folders_above(name).find(|folder| self.is_package(folder)).unwrap_or_default()
    }

    /// The packages directly below one, by their paths from it.
    pub(super) fn subpackages(&self, package: &str) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        let mut pending = vec![package.to_owned()];
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten() {
                let child = entry.file_name().to_string_lossy().into_owned();
                if !entry.file_type().is_ok_and(|it| it.is_dir())
                    || child == "node_modules"
                    || child == ".git"
                {
                    continue;
                }
                let name = names::join(&folder, &child);
                if self.is_package(&name) {
                    found.insert(names::relative(package, &name));
                } else {
                    pending.push(name);
                }
            }
        }
        found
    }
}

/// The nearest comes first, and the root last.
pub(super) fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    Path::new(name).ancestors().skip(1).filter_map(Path::to_str)
}

pub(super) fn is_under(folder: &str, name: &str) -> bool {
    Path::new(name).starts_with(folder)
}
