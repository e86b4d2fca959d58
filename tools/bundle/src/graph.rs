//! Every module of a suite, and the links between them.

mod closure;
mod crawl;

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::OnceLock,
};

use argus_core::{coverage::CoverageMap, digest::Digest};
pub(crate) use closure::reachable;
pub(crate) use crawl::{Record, Records};
use rayon::ThreadPool;

use crate::{
    BundleError,
    framework::{BOOT, MAIN},
    links::Link,
    load::{Code, Loader, Suite},
    resolve::Resolver,
};

pub(crate) struct Node {
    pub(crate) name: String,
    pub(crate) record: Record,
    borrowed: Vec<Link>,
}

impl Node {
    pub(crate) fn links(&self) -> impl Iterator<Item = &Link> {
        // The registry takes the first link with a specifier, and a borrowed one needs most.
        self.borrowed.iter().chain(&self.record.links)
    }

    fn digest(&self) -> Digest {
        let mut digest = Digest::builder();
        digest.part(&self.name).part(self.record.key);
        for link in self.links() {
            let (Ok(target) | Err(target)) = &link.target;
            digest.part(&link.specifier).part(target).part(link.mock.as_deref().unwrap_or(""));
        }
        digest.finish()
    }
}

/// The modules that run before each test file.
pub(crate) struct Harness {
    pub(crate) setup_files: Vec<String>,
    pub(crate) setup_files_after_env: Vec<String>,
    pub(crate) snapshot_serializers: Vec<String>,
}

impl Harness {
    fn resolve(suite: &Suite<'_>, resolver: &Resolver<'_>) -> Result<Self, BundleError> {
        let resolve = |option, specifiers: &[String]| {
            let names = specifiers.iter().map(|specifier| resolver.entry(specifier));
            let names: Result<Vec<_>, _> = names.collect();
            names.map_err(|reason| BundleError::MissingEntry { option, reason })
        };
        let config = suite.config;
        Ok(Self {
            setup_files: resolve("setupFiles", &config.setup_files)?,
            setup_files_after_env: resolve("setupFilesAfterEnv", &config.setup_files_after_env)?,
            snapshot_serializers: resolve("snapshotSerializers", &config.snapshot_serializers)?,
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let lists = [&self.setup_files, &self.setup_files_after_env, &self.snapshot_serializers];
        lists.into_iter().flatten().map(String::as_str)
    }
}

pub struct Graph<'a> {
    pub(crate) loader: Loader<'a>,
    pub(crate) harness: Harness,
    /// Sorted by name.
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Vec<usize>>,
    /// Of each node's code and links.
    pub(crate) own_digests: Vec<Digest>,
    /// Names this suite's entries in the store.
    pub(crate) identity: Digest,
    pub(crate) watched_folders: Vec<PathBuf>,
    pub(crate) threads: ThreadPool,
    tests: Vec<String>,
    indexes: HashMap<String, usize>,
    closure_digests: OnceLock<Vec<Digest>>,
}

/// What a crawl leaves besides the graph.
pub(crate) struct Leftovers {
    pub(crate) unreached: Records,
    pub(crate) has_news: bool,
}

/// Threads with the stack that a transform needs.
pub(crate) fn transform_threads() -> Result<ThreadPool, BundleError> {
    Ok(rayon::ThreadPoolBuilder::new().stack_size(argus_transform::STACK_BYTES).build()?)
}

impl<'a> Graph<'a> {
    pub(crate) fn crawl(
        suite: Suite<'a>,
        tests: &[String],
        remembered: Records,
    ) -> Result<(Self, Leftovers), BundleError> {
        let resolver = Resolver::new(&suite.tree, &suite.framework, suite.config)?;
        let harness = Harness::resolve(&suite, &resolver)?;
        let mut loader = Loader::new(suite)?;
        loader.harness = harness.names().map(String::from).collect();
        let entries = [BOOT, MAIN].into_iter().chain(harness.names()).map(String::from);
        let entries = entries.chain(tests.iter().cloned()).collect();
        let threads = transform_threads()?;
        let mut crawled = threads.install(|| crawl::crawl(&loader, &resolver, remembered, entries));

        let nodes = crawled.reached.into_iter().map(|(name, record)| {
            let borrowed = crawled.borrowed.remove(&name).unwrap_or_default();
            Node { name, record, borrowed: borrowed.into_values().collect() }
        });
        let nodes: Vec<_> = nodes.collect();
        let indexes: HashMap<_, _> = nodes.iter().map(|node| node.name.clone()).zip(0..).collect();
        let edges = nodes
            .iter()
            .map(|node| node.links().flat_map(Link::reached).map(|name| indexes[name]).collect());
        let graph = Self {
            loader,
            harness,
            edges: edges.collect(),
            own_digests: nodes.iter().map(Node::digest).collect(),
            nodes,
            identity: Digest::default(),
            watched_folders: Vec::new(),
            threads,
            tests: tests.into(),
            indexes,
            closure_digests: OnceLock::new(),
        };
        Ok((graph, Leftovers { unreached: crawled.unreached, has_news: crawled.has_news }))
    }

