//! Loads a graph from the disk, starting from what the last run remembered.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, atomic::Ordering},
    thread,
};

use argus_core::{
    coverage::CoverageMap,
    digest::Digest,
    ports::{Preprocessor, resolver::CustomResolver},
    request::Request,
};
use rayon::prelude::*;

use super::request_log::RequestLog;
use crate::{
    answer::{Answer, Content},
    disk_tree::{DiskTree, Observations},
    error::BundleError,
    framework::Framework,
    graph::{AnswersByRequest, Graph, Record, Records, Remembered},
    inputs::{Inputs, tool_identity},
    load::Loader,
    resolve::Findings,
    tree::SourceTree,
};

/// The modules of some test files, and the answers that those files needed before.
pub struct DiskGraph<'a> {
    pub(super) graph: Graph<'a>,
    /// Names this suite's entries in the store.
    pub(super) identity: Digest,
    pub(super) log: RequestLog,
    /// The requests that were answered while loading, the most common first.
    pub(super) likely_requests: Vec<Request>,
    pub(super) tree: Arc<DiskTree>,
    pub(super) tests: Vec<String>,
    /// It names the project, and stays the same when the config changes.
    pub(super) log_key: Digest,
    /// What the files of this run asked, where that differs from the log.
    pub(super) new_requests: Mutex<BTreeMap<String, Vec<Request>>>,
}

impl<'a> DiskGraph<'a> {
    /// Reads only the files that changed, and resolves again only if a folder or a manifest did.
    pub fn load(inputs: &Inputs<'a>, tests: &[String]) -> Result<Self, BundleError> {
        let Inputs { config, store, .. } = *inputs;
        let framework = Framework::open(inputs.runtime)?;
        let root = inputs.root.to_string_lossy();
        let identity = Digest::of_json(&(
            (tool_identity(store), framework.variant, inputs.engine, inputs.coverage),
            (&root, &config.machine, inputs.runtime.to_string_lossy()),
            (&config.root_dir, &config.discovery, &config.resolve, &config.transform),
            (&config.setup_files, &config.setup_files_after_env, &config.snapshot_serializers),
            (inputs.coverage.then_some(&config.coverage), config.runtime.automock, &config.roles),
            config.runtime.dialect,
            inputs.preprocessor.map(Preprocessor::identity),
            inputs.resolver.map(CustomResolver::identity),
        ));
        let (seen, resolved) = store.get_first(identity).unzip();
        let tree = Arc::new(DiskTree::open(inputs.root, seen.unwrap_or_default())?);
        let (holds, resolved) = rayon::join(
            || tree.resolves_as_before(),
            || resolved?.decode::<(Records, Findings, AnswersByRequest)>(),
        );
        let (records, findings, answers) = resolved.filter(|_| holds).unwrap_or_default();

        let remembered = Remembered { records, findings };
        let graph = Graph::crawl(inputs.sources(tree.clone(), framework), tests, remembered)?;
        *graph.answers.lock().unwrap() = answers;
        let project = (&config.root_dir, &config.display_name, &config.resolve.platforms);
        let log_key = Digest::of_json(&("requests", &root, project));
        let log: RequestLog = store.get(log_key).unwrap_or_default();
        let likely_requests = log.likely_for(tests);
        graph.answer(&likely_requests);

        let (tests, new_requests) = (tests.into(), Mutex::default());
        Ok(Self { graph, identity, log, likely_requests, tree, tests, log_key, new_requests })
    }

    /// Loading saves nothing, so that a caller can do it while the tests run. If none does, the
    /// graph is saved when it is dropped.
    pub fn is_unsaved(&self) -> bool {
        self.graph.crawler.has_new_records.load(Ordering::Relaxed)
            || self.tree.has_new_observations.load(Ordering::Relaxed)
    }

    pub fn save(&self) {
        self.graph.crawler.has_new_records.store(false, Ordering::Relaxed);
        self.tree.has_new_observations.store(false, Ordering::Relaxed);
        self.graph.crawler.resolver.save();
        let modules = self.graph.modules();
        let unreached = self.graph.crawler.remembered.lock().unwrap();
        let reached = modules.iter().map(|node| (&node.name, &node.record));
        let records: Vec<(&String, &Record)> = reached.chain(unreached.iter()).collect();
        // Links hold for as long as the observations do. A file's bytes are read again.
        let answers = self.graph.answers.lock().unwrap();
        let links: Vec<(&Request, &Arc<Answer>)> =
            answers.iter().filter(|(_, it)| matches!(it.content, Content::Links(_))).collect();
        let resolved = (records, self.graph.crawler.resolver.findings(), links);
        let store = self.graph.sources().store;
        self.tree.with_observations(|seen| store.put(self.identity, &(seen, resolved)));
    }

    /// Notes all that a file asked, so that its next run needs no replay.
    pub fn note_requests(&self, test: &str, requests: &BTreeSet<Request>) {
        if !self.log.of(test).eq(requests) {
            let requests = requests.iter().cloned().collect();
            self.new_requests.lock().unwrap().insert(test.into(), requests);
        }
    }

    /// Keeps what the files of this run asked, and what was found for them.
    pub fn save_requests(&self) {
        let new_requests = self.new_requests.lock().unwrap();
        if !new_requests.is_empty() {
            let store = self.graph.sources().store;
            // Another run may have added to the log meanwhile.
            let stored: RequestLog = store.get(self.log_key).unwrap_or_default();
            store.put(self.log_key, &stored.with(&new_requests));
            self.save();
        }
    }

    /// Changes when any code or link that the test imports does, or Argus itself.
    pub fn digest(&self, test: &str) -> Digest {
        self.graph.digest(test)
    }

    /// Changes with the answer to any of `requests`. It is `None` if one has no answer yet.
    pub fn answers_digest(&self, requests: &[Request]) -> Option<Digest> {
        self.graph.answers_digest(requests)
    }

    /// What resolution found amiss on the way to these tests' modules.
    pub fn warnings(&self) -> Vec<String> {
        let modules = self.graph.modules();
        self.tree.with_observations(|seen| seen.warnings(|name| modules.find(name).is_some()))
    }

    /// The maps of all the instrumented modules.
    pub fn coverage_maps(&self) -> BTreeMap<String, CoverageMap> {
        self.graph.coverage_maps(self.graph.modules().iter())
    }
}

impl Drop for DiskGraph<'_> {
    fn drop(&mut self) {
        // A panic may have left the graph half made.
        if self.is_unsaved() && !thread::panicking() {
            self.save();
        }
    }
}

/// The maps of files that no test reaches. A file that is not covered, or does not parse, has none.
pub fn coverage_maps_of(
    inputs: &Inputs<'_>,
    names: &[String],
) -> Result<BTreeMap<String, CoverageMap>, BundleError> {
    let tree: Arc<dyn SourceTree> = Arc::new(DiskTree::open(inputs.root, Observations::default())?);
    let loader = Loader::new(inputs.sources(tree, Framework::open(inputs.runtime)?))?;
    let map_of =
        |name: &String| Some((name.clone(), loader.load(name).code.module.coverage.clone()?));
    Ok(names.par_iter().filter_map(map_of).collect())
}
