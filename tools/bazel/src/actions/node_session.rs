//! Node in a copy of the tools and of the project's own files, with what it has seen there.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
};

use argus_config::without_ranges;
use argus_core::{digest::Digest, names, ports::Preprocessor};
use argus_files::{ScratchFolder, write_atomic};
use argus_resolve::{
    DiskTree, Observations,
    tree::{Entry, SourceTree, find_entry, path_of},
};
use serde::{Deserialize, Serialize};

const MANIFEST: &str = "package.json";

#[derive(Default)]
pub(super) struct Session {
    pub(super) running: OnceLock<Result<Running, String>>,
    /// Babel remembers which config holds in a folder, so each stays as Node first saw it.
    pub(super) folders: Mutex<BTreeMap<String, Digest>>,
    /// The files that Node was asked about. Each is written afresh for its question.
    pub(super) asked: Mutex<BTreeSet<String>>,
    seen: Mutex<BTreeMap<Look, Digest>>,
}

pub(super) struct Running {
    // This is dropped first, so that Node stops before its folder goes.
    pub(super) preprocessor: Box<dyn Preprocessor>,
    pub(super) root: PathBuf,
    pub(super) _folder: ScratchFolder,
}

/// At one of the project's own files or folders, such as a plugin's at `.env`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Look {
    Exists(String),
    Read(String),
    List(String),
}

impl Look {
    /// It only lists folders, so a declared tree notes no miss.
    pub(super) fn view(&self, tree: &dyn SourceTree) -> Digest {
        let entry = |name: &str| {
            let (folder, child) = name.rsplit_once('/').unwrap_or(("", name));
            find_entry(&tree.list(&path_of(tree, folder)), child)
        };
        match self {
            Self::Exists(name) => Digest::of_json(&entry(name)),
            Self::Read(name) => Digest::of_json(&read_for_node(tree, name).map(Digest::of)),
            Self::List(folder) => {
                let listing = tree.list(&path_of(tree, folder));
                let own: Vec<_> =
                    listing.iter().filter(|(name, _)| name != "node_modules").collect();
                Digest::of_json(&own)
            }
        }
    }
}

impl Session {
    /// All that Node has looked at beyond the tools, each as it first was. That is as `known` has
    /// it, if the copy was made from there.
    pub(super) fn looks(
        &self,
        tools: &dyn SourceTree,
        known: Option<&dyn SourceTree>,
    ) -> Vec<(Look, Digest)> {
        let Some(Ok(Running { preprocessor, root, .. })) = self.running.get() else {
            return Vec::new();
        };
        let Ok(copy) = DiskTree::open(root, Observations::default()) else { return Vec::new() };
        let (asked, folders) = (self.asked.lock().unwrap(), self.folders.lock().unwrap());
        let own = |path: &PathBuf| {
            let name = path.strip_prefix(root).ok()?.to_str()?;
            names::is_first_party(&format!("{name}/")).then(|| name.to_owned())
        };
        let counts = |name: &String| {
            !steers_babel(name)
                && !asked.contains(name)
                && !folders.contains_key(name)
                && !tools.has_content(&path_of(tools, name))
        };
        let inputs = preprocessor.inputs();
        let looks = (inputs.files.iter().filter_map(own).filter(counts).map(Look::Exists))
            .chain(inputs.read_files.iter().filter_map(own).filter(counts).map(Look::Read))
            .chain(inputs.listed_folders.iter().filter_map(own).map(Look::List));
        let mut seen = self.seen.lock().unwrap();
        for look in looks {
            seen.entry(look).or_insert_with_key(|look| look.view(known.unwrap_or(&copy)));
        }
        seen.clone().into_iter().collect()
    }
}

/// Whether the file tells Babel which config holds in its folder.
pub(super) fn steers_babel(name: &str) -> bool {
    name.rsplit('/').next().is_some_and(|file| file == MANIFEST || file.starts_with(".babelrc"))
}

/// Node is not shown the versions that the project asks for, so that a bump keeps its answers.
pub(super) fn read_for_node(tree: &dyn SourceTree, name: &str) -> Option<Vec<u8>> {
    let bytes = tree.read(&path_of(tree, name)).ok()?;
    let is_own_manifest = names::is_first_party(name) && Path::new(name).ends_with(MANIFEST);
    let plain = is_own_manifest.then(|| without_ranges(&bytes)).flatten();
    Some(plain.map_or(bytes, String::into_bytes))
}

pub(super) fn write_if_changed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|now| now == bytes) {
        return Ok(());
    }
    write_atomic(path, bytes).map_err(io::Error::other)
}

/// Those in and below `folder`.
pub(super) fn write_own_files(tree: &dyn SourceTree, folder: &str, root: &Path) -> io::Result<()> {
    for (child, entry) in tree.list(&path_of(tree, folder)).iter() {
        let name = names::join(folder, child);
        if *entry == Entry::Folder && child != "node_modules" {
            write_own_files(tree, &name, root)?;
        } else if *entry == Entry::File && tree.has_content(&path_of(tree, &name)) {
            write_if_changed(&root.join(&name), &read_for_node(tree, &name).unwrap_or_default())?;
        }
    }
    Ok(())
}
