//! Shows a [`SourceTree`] to `oxc_resolver`, which then sees nothing else.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError, ResolverGeneric};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Entry, SourceTree};

/// Linux's limit, past which a chain of links counts as a loop.
const MOST_LINKS: usize = 40;

pub(crate) type Oxc = ResolverGeneric<TreeFileSystem>;

pub(crate) struct TreeFileSystem {
    pub(crate) tree: Arc<dyn SourceTree>,
    pub(crate) ignore_exports_of: Vec<String>,
    /// By the real path of a `package.json`, a JSON object of the fields to replace. A field that
    /// is null is removed.
    pub(crate) manifest_changes: BTreeMap<String, String>,
}

/// The path with its links followed, and what stands there.
pub fn locate(tree: &dyn SourceTree, path: &str, follow_last: bool) -> Option<(String, Entry)> {
    let mut pending: Vec<String> = path.rsplit('/').map(String::from).collect();
    let (mut real, mut entry, mut links) = (String::new(), Entry::Folder, 0);
    while let Some(segment) = pending.pop() {
        match segment.as_str() {
            "" | "." => continue,
            _ if entry != Entry::Folder => return None,
            ".." => {
                real.truncate(real.rfind('/').unwrap_or(0));
                continue;
            }
            _ => {}
        }
        match tree.entry(if real.is_empty() { "/" } else { &real }, &segment)? {
            Entry::Link(target) if follow_last || !pending.is_empty() => {
                links += 1;
                if links > MOST_LINKS {
                    return None;
                }
                if target.starts_with('/') {
                    real.clear();
                }
                pending.extend(target.rsplit('/').map(String::from));
            }
            found => {
                real.extend(["/", &segment]);
                entry = found;
            }
        }
    }
    Some((if real.is_empty() { "/".into() } else { real }, entry))
}

impl TreeFileSystem {
    pub(crate) fn of(tree: Arc<dyn SourceTree>) -> Self {
        Self { tree, ignore_exports_of: Vec::new(), manifest_changes: BTreeMap::new() }
    }

    fn locate(&self, path: &Path, follow_last: bool) -> io::Result<(String, Entry)> {
        let found = path.to_str().and_then(|path| locate(&*self.tree, path, follow_last));
        found.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    /// What the project's custom resolver would change in this file.
    fn changes_to(&self, path: &Path, real: &str) -> Option<&str> {
        let folder = path.parent().filter(|_| path.ends_with("package.json"))?;
        if self.ignore_exports_of.iter().any(|package| folder.ends_with(package)) {
            return Some(r#"{"exports": null}"#);
        }
        self.manifest_changes.get(real).map(String::as_str)
    }
}

fn change_fields(manifest: &[u8], changes: &str) -> Option<Vec<u8>> {
    let mut manifest: Map<String, Value> = parse_manifest(manifest)?;
    manifest.extend(serde_json::from_str::<Map<String, Value>>(changes).ok()?);
    manifest.retain(|_, value| !value.is_null());
    serde_json::to_vec(&manifest).ok()
}

/// A manifest that does not parse is reported by the import that runs into it.
pub(crate) fn parse_manifest<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).ok()
}

fn metadata_of((_, entry): (String, Entry)) -> FileMetadata {
    FileMetadata::new(entry == Entry::File, entry == Entry::Folder, matches!(entry, Entry::Link(_)))
}

impl FileSystem for TreeFileSystem {
    fn new() -> Self {
        unreachable!("every resolver is given its file system")
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (real, _) = self.locate(path, true)?;
        let bytes = self.tree.read_manifest(&real)?;
        let changes = self.changes_to(path, &real);
        Ok(changes.and_then(|changes| change_fields(&bytes, changes)).unwrap_or(bytes))
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        String::from_utf8(self.read(path)?).map_err(io::Error::other)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.locate(path, true).map(metadata_of)
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.locate(path, false).map(metadata_of)
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        match self.locate(path, false)?.1 {
            Entry::Link(target) => Ok(target.into()),
            _ => Err(io::Error::from(io::ErrorKind::InvalidInput).into()),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.locate(path, true)?.0.into())
    }
}
