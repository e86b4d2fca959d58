//! The table of the modules found so far. It only grows, so a module keeps its index.

use std::{ops::Index, sync::Arc};

use argus_core::digest::Digest;
use rustc_hash::FxHashMap;

use super::{
    closure::{closure_digests, reachable},
    record::Record,
};
use crate::links::Link;

pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) record: Record,
    /// The indexes of the modules that can run because of its links.
    pub(crate) edges: Vec<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Modules {
    nodes: Vec<Arc<Node>>,
    indexes: FxHashMap<String, usize>,
    closure_digests: Vec<Digest>,
}

impl Modules {
    /// Every module that these link to must be among them, or in the table already.
    pub(crate) fn extend(&mut self, records: Vec<(String, Record)>) {
        let names = records.iter().map(|(name, _)| name.clone());
        self.indexes.extend(names.zip(self.nodes.len()..));
        for (name, record) in records {
            let reached = record.links.iter().flat_map(Link::reached);
            let edges = reached.map(|target| self.indexes[target]).collect();
            self.nodes.push(Arc::new(Node { name, record, edges }));
        }
        let own: Vec<_> = self.iter().map(|node| node.record.own_digest).collect();
        let edges: Vec<_> = self.iter().map(|node| node.edges.as_slice()).collect();
        self.closure_digests = closure_digests(&self.closure_digests, &own, &edges);
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().map(Arc::as_ref)
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.indexes.get(name).copied()
    }

    pub(crate) fn index_of(&self, name: &str) -> usize {
        self.indexes[name]
    }

    /// Changes when any code or link that the module reaches does.
    pub(crate) fn closure_digest(&self, name: &str) -> Digest {
        self.closure_digests[self.index_of(name)]
    }

    /// The modules that `starts` reach through those that `is_open` admits.
    pub(crate) fn closure(
        &self,
        starts: impl IntoIterator<Item = usize>,
        is_open: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut is_seen = vec![false; self.len()];
        let mut found = Vec::new();
        let mut pending: Vec<_> = starts.into_iter().collect();
        while let Some(index) = pending.pop() {
            if !is_seen[index] && is_open(index) {
                is_seen[index] = true;
                found.push(index);
                pending.extend(&self[index].edges);
            }
        }
        found
    }

    /// Marks the modules that are, or reach, any of `targets`.
    pub(crate) fn reaching(&self, targets: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut importers = vec![Vec::new(); self.len()];
        for (importer, node) in self.iter().enumerate() {
            for &import in &node.edges {
                importers[import].push(importer);
            }
        }
        reachable(self.len(), targets, |node| &importers[node])
    }
}

impl Index<usize> for Modules {
    type Output = Node;

    fn index(&self, index: usize) -> &Node {
        &self.nodes[index]
    }
}
