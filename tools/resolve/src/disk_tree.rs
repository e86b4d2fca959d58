//! The real file system, with a record of everything that was seen in it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs::{self, FileType},
    io,
    mem::take,
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use argus_core::digest::Digest;
use argus_files::{Base, Stamp};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    Entry, Listing, ResolveError, SourceTree,
    tree::{digest_of, find_entry},
};

/// What a run saw of the disk. While it still holds, so does every import that it resolved.
#[derive(Default, Serialize, Deserialize)]
pub struct Observations {
    listings: BTreeMap<String, (Option<Stamp>, Digest)>,
    /// The folders above the root are busy with unrelated files, so only these names count. A
    /// package manager's own files are here too.
    probes: BTreeMap<String, Option<Entry>>,
    /// `package.json`, `tsconfig.json` and the other files that the resolver read.
    manifests: BTreeMap<String, Option<Digest>>,
    files: FxHashMap<String, (Stamp, Digest)>,
    /// Warnings, by the module that they are about.
    remarks: BTreeMap<String, String>,
    /// An import failed for a reason that is not on the disk.
    must_resolve_again: bool,
}

pub struct DiskTree {
    root: String,
    base: Base,
    listings: Mutex<HashMap<String, Listing>>,
    seen: Mutex<Observations>,
    /// Whether anything was seen that is not saved yet.
    pub has_new_observations: AtomicBool,
}

impl DiskTree {
    pub fn open(root: &Path, seen: Observations) -> Result<Self, ResolveError> {
        let real = root.canonicalize().ok().and_then(|path| path.to_str().map(String::from));
        let real = real.ok_or_else(|| ResolveError::Root(root.into()))?;
        Ok(Self {
            base: Base::open(Path::new(&real)),
            root: real,
            listings: Mutex::default(),
            seen: Mutex::new(seen),
            has_new_observations: AtomicBool::new(false),
        })
    }

    /// Whether every import would resolve as it did. If not, it forgets how they did.
    pub fn resolves_as_before(&self) -> bool {
        let (mut listings, probes, manifests, must_resolve_again) = {
            let seen = &mut *self.seen.lock().unwrap();
            let Observations { listings, probes, manifests, must_resolve_again, .. } = seen;
            (take(listings), take(probes), take(manifests), take(must_resolve_again))
        };
        let holds = !must_resolve_again
            && listings.par_iter_mut().all(|(folder, (stamp, digest))| {
                self.base.is_current(*stamp, folder) || {
                    self.has_new_observations.store(true, Ordering::Relaxed);
                    *stamp = Stamp::of(Path::new(folder));
                    *digest == Digest::of_json(&read_listing(folder))
                }
            })
            && probes.iter().all(|(path, entry)| probe(path) == *entry)
            && manifests.par_iter().all(|(file, digest)| digest_of(self, file) == *digest);
        let seen = &mut *self.seen.lock().unwrap();
        if holds {
            (seen.listings, seen.probes, seen.manifests) = (listings, probes, manifests);
        } else {
            seen.remarks.clear();
        }
        holds
    }

    pub fn with_observations<T>(&self, read: impl FnOnce(&Observations) -> T) -> T {
        read(&self.seen.lock().unwrap())
    }

    /// `update` says whether it changed anything.
    fn record(&self, update: impl FnOnce(&mut Observations) -> bool) {
        self.has_new_observations
            .fetch_or(update(&mut self.seen.lock().unwrap()), Ordering::Relaxed);
    }
}

fn insert_first<T>(seen: &mut BTreeMap<String, T>, path: &str, value: T) -> bool {
    !seen.contains_key(path) && seen.insert(path.into(), value).is_none()
}

impl Observations {
    pub fn folders(&self) -> impl Iterator<Item = &String> {
        self.listings.keys()
    }

    /// The entries that were looked for without a listing of their folder.
    pub fn probed(&self) -> impl Iterator<Item = &String> {
        self.probes.keys()
    }

