//! Finds every module that some entry point reaches, in parallel.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use argus_core::digest::Digest;
use serde::{Deserialize, Serialize};

use crate::{
    links::Link,
    load::{Code, Loader},
    resolve::Resolver,
};

/// What is remembered of a module between runs.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    content: Option<Digest>,
    pub(crate) key: Digest,
    pub(crate) code_bytes: usize,
    pub(super) is_instrumented: bool,
    has_computed_request: bool,
    pub(super) links: Vec<Link>,
    /// The links that this module's strings give to the computed requests of those it imports.
    lent: BTreeMap<String, Vec<Link>>,
    #[serde(skip)]
    code: OnceLock<Arc<Code>>,
}

impl Record {
    pub(super) fn loaded(&self) -> Option<&Code> {
        self.code.get().map(Arc::as_ref)
    }

    pub(crate) fn code(&self, name: &str, loader: &Loader<'_>) -> &Code {
        self.code.get_or_init(|| loader.reload(name, self.key))
    }
}

pub(crate) type Records = HashMap<String, Record>;

pub(super) struct Crawled {
    pub(super) reached: BTreeMap<String, Record>,
    /// What was lent to each module, by specifier.
    pub(super) borrowed: BTreeMap<String, BTreeMap<String, Link>>,
    /// The remembered modules that these entry points do not reach.
    pub(super) unreached: Records,
    pub(super) has_news: bool,
}

struct Crawler<'a> {
    loader: &'a Loader<'a>,
    resolver: &'a Resolver<'a>,
    remembered: Mutex<Records>,
    claimed: Mutex<HashSet<String>>,
    reached: Mutex<BTreeMap<String, Record>>,
    has_news: AtomicBool,
}

pub(super) fn crawl(
    loader: &Loader<'_>,
    resolver: &Resolver<'_>,
    remembered: Records,
    mut pending: Vec<String>,
) -> Crawled {
    let crawler = Crawler {
        loader,
        resolver,
        remembered: Mutex::new(remembered),
        claimed: Mutex::default(),
        reached: Mutex::default(),
        has_news: AtomicBool::new(false),
    };
    let mut borrowed = BTreeMap::new();
    while !pending.is_empty() {
        rayon::scope(|scope| crawler.visit_all(scope, pending.iter()));
        borrowed = crawler.lend();
        let claimed = crawler.claimed.lock().unwrap();
        let targets = borrowed.values().flat_map(BTreeMap::values).flat_map(Link::reached);
        pending = targets.filter(|name| !claimed.contains(*name)).cloned().collect();
    }
    Crawled {
        reached: crawler.reached.into_inner().unwrap(),
        borrowed,
        unreached: crawler.remembered.into_inner().unwrap(),
        has_news: crawler.has_news.into_inner(),
    }
}

impl Crawler<'_> {
    fn visit_all<'scope, 'name>(
        &'scope self,
        scope: &rayon::Scope<'scope>,
        names: impl Iterator<Item = &'name String>,
    ) {
        let mut claimed = self.claimed.lock().unwrap();
        for name in names {
            if claimed.contains(name) {
                continue;
            }
            claimed.insert(name.clone());
            let name = name.clone();
            scope.spawn(move |scope| {
                let record = self.record(&name);
                self.visit_all(scope, record.links.iter().flat_map(Link::reached));
                self.reached.lock().unwrap().insert(name, record);
            });
        }
    }

    fn record(&self, name: &str) -> Record {
        let remembered = self.remembered.lock().unwrap().remove(name);
        let is_current = |record: &Record| {
            record.content.is_some_and(|content| self.loader.is_unchanged(name, content))
        };
        remembered.filter(is_current).unwrap_or_else(|| {
            self.has_news.store(true, Ordering::Relaxed);
            let loaded = self.loader.load(name);
            let module = &loaded.code.module;
            Record {
                content: loaded.content,
                key: loaded.key,
                code_bytes: module.code.len(),
                is_instrumented: module.coverage.is_some(),
                has_computed_request: module.has_computed_request,
                links: self.resolver.links(name, module),
                lent: BTreeMap::new(),
                code: loaded.code.into(),
            }
        })
    }

    /// A helper such as `mockComponent(path)` loads what its callers name.
    fn lend(&self) -> BTreeMap<String, BTreeMap<String, Link>> {
        let mut reached = self.reached.lock().unwrap();
        let computing = reached.iter().filter(|(_, record)| record.has_computed_request);
        let owners: HashSet<String> = computing.map(|(name, _)| name.clone()).collect();
        let mut borrowed = BTreeMap::<String, BTreeMap<_, _>>::new();
        for (name, record) in reached.iter_mut() {
            let imported = record.links.iter().flat_map(Link::reached);
            for owner in imported.filter(|target| owners.contains(*target)) {
                if !record.lent.contains_key(owner) {
                    self.has_news.store(true, Ordering::Relaxed);
                    let links =
                        self.resolver.lent_links(owner, &record.code(name, self.loader).module);
                    record.lent.insert(owner.clone(), links);
                }
                let links = record.lent[owner].iter();
                let links = links.map(|link| (link.specifier.clone(), link.clone()));
                borrowed.entry(owner.clone()).or_default().extend(links);
            }
        }
        borrowed
    }
}
