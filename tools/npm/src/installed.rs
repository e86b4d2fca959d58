//! Holds a layout against the real install.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use argus_core::names;
use argus_files::read_text;
use serde_json::Value;

use crate::{
    graph::{Graph, Package, Presence, Source},
    layout::{Children, Layout, STORE, child},
    record::{Held, by_id},
};

#[derive(Default)]
pub(crate) struct Comparison {
    /// The corrections that make the layout the installed one.
    pub places: BTreeMap<String, Held>,
    /// Why this is not an install of the lock file.
    pub faults: Vec<String>,
    /// The packages that were added to it.
    pub strays: Vec<String>,
}

enum Found {
    Link(String),
    Package { name: String, version: String },
}

impl Found {
    fn is(&self, alias: &str, package: &Package) -> bool {
        // A registry tidies the version that a manifest has.
        let tidy = |it: &str| {
            it.trim_start_matches(['v', '=']).split('+').next().unwrap_or_default().to_owned()
        };
        match (self, &package.source) {
            (Self::Link(found), Source::Link { path }) => found == path,
            (Self::Link(_), _) | (_, Source::Link { .. }) => false,
            (Self::Package { name, version }, _) => {
                [name, alias].contains(&package.name.as_str())
                    && (version.is_empty() || tidy(version) == tidy(&package.version))
            }
        }
    }

    fn id(&self) -> String {
        match self {
            Self::Link(path) => format!("link:{path}"),
            Self::Package { name, version } => format!("{name}@{version}"),
        }
    }
}

fn manifest(folder: &Path) -> Option<Value> {
    serde_json::from_str(&read_text(&folder.join("package.json")).ok()?).ok()
}

fn found_at(root: &Path, location: &str) -> Option<Found> {
    if let Ok(target) = fs::read_link(root.join(location)) {
        let path = match target.to_str()? {
            absolute if target.is_absolute() => names::relative(root.to_str()?, absolute),
            relative => names::join(names::parent(location), relative),
        };
        if names::is_first_party(&path) {
            return Some(Found::Link(path));
        }
    }
    let manifest = manifest(&root.join(location))?;
    let [name, version] =
        ["name", "version"].map(|key| manifest[key].as_str().unwrap_or_default().into());
    Some(Found::Package { name, version })
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries
        .filter_map(|it| it.file_name().into_string().ok())
        .filter(|it| !it.starts_with('.'));
    let in_scope = |scope: &str| {
        names_in(&folder.join(scope)).iter().map(|it| format!("{scope}/{it}")).collect()
    };
    names
        .flat_map(|name| if name.starts_with('@') { in_scope(&name) } else { vec![name] })
        .collect()
}

impl Comparison {
    pub(crate) fn of(root: &Path, graph: &Graph) -> Self {
        let (mut comparison, known) = (Self::default(), by_id(graph));
        let layout = Layout::of(graph, &mut |folder, children| {
            comparison.correct(root, &known, folder, children);
        });
        comparison.faults.extend(layout.faults);
        comparison
    }

    fn correct<'g>(
        &mut self,
        root: &Path,
        known: &BTreeMap<String, &'g Package>,
        folder: &str,
        children: &mut Children<'g>,
    ) {
        let is_package = !names::is_first_party(folder) && folder != STORE;
        // The folder that holds a missing package has reported it.
        let owner = if is_package { manifest(&root.join(folder)) } else { Some(Value::Null) };
        let Some(owner) = owner else { return };
        let bundles = ["bundleDependencies", "bundledDependencies"].map(|key| &owner[key]);
        if bundles.iter().any(|it| **it == true || it.as_array().is_some_and(|it| !it.is_empty())) {
            return;
        }
        let mut all: BTreeSet<_> = names_in(&root.join(child(folder, ""))).into_iter().collect();
        all.extend(children.keys().cloned());
        for name in all {
            let (location, proposed) = (child(folder, &name), children.get(&name).copied());
            let found = found_at(root, &location);
            // pnpm links the workspaces there too, where no target could bring their files.
            let found = found.filter(|it| folder != STORE || !matches!(it, Found::Link(_)));
            if found.as_ref().zip(proposed).is_some_and(|(found, it)| found.is(&name, it)) {
                continue;
            }
            let locked = found.as_ref().and_then(|found| {
                known
                    .get(&found.id())
                    .or_else(|| known.values().find(|it| found.is(&name, it)))
                    .copied()
            });
            match (found, locked, proposed) {
                (Some(found), None, None) if !is_package => {
                    self.strays.push(format!("{location} ({})", found.id()));
                }
                (Some(found), None, Some(_)) => {
                    self.faults.push(format!("{location} is {}, which is not locked", found.id()));
                }
                // The record must be the same on every machine.
                _ if [locked, proposed]
                    .iter()
                    .flatten()
                    .all(|it| it.presence == Presence::Varies) => {}
                _ => {
                    let locked = locked.filter(|it| it.presence != Presence::Varies);
                    self.places.insert(location, Held { package: locked.map(Package::id) });
                    children.remove(&name);
                    children.extend(locked.map(|it| (name, it)));
                }
            }
        }
    }
}
