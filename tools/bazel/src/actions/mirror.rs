//! A copy of a declared tree on the disk, which follows the tree from one action to the next.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use argus_core::{digest::Digest, names};
use argus_resolve::{locate, tree::path_of};

use super::unpack::write_entry;
use crate::declared_tree::DeclaredTree;

pub(super) struct Mirror {
    pub(super) root: PathBuf,
    held: BTreeMap<String, Option<Digest>>,
}

impl Mirror {
    pub(super) fn new(root: PathBuf) -> Self {
        Self { root, held: BTreeMap::new() }
    }

    /// What has not changed keeps its times, so the caches of a run in the copy hold.
    pub(super) fn update(&mut self, tree: &DeclaredTree) -> io::Result<()> {
        let wanted = tree.identities();
        let is_current = |name: &str| {
            wanted.get(name).is_some_and(|it| it.is_some() && self.held.get(name) == Some(it))
        };
        let stale: Vec<_> = if self.held.is_empty() {
            vec![""]
        } else {
            let gone = self.held.keys().filter(|name| !wanted.contains_key(*name));
            gone.chain(wanted.keys()).map(String::as_str).filter(|name| !is_current(name)).collect()
        };
        for mut name in stale {
            let find = |name: &str| locate(tree, &path_of(tree, name), false);
            let is_folder =
                |name: &str| self.root.join(name).symlink_metadata().is_ok_and(|it| it.is_dir());
            // A folder comes with its first file, and goes with its last.
            let stays = |folder: &str| find(folder).is_some() && is_folder(folder);
            while !name.is_empty() && !stays(names::parent(name)) {
                name = names::parent(name);
            }
            remove(&self.root.join(name))?;
            if let Some((path, entry)) = find(name) {
                write_entry(tree, &path, &entry, &self.root.join(name), true)?;
            }
        }
        self.held = wanted;
        Ok(())
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
