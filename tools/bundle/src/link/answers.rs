//! Seals the answers to a test's requests into its bundle.

use std::{collections::HashSet, mem};

use argus_core::{
    program::{EPILOGUE_PIECE, ProgramMap, TestBundle},
    request::{Answers, Request},
};
use serde_json::{Value, json};

use super::{
    emit::{as_text, embedded_mappings, link_table, referring_definition},
    linker::{Linker, Slots, mapped},
};
use crate::{
    answer::{Answer, Content},
    graph::Node,
    javascript::bytes_as_text,
    neighbours::neighbours,
};

/// About how many bytes this request's answer adds to a bundle.
pub(crate) fn answer_bytes(linker: &Linker<'_>, request: &Request) -> usize {
    let answer = &linker.graph.answer(std::slice::from_ref(request))[0];
    let modules = linker.graph.modules();
    let starts = answer.modules().into_iter().map(|name| modules.index_of(name));
    let missing = linker.missing(&modules, starts);
    let code_bytes: usize = missing.iter().map(|node| linker.carried_bytes(node)).sum();
    let value_bytes = match &answer.content {
        Content::File(bytes) => bytes.len(),
        _ => value_of(answer, |_| 0).to_string().len(),
    };
    request.key().len() + value_bytes + code_bytes
}

/// Adds what the last run lacked, and what the next is likely to lack.
pub(crate) fn answer_misses(linker: &Linker<'_>, bundle: &mut TestBundle, misses: &[Vec<Request>]) {
    let is_answered = |request: &Request| bundle.answers.by_request.contains_key(&request.key());
    let mut requests = neighbours(&linker.graph.crawler.resolver, misses, is_answered);
    requests.extend(misses.last().into_iter().flatten().cloned());
    add_answers(linker, bundle, &requests);
}

/// Adds the answers, and the modules that they lead to and the program lacks.
pub(crate) fn add_answers(linker: &Linker<'_>, bundle: &mut TestBundle, requests: &[Request]) {
    let graph = linker.graph;
    let answers = graph.answer(requests);
    let modules = graph.modules();
    let slots_before = bundle.added_slots.len();
    let mut slots = Slots::new(&linker.prelude, mem::take(&mut bundle.added_slots));
    for (request, answer) in requests.iter().zip(&answers) {
        bundle.answers.by_request.insert(request.key(), value_of(answer, |name| slots.of(name)));
    }

    let reached = answers.iter().flat_map(|answer| answer.modules());
    let starts: Vec<_> = reached.map(|name| modules.index_of(name)).collect();
    let carried: HashSet<_> = bundle.map.modules.iter().map(|it| it.name.clone()).collect();
    let mut missing = linker.missing(&modules, starts.iter().copied());
    missing.retain(|node| !carried.contains(&node.name));
    let remaining = carry_in_pieces(linker, missing, &mut slots, &mut bundle.answers);
    carry_as_text(linker, &remaining, &mut slots, &mut bundle.answers, &mut bundle.map);
    for (slot, name) in slots.added_after(slots_before) {
        bundle.answers.modules.entry(slot).or_insert_with(|| name_only(name));
    }
    bundle.added_slots = slots.added;

    if graph.sources().coverage {
        let closure = modules.closure(starts, |_| true);
        bundle.coverage.extend(graph.coverage_maps(closure.iter().map(|&index| &modules[index])));
    }
}

/// Defines the modules by references to pieces, and gives back those that must be carried as source.
pub(super) fn carry_in_pieces<'m>(
    linker: &Linker<'_>,
    nodes: Vec<&'m Node>,
    slots: &mut Slots<'_>,
    answers: &mut Answers,
) -> Vec<&'m Node> {
    let references = linker.pieces.as_ref().map(|pieces| pieces.refer_to(linker.graph, &nodes));
    // If the compiler fails, the VM compiles the source, and reports whatever is wrong with it.
    let Some(Ok(references)) = references else { return nodes };
    for (node, reference) in nodes.iter().zip(&references) {
        let slot = slots.of(&node.name);
        answers.modules.insert(slot, referring_definition(node, reference, |name| slots.of(name)));
    }
    Vec::new()
}

/// Defines each module by its source, which the VM compiles when it loads that module.
pub(super) fn carry_as_text(
    linker: &Linker<'_>,
    nodes: &[&Node],
    slots: &mut Slots<'_>,
    answers: &mut Answers,
    map: &mut ProgramMap,
) {
    for node in nodes {
        let (slot, code) = (slots.of(&node.name), linker.graph.code(node));
        let links = link_table(&node.record.links, |name| slots.of(name));
        let (text, place) = as_text(slot, &code.module.code);
        let mappings = embedded_mappings(node, code);
        let definition = json!([node.name, links, node.record.role as u8, text, mappings]);
        answers.modules.insert(slot, definition);
        map.modules.push(mapped(&node.name, code, &place, EPILOGUE_PIECE));
    }
}

/// The `Definition` of a module that is known by its name alone.
pub(super) fn name_only(name: &str) -> Value {
    json!([name, [], 0, null])
}

/// `Answer` in `framework-js/src/host/requests.ts`.
fn value_of(answer: &Answer, slot_of: impl FnMut(&str) -> usize) -> Value {
    match &answer.content {
        Content::Links(links) => json!({ "value": link_table(links, slot_of) }),
        Content::Context(paths) => json!({ "value": paths }),
        Content::File(bytes) => json!({ "value": bytes_as_text(bytes) }),
        Content::Folder(folder) => json!({ "value": folder }),
        Content::Code(_) | Content::Missing => json!({ "value": null }),
        Content::Refused(message) => json!({ "value": null, "refusal": message }),
    }
}
