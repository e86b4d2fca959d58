//! Every module of a suite and the links between them. It grows when a test asks for more.

mod closure;
mod crawl;
mod harness;
mod modules;
mod polyfills;
mod record;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use argus_core::{coverage::CoverageMap, digest::Digest, request::Request};
pub(crate) use crawl::Crawler;
pub(crate) use harness::Harness;
pub(crate) use modules::{Modules, Node};
use polyfills::Polyfills;
pub(crate) use polyfills::is_polyfill;
pub(crate) use record::{Record, Records};
use rustc_hash::FxHashMap;

use crate::{
    answer::{Answer, answer},
    error::BundleError,
    framework::{BOOT, MAIN},
    load::{Code, Loader, Sources},
    resolve::{Findings, Resolver},
    roles::Roles,
};

pub(crate) type AnswersByRequest = FxHashMap<Request, Arc<Answer>>;

/// What an earlier crawl of the same tree left.
#[derive(Default)]
pub(crate) struct Remembered {
    pub(crate) records: Records,
    pub(crate) findings: Findings,
}

pub(crate) struct Graph<'a> {
    pub(crate) crawler: Crawler<'a>,
    pub(crate) harness: Harness,
    /// What the app installs at start-up.
    pub(crate) polyfills: Polyfills,
    /// Readers take a copy of the pointer, so they never wait for a crawl.
    modules: Mutex<Arc<Modules>>,
    /// Held while the table grows, so that no module is added twice.
    growing: Mutex<()>,
    /// Each is worked out once, so that all the files of a run see the same.
    pub(crate) answers: Mutex<AnswersByRequest>,
}

/// Gives the process's pool of threads the stack that a transform needs. Call it before any parallel work.
pub fn start_threads() -> Result<(), BundleError> {
    Ok(rayon::ThreadPoolBuilder::new().stack_size(argus_transform::STACK_BYTES).build_global()?)
}

impl<'a> Graph<'a> {
    /// Finds all that the framework, the harness and `tests` import.
    pub(crate) fn crawl(
        sources: Sources<'a>,
        tests: &[String],
        remembered: Remembered,
    ) -> Result<Self, BundleError> {
        let resolver = Resolver::new(&sources, remembered.findings)?;
        let harness = Harness::resolve(sources.config, &resolver)?;
        let harness_names: Vec<_> = harness.names().map(String::from).collect();
        let roles = Roles::new(sources.config, harness_names.clone())?;
        let mut loader = Loader::new(sources)?;
        loader.harness = harness_names;
        let crawler = Crawler::new(loader, resolver, roles, remembered.records);
        let graph = Self {
            polyfills: Polyfills::of_start_up(&crawler),
            crawler,
            harness,
            modules: Mutex::default(),
            growing: Mutex::default(),
            answers: Mutex::default(),
        };
        let entries = graph.shared_entries().map(String::from).chain(tests.iter().cloned());
        graph.add(&entries.collect::<Vec<_>>());
        Ok(graph)
    }

    pub(crate) fn sources(&self) -> &Sources<'a> {
        &self.crawler.loader.sources
    }

    /// The modules that are known now.
    pub(crate) fn modules(&self) -> Arc<Modules> {
        self.modules.lock().unwrap().clone()
    }

    /// Adds these modules and all that they reach.
    pub(crate) fn add(&self, names: &[String]) {
        let is_complete = |modules: &Modules| names.iter().all(|name| modules.find(name).is_some());
        if is_complete(&self.modules()) {
            return;
        }
        let _growing = self.growing.lock().unwrap();
        let records = self.crawler.crawl(&self.modules(), names);
        // The table is copied only if a reader still holds it.
        Arc::make_mut(&mut self.modules.lock().unwrap()).extend(records);
    }

    /// The answers to `requests`, in order. The modules that they lead to are added.
    pub(crate) fn answer(&self, requests: &[Request]) -> Vec<Arc<Answer>> {
        let answer_of = |request: &Request| {
            let known = self.answers.lock().unwrap().get(request).cloned();
            known.unwrap_or_else(|| {
                let found = Arc::new(answer(&self.crawler.resolver, request));
                self.answers.lock().unwrap().entry(request.clone()).or_insert(found).clone()
            })
        };
        let answers: Vec<_> = requests.iter().map(answer_of).collect();
        let reached = answers.iter().flat_map(|answer| answer.modules());
        self.add(&reached.cloned().collect::<Vec<_>>());
        answers
    }

    /// Changes when any code or link that the test reaches does, or Argus itself.
    pub(crate) fn digest(&self, test: &str) -> Digest {
        let modules = self.modules();
        let mut digest = Digest::builder();
        digest.part(Digest::of_json(&self.polyfills));
        digest.part(self.harness.setup_files.len().to_le_bytes());
        digest.part(self.harness.setup_files_after_env.len().to_le_bytes());
        for name in self.shared_entries().chain([test]) {
            digest.part(name).part(modules.closure_digest(name));
        }
        digest.finish()
    }

    /// Changes with the answer to any of `requests`, and with any code that an answer leads to.
    /// It is `None` when one of them has not been answered in this run.
    pub(crate) fn answers_digest(&self, requests: &[Request]) -> Option<Digest> {
        let answers: Vec<_> = {
            let known = self.answers.lock().unwrap();
            requests.iter().map(|request| known.get(request).cloned()).collect::<Option<_>>()?
        };
        let modules = self.modules();
        let mut digest = Digest::builder();
        for answer in answers {
            digest.part(answer.digest);
            for name in answer.modules() {
                modules.find(name)?;
                digest.part(modules.closure_digest(name));
            }
        }
        Some(digest.finish())
    }

    /// The modules from which every run starts.
    pub(crate) fn shared_entries(&self) -> impl Iterator<Item = &str> {
        [BOOT, MAIN].into_iter().chain(self.harness.names())
    }

    /// The maps of those of `nodes` that are instrumented.
    pub(crate) fn coverage_maps<'node>(
        &self,
        nodes: impl Iterator<Item = &'node Node>,
    ) -> BTreeMap<String, CoverageMap> {
        let covered = nodes.filter(|node| node.record.is_instrumented);
        let map_of =
            |node: &Node| Some((node.name.clone(), self.code(node).module.coverage.clone()?));
        covered.filter_map(map_of).collect()
    }

    pub(crate) fn code<'node>(&self, node: &'node Node) -> &'node Code {
        let Node { name, record, .. } = node;
        record.code.get_or_init(|| self.crawler.loader.reload(name, record.key))
    }
}
