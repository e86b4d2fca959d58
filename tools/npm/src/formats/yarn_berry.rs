//! A `yarn.lock` of Yarn 2 or later. Its checksums are of Yarn's own archives, and not of tarballs.

use std::collections::BTreeMap;

use argus_core::names;
use percent_encoding::percent_decode_str;
use semver::{Prerelease, Version, VersionReq};
use serde::Deserialize;

use super::common::{Manifest, Ranges, cut, is_path, no_entry, split_descriptor};
use crate::{
    error::LockError,
    folder::Folder,
    graph::{Graph, Package, Source, platforms_for},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry {
    version: String,
    resolution: String,
    conditions: String,
    dependencies: Ranges,
    peer_dependencies: Ranges,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    catalog: Ranges,
    catalogs: BTreeMap<String, Ranges>,
    package_extensions: BTreeMap<String, Entry>,
}

fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn parameter(reference: &str, name: &str) -> String {
    let found = cut(reference, "::").1.split('&').map(|it| cut(it, "=")).find(|it| it.0 == name);
    found.map(|it| unescape(it.1)).unwrap_or_default()
}

/// A path starts from the folder that named it, or with `~/` from the root.
fn path_of(reference: &str, path: &str) -> String {
    let owner = parameter(reference, "locator");
    match (path.strip_prefix("~/"), source(split_descriptor(&owner).1).0) {
        (None, Source::Link { path: from } | Source::Copy { path: from, .. }) => {
            names::join(&from, path)
        }
        (from_root, _) => names::join("", from_root.unwrap_or(path)),
    }
}

/// Where a resolution such as `npm:1.0.0` leads, and the patches that lie on it.
fn source(reference: &str) -> (Source, Vec<String>) {
    let (protocol, rest) = cut(cut(reference, "::").0, ":");
    let (selector, fragment) = cut(rest, "#");
    let source = match protocol {
        "npm" => Source::download(&parameter(reference, "__archiveUrl"), ""),
        "workspace" => Source::Link { path: names::join("", rest) },
        "link" | "portal" => Source::Link { path: path_of(reference, &unescape(selector)) },
        "file" => Source::on_disk(path_of(reference, &unescape(selector)), false),
        "patch" => {
            let (base, mut patches) = source(split_descriptor(&unescape(selector)).1);
            // Yarn's built-in patches only serve Plug'n'Play.
            let own = fragment.split('&').filter(|it| !it.contains("builtin<"));
            patches.extend(
                own.map(|it| path_of(reference, &unescape(it.trim_start_matches("optional!")))),
            );
            return (base, patches);
        }
        _ if fragment.contains("commit=") => Source::download(&format!("git+{reference}"), ""),
        _ => Source::download(reference, ""),
    };
    (source, Vec::new())
}

fn platforms(name: &str, conditions: &str) -> Option<Vec<&'static str>> {
    let terms = conditions.split(' ').map(|it| cut(it.trim_matches(['(', ')']), "="));
    let [os, cpu, libc] = ["os", "cpu", "libc"].map(|key| {
        terms.clone().filter(|it| it.0 == key).map(|it| it.1.to_owned()).collect::<Vec<_>>()
    });
    platforms_for(name, [&os, &cpu, &libc])
}

/// Cargo's ranges are npm's, but for the commas, the hyphen and the meaning of a bare version.
fn satisfies(version: &str, range: &str) -> bool {
    let Ok(version) = Version::parse(version) else { return range == "*" };
    let release = Version { pre: Prerelease::EMPTY, ..version.clone() };
    range.trim_start_matches("npm:").split("||").any(|choice| {
        let choice = choice
            .split_once(" - ")
            .map_or(choice.into(), |(low, high)| format!(">={low} <={high}"));
        let (mut terms, mut operator) = (Vec::new(), "=");
        for word in choice.split_whitespace() {
            if word.chars().all(|it| "<>=^~".contains(it)) {
                operator = word;
            } else {
                let is_bare = word.starts_with(|it: char| it.is_ascii_digit());
                terms.push(format!("{}{word}", if is_bare { operator } else { "" }));
                operator = "=";
            }
        }
        VersionReq::parse(&terms.join(","))
            .is_ok_and(|it| it.matches(&version) || it.matches(&release))
    })
}

/// The lock file keeps what each package asked for, and leaves out what the project put in its place.
struct Resolver<'a> {
    keys: BTreeMap<&'a str, Vec<&'a String>>,
    overrides: BTreeMap<&'a str, &'a str>,
    settings: &'a Settings,
}

