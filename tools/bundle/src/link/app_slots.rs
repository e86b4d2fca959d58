//! Finds the packages and helpers that the app imports, among the modules of one test file.
//! They are the app's code even when tooling loads them first.

use std::collections::{BTreeMap, VecDeque};

use crate::{graph::Modules, links::Link, roles::Role};

pub(super) struct AppModules<'a> {
    modules: &'a Modules,
    /// Each such module, with a module of the app's own that leads to it.
    found: Vec<(usize, usize)>,
}

impl<'a> AppModules<'a> {
    pub(super) fn among(modules: &'a Modules, closure: &[usize]) -> Self {
        let mut own: Vec<_> =
            closure.iter().copied().filter(|&it| modules[it].record.role == Role::App).collect();
        // The indexes depend on what else was crawled, and a bundle must not.
        own.sort_by_key(|&index| &modules[index].name);
        let mut pending: VecDeque<_> = own.into_iter().map(|index| (index, index)).collect();
        let mut is_found = vec![false; modules.len()];
        let mut found = Vec::new();
        while let Some((index, importer)) = pending.pop_front() {
            for name in modules[index].record.links.iter().filter_map(Link::imported_by_app) {
                let import = modules.index_of(name);
                if modules[import].record.role == Role::ByImporter && !is_found[import] {
                    is_found[import] = true;
                    found.push((import, importer));
                    pending.push_back((import, importer));
                }
            }
        }
        Self { modules, found }
    }

    /// One character for each slot: `1` for such a module, and `0` for any other.
    pub(super) fn marks(&self, mut slot_of: impl FnMut(&str) -> usize) -> String {
        let mut marks = Vec::new();
        for &(index, _) in &self.found {
            let slot = slot_of(&self.modules[index].name);
            marks.resize(marks.len().max(slot + 1), '0');
            marks[slot] = '1';
        }
        marks.into_iter().collect()
    }

    /// For each that uses one of Node's globals, why it counts as the app.
    pub(super) fn importers(&self) -> BTreeMap<String, String> {
        let name = |index: usize| self.modules[index].name.clone();
        let users = self.found.iter().filter(|(it, _)| self.modules[*it].record.uses_node_globals);
        users.map(|&(index, importer)| (name(index), name(importer))).collect()
    }
}