    /// Changes when any code or link that the test reaches does, or Argus itself.
    pub fn digest(&self, test: &str) -> Digest {
        let closures = (self.closure_digests)
            .get_or_init(|| closure::closure_digests(&self.own_digests, &self.edges));
        let mut digest = Digest::builder();
        digest.part(self.harness.setup_files.len().to_le_bytes());
        digest.part(self.harness.setup_files_after_env.len().to_le_bytes());
        for entry in self.entries(test) {
            digest.part(&self.nodes[entry].name).part(closures[entry]);
        }
        digest.finish()
    }

    /// The tests that reach any of these modules.
    pub fn related_tests(&self, names: &[String]) -> Vec<String> {
        let changed = names.iter().filter_map(|name| self.find(name));
        let affected = self.reaching(changed);
        let is_related = |test: &&String| self.entries(test).any(|entry| affected[entry]);
        self.tests.iter().filter(is_related).cloned().collect()
    }

    /// The folders in which a change can change the graph, without those of installed packages.
    pub fn watched_folders(&self) -> &[PathBuf] {
        &self.watched_folders
    }

    /// The maps of all the instrumented modules.
    pub fn coverage_maps(&self) -> BTreeMap<String, CoverageMap> {
        self.coverage_maps_of(0..self.nodes.len())
    }

    pub(crate) fn coverage_maps_of(
        &self,
        nodes: impl Iterator<Item = usize>,
    ) -> BTreeMap<String, CoverageMap> {
        let covered = nodes.filter(|&node| self.nodes[node].record.is_instrumented);
        let maps = covered.filter_map(|node| {
            Some((self.nodes[node].name.clone(), self.code(node).module.coverage.clone()?))
        });
        maps.collect()
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.indexes.get(name).copied()
    }

    pub(crate) fn index(&self, name: &str) -> usize {
        self.indexes[name]
    }

    /// The nodes from which a run of `test` starts.
    pub(crate) fn entries(&self, test: &str) -> impl Iterator<Item = usize> {
        let test = self.index(test);
        self.shared_entries().chain([test])
    }

    pub(crate) fn shared_entries(&self) -> impl Iterator<Item = usize> {
        [BOOT, MAIN].into_iter().chain(self.harness.names()).map(|name| self.index(name))
    }

    pub(crate) fn test_entries(&self) -> impl Iterator<Item = usize> {
        self.tests.iter().map(|test| self.index(test))
    }

    /// Marks the nodes that are, or reach, any of `targets`.
    pub(crate) fn reaching(&self, targets: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut importers = vec![Vec::new(); self.nodes.len()];
        for (importer, imports) in self.edges.iter().enumerate() {
            for &import in imports {
                importers[import].push(importer);
            }
        }
        reachable(self.nodes.len(), targets, |node| &importers[node])
    }

    pub(crate) fn code(&self, node: usize) -> &Code {
        let Node { name, record, .. } = &self.nodes[node];
        record.loaded().unwrap_or_else(|| self.threads.install(|| record.code(name, &self.loader)))
    }
}