impl<'a> Resolver<'a> {
    fn key(&self, owner: &Entry, name: &str, wanted: &str) -> Option<&'a String> {
        let with_protocol = |wanted: &str| match wanted {
            _ if wanted.contains(':') => wanted.to_owned(),
            _ if is_path(wanted) => format!("file:{wanted}"),
            _ => format!("npm:{wanted}"),
        };
        let from_catalog = |wanted: &'_ str| {
            let catalog = wanted.strip_prefix("catalog:").and_then(|it| match it {
                "" => Some(&self.settings.catalog),
                named => self.settings.catalogs.get(named),
            });
            catalog.and_then(|it| it.get(name)).map_or(wanted, String::as_str).to_owned()
        };
        let wanted = from_catalog(wanted);
        let (parent, version) = (split_descriptor(&owner.resolution).0, &owner.version);
        let starts = [
            format!("{parent}@{version}/"),
            format!("{parent}@npm:{version}/"),
            format!("{parent}/"),
            String::new(),
        ];
        let ends = [
            format!("@{}", with_protocol(&wanted)),
            format!("@{}", wanted.trim_start_matches("npm:")),
            String::new(),
        ];
        let patterns = starts
            .iter()
            .flat_map(|start| ends.iter().map(move |end| format!("{start}{name}{end}")));
        let overrides =
            patterns.filter_map(|it| self.overrides.get(it.as_str()).map(|it| from_catalog(it)));
        let ranges = overrides.chain([wanted]).flat_map(|it| [with_protocol(&it), it]);
        let found = ranges
            .into_iter()
            .find_map(|it| self.keys.get(cut(&format!("{name}@{it}"), "::").0))?;
        // The same relative path means another package in each workspace.
        let is_own =
            |key: &&&String| key.split(", ").any(|it| parameter(it, "locator") == owner.resolution);
        found.iter().find(is_own).or(found.first()).copied()
    }
}

pub(super) fn read(
    folder: &mut Folder,
    file: &str,
    text: &str,
    dev: bool,
) -> Result<Graph, LockError> {
    let mut entries: BTreeMap<String, Entry> = folder.yaml(file, text)?;
    entries.remove("__metadata");
    let settings: Settings = folder.settings(".yarnrc.yml")?;
    let root: Manifest = folder.json("package.json")?;
    let overrides =
        root.resolutions.iter().map(|(key, it)| (key.trim_start_matches("**/"), it.as_str()));
    let mut resolver =
        Resolver { keys: BTreeMap::new(), overrides: overrides.collect(), settings: &settings };
    for key in entries.keys() {
        for descriptor in key.split(", ") {
            resolver.keys.entry(cut(descriptor, "::").0).or_default().push(key);
        }
    }

    let (mut graph, mut workspaces) = (Graph::default(), Vec::new());
    for (key, entry) in &entries {
        let (name, reference) = split_descriptor(&entry.resolution);
        if reference.is_empty() {
            return Err(folder.invalid(file, &format!("{key} has no resolution")));
        }
        let extensions = settings.package_extensions.iter().filter(|(descriptor, _)| {
            let (extended, range) = split_descriptor(descriptor);
            extended == name && satisfies(&entry.version, range)
        });
        let mut package = Package::default();
        for part in [entry].into_iter().chain(extensions.map(|it| it.1)) {
            package.peers.extend(part.peer_dependencies.keys().cloned());
            for (name, wanted) in &part.dependencies {
                if !package.dependencies.contains_key(name) {
                    let found = resolver
                        .key(entry, name, wanted)
                        .ok_or_else(|| no_entry(folder, file, name, wanted))?;
                    package.dependencies.insert(name.clone(), found.clone());
                }
            }
        }
        let (source, patches) = source(reference);
        if let Source::Link { path } = &source {
            // The folder has the dependencies, and the link none.
            let mut dependencies = std::mem::take(&mut package).dependencies;
            if reference.starts_with("workspace:") {
                if !dev {
                    let own: Manifest = folder.json(&names::join(path, "package.json"))?;
                    dependencies.retain(|it, _| {
                        own.dependencies.contains_key(it) || !own.dev_dependencies.contains_key(it)
                    });
                }
                workspaces.extend((!path.is_empty()).then(|| (name, path.clone())));
            }
            if !reference.starts_with("link:") && !path.starts_with("../") {
                graph
                    .importers
                    .insert(path.clone(), Package { dependencies, ..Package::default() });
            }
        }
        let (version, platforms) = (entry.version.clone(), platforms(name, &entry.conditions));
        graph.add(
            key,
            Package { name: name.into(), version, source, patches, platforms, ..package },
        );
    }
    for (name, path) in workspaces {
        graph.link_at_top(name, &path);
    }
    Ok(graph)
}

#[cfg(test)]
mod tests {
    use super::satisfies;

    #[test]
    fn reads_npms_ranges() {
        for range in
            ["*", "1.2.3", "1.x", "^1.0.0", ">= 1 <2", "0.1 || 1.2", "1.0.0 - 1.2.3", "npm:~1.2.0"]
        {
            assert!(satisfies("1.2.3", range), "{range}");
        }
        for range in ["1.2.0", "<1.2.3", "2.x || 3", "> 1", "latest"] {
            assert!(!satisfies("1.2.3", range), "{range}");
        }
        assert!(satisfies("2.0.0-beta.1", "*"));
    }
}
