//! Every module that some test files spell out a way to, whether or not they go on to load it.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use argus_core::names;
use rustc_hash::FxHashMap;

use crate::{
    crawl::crawl,
    linker::Linkage,
    links::Link,
    scanner::{Scanned, Scanner},
};

pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) scanned: Arc<Scanned>,
    /// The modules that can run because of its links.
    pub(crate) reached: Vec<usize>,
    /// Those that it imports if it is the app's.
    pub(crate) imported_by_app: Vec<usize>,
    /// Those of them that are among the project's `devDependencies`.
    pub(crate) for_development: Vec<usize>,
    /// The packages' modules among them.
    pub(crate) packages_imported: Vec<usize>,
}

#[derive(Default)]
pub struct Scan {
    /// Sorted by name.
    pub(crate) nodes: Vec<Node>,
    indexes: FxHashMap<String, usize>,
    harness: Vec<String>,
}

impl Scan {
    /// Follows the harness and `tests`. Argus's own modules lead to none of the project's.
    pub fn of(scanner: &Scanner<'_>, tests: &[String]) -> Self {
        let harness: Vec<_> = scanner.linker.harness.names().cloned().collect();
        let found = Mutex::new(BTreeMap::new());
        crawl([&harness, tests].concat(), |name| {
            let module = scanner.scan(&name);
            let next = module.linkage.reached().filter(|it| !names::is_internal(it)).cloned();
            let next = next.collect();
            found.lock().unwrap().insert(name, module);
            next
        });
        let found = found.into_inner().unwrap();
        let indexes: FxHashMap<_, _> = found.keys().cloned().zip(0..).collect();
        let index_of = |name: &String| indexes.get(name).copied();
        let node = |(name, scanned): (String, Arc<Scanned>)| {
            let imports = scanned.linkage.links.iter().filter_map(Link::imported_by_app);
            let for_development = scanned.linkage.links.iter().filter(|it| it.is_for_development);
            Node {
                name,
                reached: scanned.linkage.reached().filter_map(index_of).collect(),
                for_development: for_development
                    .filter_map(Link::imported_by_app)
                    .filter_map(index_of)
                    .collect(),
                imported_by_app: imports.clone().filter_map(index_of).collect(),
                packages_imported: imports
                    .filter(|it| !names::is_first_party(it))
                    .filter_map(index_of)
                    .collect(),
                scanned,
            }
        };
        let nodes = found.into_iter().map(node).collect();
        Self { nodes, indexes, harness }
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// Sorted by name.
    pub fn modules(&self) -> impl Iterator<Item = (&String, &Linkage)> {
        self.nodes.iter().map(|node| (&node.name, &node.scanned.linkage))
    }

    pub fn linkage(&self, name: &str) -> Option<&Linkage> {
        Some(&self.nodes[self.index_of(name)?].scanned.linkage)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.indexes.contains_key(name)
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.indexes.get(name).copied()
    }

    /// The modules from which a run of the test starts.
    pub(crate) fn entries<'a>(&'a self, test: &'a str) -> impl Iterator<Item = usize> {
        self.harness.iter().map(String::as_str).chain([test]).filter_map(|it| self.index_of(it))
    }

    /// Those of `tests` that can reach a module that `is_wanted`.
    pub fn tests_reaching<'t>(
        &self,
        tests: &'t [String],
        is_wanted: impl Fn(&str, &Linkage) -> bool,
    ) -> Vec<&'t String> {
        let (importers, mut wanted) = (self.importers(), Vec::new());
        for (index, node) in self.nodes.iter().enumerate() {
            wanted.extend(is_wanted(&node.name, &node.scanned.linkage).then_some(index));
        }
        let leads_there = self.mark(wanted, |index| &importers[index]);
        tests.iter().filter(|test| self.entries(test).any(|index| leads_there[index])).collect()
    }

    /// The imports in the project's own modules of this package's module, or of a package that
    /// leads to it. Each is a name and a specifier.
    pub fn uses_of(&self, name: &str) -> Vec<(String, String)> {
        let is_own = |index: usize| names::is_first_party(&self.nodes[index].name);
        let (importers, none) = (self.importers(), Vec::new());
        let next = |index| if is_own(index) { &none } else { &importers[index] };
        let leads_there = self.mark(self.index_of(name).into_iter().collect(), next);
        let is_on_the_way =
            |name: &String| self.index_of(name).is_some_and(|it| leads_there[it] && !is_own(it));
        let own = self.modules().filter(|(name, _)| names::is_first_party(name));
        let links =
            own.flat_map(|(name, linkage)| linkage.links.iter().map(move |link| (name, link)));
        let uses = links.filter(|(_, link)| link.reached().any(is_on_the_way));
        uses.map(|(name, link)| (name.clone(), link.specifier.clone())).collect()
    }

    /// Of each module, by its index.
    fn importers(&self) -> Vec<Vec<usize>> {
        let mut importers = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            node.reached.iter().for_each(|&import| importers[import].push(index));
        }
        importers
    }

    /// Whether `pending` leads to each module, by its index.
    pub(crate) fn mark<'a>(
        &self,
        mut pending: Vec<usize>,
        next: impl Fn(usize) -> &'a Vec<usize>,
    ) -> Vec<bool> {
        let mut marks = vec![false; self.nodes.len()];
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut marks[index], true) {
                pending.extend(next(index));
            }
        }
        marks
    }
}
