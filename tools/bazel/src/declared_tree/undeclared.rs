//! Tells what was not declared from what does not exist. A test that took one for the other could
//! pass where `argus` fails it.

use std::{collections::BTreeSet, mem, sync::MutexGuard};

use argus_core::names;
use argus_resolve::tree::Entry;

use super::{Content, DeclaredTree, Mount};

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
fn holds_packages(folder: &str) -> bool {
    let mut segments = folder.rsplit('/');
    match segments.next() {
        Some(last) if last.starts_with('@') => segments.next() == Some("node_modules"),
        last => last == Some("node_modules"),
    }
}

impl DeclaredTree {
    /// Makes these files and packages appear, without their content, unless they are declared.
    pub(crate) fn add_names<'n>(&mut self, all: impl IntoIterator<Item = &'n str>) {
        for name in all {
            let (parent, child) = name.rsplit_once('/').unwrap_or(("", name));
            let is_declared = self.children.get(parent).is_some_and(|it| it.contains_key(child))
                || self.mount_of(name).is_some_and(|it| matches!(it.0.content, Content::Folder));
            if !is_declared && !name.is_empty() {
                let mount = Mount { path: name.into(), content: Content::Undeclared };
                self.mounts.insert(name.into(), mount);
                self.add_child(
                    name,
                    if holds_packages(parent) { Entry::Folder } else { Entry::File },
                );
            }
        }
    }

    /// Whether a file or a folder was declared or added by this name.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.mounts.contains_key(name) || self.children.contains_key(name)
    }

    /// Those since the last call.
    pub(crate) fn take_looks(&self) -> Looks {
        mem::take(&mut self.looks())
    }

    pub(super) fn looks(&self) -> MutexGuard<'_, Looks> {
        self.looks.lock().expect("nothing panics while holding the lock")
    }

    pub(super) fn note_use(&self, mount: &Mount) {
        self.looks().used.insert(mount.path.clone());
    }

    /// A link finds an empty `node_modules` beside each manifest, so that it goes on to name the
    /// package that it wants. No import can tell.
    pub(super) fn note_miss(&self, parent: &str, child: &str) -> Option<Entry> {
        let is_among_packages = holds_packages(parent);
        let may_hold_packages = if is_among_packages {
            child.starts_with('@')
        } else {
            child == "node_modules" && self.find(parent, "package.json").is_some()
        };
        if may_hold_packages && !self.inputs.are_of_running_test {
            return Some(Entry::Folder);
        }
        if is_among_packages || self.mount_of(parent).is_none() {
            self.looks().missed.insert(names::join(parent, child));
        }
        None
    }
}
