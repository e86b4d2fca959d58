//! Tells what was not declared from what does not exist. A test that took one for the other could
//! pass where `argus` fails it.

use std::collections::BTreeSet;

/// Where the tree's answers may not be the workspace's.
#[derive(Default)]
pub(crate) struct Looks {
    /// The names that were not found, apart from files of a package.
    pub(crate) missed: BTreeSet<String>,
    /// The folders that were listed, apart from those of a package.
    pub(crate) listed: BTreeSet<String>,
    /// The names from `add_names` whose content was wanted.
    pub(crate) used: BTreeSet<String>,
    pub(crate) has_failed_import: bool,
}

/// Whether the folder's entries are packages.
pub(super) fn holds_packages(folder: &str) -> bool {
    let mut segments = folder.rsplit('/');
    match segments.next() {
        Some(last) if last.starts_with('@') => segments.next() == Some("node_modules"),
        last => last == Some("node_modules"),
    }
}
