//! Asks a custom resolver of the project's, and remembers what it said.
//!
//! An outcome follows from the request and from the replies of `defaultResolver`, so it is stored
//! under those. When a file appears, the replies are worked out again here, and Node hears only of
//! the requests whose replies have changed.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use argus_core::{
    digest::Digest,
    ports::resolver::{Attempt, Call, CustomResolver, Options, Outcome, Reply},
};
use argus_files::Store;

use crate::{Entry, SourceTree, file_system::locate, sources::Sources};

/// Stands for the path of the empty module, which an import that is switched off gets.
pub(crate) const EMPTY: &str = "\0empty";

/// A resolver that calls `defaultResolver` more often for one request is taken never to stop.
const MOST_CALLS: usize = 100;

#[derive(Clone)]
pub(crate) enum Verdict {
    /// The resolver changes nothing about this request.
    AsDefault,
    /// A real path.
    Found(String),
    Failed(String),
}

type ByDefault = Box<dyn Fn(&Call) -> Reply + Send + Sync>;

pub(crate) struct Custom<'a> {
    /// How messages name it.
    title: &'static str,
    resolver: &'a dyn CustomResolver,
    given: Options,
    by_default: ByDefault,
    tree: Arc<dyn SourceTree>,
    store: &'a Store,
    key: Digest,
    /// By the digest of the attempt. A run that resolves nothing does not read them.
    outcomes: OnceLock<Mutex<HashMap<Digest, Outcome>>>,
    has_new_outcomes: AtomicBool,
    /// Those of this run, by folder and request.
    verdicts: Mutex<HashMap<(String, String), Verdict>>,
}

impl<'a> Custom<'a> {
    pub(crate) fn new(
        title: &'static str,
        resolver: &'a dyn CustomResolver,
        sources: &Sources<'a>,
        given: Options,
        by_default: ByDefault,
    ) -> Self {
        Self {
            key: Digest::of_json(&("resolver", sources.tool, resolver.identity(), &given)),
            title,
            resolver,
            given,
            by_default,
            tree: sources.tree.clone(),
            store: sources.store,
            outcomes: OnceLock::new(),
            has_new_outcomes: AtomicBool::new(false),
            verdicts: Mutex::default(),
        }
    }

    pub(crate) fn verdict(&self, folder: &str, request: &str) -> Verdict {
        self.prepare(folder, &[request.into()]);
        let verdicts = self.verdicts.lock().unwrap();
        verdicts.get(&(folder.into(), request.into())).cloned().unwrap_or(Verdict::AsDefault)
    }

    /// Settles the requests together, in as few exchanges with Node as they allow.
    pub(crate) fn prepare(&self, folder: &str, requests: &[String]) {
        let is_open = |request: &&String| {
            !self.verdicts.lock().unwrap().contains_key(&(folder.into(), (*request).clone()))
        };
        let requests = requests.iter().filter(|request| self.resolver.may_change(request));
        let attempts = requests.filter(is_open).map(|request| {
            let options = Options::default();
            let call = Call { request: request.clone(), basedir: folder.into(), options };
            let reply = (self.by_default)(&call);
            Attempt { calls: vec![(call, reply)] }
        });
        let mut attempts: Vec<_> = attempts.collect();
        while !attempts.is_empty() {
            let outcomes = self.outcomes_of(&attempts);
            let advanced = attempts.into_iter().zip(outcomes);
            attempts = advanced.filter_map(|(it, outcome)| self.advance(it, outcome)).collect();
        }
    }

    /// Gives the attempt back, with one more reply, unless the outcome settles it.
    fn advance(&self, mut attempt: Attempt, outcome: Outcome) -> Option<Attempt> {
        let failed = |reason: &str| Verdict::Failed(format!("{} {reason}", self.title));
        let verdict = match outcome {
            Outcome::Needs(call) if attempt.calls.len() < MOST_CALLS => {
                let reply = (self.by_default)(&call);
                attempt.calls.push((*call, reply));
                return Some(attempt);
            }
            Outcome::Needs(_) => failed("calls the default resolver without end."),
            Outcome::AsDefault => Verdict::AsDefault,
            Outcome::Found(path) if path == EMPTY => Verdict::Found(path),
            Outcome::Found(path) => match locate(&*self.tree, &path, true) {
                Some((real, Entry::File)) => Verdict::Found(real),
                _ => failed(&format!("gives {path}, which is not a file.")),
            },
            Outcome::Failed(reason) => failed(&format!("failed: {reason}")),
        };
        let (Call { basedir, request, .. }, _) = attempt.calls.swap_remove(0);
        self.verdicts.lock().unwrap().insert((basedir, request), verdict);
        None
    }

    fn outcomes_of(&self, attempts: &[Attempt]) -> Vec<Outcome> {
        let known =
            self.outcomes.get_or_init(|| Mutex::new(self.store.get(self.key).unwrap_or_default()));
        let keys: Vec<_> = attempts.iter().map(Digest::of_json).collect();
        let is_new = |(key, _): &(&Digest, &Attempt)| !known.lock().unwrap().contains_key(key);
        let (new_keys, new): (Vec<Digest>, Vec<_>) =
            keys.iter().zip(attempts).filter(is_new).unzip();
        let mut fault = String::new();
        if !new.is_empty() {
            match self.resolver.run(&self.given, &new) {
                Ok(outcomes) => {
                    known.lock().unwrap().extend(new_keys.into_iter().zip(outcomes));
                    self.has_new_outcomes.store(true, Ordering::Relaxed);
                }
                // The fault is Node's and may pass, so it is not remembered.
                Err(reason) => {
                    self.tree.resolve_again_next_time();
                    fault = reason;
                }
            }
        }
        let known = known.lock().unwrap();
        let outcome =
            |key| known.get(key).cloned().unwrap_or_else(|| Outcome::Failed(fault.clone()));
        keys.iter().map(outcome).collect()
    }

    pub(crate) fn save(&self) {
        if let Some(outcomes) = self.outcomes.get()
            && self.has_new_outcomes.swap(false, Ordering::Relaxed)
        {
            self.store.put(self.key, &*outcomes.lock().unwrap());
        }
    }
}
