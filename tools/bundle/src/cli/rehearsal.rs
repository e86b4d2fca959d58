//! Runs the setup files that come from packages once, at build time, to learn what they ask for.
//!
//! React Native's preset names its mocks by computed specifiers. Without this, each test action
//! would start the bundler and run its file several times to get the same answers.

use std::{collections::BTreeMap, path::Path};

use argus_core::{
    digest::Digest,
    names,
    options::{Limits, RunOptions},
    ports::{Answerer, Cancel, Job, SourceMaps},
    program::{Layout, MappedModule, PRELUDE_PIECE, Prelude, TestBundle},
    request::Request,
    snapshot::Entries,
};
use argus_run_one::{Mode, Runner, identify_vm, run_with_answers};

use crate::{
    compile::{Compiler, Optimisation},
    error::BundleError,
    framework,
    graph::{Graph, Remembered},
    link::{Contents, Linker, answer_misses, bundle_of, write_prelude},
    load::Sources,
};

/// The requests, sorted. A setup file that fails here is left for the tests to report.
pub(super) fn rehearse(graph: &Graph<'_>, hermes: &Path) -> Result<Vec<Request>, BundleError> {
    let sources = graph.sources();
    let is_foreign =
        |name: &String| !names::is_first_party(name) || framework::runs_in_project(name);
    let foreign = |specifiers: &[String], names: &[String]| {
        let pairs = specifiers.iter().zip(names).filter(|(_, name)| is_foreign(name));
        pairs.map(|(specifier, _)| specifier.clone()).collect::<Vec<_>>()
    };
    let mut config = sources.config.clone();
    config.setup_files = foreign(&config.setup_files, &graph.harness.setup_files);
    config.setup_files_after_env =
        foreign(&config.setup_files_after_env, &graph.harness.setup_files_after_env);
    config.snapshot_serializers.clear();
    if config.setup_files.is_empty() && config.setup_files_after_env.is_empty() {
        return Ok(Vec::new());
    }

    // A worker links again after each edit, and an edit seldom changes these files.
    let modules = graph.modules();
    let entries = graph.shared_entries().filter(|name| is_foreign(&(*name).to_owned()));
    let closures: Vec<_> = entries.map(|name| modules.closure_digest(name)).collect();
    let key = Digest::of_json(&("rehearsal", &config, closures));
    if let Some((requests, digest)) = sources.store.get::<(Vec<Request>, Option<Digest>)>(key) {
        graph.answer(&requests);
        if graph.answers_digest(&requests) == digest {
            return Ok(requests);
        }
    }

    let (tree, framework) = (sources.tree.clone(), sources.framework.clone());
    let harness_only = Sources { config: &config, tree, framework, ..*sources };
    let records = modules.iter().map(|it| (it.name.clone(), it.record.clone())).collect();
    let remembered = Remembered { records, ..Remembered::default() };
    let requests = requests_of(&Graph::crawl(harness_only, &[], remembered)?, hermes)?;
    graph.answer(&requests);
    sources.store.put(key, &(&requests, graph.answers_digest(&requests)));
    Ok(requests)
}

fn requests_of(graph: &Graph<'_>, hermes: &Path) -> Result<Vec<Request>, BundleError> {
    let failed = |error: &dyn std::fmt::Display| BundleError::Usage(error.to_string());
    let vm = identify_vm(hermes).map_err(|error| failed(&error))?;
    let (source, index) = write_prelude(graph, Contents::AllAsText);
    let compiler = Compiler { vm: hermes, layout: Layout::Whole, optimisation: Optimisation::None };
    let bytecode = compiler.compile(PRELUDE_PIECE, source)?;
    let prelude = Prelude { bytecode: &bytecode, placeholder: index.placeholder, path: None };
    let runner = Runner::new(&vm, prelude, Mode::Shell).map_err(|error| failed(&error))?;
    let stage = Stage(Linker::new(graph, index));
    let job = Job {
        bundle: &bundle_of(&stage.0, None),
        prelude_maps: &stage,
        options: &RunOptions::default(),
        limits: Limits::DEFAULT,
        env: &BTreeMap::new(),
        snapshots: &Entries::new(),
        cancel: &Cancel::default(),
    };
    Ok(run_with_answers(&runner, &stage, &job).requests.into_iter().collect())
}

struct Stage<'a>(Linker<'a>);

impl Answerer for Stage<'_> {
    fn answer(&self, bundle: &mut TestBundle, misses: &[Vec<Request>]) -> Result<(), String> {
        answer_misses(&self.0, bundle, misses);
        Ok(())
    }
}

impl SourceMaps for Stage<'_> {
    /// Nobody reads the failures of a rehearsal.
    fn module_at(&self, _piece: &str, _line: u32) -> Option<MappedModule> {
        None
    }
}
