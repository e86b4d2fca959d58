//! A `package-lock.json`, which lists each package at its location.

use std::collections::BTreeMap;

use argus_core::names;
use serde::Deserialize;
use serde_json::Value;

use super::common::{Ranges, Words, words};
use crate::{
    error::LockError,
    folder::Folder,
    graph::{Graph, Linker, Package, Source, platforms_for},
    layout::{find, outer_folders},
};

#[derive(Deserialize)]
struct Lock {
    packages: Option<BTreeMap<String, Entry>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "these are npm's fields")]
struct Entry {
    name: Option<String>,
    version: String,
    resolved: String,
    integrity: String,
    link: bool,
    dev: bool,
    optional: bool,
    in_bundle: bool,
    bundle_dependencies: Value,
    dependencies: Ranges,
    dev_dependencies: Ranges,
    optional_dependencies: Ranges,
    peer_dependencies: Ranges,
    os: Option<Words>,
    cpu: Option<Words>,
    libc: Option<Words>,
}

fn source(entries: &BTreeMap<String, Entry>, location: &str) -> Source {
    let entry = &entries[location];
    // npm also marks what the project itself would bundle, and those have tarballs of their own.
    let bundles = |outer: &str| {
        !names::is_first_party(outer)
            && entries.get(outer).is_some_and(|it| !it.bundle_dependencies.is_null())
    };
    if entry.link {
        Source::Link { path: names::join("", &entry.resolved) }
    } else if names::is_first_party(location)
        || location.starts_with("../")
        || entry.in_bundle && outer_folders(location).any(bundles)
    {
        Source::Provided
    } else if let Some(path) = entry.resolved.strip_prefix("file:") {
        Source::on_disk(names::join("", path), true)
    } else {
        Source::download(&entry.resolved, &entry.integrity)
    }
}

pub(super) fn read(folder: &mut Folder, lock: &str, dev: bool) -> Result<Graph, LockError> {
    let mut entries = folder.json::<Lock>(lock)?.packages.ok_or_else(|| LockError::Version {
        path: folder.root.join(lock),
        expected: "a package-lock.json of version 2 or 3",
        fix: "`npm install --package-lock-only --lockfile-version 3`",
    })?;
    entries.retain(|_, entry| dev || !entry.dev);
    let mut graph = Graph { linker: Linker::Listed, ..Graph::default() };
    for (location, entry) in &entries {
        let name =
            entry.name.as_deref().or_else(|| names::package_of(location)).unwrap_or_default();
        let edges = [
            &entry.dependencies,
            &entry.dev_dependencies,
            &entry.optional_dependencies,
            &entry.peer_dependencies,
        ];
        let found = |name: &String| Some((name.clone(), find(&entries, location, name)?.0.clone()));
        let limits = [&entry.os, &entry.cpu, &entry.libc].map(|it| words(it.as_ref()));
        let package = Package {
            name: name.into(),
            version: entry.version.clone(),
            source: source(&entries, location),
            dependencies: edges.into_iter().flat_map(Ranges::keys).filter_map(found).collect(),
            platforms: platforms_for(name, limits).filter(|_| entry.optional),
            ..Package::default()
        };
        if names::is_first_party(location) && !location.starts_with("../") {
            graph.importers.insert(location.clone(), package.clone());
        }
        graph.add(location, package);
    }
    Ok(graph)
}
