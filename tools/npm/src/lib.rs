//! Reads the lock file of npm, pnpm or Yarn into the tree that it installs.
//!
//! A format's reader gives a *graph* of packages, and a *layout* gives each its locations. Where a
//! package manager chose otherwise, the *record* beside the lock file corrects the layout.

mod copies;
mod error;
mod folder;
mod formats;
mod graph;
mod hashes;
mod installed;
mod layout;
mod record;
mod registries;
mod tree;

use std::{collections::BTreeMap, path::Path};

pub use self::{
    copies::copied_files,
    error::{LockError, RECORD_FILE},
    folder::Folder,
    registries::registry_settings,
    tree::Tree,
};
use self::{graph::Linker, installed::Comparison, layout::Layout, record::Record};

/// Without `dev`, it leaves out what only `devDependencies` need.
pub fn read_tree(folder: &mut Folder, lock: &str, dev: bool) -> Result<Tree, LockError> {
    let graph = formats::read(folder, lock, dev)?;
    let mut record = Record::read(folder)?;
    // The places are those of a whole install, and npm's lock file has its own.
    if !dev || graph.linker == Linker::Listed {
        record.places.clear();
    }
    let (known, mut faults) = (record::by_id(&graph), Vec::new());
    let layout =
        Layout::of(&graph, &mut |at, children| faults.extend(record.correct(&known, at, children)));
    match faults.first().or(layout.faults.first()) {
        Some(cause) => {
            Err(LockError::StaleRecord { path: folder.root.join(lock), cause: cause.clone() })
        }
        None => Ok(Tree::new(&graph, &layout, &record)),
    }
}

pub struct Recorded {
    /// What the record should hold. Empty if there should be none.
    pub text: String,
    /// Why the install is not one of the lock file. The places then stay as they were.
    pub faults: Vec<String>,
    /// Installed packages that the lock file lacks.
    pub strays: Vec<String>,
}

/// Looks at the install in `root`. `before_asking` is told how many tarballs must be downloaded, if any.
pub fn record_install(
    root: &Path,
    lock: &str,
    before_asking: impl FnOnce(usize),
) -> Result<Recorded, LockError> {
    let mut folder = Folder::new(root);
    let graph = formats::read(&mut folder, lock, true)?;
    let old = Record::read(&mut folder)?;
    let Comparison { places, faults, strays } = Comparison::of(root, &graph);
    let places = if faults.is_empty() { places } else { old.places.clone() };
    let mut record = Record { places, tarballs: BTreeMap::new() };

    let mut wanted = BTreeMap::new();
    for (key, name) in graph.packages.values().filter_map(record::unhashed) {
        match old.tarballs.get(&key) {
            Some(hash) => record.tarballs.extend([(key, hash.clone())]),
            None => wanted.extend([(key, name)]),
        }
    }
    if !wanted.is_empty() {
        before_asking(wanted.len());
        record.tarballs.extend(hashes::ask(&root.join(lock), &wanted)?);
    }
    // A formatter may have been over the file.
    let is_same = record == old && record != Record::default();
    let text = if is_same { folder.text(RECORD_FILE)? } else { record.text() };
    Ok(Recorded { text, faults, strays })
}

#[cfg(test)]
mod tests;
