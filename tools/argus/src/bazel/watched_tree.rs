//! Notes all that resolution finds on the disk. A link must find the same, even where no module comes
//! of it: the folder of a missing file, a root without mocks, the base of a `tsconfig.json`.

use std::{collections::BTreeSet, io, sync::Mutex};

use argus_core::digest::Digest;
use argus_resolve::{DiskTree, Entry, Listing, SourceTree};

pub(super) struct WatchedTree {
    pub(super) disk: DiskTree,
    /// Absolute paths.
    pub(super) found: Mutex<BTreeSet<String>>,
}

impl SourceTree for WatchedTree {
    fn root(&self) -> &str {
        self.disk.root()
    }

    fn list(&self, folder: &str) -> Listing {
        self.disk.list(folder)
    }

    fn entry(&self, folder: &str, name: &str) -> Option<Entry> {
        let entry = self.disk.entry(folder, name)?;
        self.found.lock().unwrap().insert(format!("{folder}/{name}"));
        Some(entry)
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        self.disk.read(file)
    }

    fn known_digest(&self, file: &str) -> Option<Digest> {
        self.disk.known_digest(file)
    }
}
