//! Keeps the compiled prelude between runs, and gives each file its bundle and its answers.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Mutex,
};

use argus_core::{
    digest::Digest,
    engine::Vm,
    ports::{Answerer, Build, Bundler, LinkedSuite, SourceMaps},
    program::{Layout, MappedModule, PRELUDE_PIECE, Prelude, TestBundle},
    request::Request,
};
use argus_files::Stamp;

use super::disk_graph::DiskGraph;
use crate::{
    compile::{Compiler, Optimisation},
    error::BundleError,
    link::{
        Contents, Linker, Pieces, PreludeIndex, add_answers, answer_bytes, answer_misses,
        bundle_of, missing_code_bytes, missing_size, write_prelude, write_table,
    },
};

/// What one file asked is offered to the others too, if it adds no more than this to a bundle.
const MAX_SHARED_ANSWER_BYTES: usize = 48 << 10;
const MAX_SHARED_BYTES: usize = 256 << 10;

/// One VM compiles this much source in less time than it takes to start the compiler.
const MAX_BYTES_LEFT_TO_VM: usize = 32 << 10;

/// A compiled prelude, and the bundles for it.
struct Linked<'a> {
    source: &'a DiskGraph<'a>,
    linker: Linker<'a>,
    bytecode: Vec<u8>,
    shared: Mutex<SharedRequests>,
}

impl Bundler for DiskGraph<'_> {
    type Error = BundleError;

    fn link<'a>(
        &'a self,
        tests: &[String],
        vm: &'a Vm,
        build: Build,
    ) -> Result<Box<dyn LinkedSuite + 'a>, BundleError> {
        Ok(Box::new(Linked::new(self, tests, vm, build)?))
    }
}

/// The requests whose answers every bundle gets.
#[derive(Default)]
struct SharedRequests {
    requests: BTreeSet<Request>,
    bytes: usize,
}

impl SharedRequests {
    fn offer(&mut self, linker: &Linker<'_>, requests: &[Request]) {
        for request in requests {
            if self.requests.contains(request) || self.bytes >= MAX_SHARED_BYTES {
                continue;
            }
            let bytes = answer_bytes(linker, request);
            if bytes <= MAX_SHARED_ANSWER_BYTES {
                self.requests.insert(request.clone());
                self.bytes += bytes;
            }
        }
    }
}

