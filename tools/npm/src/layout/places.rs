//! Locations, and the package that lies at each.

use std::collections::BTreeMap;

use argus_core::names;

use crate::graph::{Graph, Package};

/// What one `node_modules` holds, by name.
pub(crate) type Children<'g> = BTreeMap<String, &'g Package>;

/// Sees the children that are proposed for a folder, and may change them. Those of the folders
/// above it are final by then, and the proposals below it follow from what it leaves.
pub(crate) type Correct<'a, 'g> = &'a mut dyn FnMut(&str, &mut Children<'g>);

#[derive(Default)]
pub(crate) struct Layout<'g> {
    pub packages: BTreeMap<String, &'g Package>,
    /// The locations that hold a link to another location, in place of the package.
    pub links: BTreeMap<String, String>,
    /// Locations that no link at the top leads to, by the package's name.
    pub unlinked: BTreeMap<String, String>,
    /// Where the corrections leave a package without a dependency that the lock file gives it.
    pub faults: Vec<String>,
}

pub(crate) fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        format!("node_modules/{name}")
    } else {
        format!("{folder}/node_modules/{name}")
    }
}

/// Looks a package up as Node does, in the nearest `node_modules` that has it.
pub(crate) fn find<'a, T>(
    locations: &'a BTreeMap<String, T>,
    from: &str,
    name: &str,
) -> Option<(&'a String, &'a T)> {
    let mut folders =
        std::iter::successors(Some(from), |it| (!it.is_empty()).then(|| names::parent(it)));
    folders.find_map(|folder| locations.get_key_value(&child(folder, name)))
}

/// The folders below the root in whose `node_modules` a location lies, from the outermost.
pub(crate) fn outer_folders(location: &str) -> impl Iterator<Item = &str> {
    location.match_indices("/node_modules/").map(|(end, _)| &location[..end])
}

impl Layout<'_> {
    pub(super) fn expect(&mut self, subject: &str, locked: &Package, found: Option<&Package>) {
        if found.is_none_or(|it| it.id() != locked.id()) {
            let found = found.map_or("missing".into(), Package::id);
            self.faults.push(format!("{subject} is {found}, and locked at {}", locked.id()));
        }
    }

    pub(super) fn check(&mut self, graph: &Graph, folder: &str, owner: &Package) {
        for (name, locked) in graph.dependencies(owner).filter(|it| !owner.peers.contains(it.0)) {
            let found = find(&self.packages, folder, name).map(|it| *it.1);
            let subject =
                format!("{name} for {}", if folder.is_empty() { "the root" } else { folder });
            self.expect(&subject, locked, found);
            if found.is_some_and(|it| it.id() == locked.id() && !it.has_files_of(locked)) {
                self.faults
                    .push(format!("{subject} has another source or patch than the locked one"));
            }
        }
    }
}
