//! A layout as a build system needs it: what each location holds, and what must come with it.

use std::collections::{BTreeMap, BTreeSet};

use argus_core::names;
use serde::Serialize;

use crate::{
    graph::{Graph, Package, Source},
    layout::{HIDDEN, Layout, STORE, child, find, outer_folders},
    record::Record,
};

#[derive(Debug, Default, Serialize)]
pub struct Tree {
    pub(crate) places: BTreeMap<String, Place>,
    /// The location of each public target.
    pub(crate) targets: BTreeMap<String, String>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Place {
    pub package: Option<Placed>,
    /// The links that come with it, and where each leads.
    pub links: BTreeMap<String, String>,
    /// Locations.
    pub needs: BTreeSet<String>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Placed {
    pub name: String,
    pub version: String,
    pub source: Source,
    pub patches: Vec<String>,
    pub platforms: Option<Vec<&'static str>>,
}

impl Placed {
    fn new(package: &Package, record: &Record) -> Self {
        let Package { name, version, patches, platforms, .. } = package.clone();
        Self { name, version, source: record.source_of(package), patches, platforms }
    }
}

impl Tree {
    pub(crate) fn new(graph: &Graph, layout: &Layout, record: &Record) -> Self {
        let target_of = |location: &str| match &layout.packages[location].source {
            Source::Link { path } => Some(path),
            _ => layout.links.get(location),
        };
        let mut tree = Self { targets: layout.unlinked.clone(), ..Self::default() };
        // A link in pnpm's store has no place of its own: there are several for each package.
        let is_in_store =
            |location: &str| location.starts_with(STORE) && target_of(location).is_some();
        for (location, package) in layout.packages.iter().filter(|it| !is_in_store(it.0)) {
            let mut place = Place::default();
            let mut needs = vec![];
            if let Some(target) = target_of(location) {
                place.links.insert(location.clone(), target.clone());
                needs.push(target);
            } else {
                place.package =
                    (!names::is_first_party(location)).then(|| Placed::new(package, record));
                let wanted = package.dependencies.keys().chain(&package.peers);
                for (found, _) in wanted.filter_map(|name| find(&layout.packages, location, name)) {
                    let link = target_of(found).filter(|_| is_in_store(found));
                    place.links.extend(link.map(|target| (found.clone(), target.clone())));
                    needs.push(link.unwrap_or(found));
                }
            }
            place.needs =
                needs.into_iter().filter(|it| layout.packages.contains_key(*it)).cloned().collect();
            tree.places.insert(location.clone(), place);
        }

        for location in layout.packages.keys() {
            let folder = outer_folders(location).last().unwrap_or_default();
            let hidden = location.strip_prefix(HIDDEN);
            // Any package may find these links, so each comes with the package that it leads to.
            if let Some(target) =
                layout.links.get(location).filter(|_| folder.is_empty() || hidden.is_some())
            {
                tree.places
                    .entry(target.clone())
                    .or_default()
                    .links
                    .insert(location.clone(), target.clone());
                tree.targets.extend(hidden.map(|name| (name.to_owned(), target.clone())));
            }
            if folder.is_empty() {
                tree.targets.extend(
                    location.strip_prefix("node_modules/").map(|it| (it.into(), location.clone())),
                );
            } else if graph.importers.contains_key(folder) {
                tree.targets.insert(location.clone(), location.clone());
            } else if let Some(outer) = tree.places.get_mut(folder) {
                outer.needs.insert(location.clone());
            }
        }
        for (folder, importer) in graph.importers.iter().filter(|it| !it.0.is_empty()) {
            let found = |name: &String| {
                Some((child(folder, name), find(&layout.packages, folder, name)?.0.clone()))
            };
            tree.targets.extend(importer.dependencies.keys().filter_map(found));
        }
        tree
    }
}
