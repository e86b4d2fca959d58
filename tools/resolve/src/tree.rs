//! The files that resolution may see.

use std::{io, sync::Arc};

use argus_core::{digest::Digest, names};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Entry {
    File,
    Folder,
    /// A symbolic link to follow, with its target as written.
    Link(String),
}

/// A folder's entries, sorted by name.
pub type Listing = Arc<[(String, Entry)]>;

/// A tree of sources, addressed by absolute `/`-separated paths whose folders are not links.
pub trait SourceTree: Send + Sync {
    /// The absolute path that module names are relative to.
    fn root(&self) -> &str;

    /// Whether a build system declared the files, so that the root is not a folder on the disk.
    fn is_declared(&self) -> bool {
        false
    }

    /// Empty for anything that is not a folder.
    fn list(&self, folder: &str) -> Listing;

    fn entry(&self, folder: &str, name: &str) -> Option<Entry> {
        find_entry(&self.list(folder), name)
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>>;

    /// A build system may tell the name of a file alone.
    fn has_content(&self, _file: &str) -> bool {
        true
    }

    /// Reads a file that steers resolution, such as a `package.json`.
    fn read_manifest(&self, file: &str) -> io::Result<Vec<u8>> {
        self.read(file)
    }

    /// The digest of the file's content, when that is known without reading it.
    fn known_digest(&self, file: &str) -> Option<Digest>;

    /// What to do about an import that is not in this tree.
    fn advice(&self, _specifier: &str) -> Option<String> {
        None
    }

    /// Keeps a warning about the imports that lead to `module`, for as long as they resolve alike.
    fn remark(&self, _module: &str, _warning: String) {}

    /// The same files as they are now, if they can have changed.
    fn afresh(&self) -> Option<Arc<dyn SourceTree>> {
        None
    }

    /// Says that an import failed for a reason that may pass, so its failure must not be kept.
    fn resolve_again_next_time(&self) {}
}

pub fn find_entry(listing: &Listing, name: &str) -> Option<Entry> {
    let index = listing.binary_search_by(|(entry, _)| entry.as_str().cmp(name)).ok()?;
    Some(listing[index].1.clone())
}

pub fn path_of(tree: &dyn SourceTree, name: &str) -> String {
    names::absolute(tree.root(), name)
}

pub fn name_of(tree: &dyn SourceTree, path: &str) -> String {
    names::relative(tree.root(), path)
}

pub fn digest_of(tree: &dyn SourceTree, file: &str) -> Option<Digest> {
    tree.known_digest(file).or_else(|| tree.read(file).ok().map(Digest::of))
}
