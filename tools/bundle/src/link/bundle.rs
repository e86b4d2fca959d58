//! Links one test file against a prelude.

use std::{collections::BTreeMap, mem};

use argus_core::{
    names,
    program::{EPILOGUE_PIECE, ProgramMap, TestBundle},
    request::{Answers, Request},
};
use serde_json::json;

use super::{
    answers::{carry_as_text, carry_in_pieces, name_only},
    app_slots::AppModules,
    emit::{Emitter, TABLE_END, TABLE_START},
    linker::{Linker, Slots, mapped},
};
use crate::graph::Modules;

fn entries(linker: &Linker<'_>, modules: &Modules, test: Option<&str>) -> Vec<usize> {
    linker.graph.shared_entries().chain(test).map(|name| modules.index_of(name)).collect()
}

/// How much text the VM must parse for `test`, if it makes these requests.
pub(crate) fn missing_size<'a>(
    linker: &Linker<'_>,
    test: &str,
    requests: impl Iterator<Item = &'a Request>,
) -> usize {
    let answers = linker.graph.answer(&requests.cloned().collect::<Vec<_>>());
    let modules = linker.graph.modules();
    let asked = answers.iter().flat_map(|answer| answer.modules());
    let mut starts = entries(linker, &modules, Some(test));
    starts.extend(asked.map(|name| modules.index_of(name)));
    linker.missing(&modules, starts).iter().map(|node| linker.carried_bytes(node)).sum()
}

/// How much code `test` imports that the prelude lacks.
pub(crate) fn missing_code_bytes(linker: &Linker<'_>, test: &str) -> usize {
    let modules = linker.graph.modules();
    let missing = linker.missing(&modules, entries(linker, &modules, Some(test)));
    missing.iter().map(|node| node.record.code_bytes).sum()
}

/// The bundle of a test file, without answers. With no file, it only runs the harness.
pub(crate) fn bundle_of(linker: &Linker<'_>, test: Option<&str>) -> TestBundle {
    let graph = linker.graph;
    let modules = graph.modules();
    let entries = entries(linker, &modules, test);
    let mut missing = linker.missing(&modules, entries.iter().copied());

    let mut slots = Slots::new(&linker.prelude, Vec::new());
    let mut answers = Answers::default();
    let mut map = ProgramMap::default();
    if linker.leaves_edits_to_vm {
        carry_as_text(linker, &mem::take(&mut missing), &mut slots, &mut answers, &mut map);
    }
    missing = carry_in_pieces(linker, missing, &mut slots, &mut answers);
    let mut emitter = Emitter::default();
    emitter.push(&format!("({{modules:{TABLE_START}"));
    let mut first_lines = Vec::new();
    for node in &missing {
        let (slot, code) = (slots.of(&node.name), graph.code(node));
        let place = emitter.define_code(slot, node, code, |name| slots.of(name));
        first_lines.push((slot, place.first_line));
        map.modules.push(mapped(&node.name, code, &place, EPILOGUE_PIECE));
    }
    for (slot, name) in slots.added_after(0) {
        if missing.binary_search_by_key(&name, |node| &node.name).is_err() {
            answers.modules.entry(slot).or_insert_with(|| name_only(name));
        }
    }

    // Argus's own modules are most of a small file's, and lead to none of the project's.
    let closure = modules.closure(entries, |index| !names::is_internal(&modules[index].name));
    let app = AppModules::among(&modules, &closure);
    let mut slots_of =
        |names: &[String]| names.iter().map(|name| slots.of(name)).collect::<Vec<_>>();
    let harness = &graph.harness;
    let fields = json!({
        "setupFiles": slots_of(&harness.setup_files),
        "setupFilesAfterEnv": slots_of(&harness.setup_files_after_env),
        "snapshotSerializers": slots_of(&harness.snapshot_serializers),
        "test": test.map(|test| slots.of(test)),
        "firstLines": first_lines,
        "appSlots": app.marks(|name| slots.of(name)),
        "polyfills": graph.polyfills.with_those_of(closure.iter().map(|&index| &modules[index].record)),
    })
    .to_string();
    // Starting Hermes's compiler takes a tenth of a small file's time, and JSON needs none.
    let code = if missing.is_empty() {
        fields
    } else {
        format!("{}{TABLE_END},{})", emitter.text, &fields[1..])
    };

    let config = graph.sources().config;
    TestBundle {
        path: test.unwrap_or_default().into(),
        display_name: config.display_name.clone(),
        root_dir: config.root_dir.clone(),
        pinned_release: None,
        placeholder: linker.prelude.placeholder,
        config: config.runtime.clone(),
        code,
        map,
        coverage: graph.coverage_maps(closure.iter().map(|&index| &modules[index])),
        added_slots: slots.added,
        answers,
        app_importers: app.importers(),
        reserve: BTreeMap::new(),
    }
}
