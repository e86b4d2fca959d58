//! Loads a graph from the disk, starting from what the last run remembered.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use argus_core::{
    config::ProjectConfig, coverage::CoverageMap, digest::Digest, engine::EngineKind, names,
    ports::Preprocessor,
};
use argus_files::{Stamp, Store};
use rayon::prelude::*;

use crate::{
    BundleError, Graph, SourceTree,
    disk_tree::{DiskTree, Observations},
    framework::Framework,
    graph::{Record, Records, transform_threads},
    load::{Loader, Suite},
};

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// Module names are relative to this folder.
    pub root: &'a Path,
    /// The folder whose `node_modules` holds the runtime packages.
    pub runtime: &'a Path,
    pub config: &'a ProjectConfig,
    pub engine: EngineKind,
    pub coverage: bool,
    pub preprocessor: Option<&'a dyn Preprocessor>,
    pub store: &'a Store,
}

impl<'a> Inputs<'a> {
    pub(crate) fn suite(&self, tree: Arc<dyn SourceTree>, framework: Framework) -> Suite<'a> {
        Suite {
            tree,
            framework: Arc::new(framework),
            config: self.config,
            engine: self.engine,
            coverage: self.coverage,
            preprocessor: self.preprocessor,
            store: self.store,
            tool: tool_identity(self.store),
        }
    }
}

/// Reads only the files that changed, and resolves again only if a folder or a manifest did.
pub fn load_graph<'a>(inputs: &Inputs<'a>, tests: &[String]) -> Result<Graph<'a>, BundleError> {
    let Inputs { config, store, .. } = *inputs;
    let framework = Framework::open(inputs.runtime)?;
    let identity = Digest::of_json(&(
        (tool_identity(store), framework.variant, inputs.engine, inputs.coverage),
        (inputs.root.to_string_lossy(), inputs.runtime.to_string_lossy()),
        (&config.machine, &config.root_dir, &config.discovery, &config.resolve, &config.transform),
        (&config.setup_files, &config.setup_files_after_env, &config.snapshot_serializers),
        (inputs.coverage.then_some(&config.coverage), config.runtime.automock),
        inputs.preprocessor.map(Preprocessor::identity),
    ));
    let (seen, records) = store.get::<(Observations, Records)>(identity).unwrap_or_default();
    let tree = Arc::new(DiskTree::open(inputs.root, seen)?);
    let records = if tree.resolves_as_before() { records } else { Records::new() };

    let (mut graph, left) = Graph::crawl(inputs.suite(tree.clone(), framework), tests, records)?;

    let seen = tree.take_observations();
    if left.has_news || tree.has_news() {
        let reached = graph.nodes.iter().map(|node| (&node.name, &node.record));
        let records: Vec<(&String, &Record)> = reached.chain(&left.unreached).collect();
        store.put(identity, &(&seen, records));
    }
    let is_own = |folder: &&String| names::is_first_party(&names::relative(tree.root(), folder));
    graph.watched_folders = seen.folders().filter(is_own).map(PathBuf::from).collect();
    graph.identity = identity;
    Ok(graph)
}

/// The maps of files that no test reaches. A file that is not covered, or does not parse, has none.
pub fn coverage_maps_of(
    inputs: &Inputs<'_>,
    names: &[String],
) -> Result<BTreeMap<String, CoverageMap>, BundleError> {
    let tree = Arc::new(DiskTree::open(inputs.root, Observations::default())?);
    let loader = Loader::new(inputs.suite(tree, Framework::open(inputs.runtime)?))?;
    let map_of =
        |name: &String| Some((name.clone(), loader.load(name).code.module.coverage.clone()?));
    Ok(transform_threads()?.install(|| names.par_iter().filter_map(map_of).collect()))
}

/// A digest of the running program, so that nothing cached by another build is used.
pub fn tool_identity(store: &Store) -> Digest {
    static IDENTITY: OnceLock<Digest> = OnceLock::new();
    *IDENTITY.get_or_init(|| {
        let program = std::env::current_exe().unwrap_or_default();
        let key = Stamp::of(&program).map(|stamp| Digest::of_json(&("tool", stamp)));
        key.and_then(|key| store.get(key)).unwrap_or_else(|| {
            // A program that cannot read itself shares no cache entry with any other run.
            let unique = || format!("{:?}", std::time::SystemTime::now()).into_bytes();
            let digest = Digest::of(std::fs::read(&program).unwrap_or_else(|_| unique()));
            key.inspect(|key| store.put(*key, &digest));
            digest
        })
    })
}
