//! Links one test file against a prelude, which may be older than the sources.

use std::collections::{BTreeSet, HashMap};

use argus_core::program::{EPILOGUE_PIECE, MappedModule, PRELUDE_PIECE, ProgramMap, TestBundle};

use super::{
    emit::{Emitter, Place, TABLE_END, TABLE_START},
    prelude::PreludeIndex,
};
use crate::{Graph, load::Code};

pub(crate) struct Linker<'a> {
    graph: &'a Graph<'a>,
    pub(super) prelude: PreludeIndex,
    /// The nodes that the prelude lacks, or holds in an older form.
    is_missing: Vec<bool>,
    reaches_missing: Vec<bool>,
}

impl<'a> Linker<'a> {
    pub(crate) fn new(graph: &'a Graph<'a>, prelude: PreludeIndex) -> Self {
        let is_missing: Vec<_> = (graph.nodes.iter().zip(&graph.own_digests))
            .map(|(node, digest)| {
                let held = prelude.slot(&node.name).and_then(|slot| prelude.slots[slot].1.as_ref());
                held.is_none_or(|held| held.own_digest != *digest)
            })
            .collect();
        let reaches_missing =
            graph.reaching((0..is_missing.len()).filter(|&node| is_missing[node]));
        Self { graph, prelude, is_missing, reaches_missing }
    }

    /// The nodes that `test` reaches through those that `is_open` admits.
    fn closure(&self, test: &str, is_open: impl Fn(usize) -> bool) -> BTreeSet<usize> {
        let mut nodes = BTreeSet::new();
        let mut pending: Vec<_> = self.graph.entries(test).collect();
        while let Some(node) = pending.pop() {
            if is_open(node) && nodes.insert(node) {
                pending.extend(&self.graph.edges[node]);
            }
        }
        nodes
    }

    fn missing(&self, test: &str) -> impl Iterator<Item = usize> {
        let nodes = self.closure(test, |node| self.reaches_missing[node]);
        nodes.into_iter().filter(|&node| self.is_missing[node])
    }

    /// How much source the VM must parse for `test`.
    pub(super) fn missing_bytes(&self, test: &str) -> usize {
        self.missing(test).map(|node| self.graph.nodes[node].record.code_bytes).sum()
    }

    pub(crate) fn bundle(&self, test: &str) -> TestBundle {
        let graph = self.graph;
        let mut added = HashMap::<&str, usize>::new();
        let mut slot_of = |name: &'a str| {
            let next = self.prelude.slots.len() + added.len();
            self.prelude.slot(name).unwrap_or_else(|| *added.entry(name).or_insert(next))
        };
        let mut emitter = Emitter::default();
        let opening = format!("({{modules:{TABLE_START}");
        emitter.push(&opening);
        let mut modules = Vec::new();
        for index in self.missing(test) {
            let (node, code) = (&graph.nodes[index], graph.code(index));
            emitter.open(slot_of(&node.name), &node.name, node.links(), &mut slot_of);
            let place = emitter.close_with_code(&code.module.code);
            modules.push(mapped(&node.name, code, &place, EPILOGUE_PIECE));
        }
        let harness = &graph.harness;
        let mut slots = |names: &'a [String]| names.iter().map(|name| slot_of(name)).collect();
        let lists: [Vec<usize>; 3] = [
            slots(&harness.setup_files),
            slots(&harness.setup_files_after_env),
            slots(&harness.snapshot_serializers),
        ];
        let test_slot = slot_of(&graph.nodes[graph.index(test)].name);
        let named: BTreeSet<_> = added.into_iter().collect();
        for (name, slot) in named {
            if modules.binary_search_by(|module| module.name.as_str().cmp(name)).is_err() {
                emitter.define_name(slot, name);
            }
        }
        let [setup, after_env, serializers] = lists;
        let entries = format!(
            "\"test\":{test_slot},\"setupFiles\":{setup:?},\"setupFilesAfterEnv\":{after_env:?},\
             \"snapshotSerializers\":{serializers:?}"
        );
        // Starting Hermes's compiler takes a tenth of a small file's time, and JSON needs none.
        let code = if emitter.text == opening {
            format!("{{{entries}}}")
        } else {
            format!("{}{TABLE_END},{entries}}})", emitter.text)
        };
        let suite = &graph.loader.suite;
        TestBundle {
            path: test.into(),
            display_name: suite.config.display_name.clone(),
            root_dir: suite.config.root_dir.clone(),
            placeholder: self.prelude.placeholder,
            config: suite.config.runtime.clone(),
            code,
            map: ProgramMap { modules },
            coverage: graph.coverage_maps_of(self.closure(test, |_| suite.coverage).into_iter()),
        }
    }

    /// The prelude's modules that `is_wanted` picks by piece and place.
    pub(super) fn prelude_modules(
        &self,
        is_wanted: impl Fn(&str, &Place) -> bool,
    ) -> impl Iterator<Item = MappedModule> {
        self.prelude.slots.iter().filter_map(move |(name, held)| {
            let held = held.as_ref()?;
            if !is_wanted(held.place.own_piece.as_deref().unwrap_or(PRELUDE_PIECE), &held.place) {
                return None;
            }
            // The older form of a changed module never runs: the bundle overrides it.
            let node = self.graph.find(name).filter(|&node| !self.is_missing[node])?;
            Some(mapped(name, self.graph.code(node), &held.place, PRELUDE_PIECE))
        })
    }

    pub(crate) fn prelude_map(&self) -> ProgramMap {
        ProgramMap { modules: self.prelude_modules(|_, _| true).collect() }
    }
}

fn mapped(name: &str, code: &Code, place: &Place, piece: &str) -> MappedModule {
    MappedModule {
        name: name.into(),
        piece: place.own_piece.as_deref().unwrap_or(piece).into(),
        first_line: place.first_line,
        line_count: place.line_count,
        mappings: code.module.mappings.clone(),
        source: code.source.clone(),
    }
}
