//! A `yarn.lock` of Yarn 1. It lists neither the workspaces nor any peers.

use std::collections::{BTreeMap, BTreeSet};

use argus_core::names;
use argus_files::folders_matching;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

use super::common::{Manifest, Ranges, cut, is_path, no_entry, split_descriptor};
use crate::{
    error::LockError,
    folder::Folder,
    graph::{Graph, PLATFORMS, Package, Source, platforms_for},
};

const SHA1_BYTES: usize = 20;
const SYSTEMS: [&str; 10] = [
    "aix",
    "android",
    "darwin",
    "freebsd",
    "linux",
    "netbsd",
    "openbsd",
    "openharmony",
    "sunos",
    "win32",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    version: String,
    resolved: String,
    integrity: String,
    dependencies: Ranges,
    optional_dependencies: Ranges,
}

/// Yarn 1's lock file and `.yarnrc` are YAML, but for their quotes and the colon before a value.
pub(crate) fn as_yaml(text: &str) -> String {
    let quoted = |text: &str| {
        if text.starts_with('"') { text.into() } else { format!("'{}'", text.replace('\'', "''")) }
    };
    let rewrite = |line: &str| {
        let content = line.trim();
        let indent = &line[..line.len() - line.trim_start().len()];
        if content.is_empty() || content.starts_with('#') {
            return "\n".into();
        }
        if let Some(key) = content.strip_suffix(':') {
            return format!("{indent}{}:\n", quoted(&key.replace('"', "")));
        }
        let (key, value) =
            content.strip_prefix('"').map_or_else(|| cut(content, " "), |rest| cut(rest, "\""));
        let value = value.trim_start_matches([':', ' ']);
        let value = if value.starts_with('"') { value } else { cut(value, " #").0 };
        format!("{indent}{}: {}\n", quoted(key.trim_end_matches(':')), quoted(value))
    };
    text.lines().map(rewrite).collect()
}

/// This format does not say where a package runs. Native binaries are named like `@esbuild/linux-x64`.
fn platforms_by_name(name: &str) -> Option<Vec<&'static str>> {
    let words: Vec<_> = name.split(['/', '-']).map(String::from).collect();
    let pair = words.windows(2).find(|pair| SYSTEMS.contains(&pair[0].as_str()))?;
    platforms_for(name, [&pair[..1], if pair[1] == "universal" { &[] } else { &pair[1..] }, &[]])
}

/// What a dependency of the folder `from` names on disk. Without a protocol, a path starts at the root.
fn on_disk(from: &str, wanted: &str) -> Option<Source> {
    is_path(wanted).then(|| match wanted.split_once(':') {
        Some(("link", path)) => Source::Link { path: names::join(from, path) },
        Some(("file", path)) => Source::on_disk(names::join(from, path), false),
        _ => Source::on_disk(names::join("", wanted), false),
    })
}

fn source(key: &str, entry: &Entry) -> Source {
    let (url, fragment) = cut(&entry.resolved, "#");
    if url.is_empty() {
        // Under `resolutions`, a folder shares its entry with the ranges that it replaces.
        let found = key.split(", ").find_map(|it| on_disk("", split_descriptor(it).1));
        let refused = if entry.integrity.is_empty() { key } else { "" };
        return found.unwrap_or_else(|| Source::download(refused, &entry.integrity));
    }
    if url.starts_with("file:") || !url.contains(':') {
        return Source::Tarball { path: names::join("", url.trim_start_matches("file:")) };
    }
    if url.starts_with("git") || url.rsplit('.').next() == Some("git") {
        return Source::download(&format!("git+{}", url.trim_start_matches("git+")), "");
    }
    let sha1 = hex::decode(fragment).ok().filter(|it| it.len() == SHA1_BYTES);
    let sha1 = sha1.map(|it| format!("sha1-{}", BASE64_STANDARD.encode(it))).unwrap_or_default();
    Source::download(url, &format!("{} {sha1}", entry.integrity))
}

/// The `package.json` of the root and of each of its `workspaces`, by folder.
fn manifests(folder: &mut Folder) -> Result<BTreeMap<String, Manifest>, LockError> {
    let root: Manifest = folder.json("package.json")?;
    let patterns = root.workspaces.get("packages").unwrap_or(&root.workspaces);
    let patterns: Vec<String> = serde_json::from_value(patterns.clone()).unwrap_or_default();
    // A folder that a pattern names outright may come later.
    folder.read.extend(
        patterns.iter().map(|it| names::join(it, "package.json")).filter(|it| !it.contains('*')),
    );
    let mut manifests = BTreeMap::from([(String::new(), root)]);
    for path in folders_matching(&folder.root, &patterns, &mut folder.listed) {
        match folder.json(&names::join(&path, "package.json")) {
            Err(LockError::File(error)) if error.is_not_found() => None,
            other => manifests.insert(path, other?),
        };
    }
    Ok(manifests)
}

