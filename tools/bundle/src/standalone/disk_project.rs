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
};
use argus_files::Store;
use argus_resolve::{DiskTree, Reach, Sources, framework::Framework};

use super::traces::{Asked, Run, Traces};
use crate::{
    error::BundleError,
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
    pub(super) trace_keys: [Digest; 2],
    pub(super) traces: Traces,
    /// Those of this run that differ from the stored ones.
    pub(super) new_traces: Mutex<BTreeMap<Run, Vec<Asked>>>,
    /// What this run adds to `Traces::accepted`.
    pub(super) accepted: Mutex<BTreeMap<String, Digest>>,
    /// Held while a VM is asked whether it accepts a module.
    pub(super) accepting: Mutex<()>,
    /// Of the traces of this run's files, unless a file changed the machine.
    pub(super) digests: Mutex<BTreeMap<Run, Digest>>,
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
        // Each way of compiling has its own traces, or a switch would look like an edit.
        let babel = preprocessor.is_some_and(Preprocessor::distrusts_swc);
        let trace_keys = [
            Digest::of_json(&(name, babel)),
            Digest::of_json(&("traces", config, engine, coverage, babel)),
        ];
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
        let (new_traces, accepted, accepting, digests) = Default::default();
        let tests = tests.into();
        Ok(Self {
            server,
            tree,
            tests,
            identity,
            name,
            trace_keys,
            traces,
            new_traces,
            accepted,
            accepting,
            digests,
        })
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
