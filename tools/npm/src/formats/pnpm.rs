//! A `pnpm-lock.yaml` of version 6 or 9. A package's dependencies include its peers.

use std::collections::BTreeMap;

use argus_core::names;
use serde::Deserialize;
use serde_json::Value;

use super::common::{Manifest, Ranges, Words, cut, no_entry, split_descriptor, words};
use crate::{
    error::LockError,
    folder::Folder,
    graph::{Graph, Linker, Package, Source, platforms_for},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Header {
    lockfile_version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Lock {
    importers: Option<BTreeMap<String, Importer>>,
    packages: BTreeMap<String, Entry>,
    /// Version 6 has these in `packages`.
    snapshots: Option<BTreeMap<String, Entry>>,
    patched_dependencies: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Importer {
    dependencies: BTreeMap<String, Locked>,
    optional_dependencies: BTreeMap<String, Locked>,
    dev_dependencies: BTreeMap<String, Locked>,
}

#[derive(Deserialize)]
struct Locked {
    version: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    name: Option<String>,
    version: Option<String>,
    resolution: Resolution,
    dependencies: Ranges,
    optional_dependencies: Ranges,
    peer_dependencies: Ranges,
    optional: bool,
    os: Option<Words>,
    cpu: Option<Words>,
    libc: Option<Words>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resolution {
    integrity: String,
    tarball: String,
    directory: Option<String>,
    repo: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    node_linker: Option<String>,
    patched_dependencies: BTreeMap<String, String>,
}

impl Resolution {
    fn source(&self) -> Source {
        let path = self.directory.as_deref().or_else(|| self.tarball.strip_prefix("file:"));
        match (path, &self.repo) {
            (Some(path), _) => Source::on_disk(names::join("", path), true),
            (_, Some(repo)) => Source::download(&format!("git+{repo}"), ""),
            _ => Source::download(&self.tarball, &self.integrity),
        }
    }
}

fn patch_of(
    name: &str,
    version: &str,
    paths: &BTreeMap<String, String>,
) -> Result<String, LockError> {
    let id = format!("{name}@{version}");
    let ranges: Vec<_> = paths.iter().filter(|(key, _)| split_descriptor(key).0 == name).collect();
    match (paths.get(&id), &ranges[..]) {
        (Some(path), _) | (None, &[(_, path)]) => Ok(path.clone()),
        _ => Err(LockError::WhichPatch(id)),
    }
}

fn linker(folder: &mut Folder, settings: &Settings) -> Result<Linker, LockError> {
    let npmrc = folder.text_if_any(".npmrc")?;
    let lines = npmrc.lines().take_while(|it| !it.trim_start().starts_with('['));
    let set = lines.map(|it| cut(it, "=")).filter(|it| it.0.trim() == "node-linker").last();
    let name = settings.node_linker.as_deref().or(set.map(|it| it.1)).unwrap_or_default();
    let is_hoisted = name.trim_start_matches([' ', '\t', '"', '\'']).starts_with("hoisted");
    Ok(if is_hoisted { Linker::Hoisted } else { Linker::Store })
}

pub(super) fn read(folder: &mut Folder, file: &str, dev: bool) -> Result<Graph, LockError> {
    let text = folder.text(file)?;
    if !["6", "9"].contains(&cut(&folder.yaml::<Header>(file, &text)?.lockfile_version, ".").0) {
        let (expected, fix) =
            ("a pnpm lock file of version 6 or 9", "`pnpm install` with pnpm 8 or later");
        return Err(LockError::Version { path: folder.root.join(file), expected, fix });
    }
    let lock: Lock = folder.yaml(file, &text)?;
    let settings: Settings = folder.settings("pnpm-workspace.yaml")?;
    let mut graph = Graph { linker: linker(folder, &settings)?, ..Graph::default() };
    let snapshots = lock.snapshots.as_ref().unwrap_or(&lock.packages);
    let key_of = |graph: &mut Graph, folder: &Folder, from: &str, name: &str, version: &str| {
        if let Some(path) = version.strip_prefix("link:") {
            return Ok(graph.link(&names::join(from, path)));
        }
        // Version 6 starts its keys with a slash. An alias gives the whole key in place of a version.
        let keys = [format!("{name}@{version}"), format!("/{name}@{version}"), version.into()];
        keys.into_iter()
            .find(|it| snapshots.contains_key(it))
            .ok_or_else(|| no_entry(folder, file, name, version))
    };

    // From pnpm 11, the lock file has only the hash of each patch.
    let mut patches = settings.patched_dependencies;
    let paths = lock.patched_dependencies.iter();
    patches.extend(paths.filter_map(|(key, it)| Some((key.clone(), it["path"].as_str()?.into()))));

    for (key, snapshot) in snapshots {
        let plain = cut(key, "(").0;
        let (name, version) = split_descriptor(plain.trim_start_matches('/'));
        let entry = lock.packages.get(key).or_else(|| lock.packages.get(plain));
        let entry = entry.ok_or_else(|| no_entry(folder, file, name, version))?;
        let name = entry.name.as_deref().unwrap_or(name);
        let limits = [&entry.os, &entry.cpu, &entry.libc].map(|it| words(it.as_ref()));
        let mut package = Package {
            name: name.into(),
            version: entry.version.as_deref().unwrap_or(version).into(),
            source: entry.resolution.source(),
            peers: entry.peer_dependencies.keys().cloned().collect(),
            platforms: platforms_for(name, limits).filter(|_| snapshot.optional),
            ..Package::default()
        };
        if let Source::Copy { path, .. } = &package.source {
            let manifest = folder.json::<Manifest>(&names::join(path, "package.json"));
            package.version = manifest.ok().and_then(|it| it.version).unwrap_or_default();
        }
        if cut(key, ")").0.contains("(patch_hash=") {
            package.patches.push(patch_of(name, &package.version, &patches)?);
        }
        for (name, version) in snapshot.dependencies.iter().chain(&snapshot.optional_dependencies) {
            package
                .dependencies
                .insert(name.clone(), key_of(&mut graph, folder, "", name, version)?);
        }
        graph.add(key, package);
    }

    let importers = match lock.importers {
        Some(importers) => importers,
        None => [(String::new(), folder.yaml(file, &text)?)].into(),
    };
    for (path, Importer { dependencies, optional_dependencies, dev_dependencies }) in importers {
        let (path, mut importer) = (names::join("", &path), Package::default());
        let for_dev = dev_dependencies.into_iter().filter(|_| dev);
        for (name, locked) in dependencies.into_iter().chain(optional_dependencies).chain(for_dev) {
            let key = key_of(&mut graph, folder, &path, &name, &locked.version)?;
            importer.dependencies.insert(name, key);
        }
        graph.link(&path);
        graph.importers.insert(path, importer);
    }
    Ok(graph)
}
