//! Decides which package lies at each location, such as `node_modules/a/node_modules/b`.

mod hoisted;
mod places;
mod store;

use std::collections::BTreeMap;

pub(crate) use self::{
    places::{Children, Correct, Layout, child, find, outer_folders},
    store::{HIDDEN, STORE},
};
use crate::graph::{Graph, Linker, Presence};

impl<'g> Layout<'g> {
    pub(crate) fn of(graph: &'g Graph, correct: Correct<'_, 'g>) -> Self {
        match graph.linker {
            Linker::Hoisted => hoisted::lay_out(graph, correct),
            Linker::Store => store::lay_out(graph, correct),
            Linker::Listed => Self::as_listed(graph, correct),
        }
    }

    /// The lock file says all, so any correction is a fault.
    fn as_listed(graph: &'g Graph, correct: Correct<'_, 'g>) -> Self {
        let packages = graph.packages.iter().map(|(location, it)| (location.clone(), it)).collect();
        let mut layout = Self { packages, ..Self::default() };
        let mut folders = BTreeMap::from([("", Children::new())]);
        for (location, package) in graph.packages.iter().filter(|it| !it.0.starts_with("../")) {
            if !package.is_link() {
                folders.entry(location).or_default();
            }
            if let Some((folder, name)) = location.rsplit_once("node_modules/") {
                folders
                    .entry(folder.trim_end_matches('/'))
                    .or_default()
                    .insert(name.into(), package);
            }
        }
        folders.retain(|it, _| {
            graph.packages.get(*it).is_none_or(|it| it.presence != Presence::Varies)
        });
        for (folder, listed) in folders {
            let mut found = listed.clone();
            correct(folder, &mut found);
            for (name, package) in &listed {
                layout.expect(&child(folder, name), package, found.remove(name));
            }
            layout.faults.extend(
                found.keys().map(|name| format!("{} is not in the lock file", child(folder, name))),
            );
        }
        layout
    }
}
