//! Opens a project on the disk, starting from what the last run remembered.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::{Arc, Mutex, atomic::Ordering},
    thread,
};

use argus_core::{
    config::ProjectConfig,
    digest::Digest,
    ports::{Preprocessor, resolver::CustomResolver},
    question::{Question, Trace},
};
use argus_files::Store;
use argus_resolve::{DiskTree, Reach, Sources, framework::Framework};

use super::traces::{Run, Traces};
use crate::{
    error::BundleError,
    facts::Facts,
    identity::tool_identity,
    load::Compiling,
    server::{Remembered, Server},
};

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// Module names are relative to this folder.
    pub root: &'a Path,
    /// The folder whose `node_modules` holds the runtime packages.
    pub runtime: &'a Path,
    pub config: &'a ProjectConfig,
    pub resolver: Option<&'a dyn CustomResolver>,
    pub metro_resolver: Option<&'a dyn CustomResolver>,
    pub compiling: Compiling<'a>,
    pub store: &'a Store,
}

pub struct DiskProject<'a> {
    pub server: Server<'a>,
    pub(super) tree: Arc<DiskTree>,
    pub(super) tests: Vec<String>,
    /// Names what is remembered in the store.
    identity: Digest,
    /// It names the project, and stays the same when the config changes.
    pub(super) name: Digest,
    /// The second serves a checkout that has moved.
    trace_keys: [Digest; 2],
    traces: Traces,
    /// Those of this run that differ from the stored ones.
    new_traces: Mutex<BTreeMap<Run, Vec<Question>>>,
    /// Of the traces of this run's files, unless a file changed the machine.
    digests: Mutex<BTreeMap<Run, Digest>>,
}

impl<'a> DiskProject<'a> {
    /// Reads only the files that changed, and resolves again only if a folder or a manifest did.
    pub fn load(inputs: &Inputs<'a>, tests: &[String]) -> Result<Self, BundleError> {
        let Inputs { config, resolver, metro_resolver, compiling, store, .. } = *inputs;
        let Compiling { engine, coverage, preprocessor, .. } = compiling;
        let framework = Arc::new(Framework::open(inputs.runtime)?);
        let (root, tool) = (inputs.root.to_string_lossy(), tool_identity(store));
        let identity = Digest::of_json(&(
            (tool, framework.variant, engine, coverage),
            (&root, &config.machine, inputs.runtime.to_string_lossy()),
            (&config.root_dir, &config.discovery, &config.resolve, &config.transform),
            (&config.setup_files, &config.setup_files_after_env, &config.snapshot_serializers),
            (coverage.then_some(&config.coverage), config.runtime.automock, &config.roles),
            config.runtime.dialect,
            preprocessor.map(Preprocessor::identity),
            [resolver, metro_resolver].map(|it| it.map(CustomResolver::identity)),
            config.apps.first().map(|app| (app, &app.metro.block_list)),
        ));
        let project = (
            &config.root_dir,
            &config.display_name,
            &config.resolve.platforms,
            config.resolve.is_bundle,
        );
        let name = Digest::of_json(&("project", &root, project, engine, coverage));
        let trace_keys = [name, Digest::of_json(&("traces", config, engine, coverage))];
        let (seen, remembered) = store.get_first(identity).unzip();
        let tree = Arc::new(DiskTree::open(inputs.root, seen.unwrap_or_default())?);
        let ((holds, traces), remembered) = rayon::join(
            || (tree.resolves_as_before(), Traces::load(store, trace_keys)),
            || remembered?.decode::<Remembered>(),
        );
        let remembered = remembered.filter(|_| holds).unwrap_or_default();
        let sources = Sources {
            tree: tree.clone(),
            framework,
            config,
            resolver,
            metro_resolver,
            store,
            tool,
        };
        let server = Server::new(sources, compiling, tests, remembered)?;
        let (tests, new_traces, digests) = (tests.into(), Mutex::default(), Mutex::default());
        Ok(Self { server, tree, tests, identity, name, trace_keys, traces, new_traces, digests })
    }

    /// Keeps what this run has learnt so far, if there is anything new.
    pub fn save(&self) {
        let store = self.server.sources().store;
        let has_compiled = self.server.definitions.has_compiled.swap(false, Ordering::Relaxed);
        if self.tree.has_new_observations.swap(false, Ordering::Relaxed) || has_compiled {
            let remembered = self.server.remember();
            self.tree.with_observations(|seen| store.put(self.identity, &(seen, remembered)));
        }
    }

    pub fn save_traces(&self) {
        let new_traces = self.new_traces.lock().unwrap();
        if !new_traces.is_empty() {
            let store = self.server.sources().store;
            // Another run may have added to them meanwhile.
            let traces = Traces::load(store, self.trace_keys).with(&new_traces);
            self.trace_keys.iter().for_each(|&key| store.put(key, &traces));
        }
    }

    /// The questions of the file's last run before this one.
    pub fn last_trace(&self, test: &str, is_filtered: bool) -> Option<Vec<&Question>> {
        self.traces.of(&(test.into(), is_filtered))
    }

    /// The same, unless the file has run again since. Then it also gives the digest of the answers
    /// as the file got them, if no write of its own can have changed them.
    pub fn latest_trace(&self, test: &str, is_filtered: bool) -> (Vec<Question>, Option<Digest>) {
        let run = (test.into(), is_filtered);
        let stored = || self.traces.of(&run).into_iter().flatten().cloned().collect();
        let questions = self.new_traces.lock().unwrap().get(&run).cloned().unwrap_or_else(stored);
        (questions, self.digests.lock().unwrap().get(&run).copied())
    }

    /// All that the file is known to have asked lately.
    pub(super) fn questions_of(&self, test: &str) -> Vec<Question> {
        [false, true].into_iter().flat_map(|it| self.latest_trace(test, it).0).collect()
    }

    /// Gives the trace's digest.
    pub fn note_trace(&self, test: &str, is_filtered: bool, trace: &Trace) -> Digest {
        let digest = trace.digest();
        if !trace.is_unrepeatable {
            self.digests.lock().unwrap().insert((test.into(), is_filtered), digest);
        }
        let mut questions: Vec<_> = trace.inputs.iter().map(|(question, _)| question).collect();
        questions.sort_unstable();
        questions.dedup();
        if self.last_trace(test, is_filtered).as_ref() != Some(&questions) {
            let questions = questions.into_iter().cloned().collect();
            self.new_traces.lock().unwrap().insert((test.into(), is_filtered), questions);
        }
        digest
    }

    /// The digest that the trace of a run of `test` would have now, if it asked just these questions.
    pub fn digest_of_answers(&self, test: &str, questions: &[&Question]) -> Digest {
        Facts::new(&self.server, test).digest(questions)
    }

    /// Changes with any module that the test spells out a way to, whether or not it loads it.
    pub fn digest_of_imports(&self, test: &str) -> Digest {
        Reach::of(&self.server.scan, &self.server.app, test).digest()
    }

    /// What resolution found amiss on the way to these tests' modules.
    pub fn warnings(&self) -> BTreeSet<String> {
        self.tree.with_observations(|seen| seen.warnings(|name| self.server.scan.contains(name)))
    }
}

impl Drop for DiskProject<'_> {
    fn drop(&mut self) {
        // A panic may have left a definition half made.
        if !thread::panicking() {
            self.save();
        }
    }
}
