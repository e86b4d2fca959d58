//! npm tarballs, unpacked in memory when an import first reaches them.

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use argus_core::{digest::Digest, names};
use flate2::read::GzDecoder;
use rustc_hash::FxHashMap;

use argus_resolve::tree::Entry;

const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// Above this, a file that is no code is most likely a program, which a test does not read.
const LARGE_FILE_BYTES: u64 = 1 << 20;
const MAX_CACHED_BYTES: u64 = 1 << 30;

pub(super) struct Archive {
    path: PathBuf,
    /// A file that was passed over has no content here.
    files: BTreeMap<String, Option<(Digest, Vec<u8>)>>,
    /// Of files and folders. Resolution asks for far more names than it reads.
    entries: FxHashMap<String, Entry>,
    bytes: u64,
}

impl Archive {
    fn unpack(tarball: &Path, is_kept: impl Fn(&str, u64) -> bool) -> io::Result<Self> {
        let (files, entries) = Default::default();
        let mut archive = Self { path: tarball.into(), files, entries, bytes: 0 };
        for entry in tar::Archive::new(GzDecoder::new(File::open(tarball)?)).entries()? {
            let mut entry = entry?;
            // As npm does, drop the top folder whatever it is called, and keep plain files only.
            let path = names::join("", &String::from_utf8_lossy(&entry.path_bytes()));
            let Some((top, name)) = path.split_once('/') else { continue };
            if top == ".." || !entry.header().entry_type().is_file() {
                continue;
            }
            archive.bytes = archive.bytes.saturating_add(entry.size());
            if archive.bytes > MAX_UNPACKED_BYTES {
                return Err(io::Error::other("it unpacks to more than 1 GiB"));
            }
            let mut kept = None;
            if is_kept(name, entry.size()) {
                let mut content = Vec::with_capacity(entry.size().try_into().unwrap_or_default());
                entry.read_to_end(&mut content)?;
                kept = Some((Digest::of(&content), content));
            }
            for (end, _) in name.match_indices('/') {
                archive.entries.entry(name[..end].into()).or_insert(Entry::Folder);
            }
            archive.entries.insert(name.into(), Entry::File);
            archive.files.insert(name.to_owned(), kept);
        }
        Ok(archive)
    }

    pub(super) fn list(&self, folder: &str) -> BTreeMap<String, Entry> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from_prefix = self.files.range(prefix.clone()..);
        from_prefix
            .map_while(|(name, _)| name.strip_prefix(&prefix))
            .map(|rest| match rest.split_once('/') {
                Some((child, _)) => (child.to_owned(), Entry::Folder),
                None => (rest.to_owned(), Entry::File),
            })
            .collect()
    }

    pub(super) fn entry(&self, name: &str) -> Option<Entry> {
        self.entries.get(name).cloned()
    }

    pub(super) fn read(&self, file: &str) -> Option<Vec<u8>> {
        match self.files.get(file)? {
            Some((_, content)) => Some(content.clone()),
            None => Self::unpack(&self.path, |name, _| name == file)
                .ok()?
                .files
                .remove(file)?
                .map(|it| it.1),
        }
    }

    pub(super) fn digest(&self, file: &str) -> Option<Digest> {
        self.files.get(file)?.as_ref().map(|(digest, _)| *digest)
    }
}

/// The tarballs that a worker has unpacked, by digest.
#[derive(Clone, Default)]
pub struct ArchiveCache(Arc<Mutex<HashMap<Digest, Arc<Archive>>>>);

impl ArchiveCache {
    /// `is_for_test` leaves large files in the tarball until one is read.
    pub(super) fn open(
        &self,
        path: &Path,
        digest: Option<Digest>,
        is_for_test: bool,
    ) -> io::Result<Arc<Archive>> {
        let lock = || self.0.lock().expect("nothing panics while holding the lock");
        if let Some(archive) = digest.and_then(|digest| lock().get(&digest).cloned()) {
            return Ok(archive);
        }
        let is_kept =
            |name: &str, bytes| !is_for_test || bytes < LARGE_FILE_BYTES || names::is_code(name);
        let archive = Arc::new(Archive::unpack(path, is_kept)?);
        if let Some(digest) = digest {
            let mut cached = lock();
            if cached.values().map(|archive| archive.bytes).sum::<u64>() > MAX_CACHED_BYTES {
                cached.clear();
            }
            cached.insert(digest, Arc::clone(&archive));
        }
        Ok(archive)
    }
}