    pub fn has_manifest(&self, path: &str) -> bool {
        self.manifests.contains_key(path)
    }

    /// The warnings about the modules that a run reaches, each once.
    pub fn warnings(&self, is_reached: impl Fn(&str) -> bool) -> BTreeSet<String> {
        let relevant = self.remarks.iter().filter(|(module, _)| is_reached(module));
        relevant.map(|(_, warning)| warning.clone()).collect()
    }
}

impl SourceTree for DiskTree {
    fn root(&self) -> &str {
        &self.root
    }

    fn list(&self, folder: &str) -> Listing {
        if let Some(listing) = self.listings.lock().unwrap().get(folder) {
            return listing.clone();
        }
        let stamp = Stamp::of(Path::new(folder));
        let listing = read_listing(folder);
        let digest = Digest::of_json(&listing);
        // The first sight stands, so a change during the run is noticed by the next one.
        self.record(|seen| insert_first(&mut seen.listings, folder, (stamp, digest)));
        self.listings.lock().unwrap().entry(folder.into()).or_insert(listing).clone()
    }

    fn entry(&self, folder: &str, name: &str) -> Option<Entry> {
        // Every run looks for a package manager's own files, and that folder is slow to list.
        let is_of_package_manager = name.starts_with('.') && folder.ends_with("/node_modules");
        if !Path::new(&self.root).starts_with(folder) && !is_of_package_manager {
            return find_entry(&self.list(folder), name);
        }
        let path = format!("{}/{name}", folder.trim_end_matches('/'));
        if let Some(entry) = self.seen.lock().unwrap().probes.get(&path) {
            return entry.clone();
        }
        let entry = probe(&path);
        self.record(|seen| insert_first(&mut seen.probes, &path, entry.clone()));
        entry
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        let stamp = Stamp::of(Path::new(file));
        let bytes = fs::read(file)?;
        if let Some(stamp) = stamp {
            let sight = (stamp, Digest::of(&bytes));
            self.record(|seen| seen.files.insert(file.into(), sight) != Some(sight));
        }
        Ok(bytes)
    }

    fn read_manifest(&self, file: &str) -> io::Result<Vec<u8>> {
        let bytes = self.read(file);
        let digest = bytes.as_ref().ok().map(Digest::of);
        self.record(|seen| insert_first(&mut seen.manifests, file, digest));
        bytes
    }

    fn known_digest(&self, file: &str) -> Option<Digest> {
        let (stamp, digest) = *self.seen.lock().unwrap().files.get(file)?;
        self.base.is_current(Some(stamp), file).then_some(digest)
    }

    fn remark(&self, module: &str, warning: String) {
        self.record(|seen| insert_first(&mut seen.remarks, module, warning));
    }

    fn afresh(&self) -> Option<Arc<dyn SourceTree>> {
        Some(Arc::new(Self::open(Path::new(&self.root), Observations::default()).ok()?))
    }

    fn resolve_again_next_time(&self) {
        self.seen.lock().unwrap().must_resolve_again = true;
    }
}

fn read_listing(folder: &str) -> Listing {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
        let kind = classify(&entry.path(), entry.file_type().ok()?)?;
        Some((entry.file_name().into_string().ok()?, kind))
    });
    entries.collect::<BTreeMap<_, _>>().into_iter().collect()
}

fn probe(path: &str) -> Option<Entry> {
    classify(Path::new(path), fs::symlink_metadata(path).ok()?.file_type())
}

/// A pipe or a device is no source: reading one might never end.
fn classify(path: &Path, kind: FileType) -> Option<Entry> {
    if kind.is_symlink() {
        Some(Entry::Link(fs::read_link(path).ok()?.to_str()?.into()))
    } else if kind.is_dir() {
        Some(Entry::Folder)
    } else {
        kind.is_file().then_some(Entry::File)
    }
}
