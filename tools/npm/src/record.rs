//! What a lock file leaves open: where the install differs from our layout, and missing hashes.

use std::collections::BTreeMap;

use argus_core::{
    digest::Digest,
    format::{self, Format},
};
use argus_files::FileError;
use serde::{Deserialize, Serialize};

use crate::{
    error::{LockError, RECORD_FILE},
    folder::Folder,
    graph::{Graph, Package, Source},
    layout::{Children, child},
};

/// Each entry is an object, so that a line which never changes parts it from the next. Git then
/// merges changes to two neighbours.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub places: BTreeMap<String, Held>,
    pub tarballs: BTreeMap<String, Hash>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Held {
    /// `None` where nothing is installed.
    pub package: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Hash {
    pub integrity: String,
}

impl Format for Record {
    const NAME: &'static str = "argus-installed";
    const VERSION: u32 = 1;
}

/// For a tarball without a hash, its key in the record and what `npm` calls it.
pub(crate) fn unhashed(package: &Package) -> Option<(String, String)> {
    let Source::Download { url, integrity } = &package.source else { return None };
    if !integrity.is_empty() {
        return None;
    }
    if url.is_empty() {
        return Some((package.id(), package.id()));
    }
    // Another URL may hold other files under the same version, and the record names no host.
    let key = format!("{} from {:.8}", package.id(), Digest::of(url).to_string());
    (url.starts_with("https://") || url.starts_with("http://")).then(|| (key, url.clone()))
}

/// The packages that may lie in a `node_modules`, by id. Of several, the one most surely installed.
pub(crate) fn by_id(graph: &Graph) -> BTreeMap<String, &Package> {
    let mut packages: Vec<_> = graph.packages.values().collect();
    packages.sort_by_key(|it| it.presence);
    packages.into_iter().rev().map(|it| (it.id(), it)).collect()
}

impl Record {
    pub(crate) fn read(folder: &mut Folder) -> Result<Self, LockError> {
        let text = folder.text_if_any(RECORD_FILE)?;
        let path = folder.root.join(RECORD_FILE);
        let read = if text.is_empty() { Ok(Self::default()) } else { format::decode(&text) };
        Ok(read.map_err(|source| FileError::Format { path, source })?)
    }

    /// Empty if there is nothing to record.
    pub(crate) fn text(&self) -> String {
        let text =
            serde_json::to_string_pretty(&format::tagged(self)).expect("the keys are strings");
        if *self == Self::default() { String::new() } else { text + "\n" }
    }

    pub(crate) fn source_of(&self, package: &Package) -> Source {
        match (&package.source, unhashed(package).and_then(|it| self.tarballs.get(&it.0))) {
            (Source::Download { url, .. }, Some(hash)) => Source::download(url, &hash.integrity),
            (source, _) => source.clone(),
        }
    }

    /// Gives a sentence for each entry of the folder that names no package of `known`.
    pub(crate) fn correct<'g>(
        &self,
        known: &BTreeMap<String, &'g Package>,
        folder: &str,
        children: &mut Children<'g>,
    ) -> Vec<String> {
        let start = child(folder, "");
        let inside = self
            .places
            .range(start.clone()..)
            .map_while(|(it, held)| Some((it.strip_prefix(&start)?, held)));
        let mut unknown = Vec::new();
        for (name, held) in inside.filter(|it| !it.0.contains("/node_modules/")) {
            children.remove(name);
            match held.package.as_ref().map(|id| known.get(id).ok_or(id)) {
                Some(Ok(package)) => children.extend([(name.to_owned(), *package)]),
                Some(Err(id)) => {
                    unknown.push(format!("it has {id} at {start}{name}, which is not locked"));
                }
                None => {}
            }
        }
        unknown
    }
}
