//! Keeps the compiled prelude between runs, and gives each file its bundle and its answers.

use std::{collections::BTreeSet, sync::Mutex};

use argus_core::{
    digest::Digest,
    engine::Vm,
    nonce::Nonce,
    ports::{Answerer, Bundler, SourceMaps},
    program::{MappedModule, TestBundle},
    request::Request,
};
use argus_files::Stamp;

use super::disk_graph::DiskGraph;
use crate::{
    compile::compile,
    error::BundleError,
    link::{
        Contents, Linker, PreludeIndex, add_answers, answer_bytes, answer_misses, bundle_of,
        missing_bytes, write_prelude,
    },
};

/// What one file asked is offered to the others too, if it adds no more than this to a bundle.
const MAX_SHARED_ANSWER_BYTES: usize = 48 << 10;
const MAX_SHARED_BYTES: usize = 256 << 10;

/// A compiled prelude, and the bundles for it.
pub struct Linked<'a> {
    source: &'a DiskGraph<'a>,
    linker: Linker<'a>,
    bytecode: Vec<u8>,
    shared: Mutex<SharedRequests>,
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
    /// sent to each VM as source, until parsing those has cost as much as a new prelude would.
    pub fn new(
        source: &'a DiskGraph<'a>,
        tests: &[String],
        vm: &Vm,
        release: bool,
    ) -> Result<Self, BundleError> {
        let graph = &source.graph;
        let store = graph.suite().store;
        let build = (&vm.info.release, vm.info.bytecode_version, Stamp::of(&vm.path));
        let index_key = Digest::of_json(&("prelude", source.identity, build, release));
        let key =
            |what, index: &PreludeIndex| Digest::of_json(&(what, index_key, index.placeholder));

        if let Some(index) = store.get::<PreludeIndex>(index_key) {
            let (parsed_key, bytecode_key) = (key("parsed", &index), key("bytecode", &index));
            // Source is not optimised, so a release build tolerates none.
            let budget = if release { 0 } else { index.source_bytes };
            let linker = Linker::new(graph, index);
            let parsed_before = store.get::<usize>(parsed_key).unwrap_or(0);
            let parsed = tests.iter().try_fold(parsed_before, |parsed, test| {
                let imported = missing_bytes(&linker, test, source.log.of(test));
                Some(parsed + imported).filter(|parsed| *parsed <= budget)
            });
            if let Some(parsed) = parsed
                && let Some(bytecode) = store.get_bytes(bytecode_key)
            {
                if parsed > parsed_before {
                    store.put(parsed_key, &parsed);
                }
                return Ok(Self::with(source, linker, bytecode));
            }
        }

        let (text, index) = write_prelude(graph, Contents::All);
        let bytecode = compile(&vm.path, text, release)?;
        store.put_bytes(key("bytecode", &index), &bytecode);
        store.put(key("parsed", &index), &0_usize);
        store.put(index_key, &index);
        Ok(Self::with(source, Linker::new(graph, index), bytecode))
    }

    fn with(source: &'a DiskGraph<'a>, linker: Linker<'a>, bytecode: Vec<u8>) -> Self {
        let mut shared = SharedRequests::default();
        shared.offer(&linker, &source.likely_requests);
        Self { source, linker, bytecode, shared: Mutex::new(shared) }
    }

    pub fn bytecode(&self) -> &[u8] {
        &self.bytecode
    }

    pub fn placeholder(&self) -> Nonce {
        self.linker.prelude.placeholder
    }

    /// Adds the shared answers and `others`, unless the bundle has them.
    fn add_offers<'r>(&self, bundle: &mut TestBundle, others: impl Iterator<Item = &'r Request>) {
        let mut offers = self.shared.lock().unwrap().requests.clone();
        offers.extend(others.cloned());
        offers.retain(|request| !bundle.answers.by_request.contains_key(&request.key()));
        add_answers(&self.linker, bundle, &Vec::from_iter(offers));
    }
}

impl Bundler for Linked<'_> {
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
        let holds_line = |own_piece: &str, first_line, line_count| {
            own_piece == piece && (first_line..first_line + line_count).contains(&line)
        };
        self.linker.prelude_modules(holds_line).pop()
    }
}
