//! Lays a graph out as Yarn does: each package as high up as no other version is in its way.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::places::{Children, Correct, Layout, child, find, outer_folders};
use crate::graph::{Graph, Package, Presence};

impl<'g> Layout<'g> {
    /// Whether `owner` finds a dependency from `folder`, and shares its peers with it.
    fn serves(&self, folder: &str, owner: &Package, name: &str, wanted: &Package) -> bool {
        let at = |from, peer| find(&self.packages, from, peer).map(|it| it.0);
        find(&self.packages, folder, name).is_some_and(|(location, found)| {
            owner.peers.contains(name)
                || found.has_files_of(wanted)
                    && wanted.peers.iter().all(|it| at(folder, it) == at(location, it))
        })
    }

    /// Those of a folder's dependencies that the folders above do not serve.
    fn own_children(&mut self, graph: &'g Graph, folder: &str, owner: &'g Package) -> Children<'g> {
        let mut children = Children::new();
        // A nested package can be the peer of one that was served before it.
        while let Some((name, package)) = graph.dependencies(owner).find(|(name, it)| {
            !children.contains_key(*name) && !self.serves(folder, owner, name, it)
        }) {
            self.packages.insert(child(folder, name), package);
            children.insert(name.into(), package);
        }
        for name in children.keys() {
            self.packages.remove(&child(folder, name));
        }
        children
    }

    /// Adds, of each name that the packages below need, the version that most of them do.
    /// Of equals, the first that a depth-first walk meets wins.
    fn hoist(
        &self,
        graph: &'g Graph,
        folder: &str,
        owner: &'g Package,
        children: &mut Children<'g>,
    ) {
        let needs_of = |user: &'g Package| {
            graph.dependencies(user).rev().map(move |(name, it)| (user, name, it))
        };
        let members = graph.importers.values().skip(1).filter(|_| folder.is_empty());
        let mut pending: Vec<_> = members.rev().chain([owner]).flat_map(needs_of).collect();
        // What is used from above must stay in sight.
        let mut taken: BTreeSet<_> =
            owner.dependencies.keys().chain(&owner.peers).map(String::as_str).collect();
        let mut users: BTreeMap<&str, Vec<(&Package, usize)>> = BTreeMap::new();
        let mut seen = BTreeSet::new();
        while let Some((user, name, package)) = pending.pop() {
            let peers = package.peers.iter().map(String::as_str);
            if !children.contains_key(name) && self.serves(folder, user, name, package) {
                taken.extend(peers.chain([name]));
                continue;
            }
            taken.extend(peers.filter(|it| find(&self.packages, folder, it).is_some()));
            let versions = users.entry(name).or_default();
            match versions.iter_mut().find(|it| it.0.has_files_of(package)) {
                Some((_, count)) => *count += 1,
                None if package.is_link() => {}
                None => versions.push((package, 1)),
            }
            // What only some machines install must not move the rest.
            if package.presence != Presence::Varies && seen.insert(package.id()) {
                pending.extend(needs_of(package));
            }
        }
        for (name, versions) in users.into_iter().filter(|it| !taken.contains(it.0)) {
            let most_used = versions
                .into_iter()
                .rev()
                .max_by_key(|it| (it.0.presence != Presence::Varies, it.1));
            children.extend(most_used.map(|it| (name.to_owned(), it.0)));
        }
    }
}

pub(super) fn lay_out<'g>(graph: &'g Graph, correct: Correct<'_, 'g>) -> Layout<'g> {
    let mut layout = Layout::default();
    let mut pending: VecDeque<_> =
        graph.importers.iter().map(|(folder, it)| (folder.clone(), it, true)).collect();
    while let Some((folder, owner, is_everywhere)) = pending.pop_front() {
        let mut children = layout.own_children(graph, &folder, owner);
        layout.hoist(graph, &folder, owner, &mut children);
        if is_everywhere {
            correct(&folder, &mut children);
        }
        for (name, package) in children {
            let location = child(&folder, &name);
            // Two versions that need each other would otherwise nest without end.
            let is_same = |outer: &&str| {
                layout.packages.get(*outer).is_some_and(|it| it.has_files_of(package))
            };
            if let Some(outer) = outer_folders(&location).find(is_same) {
                layout.links.insert(location.clone(), outer.into());
            } else if !package.is_link() {
                pending.push_back((
                    location.clone(),
                    package,
                    is_everywhere && package.presence != Presence::Varies,
                ));
            }
            layout.packages.insert(location, package);
        }
        layout.check(graph, &folder, owner);
    }
    layout
}
