//! The part of the program that a suite's test files share.

use std::collections::BTreeMap;

use argus_core::{digest::Digest, names, nonce::Nonce, program::PRELUDE_PIECE};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::emit::{Emitter, Place, TABLE_END, TABLE_START};
use crate::{
    Graph,
    framework::{BOOT, MAIN},
    graph::reachable,
    links::Need,
};

/// Unoptimised bytecode tries a switch's cases in turn, so the table is cut into short ones.
const CHUNK_SIZE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Contents {
    /// The framework and the packages, so that an edit changes only the bundles that hold it.
    ThirdParty,
    /// Every module, so that no VM parses any.
    All,
}

/// What a prelude holds: enough to link against it, and to map its stack frames.
#[derive(Serialize, Deserialize)]
pub(crate) struct PreludeIndex {
    pub(super) placeholder: Nonce,
    /// Sorted by name. A module's slot is its position.
    pub(super) slots: Vec<(String, Option<Held>)>,
    pub(super) source_bytes: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Held {
    pub(super) own_digest: Digest,
    pub(super) place: Place,
}

impl PreludeIndex {
    pub(super) fn slot(&self, name: &str) -> Option<usize> {
        self.slots.binary_search_by(|(held, _)| held.as_str().cmp(name)).ok()
    }
}

/// The prelude's source and its index.
pub(crate) fn write_prelude(graph: &Graph<'_>, contents: Contents) -> (String, PreludeIndex) {
    let is_held = |&node: &usize| {
        contents == Contents::All || !names::is_first_party(&graph.nodes[node].name)
    };
    let held: Vec<_> = (0..graph.nodes.len()).filter(is_held).collect();
    graph.threads.install(|| held.par_iter().for_each(|&node| _ = graph.code(node)));

    // A module that is linked to and not held gets a slot too, for a bundle to fill.
    let mut table = BTreeMap::<&str, Option<usize>>::new();
    for &node in &held {
        for link in graph.nodes[node].links() {
            for name in link.target.iter().chain(&link.mock) {
                table.entry(name).or_default();
            }
        }
        table.insert(&graph.nodes[node].name, Some(node));
    }
    let names: Vec<&str> = table.keys().copied().collect();
    let slot_of = |name: &str| names.binary_search(&name).expect("every link has a slot");
    let is_likely = likely_nodes(graph);

    let mut emitter = Emitter::default();
    emitter.push("(function(exports){\n");
    let boot_place = emitter.push_code(&graph.code(graph.index(BOOT)).module.code);
    emitter.push(&format!("return exports}})({{}}).boot([{TABLE_START}"));
    let mut slots = Vec::new();
    for (slot, (&name, &node)) in table.iter().enumerate() {
        if slot > 0 && slot % CHUNK_SIZE == 0 {
            emitter.push(&format!("{TABLE_END},{TABLE_START}"));
        }
        let Some(node) = node else {
            emitter.define_name(slot, name);
            slots.push((name.into(), None));
            continue;
        };
        let place = if name == BOOT {
            boot_place.clone()
        } else {
            let code = &graph.code(node).module.code;
            let is_rare = !is_likely[node] && !names::is_first_party(name);
            emitter.open(slot, name, graph.nodes[node].links(), slot_of);
            if is_rare || graph.loader.suite.framework.is_kept_as_text(name) {
                emitter.close_with_text(slot, code)
            } else {
                emitter.close_with_code(code)
            }
        };
        slots.push((name.into(), Some(Held { own_digest: graph.own_digests[node], place })));
    }
    let placeholder = Nonce::placeholder(Digest::of(&emitter.text));
    emitter.push(&format!(
        "{TABLE_END}],{CHUNK_SIZE},{},{});\n//# sourceURL={PRELUDE_PIECE}\n",
        slot_of(MAIN),
        placeholder.expression(),
    ));
    let source_bytes = emitter.text.len();
    (emitter.text, PreludeIndex { placeholder, slots, source_bytes })
}

/// Marks the nodes that are reached without a computed import.
fn likely_nodes(graph: &Graph<'_>) -> Vec<bool> {
    let edges: Vec<Vec<usize>> = (graph.nodes.iter())
        .map(|node| {
            let links = node.links().filter(|link| link.need == Need::Code);
            links.flat_map(|link| link.reached().map(|name| graph.index(name))).collect()
        })
        .collect();
    let entries = graph.shared_entries().chain(graph.test_entries());
    reachable(edges.len(), entries, |node| &edges[node])
}
