//! Finds every module that some entry point reaches, in parallel.

use std::{
    collections::BTreeSet,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    modules::Modules,
    record::{Record, Records, own_digest},
};
use crate::{
    links::{Link, links_of, may_ask},
    load::Loader,
    resolve::Resolver,
    roles::Roles,
};

pub(crate) struct Crawler<'a> {
    pub(crate) loader: Loader<'a>,
    pub(crate) resolver: Resolver<'a>,
    roles: Roles,
    /// The records of an earlier run that no crawl has reached yet.
    pub(crate) remembered: Mutex<Records>,
    /// Whether any record had to be made anew, and so is worth saving.
    pub(crate) has_new_records: AtomicBool,
}

/// The state of one crawl.
struct Crawl<'a> {
    crawler: &'a Crawler<'a>,
    known: &'a Modules,
    claimed: Mutex<FxHashSet<String>>,
    reached: Mutex<Vec<(String, Record)>>,
}

impl<'a> Crawler<'a> {
    pub(crate) fn new(
        loader: Loader<'a>,
        resolver: Resolver<'a>,
        roles: Roles,
        remembered: Records,
    ) -> Self {
        let remembered = Mutex::new(remembered);
        Self { loader, resolver, roles, remembered, has_new_records: AtomicBool::new(false) }
    }

    /// The records of the modules that `entries` reach and `known` lacks, sorted by name.
    pub(crate) fn crawl(&self, known: &Modules, entries: &[String]) -> Vec<(String, Record)> {
        let crawl =
            Crawl { crawler: self, known, claimed: Mutex::default(), reached: Mutex::default() };
        rayon::scope(|scope| crawl.visit_all(scope, entries.iter()));
        let mut reached = crawl.reached.into_inner().unwrap();
        reached.par_sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
        reached
    }

    /// The records of these modules alone. They stay remembered, for a crawl or for the next run.
    pub(crate) fn peek(&self, names: &BTreeSet<String>) -> Vec<Record> {
        let peek = |name: &String| {
            let record = self.record(name);
            self.remembered.lock().unwrap().insert(name.clone(), record.clone());
            record
        };
        names.par_iter().map(peek).collect()
    }

    fn record(&self, name: &str) -> Record {
        let remembered = self.remembered.lock().unwrap().remove(name);
        let is_current = |record: &Record| {
            record.is_linked_already
                || record.content.is_some_and(|content| self.loader.is_unchanged(name, content))
        };
        remembered.filter(is_current).unwrap_or_else(|| self.new_record(name))
    }

    fn new_record(&self, name: &str) -> Record {
        self.has_new_records.store(true, Ordering::Relaxed);
        let loaded = self.loader.load(name);
        let module = &loaded.code.module;
        let role = self.roles.of(&*self.resolver.tree, name, module);
        let links = links_of(&self.resolver, name, module);
        Record {
            content: loaded.content,
            key: loaded.key,
            code_bytes: module.code.len(),
            is_instrumented: module.coverage.is_some(),
            is_from_node: loaded.is_from_node,
            uses_node_globals: module.uses_node_globals,
            assigned_globals: module.assigned_globals.clone(),
            may_ask: may_ask(module),
            own_digest: own_digest(name, loaded.key, role, &links),
            role,
            links,
            is_linked_already: false,
            code: loaded.code.into(),
        }
    }
}

impl Crawl<'_> {
    fn visit_all<'scope, 'name>(
        &'scope self,
        scope: &rayon::Scope<'scope>,
        names: impl Iterator<Item = &'name String>,
    ) {
        let mut claimed = self.claimed.lock().unwrap();
        for name in names {
            if claimed.contains(name) || self.known.find(name).is_some() {
                continue;
            }
            claimed.insert(name.clone());
            let name = name.clone();
            scope.spawn(move |scope| {
                let record = self.crawler.record(&name);
                self.visit_all(scope, record.links.iter().flat_map(Link::reached));
                self.reached.lock().unwrap().push((name, record));
            });
        }
    }
}