impl<'a> Linked<'a> {
    /// Prepares to run `tests`. A prelude from an earlier run is kept, with the changed modules
    /// sent to each VM in its bundle, until parsing those has cost as much as a new prelude would.
    fn new(
        source: &'a DiskGraph<'a>,
        tests: &[String],
        vm: &'a Vm,
        build: Build,
    ) -> Result<Self, BundleError> {
        let graph = &source.graph;
        let store = graph.sources().store;
        let optimisation = Optimisation::of_release(build.is_release);
        let compiler = Compiler { vm: &vm.path, layout: build.layout, optimisation };
        let build_key = Digest::of_json(&(
            &vm.info.release,
            vm.info.bytecode_version,
            Stamp::of(&vm.path),
            build,
        ));
        let index_key = Digest::of_json(&("prelude", source.identity, build_key));
        let key =
            |what, index: &PreludeIndex| Digest::of_json(&(what, index_key, index.placeholder));
        let project = Digest::of_json(&(source.log_key, graph.sources().coverage));
        let mut pieces = (build.layout != Layout::Whole)
            .then(|| Pieces::new(compiler, store, build_key, project))
            .transpose()?;

        if let Some(index) = store.get::<PreludeIndex>(index_key).filter(|_| !build.is_debugged) {
            let (parsed_key, bytecode_key) = (key("parsed", &index), key("bytecode", &index));
            // What a VM compiles for itself is not optimised, so a release build tolerates none.
            let budget = if build.is_release && pieces.is_none() { 0 } else { index.source_bytes };
            let mut linker = Linker::new(graph, index);
            linker.pieces = pieces;
            let parsed_before = store.get::<usize>(parsed_key).unwrap_or(0);
            let parsed = tests.iter().try_fold(parsed_before, |parsed, test| {
                let imported = missing_size(&linker, test, source.log.of(test));
                Some(parsed + imported).filter(|parsed| *parsed <= budget)
            });
            if let Some(parsed) = parsed
                && let Some(bytecode) = store.get_bytes(bytecode_key)
                && linker.pieces.iter().all(|pieces| pieces.restore(&linker.prelude.pieces))
            {
                if parsed > parsed_before {
                    store.put(parsed_key, &parsed);
                    linker.leaves_edits_to_vm = linker.pieces.is_some()
                        && !build.is_release
                        && matches!(tests, [test] if missing_code_bytes(&linker, test) <= MAX_BYTES_LEFT_TO_VM);
                    if !linker.leaves_edits_to_vm {
                        linker.compile_missing()?;
                    }
                }
                return Ok(Self::with(source, linker, bytecode));
            }
            pieces = linker.pieces;
        }

        let (text, index) = match &pieces {
            Some(pieces) => write_table(graph, pieces)?,
            None if build.is_debugged => write_prelude(graph, Contents::ThirdParty),
            None => write_prelude(graph, Contents::All),
        };
        let bytecode = match store.get_bytes(key("bytecode", &index)) {
            Some(bytecode) => bytecode,
            None => compiler.compile(PRELUDE_PIECE, text)?,
        };
        store.put_bytes(key("bytecode", &index), &bytecode);
        store.put(key("parsed", &index), &0_usize);
        store.put(index_key, &index);
        let mut linker = Linker::new(graph, index);
        linker.pieces = pieces;
        Ok(Self::with(source, linker, bytecode))
    }

    fn with(source: &'a DiskGraph<'a>, linker: Linker<'a>, bytecode: Vec<u8>) -> Self {
        let mut shared = SharedRequests::default();
        shared.offer(&linker, &source.likely_requests);
        Self { source, linker, bytecode, shared: Mutex::new(shared) }
    }

    /// Adds the shared answers and `others`, unless the bundle has them.
    fn add_offers<'r>(&self, bundle: &mut TestBundle, others: impl Iterator<Item = &'r Request>) {
        let mut offers = self.shared.lock().unwrap().requests.clone();
        offers.extend(others.cloned());
        offers.retain(|request| !bundle.answers.by_request.contains_key(&request.key()));
        add_answers(&self.linker, bundle, &Vec::from_iter(offers));
    }
}

impl LinkedSuite for Linked<'_> {
    fn prelude(&self) -> Prelude<'_> {
        Prelude {
            bytecode: &self.bytecode,
            placeholder: self.linker.prelude.placeholder,
            path: self.linker.pieces.as_ref().map(Pieces::path),
        }
    }

    fn count_piece_uses(&self, uses: &BTreeMap<String, u32>) {
        self.linker.pieces.iter().for_each(|pieces| pieces.count_uses(uses));
    }

    fn optimise_pieces(&self, is_stopped: &(dyn Fn() -> bool + Sync)) {
        self.linker.pieces.iter().for_each(|pieces| pieces.optimise(is_stopped));
    }

    fn bundle(&self, test: &str) -> TestBundle {
        let mut bundle = bundle_of(&self.linker, Some(test));
        self.add_offers(&mut bundle, self.source.log.of(test));
        bundle
    }
}

impl Answerer for Linked<'_> {
    fn answer(&self, bundle: &mut TestBundle, misses: &[Vec<Request>]) -> Result<(), String> {
        answer_misses(&self.linker, bundle, misses);
        if let Some(latest) = misses.last() {
            self.shared.lock().unwrap().offer(&self.linker, latest);
        }
        // Other files may have asked meanwhile what this one is about to.
        self.add_offers(bundle, std::iter::empty());
        Ok(())
    }
}

impl SourceMaps for Linked<'_> {
    fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule> {
        self.linker.module_at(piece, line)
    }
}
