//! A graph beside a prelude, which may be older than the sources.

use std::collections::HashMap;

use argus_core::program::{MappedModule, PRELUDE_PIECE};

use super::{emit::Place, pieces::Pieces, prelude::PreludeIndex};
use crate::{
    error::BundleError,
    graph::{Graph, Modules, Node, Record},
    load::Code,
};

const LINK_BYTES: usize = 12;
const REFERENCE_BYTES: usize = 50;

pub(crate) struct Linker<'a> {
    pub(crate) graph: &'a Graph<'a>,
    pub(crate) prelude: PreludeIndex,
    /// With these, a module that the prelude lacks is compiled once, and not by each VM.
    pub(crate) pieces: Option<Pieces<'a>>,
    /// Even with pieces, a bundle carries the source of the imports that the prelude lacks.
    pub(crate) leaves_edits_to_vm: bool,
    /// By index, for the modules that were known when this was made.
    reaches_missing: Vec<bool>,
}

impl<'a> Linker<'a> {
    pub(crate) fn new(graph: &'a Graph<'a>, prelude: PreludeIndex) -> Self {
        let mut linker = Self {
            graph,
            prelude,
            pieces: None,
            leaves_edits_to_vm: false,
            reaches_missing: Vec::new(),
        };
        let modules = graph.modules();
        let missing = (0..modules.len()).filter(|&index| linker.is_missing(&modules[index]));
        linker.reaches_missing = modules.reaching(missing);
        linker
    }

    /// Whether the prelude lacks the module, or holds it in an older form.
    fn is_missing(&self, node: &Node) -> bool {
        let slot = self.prelude.slot(&node.name);
        let held = slot.and_then(|slot| self.prelude.slots[slot].1.as_ref());
        let Record { is_linked_already, own_digest, .. } = node.record;
        !is_linked_already && held.is_none_or(|held| held.own_digest != own_digest)
    }

    /// How many bytes a bundle needs to carry the module, roughly.
    pub(super) fn carried_bytes(&self, node: &Node) -> usize {
        if self.pieces.is_none() {
            return node.record.code_bytes;
        }
        let links = node.record.links.iter().map(|link| link.specifier.len() + LINK_BYTES);
        node.name.len() + REFERENCE_BYTES + links.sum::<usize>()
    }

    /// Compiles all that the prelude lacks into pieces at once, which makes fewer and larger ones
    /// than each bundle would for itself.
    pub(crate) fn compile_missing(&self) -> Result<(), BundleError> {
        let modules = self.graph.modules();
        let missing = self.missing(&modules, 0..modules.len());
        self.pieces.iter().try_for_each(|pieces| pieces.refer_to(self.graph, &missing).map(drop))
    }

    /// The module that has this line of a piece, unless only a bundle knows it.
    pub(crate) fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule> {
        let holds_line = |own_piece: &str, place: &Place| own_piece == piece && place.holds(line);
        self.prelude_modules(holds_line).pop().or_else(|| {
            let (name, place) = self.pieces.as_ref()?.module_at(self.graph, piece, line)?;
            let modules = self.graph.modules();
            Some(mapped(&name, self.graph.code(&modules[modules.index_of(&name)]), &place, piece))
        })
    }

    /// The modules that `starts` reach and a bundle must therefore carry, sorted by name.
    pub(super) fn missing<'m>(
        &self,
        modules: &'m Modules,
        starts: impl IntoIterator<Item = usize>,
    ) -> Vec<&'m Node> {
        let may_reach_missing = |index| self.reaches_missing.get(index).copied().unwrap_or(true);
        let reached = modules.closure(starts, may_reach_missing).into_iter();
        let mut missing: Vec<_> =
            reached.map(|index| &modules[index]).filter(|node| self.is_missing(node)).collect();
        missing.sort_by_key(|node| &node.name);
        missing
    }

    /// The prelude's modules that `is_wanted` picks by their piece and their place in it.
    pub(crate) fn prelude_modules(
        &self,
        is_wanted: impl Fn(&str, &Place) -> bool,
    ) -> Vec<MappedModule> {
        let modules = self.graph.modules();
        let wanted = self.prelude.slots.iter().filter_map(|(name, held)| {
            let place = &held.as_ref()?.place;
            let piece = place.own_piece.as_deref().unwrap_or(PRELUDE_PIECE);
            if !is_wanted(piece, place) {
                return None;
            }
            // The older form of a changed module never runs: the bundle overrides it.
            let node = Some(&modules[modules.find(name)?]).filter(|node| !self.is_missing(node))?;
            Some(mapped(name, self.graph.code(node), place, PRELUDE_PIECE))
        });
        wanted.collect()
    }
}

/// Numbers the modules of one bundle. Those without a slot in the prelude get the next free ones.
pub(super) struct Slots<'a> {
    prelude: &'a PreludeIndex,
    /// The names of the added slots, in order.
    pub(super) added: Vec<String>,
    positions: HashMap<String, usize>,
}

impl<'a> Slots<'a> {
    pub(super) fn new(prelude: &'a PreludeIndex, added: Vec<String>) -> Self {
        Self { prelude, positions: added.iter().cloned().zip(0..).collect(), added }
    }

    pub(super) fn of(&mut self, name: &str) -> usize {
        self.prelude.slot(name).unwrap_or_else(|| {
            let position = *self.positions.entry(name.into()).or_insert(self.added.len());
            if position == self.added.len() {
                self.added.push(name.into());
            }
            self.prelude.slots.len() + position
        })
    }

    /// The added slots with their names, without the first `skipped`.
    pub(super) fn added_after(&self, skipped: usize) -> impl Iterator<Item = (usize, &String)> {
        (self.prelude.slots.len()..).zip(&self.added).skip(skipped)
    }
}

pub(super) fn mapped(name: &str, code: &Code, place: &Place, piece: &str) -> MappedModule {
    MappedModule {
        name: name.into(),
        piece: place.own_piece.as_deref().unwrap_or(piece).into(),
        first_line: place.first_line,
        line_count: place.line_count,
        mappings: code.module.mappings.clone(),
        source: code.source.clone(),
    }
}
