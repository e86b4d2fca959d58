//! Lays a graph out as pnpm does: each package once in a store, beside links to its dependencies.

use std::collections::{BTreeMap, BTreeSet};

use argus_core::digest::Digest;

use super::places::{Children, Correct, Layout, child};
use crate::graph::{Graph, Package, Presence};

pub(crate) const STORE: &str = "node_modules/.pnpm";
/// Packages find here what they import and do not declare.
pub(crate) const HIDDEN: &str = "node_modules/.pnpm/node_modules/";

/// Adds each package of a level, and those below it, with the depth at which pnpm first meets them.
fn walk<'g>(
    graph: &'g Graph,
    level: &[&'g Package],
    depth: usize,
    met: &mut BTreeMap<&'g str, usize>,
) {
    let mut unmet = |owner: &&'g Package| -> Vec<_> {
        let all = graph.dependencies(owner).map(|it| it.1);
        all.filter(|it| !met.contains_key(it.key.as_str()) && met.insert(&it.key, depth).is_none())
            .collect()
    };
    let below: Vec<_> = level.iter().map(&mut unmet).collect();
    for level in if depth == 0 { vec![below.concat()] } else { below } {
        walk(graph, &level, depth + 1, met);
    }
}

/// Names each package's folder as pnpm does, but without its peers, whose spelling differs between
/// pnpm's versions. A version with several sets of peers gives that name to the first in `order`.
fn locations<'g>(order: impl Iterator<Item = &'g Package>) -> BTreeMap<&'g str, String> {
    let (mut locations, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for package in order.filter(|it| !it.is_link()) {
        locations.entry(package.key.as_str()).or_insert_with(|| {
            let plain = package.key.trim_start_matches('/').split('(').next().unwrap_or_default();
            let mut name = plain.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|', '#'], "+");
            if !taken.insert(name.clone()) {
                name = format!("{name}_{:.8}", Digest::of(&package.key).to_string());
            }
            child(&format!("{STORE}/{name}"), &package.name)
        });
    }
    locations
}

pub(super) fn lay_out<'g>(graph: &'g Graph, correct: Correct<'_, 'g>) -> Layout<'g> {
    let importers: Vec<_> = graph.importers.values().collect();
    let mut met = BTreeMap::new();
    walk(graph, &importers, 0, &mut met);
    let mut reached: Vec<_> = met.keys().map(|key| &graph.packages[*key]).collect();
    reached.sort_by_key(|it| (it.presence == Presence::Varies, met[it.key.as_str()]));

    // The nearest use of a name decides its version.
    let mut nearest = Children::new();
    let uses = importers.iter().chain(&reached).flat_map(|it| graph.dependencies(it));
    for (name, package) in uses.filter(|it| !it.1.is_link()) {
        nearest.entry(name.into()).or_insert(package);
    }
    let stored = locations(nearest.values().chain(&reached).copied());

    let mut layout = Layout::default();
    let link = |layout: &mut Layout<'g>, location: String, package: &'g Package| {
        layout
            .links
            .extend(stored.get(package.key.as_str()).map(|it| (location.clone(), it.clone())));
        layout.packages.insert(location, package);
    };
    for package in reached.iter().filter(|it| !it.is_link()) {
        let location = &stored[package.key.as_str()];
        layout.packages.insert(location.clone(), package);
        let beside = &location[..location.len() - package.name.len()];
        for (name, dependency) in graph.dependencies(package).filter(|it| it.0 != package.name) {
            link(&mut layout, format!("{beside}{name}"), dependency);
        }
    }
    layout.unlinked =
        nearest.iter().map(|(name, it)| (name.clone(), stored[it.key.as_str()].clone())).collect();
    nearest.retain(|name, _| !graph.importers[""].dependencies.contains_key(name));

    let own = |owner| graph.dependencies(owner).map(|(name, it)| (name.to_owned(), it)).collect();
    let folders = graph.importers.iter().map(|(folder, owner)| (folder.as_str(), own(owner)));
    for (folder, mut children) in folders.chain([(STORE, nearest)]) {
        correct(folder, &mut children);
        for (name, package) in children {
            link(&mut layout, child(folder, &name), package);
        }
    }
    for (folder, owner) in &graph.importers {
        layout.check(graph, folder, owner);
    }
    layout
}
