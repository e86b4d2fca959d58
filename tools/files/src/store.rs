//! A bounded cache of things that can be recomputed.

use std::{
    collections::HashMap,
    fs::{self, DirBuilder, File, Permissions},
    io::{self, Read, Write},
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, SystemTime},
};

use argus_core::digest::Digest;
use serde::{Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

use crate::Stamp;

/// Names the folder of the entries. A new name removes all that was stored under the old one.
const LAYOUT: &str = "v2";
const OWNER_ONLY: u32 = 0o700;
const MAX_MEMORY_BYTES: u64 = 512 << 20;
const CHECKSUM_BYTES: usize = 16;
/// An entry's modification time records its last use, to this precision.
const USE_PRECISION: Duration = Duration::from_hours(1);

type Memory = Mutex<HashMap<Digest, Vec<u8>>>;

/// Entries are written atomically and carry a checksum of their key and bytes, so a damaged
/// one is a miss. A cache that cannot be written only makes the next run slower.
#[derive(Clone, Debug, Default)]
pub struct Store {
    folder: Option<PathBuf>,
    memory: Option<Arc<Memory>>,
    bytes_written: Arc<AtomicU64>,
    first_failure: Arc<OnceLock<io::Error>>,
}

/// The second of a stored pair.
pub struct Second {
    bytes: Vec<u8>,
    start: usize,
}

impl Second {
    pub fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        postcard::from_bytes(&self.bytes[self.start..]).ok()
    }
}

impl Store {
    /// Closes the store to other users, and removes the entries of earlier layouts, which held
    /// secrets as plain text.
    pub fn new(folder: &Path) -> Self {
        // Only this subfolder is ever changed: the user may keep other things beside it.
        let own = folder.join("argus-store");
        fs::set_permissions(&own, Permissions::from_mode(OWNER_ONLY)).ok();
        for earlier in list(own.clone()).filter(|entry| entry.file_name() != LAYOUT) {
            fs::remove_dir_all(earlier.path()).ok();
        }
        Self { folder: Some(own.join(LAYOUT)), ..Self::default() }
    }

    /// For a long-lived process with no folder of its own. It starts over when it is full.
    pub fn in_memory() -> Self {
        Self { memory: Some(Arc::default()), ..Self::default() }
    }

    /// Holds nothing.
    pub fn disabled() -> Self {
        Self::default()
    }

    pub fn is_disabled(&self) -> bool {
        self.folder.is_none() && self.memory.is_none()
    }

    pub fn get_bytes(&self, key: Digest) -> Option<Vec<u8>> {
        if let Some(memory) = &self.memory {
            return memory.lock().ok()?.get(&key).cloned();
        }
        let mut file = File::open(self.path(key)?).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let length = bytes.len().checked_sub(CHECKSUM_BYTES)?;
        if bytes[length..] != *checksum(key, &bytes[..length]).as_ref() {
            return None;
        }
        note_use(&file).ok()?;
        bytes.truncate(length);
        Some(bytes)
    }

    pub fn put_bytes(&self, key: Digest, bytes: &[u8]) {
        if let Some(Ok(mut entries)) = self.memory.as_deref().map(Mutex::lock) {
            let length = bytes.len() as u64;
            if self.bytes_written.fetch_add(length, Ordering::Relaxed) > MAX_MEMORY_BYTES {
                entries.clear();
                self.bytes_written.store(length, Ordering::Relaxed);
            }
            entries.insert(key, bytes.into());
        }
        if let Some(path) = self.path(key) {
            if let Err(error) = write_entry(&path, &[bytes, checksum(key, bytes).as_ref()].concat())
            {
                self.first_failure.get_or_init(|| error);
            }
            self.bytes_written.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        }
    }

    /// Why an entry could not be written, if one could not.
    pub fn failure(&self) -> Option<&io::Error> {
        self.first_failure.get()
    }

    /// Whether the disk has an entry, which may yet turn out to be damaged.
    pub fn has(&self, key: Digest) -> bool {
        self.path(key).is_some_and(|path| path.exists())
    }

    /// Gives a sound entry a second name, so that it need not be copied. The file there may hold a
    /// checksum after the entry's bytes. Gives whether the store had the entry, and that worked.
    pub fn export(&self, key: Digest, name: &Path) -> bool {
        let Some(bytes) = self.get_bytes(key) else {
            // Without this, `has` would keep a damaged entry from being made again.
            self.remove(key);
            return false;
        };
        // A link cannot leave its file system.
        self.path(key).is_some_and(|path| fs::hard_link(path, name).is_ok())
            || fs::write(name, bytes).is_ok()
    }

    pub fn remove(&self, key: Digest) {
        if let Some(path) = self.path(key) {
            fs::remove_file(path).ok();
        }
    }