pub(super) fn read(
    folder: &mut Folder,
    file: &str,
    text: &str,
    dev: bool,
) -> Result<Graph, LockError> {
    let entries: BTreeMap<String, Entry> = folder.yaml(file, &as_yaml(text))?;
    let manifests = manifests(folder)?;
    let members = manifests.iter().filter(|(path, _)| !path.is_empty());
    let workspaces: BTreeMap<_, _> =
        members.filter_map(|(path, it)| Some((it.name.as_deref()?, path))).collect();
    let keys: BTreeMap<_, _> = entries
        .keys()
        .flat_map(|key| key.split(", ").map(move |it| (split_descriptor(it), key)))
        .collect();

    let mut graph = Graph::default();
    let resolve = |graph: &mut Graph, from: &str, sections: &[&Ranges]| {
        let mut found = BTreeMap::new();
        for (name, wanted) in sections.iter().copied().flatten() {
            // Yarn writes a path again from the root, in one of several spellings. For a dependency
            // of a copied folder it writes one into its own cache, and only the name is left to go by.
            let place = on_disk(from, wanted);
            let is_there = |(other, range): (&str, &str)| {
                other == name
                    && is_path(range)
                    && (wanted.contains("/node_modules/") || on_disk("", range) == place)
            };
            let by_place = place.as_ref().and_then(|_| {
                let mut entries = keys.iter().filter(|it| is_there(*it.0)).map(|it| it.1);
                entries.next().filter(|first| entries.all(|it| it == *first))
            });
            let key = match (
                by_place.or_else(|| keys.get(&(name, wanted))),
                &place,
                workspaces.get(name.as_str()),
            ) {
                (_, Some(Source::Link { path }), _) => graph.link(path),
                (Some(key), ..) => (*key).clone(),
                (.., Some(path)) => graph.link(path),
                _ => return Err(no_entry(folder, file, name, wanted)),
            };
            found.insert(name.clone(), key);
        }
        Ok(found)
    };

    let required = entries.values().map(|it| &it.dependencies);
    let required =
        required.chain(manifests.values().flat_map(|it| [&it.dependencies, &it.dev_dependencies]));
    let required =
        required.flatten().filter_map(|(name, wanted)| keys.get(&(name, wanted)).copied());
    let required: BTreeSet<_> = required.collect();
    let optional = entries.values().map(|it| &it.optional_dependencies);
    let optional: BTreeSet<_> = optional
        .chain(manifests.values().map(|it| &it.optional_dependencies))
        .flat_map(Ranges::keys)
        .collect();

    for (key, entry) in &entries {
        if entry.version.is_empty() {
            return Err(folder.invalid(file, &format!("{key} has no version")));
        }
        let alias = split_descriptor(cut(key, ", ").0).0.to_owned();
        let aliased = key.split(", ").find_map(|it| split_descriptor(it).1.strip_prefix("npm:"));
        let name = aliased.map_or(alias.as_str(), |it| split_descriptor(it).0);
        let source = source(key, entry);
        let dependencies = match &source {
            Source::Link { .. } => BTreeMap::new(),
            Source::Copy { path, .. } => {
                resolve(&mut graph, path, &[&entry.dependencies, &entry.optional_dependencies])?
            }
            _ => resolve(&mut graph, "", &[&entry.dependencies, &entry.optional_dependencies])?,
        };
        let is_optional = optional.contains(&alias) && !required.contains(key);
        let platforms = is_optional
            .then(|| platforms_by_name(name).unwrap_or_else(|| PLATFORMS.map(|it| it.0).into()));
        let (name, version) = (name.into(), entry.version.clone());
        graph.add(
            key,
            Package { name, version, source, dependencies, platforms, ..Package::default() },
        );
    }

    for (path, manifest) in &manifests {
        let sections =
            [&manifest.dev_dependencies, &manifest.dependencies, &manifest.optional_dependencies];
        let dependencies = resolve(&mut graph, path, &sections[usize::from(!dev)..])?;
        graph.importers.insert(path.clone(), Package { dependencies, ..Package::default() });
    }
    for (name, path) in workspaces {
        graph.link_at_top(name, path);
    }
    Ok(graph)
}
