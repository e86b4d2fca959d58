//! The files of a module, and the Bazel package that each belongs to.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use argus_config::Checkout;
use argus_core::names;
use argus_files::{package_folders, read_text};

use super::git::Repository;
use crate::error::Error;

const BUILD_FILES: [&str; 2] = ["BUILD.bazel", "BUILD"];
/// As in `rules/private/ignored_files.bzl`, which lists the same files for Bazel.
const SKIPPED: [&str; 5] = [".git", ".hg", ".jj", ".sl", "node_modules"];

/// The text of each file, by its path from the module's root.
pub(super) type Files = BTreeMap<String, String>;

/// Here a name is a path from the module's root.
pub(super) struct Layout {
    pub(super) root: PathBuf,
    pub(super) repository: Repository,
    pub(super) checkout: Checkout,
    /// All those that git does not ignore.
    pub(super) files: Vec<String>,
    /// The folder of the lock file.
    pub(super) install_folder: String,
    /// That folder and the packages of its workspace.
    pub(super) workspaces: BTreeSet<String>,
    /// The other folders that get a BUILD file: the root, and the folder of each run.
    pub(super) new_packages: BTreeSet<String>,
}

impl Layout {
    pub(super) fn new(root: &Path) -> Result<Self, Error> {
        let repository = Repository::around(root)?;
        let checkout = repository.checkout()?;
        Ok(Self {
            root: root.into(),
            files: list_files(root, &checkout),
            repository,
            checkout,
            install_folder: String::new(),
            workspaces: BTreeSet::new(),
            new_packages: [String::new()].into(),
        })
    }

    pub(super) fn set_install_folder(&mut self, folder: &Path) {
        let is_member =
            |it: &PathBuf| it.join("package.json").is_file() && !self.checkout.ignores(it);
        let members = package_folders(folder).into_iter().filter(is_member);
        self.workspaces = members.chain([folder.into()]).map(|it| self.name_of(&it)).collect();
        self.install_folder = self.name_of(folder);
    }

    /// Of an absolute path.
    pub(super) fn name_of(&self, path: &Path) -> String {
        names::relative(&self.root.to_string_lossy(), &path.to_string_lossy())
    }

    pub(super) fn path_of(&self, name: &str) -> PathBuf {
        names::absolute(&self.root.to_string_lossy(), name).into()
    }

    pub(super) fn is_ignored(&self, name: &str) -> bool {
        self.checkout.ignores(&self.root.join(name))
    }

    /// The BUILD file that a folder has.
    fn build_file(&self, folder: &str) -> Option<String> {
        BUILD_FILES
            .iter()
            .map(|file| names::join(folder, file))
            .find(|name| self.root.join(name).is_file())
    }

    /// The name and the text of a package's BUILD file. A new one is empty.
    pub(super) fn build_source(&self, package: &str) -> Result<(String, String), Error> {
        let Some(name) = self.build_file(package) else {
            return Ok((names::join(package, BUILD_FILES[0]), String::new()));
        };
        let source = read_text(&self.root.join(&name))?;
        Ok((name, source))
    }

    /// Those that have a BUILD file now, apart from the packages of another module inside this one.
    pub(super) fn packages(&self) -> BTreeSet<&str> {
        let folders_with = |files: &[&str]| -> BTreeSet<&str> {
            let is_such = |name: &&String| files.iter().any(|file| Path::new(name).ends_with(file));
            self.files.iter().filter(is_such).map(|name| names::parent(name)).collect()
        };
        let modules = folders_with(&["MODULE.bazel"]);
        let mut packages = folders_with(&BUILD_FILES);
        packages
            .retain(|it| !modules.iter().any(|module| !module.is_empty() && is_under(module, it)));
        packages
    }

    fn is_package(&self, folder: &str) -> bool {
        self.new_packages.contains(folder)
            || self.workspaces.contains(folder)
            || self.build_file(folder).is_some()
    }

    pub(super) fn package_of<'a>(&self, name: &'a str) -> &'a str {
        folders_above(name).find(|folder| self.is_package(folder)).unwrap_or_default()
    }
}

fn list_files(root: &Path, checkout: &Checkout) -> Vec<String> {
    let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            let (path, child) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let name = names::join(&folder, &child);
            let is_of_bazel = folder.is_empty() && child.starts_with("bazel-") && path.is_symlink();
            if SKIPPED.contains(&&*child)
                || is_of_bazel
                || !path.exists()
                || checkout.ignores(&path)
            {
                continue;
            }
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            (if is_folder { &mut pending } else { &mut files }).push(name);
        }
    }
    files.sort();
    files
}

/// The nearest comes first, and the root last.
pub(super) fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    Path::new(name).ancestors().skip(1).filter_map(Path::to_str)
}

pub(super) fn is_under(folder: &str, name: &str) -> bool {
    Path::new(name).starts_with(folder)
}
