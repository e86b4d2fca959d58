//! The part of the program that a suite's test files share.

use std::collections::BTreeMap;

use argus_core::{
    digest::Digest,
    names,
    nonce::Nonce,
    program::{Layout, PRELUDE_PIECE},
};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    emit::{Emitter, Place, TABLE_END, TABLE_START, referring_definition},
    piece::Reference,
    pieces::Pieces,
};
use crate::{
    error::BundleError,
    framework::{BOOT, MAIN, START_UP},
    graph::{Graph, Modules, Node},
    links::Link,
};

/// Unoptimised bytecode tries a switch's cases in turn, so the table is cut into short ones.
const CHUNK_SIZE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Contents {
    /// The framework and the packages, so that an edit changes only the bundles that hold it.
    ThirdParty,
    /// Every module, so that no VM parses any.
    All,
    /// Every module as text. It compiles at once, which suits a prelude that runs a few times.
    #[value(skip)]
    AllAsText,
}

/// What a prelude holds: enough to link against it, and to map its stack frames.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PreludeIndex {
    pub(crate) placeholder: Nonce,
    /// Sorted by name. A module's slot is its position.
    pub(super) slots: Vec<(String, Option<Held>)>,
    pub(crate) source_bytes: usize,
    /// The pieces that it refers to, in the order of their numbers.
    pub(crate) pieces: Vec<Digest>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Held {
    pub(super) own_digest: Digest,
    pub(super) place: Place,
}

impl PreludeIndex {
    pub(super) fn slot(&self, name: &str) -> Option<usize> {
        self.slots.binary_search_by(|(held, _)| held.as_str().cmp(name)).ok()
    }

    /// The modules whose code the prelude holds.
    pub(crate) fn held_names(&self) -> impl Iterator<Item = &String> {
        self.slots.iter().filter(|(_, held)| held.is_some()).map(|(name, _)| name)
    }
}

/// How a prelude gives the code of the modules that it holds.
enum Form<'a> {
    Functions,
    Text,
    References(Layout, &'a BTreeMap<&'a str, Reference>),
}

/// The source and the index of a prelude that holds the code of its modules.
pub(crate) fn write_prelude(graph: &Graph<'_>, contents: Contents) -> (String, PreludeIndex) {
    let modules = graph.modules();
    let is_held =
        |node: &&Node| contents != Contents::ThirdParty || !names::is_first_party(&node.name);
    let held: Vec<&Node> = modules.iter().filter(is_held).collect();
    held.par_iter().for_each(|node| _ = graph.code(node));
    write(graph, &held, &if contents == Contents::AllAsText { Form::Text } else { Form::Functions })
}

/// The same for a prelude that holds only the links of every module, and refers to `pieces`.
pub(crate) fn write_table(
    graph: &Graph<'_>,
    pieces: &Pieces<'_>,
) -> Result<(String, PreludeIndex), BundleError> {
    let modules = graph.modules();
    let held: Vec<&Node> = modules.iter().collect();
    // A VM pays for all the names in a piece, so these are not mixed with what few files use.
    pieces.refer_to(graph, &start_up_modules(graph, &modules))?;
    let mut in_pieces: Vec<&Node> = modules.iter().filter(|node| node.name != BOOT).collect();
    in_pieces.sort_by_key(|node| &node.name);
    let names = in_pieces.iter().map(|node| node.name.as_str());
    let references = names.zip(pieces.refer_to(graph, &in_pieces)?).collect();
    let (source, index) = write(graph, &held, &Form::References(pieces.layout(), &references));
    Ok((source, PreludeIndex { pieces: pieces.laid_out(), ..index }))
}

/// What the framework loads before any test has asked for anything, sorted by name.
fn start_up_modules<'m>(graph: &Graph<'_>, modules: &'m Modules) -> Vec<&'m Node> {
    let mut found = BTreeMap::new();
    let mut pending: Vec<_> = START_UP.iter().filter_map(|name| modules.find(name)).collect();
    while let Some(index) = pending.pop() {
        let node = &modules[index];
        if found.insert(&node.name, node).is_some() {
            continue;
        }
        let requests = &graph.code(node).module.requests;
        let is_at_once =
            |link: &&Link| requests.iter().any(|it| it.specifier == link.specifier && !it.deferred);
        let imports = node.record.links.iter().filter(is_at_once).flat_map(Link::reached);
        pending.extend(imports.map(|name| modules.index_of(name)));
    }
    found.into_values().collect()
}

fn write(graph: &Graph<'_>, held: &[&Node], form: &Form<'_>) -> (String, PreludeIndex) {
    let modules = graph.modules();

    // A module that is linked to and not held gets a slot too, for a bundle to fill.
    let mut table = BTreeMap::<&str, Option<&Node>>::new();
    for &node in held {
        for link in &node.record.links {
            for name in link.target.iter().chain(&link.mock) {
                table.entry(name).or_default();
            }
        }
        table.insert(&node.name, Some(node));
    }
    let names: Vec<&str> = table.keys().copied().collect();
    let slot_of = |name: &str| names.binary_search(&name).expect("every link has a slot");

    let mut emitter = Emitter::default();
    emitter.push("(function(exports){\n");
    let boot_place = emitter.push_code(&graph.code(&modules[modules.index_of(BOOT)]).module.code);
    emitter.push(&format!("return exports}})({{}}).boot({{chunks:[{TABLE_START}"));
    let mut slots = Vec::new();
    let mut first_lines = Vec::new();
    for (slot, (&name, &node)) in table.iter().enumerate() {
        if slot > 0 && slot % CHUNK_SIZE == 0 {
            emitter.push(&format!("{TABLE_END},{TABLE_START}"));
        }
        first_lines.push(emitter.next_code_line());
        let Some(node) = node else {
            emitter.define_name(slot, name);
            slots.push((name.into(), None));
            continue;
        };
        let place = match form {
            _ if name == BOOT => {
                emitter.define_name(slot, name);
                boot_place.clone()
            }
            Form::Functions => emitter.define_code(slot, node, graph.code(node), slot_of),
            Form::Text => emitter.define_text(slot, node, graph.code(node), slot_of),
            Form::References(_, references) => {
                let definition = referring_definition(node, &references[name], slot_of);
                emitter.push(&format!("case {slot}:return{definition};\n"));
                references[name].location.place()
            }
        };
        slots.push((name.into(), Some(Held { own_digest: node.record.own_digest, place })));
    }
    if !matches!(form, Form::Functions) {
        first_lines.clear();
    }
    let is_segmented = matches!(form, Form::References(Layout::Segments, _));
    let segments = if is_segmented { "require" } else { "undefined" };
    let placeholder = Nonce::placeholder(Digest::of(&emitter.text));
    emitter.push(&format!(
        "{TABLE_END}],chunkSize:{CHUNK_SIZE},firstLines:function(){{return\"{first_lines:?}\"}},\
         main:{},segments:{segments}}},{});\n//# sourceURL={PRELUDE_PIECE}\n",
        slot_of(MAIN),
        placeholder.expression(),
    ));
    let source_bytes = emitter.text.len();
    (emitter.text, PreludeIndex { placeholder, slots, source_bytes, pieces: Vec::new() })
}