    /// The encoding is not self-describing: `T` must not use `flatten`, `skip` or JSON values.
    pub fn get<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        postcard::from_bytes(&self.get_bytes(key)?).ok()
    }

    /// Reads the first of a pair, so that work on it can start while the second is decoded.
    pub fn get_first<T: DeserializeOwned>(&self, key: Digest) -> Option<(T, Second)> {
        let bytes = self.get_bytes(key)?;
        let (first, rest) = postcard::take_from_bytes(&bytes).ok()?;
        let start = bytes.len() - rest.len();
        Some((first, Second { bytes, start }))
    }

    pub fn put<T: Serialize>(&self, key: Digest, value: &T) {
        if !self.is_disabled() {
            self.put_bytes(key, &postcard::to_stdvec(value).expect("entries have known lengths"));
        }
    }

    /// What `learn` finds out about a file. It is called again only when the file's stamp changes.
    pub fn about_file<T: Serialize + DeserializeOwned, E>(
        &self,
        topic: &str,
        path: &Path,
        learn: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let key = Stamp::of(path).map(|stamp| Digest::of_json(&(topic, path.to_str(), stamp)));
        if let Some(known) = key.and_then(|key| self.get(key)) {
            return Ok(known);
        }
        learn().inspect(|learnt| key.into_iter().for_each(|key| self.put(key, learnt)))
    }

    /// Removes the least recently used entries until the store is within `limit` bytes.
    /// Listing a large store is slow, so it waits until a sixteenth of that has been written.
    pub fn prune(&self, limit: u64) {
        let written = self.bytes_written.swap(0, Ordering::Relaxed);
        if written == 0 {
            return;
        }
        let tally = Digest::of("bytes written since the last prune");
        let unchecked = self.get::<u64>(tally).unwrap_or(0) + written;
        let is_due = unchecked > limit / 16;
        if is_due {
            let mut entries = self.entries();
            entries.sort();
            let mut size: u64 = entries.iter().map(|(_, length, _)| length).sum();
            for (_, length, path) in entries {
                if size > limit - limit / 16 && fs::remove_file(path).is_ok() {
                    size -= length;
                }
            }
        }
        self.put(tally, &if is_due { 0 } else { unchecked });
        self.bytes_written.store(0, Ordering::Relaxed);
    }

    pub fn clear(&self) -> io::Result<()> {
        self.folder.iter().filter(|folder| folder.exists()).try_for_each(fs::remove_dir_all)
    }

    pub fn size(&self) -> u64 {
        self.entries().iter().map(|(_, length, _)| length).sum()
    }

    fn entries(&self) -> Vec<(SystemTime, u64, PathBuf)> {
        let shards = self.folder.clone().into_iter().flat_map(list);
        shards
            .flat_map(|shard| list(shard.path()))
            .filter_map(|entry| {
                let metadata = entry.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len(), entry.path()))
            })
            .collect()
    }

    fn path(&self, key: Digest) -> Option<PathBuf> {
        let name = key.to_string();
        Some(self.folder.as_ref()?.join(&name[..1]).join(&name[1..]))
    }
}

fn list(folder: PathBuf) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// In one step, and for the owner alone.
fn write_entry(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let shard = path.parent().expect("an entry is in a shard");
    if !shard.exists() {
        // The folder that the user named keeps the usual mode, as it may hold other things.
        shard.ancestors().nth(3).map_or(Ok(()), fs::create_dir_all)?;
        DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(shard)?;
    }
    let mut file = NamedTempFile::new_in(shard)?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

fn checksum(key: Digest, bytes: &[u8]) -> Digest {
    Digest::builder().part(key).part(bytes).finish()
}

fn note_use(file: &File) -> io::Result<()> {
    if file.metadata()?.modified()?.elapsed().is_ok_and(|age| age > USE_PRECISION) {
        file.set_modified(SystemTime::now()).ok();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_entry_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let (store, key) = (Store::new(folder.path()), Digest::of("key"));
        store.put_bytes(key, b"bytecode");
        assert_eq!(store.get_bytes(key).unwrap(), b"bytecode");

        let path = store.path(key).unwrap();
        let whole = fs::read(&path).unwrap();
        for damaged in [&whole[..5], &whole[1..], &[b"B", &whole[1..]].concat()] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(store.get_bytes(key), None);
            assert!(!store.export(key, &folder.path().join("exported")));
        }
    }

    #[test]
    fn an_export_checks_a_large_entry_to_its_end() {
        let folder = tempfile::tempdir().unwrap();
        let (store, key) = (Store::new(folder.path()), Digest::of("key"));
        let bytes = vec![7; 40_000];
        store.put_bytes(key, &bytes);
        assert_eq!(store.get_bytes(key).as_ref(), Some(&bytes));
        assert!(store.export(key, &folder.path().join("sound")));
        assert!(fs::read(folder.path().join("sound")).unwrap().starts_with(&bytes));

        let mut damaged = fs::read(store.path(key).unwrap()).unwrap();
        damaged[bytes.len() - 1] = 8;
        fs::write(store.path(key).unwrap(), damaged).unwrap();
        assert!(!store.export(key, &folder.path().join("damaged")));
    }

    #[test]
    fn pruning_drops_the_oldest_entries() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path());
        let key = |index: u64| Digest::of(index.to_le_bytes());
        for index in 0..10 {
            store.put_bytes(key(index), &[0; 1000]);
            let file = File::open(store.path(key(index)).unwrap()).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(index)).unwrap();
        }

        store.prune(4000);

        assert!(store.size() <= 4000);
        assert!(store.get_bytes(key(9)).is_some());
        assert!(store.get_bytes(key(0)).is_none());
    }
}
