//! Shows a [`SourceTree`] to `oxc_resolver`, which then sees nothing else.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use oxc_resolver::{FileMetadata, FileSystem, ResolveError};
use serde_json::{Map, Value};

use crate::{Entry, SourceTree};

/// Linux's limit, past which a chain of links counts as a loop.
const MOST_LINKS: usize = 40;

pub(super) struct TreeFileSystem {
    pub(super) tree: Arc<dyn SourceTree>,
    pub(super) ignore_exports_of: Vec<String>,
}

/// The path with its links followed, and what stands there.
pub(crate) fn locate(
    tree: &dyn SourceTree,
    path: &str,
    follow_last: bool,
) -> Option<(String, Entry)> {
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
    fn locate(&self, path: &Path, follow_last: bool) -> io::Result<(String, Entry)> {
        let found = path.to_str().and_then(|path| locate(&*self.tree, path, follow_last));
        found.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn without_ignored_exports(&self, path: &Path, bytes: &[u8]) -> Option<Vec<u8>> {
        let folder = path.parent().filter(|_| path.ends_with("package.json"))?;
        self.ignore_exports_of.iter().find(|package| folder.ends_with(package))?;
        let mut manifest: Map<String, Value> = serde_json::from_slice(bytes).ok()?;
        manifest.remove("exports")?;
        serde_json::to_vec(&manifest).ok()
    }
}

fn metadata_of((_, entry): (String, Entry)) -> FileMetadata {
    FileMetadata::new(entry == Entry::File, entry == Entry::Folder, matches!(entry, Entry::Link(_)))
}

impl FileSystem for TreeFileSystem {
    fn new() -> Self {
        unreachable!("every resolver is given its file system")
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.tree.read_manifest(&self.locate(path, true)?.0)?;
        Ok(self.without_ignored_exports(path, &bytes).unwrap_or(bytes))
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
