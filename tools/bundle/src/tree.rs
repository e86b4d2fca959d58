//! The files that resolution may see.

use std::{io, sync::Arc};

use argus_core::digest::Digest;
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

    /// Empty for anything that is not a folder.
    fn list(&self, folder: &str) -> Listing;

    fn read(&self, file: &str) -> io::Result<Vec<u8>>;

    /// Stands for the file's content, when that is known without reading it.
    fn known_digest(&self, file: &str) -> Option<Digest>;

    /// What to do about an import that is not in this tree.
    fn advice(&self, specifier: &str) -> Option<String>;
}
