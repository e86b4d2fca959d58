//! The files and the packages that Metro sees.

use std::sync::{Arc, RwLock};

use argus_core::{metro::MetroConfig, names, pattern::Pattern};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use crate::{
    Entry, ResolveError, SourceTree,
    file_system::{locate, parse_manifest},
};

pub(super) struct Package {
    /// Its real folder.
    pub(super) root: String,
    pub(super) manifest: Map<String, Value>,
}

/// By the path as it was asked for.
type Memo<T> = RwLock<FxHashMap<String, Option<T>>>;

pub(super) struct Files {
    pub(super) tree: Arc<dyn SourceTree>,
    blocked: Vec<Pattern>,
    folders: Memo<Arc<str>>,
    packages: Memo<Arc<Package>>,
}

fn recall<T: Clone>(memo: &Memo<T>, path: &str, find: impl FnOnce() -> Option<T>) -> Option<T> {
    if let Some(known) = memo.read().unwrap().get(path) {
        return known.clone();
    }
    let found = find();
    memo.write().unwrap().insert(path.into(), found.clone());
    found
}

impl Files {
    pub(super) fn new(
        tree: Arc<dyn SourceTree>,
        config: &MetroConfig,
    ) -> Result<Self, ResolveError> {
        let blocked =
            config.block_list.iter().map(|(text, flags)| Pattern::with_flags(text, flags));
        let blocked = blocked.collect::<Result<_, _>>()?;
        Ok(Self { tree, blocked, folders: Memo::default(), packages: Memo::default() })
    }

    /// The real path, if it is a folder.
    pub(super) fn folder(&self, path: &str) -> Option<Arc<str>> {
        recall(&self.folders, path, || match locate(&*self.tree, path, true)? {
            (real, Entry::Folder) => Some(real.into()),
            _ => None,
        })
    }

    /// The real path, if it is a file that the config does not block.
    pub(super) fn file(&self, path: &str) -> Option<String> {
        let (folder, name) = path.rsplit_once('/')?;
        let folder = self.folder(folder)?;
        let path = || format!("{}/{name}", folder.trim_end_matches('/'));
        let (real, entry) = match self.tree.entry(&folder, name)? {
            Entry::Link(_) => locate(&*self.tree, &path(), true)?,
            entry => (path(), entry),
        };
        let is_blocked = || self.blocked.iter().any(|pattern| pattern.is_match(&real));
        (entry == Entry::File && !is_blocked()).then_some(real)
    }

    /// The package whose own folder this is.
    pub(super) fn package_in(&self, folder: &str) -> Option<Arc<Package>> {
        recall(&self.packages, folder, || {
            let path = self.file(&format!("{folder}/package.json"))?;
            let manifest =
                parse_manifest(&self.tree.read_manifest(&path).ok()?).unwrap_or_default();
            Some(Arc::new(Package { root: self.folder(folder)?.to_string(), manifest }))
        })
    }

    pub(super) fn package_at(&self, path: &str) -> Option<Arc<Package>> {
        self.package_with_rest(path).map(|(package, _)| package)
    }

    /// The nearest package at or above `path`, which need not exist, and the path from there.
    pub(super) fn package_with_rest<'p>(&self, path: &'p str) -> Option<(Arc<Package>, &'p str)> {
        let mut folder = path;
        while !folder.is_empty() && !folder.ends_with("/node_modules") {
            if let Some(package) = self.package_in(folder) {
                return Some((package, path[folder.len()..].trim_start_matches('/')));
            }
            folder = names::parent(folder);
        }
        None
    }
}
