//! What a custom resolver answered, for actions that have no Node to run it in. An import that is
//! newer than the answers gets the usual one for its specifier, and the app's check finds out if
//! the resolver gives another.

use std::{collections::BTreeMap, sync::Mutex, time::SystemTime};

use argus_core::{
    digest::Digest,
    names,
    pattern::ROOT_DIR,
    ports::resolver::{Attempt, CustomResolver, Options, Outcome},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detours {
    /// Jest's `resolver`, as a portable specifier.
    pub resolver: Option<String>,
    pub of_jest: Vec<Detour>,
    /// Those of `resolveRequest`.
    pub of_metro: Vec<Detour>,
}

/// Its paths start with `<rootDir>`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detour {
    request: String,
    is_import: bool,
    /// With none, it holds for every importer that has no entry of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    outcome: Outcome,
}

impl Detours {
    /// Stand-ins for Jest's resolver and for Metro's, in a project at this absolute path.
    pub fn replay(&self, folder: &str) -> [Replay; 2] {
        let real = |text: &str| match text.strip_prefix(ROOT_DIR) {
            Some(path) => names::absolute(folder, path.trim_start_matches('/')),
            None => text.to_owned(),
        };
        let entry = |Detour { request, is_import, from, outcome }: &Detour| {
            let outcome = match outcome {
                Outcome::Found(path) => Outcome::Found(real(path)),
                other => other.clone(),
            };
            ((real(request), *is_import, from.as_deref().map(real)), outcome)
        };
        [&self.of_jest, &self.of_metro].map(|detours| Replay {
            identity: Digest::of_json(&(folder, detours)),
            outcomes: detours.iter().map(entry).collect(),
        })
    }
}

pub struct Replay {
    identity: Digest,
    outcomes: BTreeMap<(String, bool, Option<String>), Outcome>,
}

impl Replay {
    /// None if the resolver changed nothing.
    pub fn resolver(&self) -> Option<&dyn CustomResolver> {
        (!self.outcomes.is_empty()).then_some(self)
    }
}

impl CustomResolver for Replay {
    fn identity(&self) -> Digest {
        self.identity
    }

    fn may_change(&self, request: &str) -> bool {
        self.outcomes.keys().any(|(known, ..)| known == request)
    }

    fn run(&self, options: &Options, attempts: &[&Attempt]) -> Result<Vec<Outcome>, String> {
        let outcome = |attempt: &&Attempt| {
            let (call, _) = &attempt.calls[0];
            let find = |from| {
                self.outcomes.get(&(call.request.clone(), options.is_import == Some(true), from))
            };
            find(Some(call.basedir.clone()))
                .or_else(|| find(None))
                .cloned()
                .unwrap_or(Outcome::AsDefault)
        };
        Ok(attempts.iter().map(outcome).collect())
    }
}

/// Notes what a resolver answers.
pub struct Recorder<'a> {
    resolver: &'a dyn CustomResolver,
    /// It is new, so that no answer comes from a cache.
    identity: Digest,
    /// By the request and its kind, and then by the importer.
    outcomes: Mutex<BTreeMap<(String, bool), BTreeMap<String, Outcome>>>,
}

impl<'a> Recorder<'a> {
    pub fn new(resolver: &'a dyn CustomResolver) -> Self {
        let identity = Digest::of_json(&(resolver.identity(), SystemTime::now()));
        Self { resolver, identity, outcomes: Mutex::default() }
    }

    /// For a project at this absolute path.
    pub fn detours(&self, folder: &str) -> Vec<Detour> {
        let portable = |text: &str| {
            if text.starts_with('/') {
                format!("{ROOT_DIR}/{}", names::relative(folder, text))
            } else {
                text.to_owned()
            }
        };
        let mut detours = Vec::new();
        for ((request, is_import), by_importer) in &*self.outcomes.lock().unwrap() {
            let mut add = |from: Option<&String>, outcome: &Outcome| {
                let outcome = match outcome {
                    Outcome::Found(path) => Outcome::Found(portable(path)),
                    // The reason may name this machine's folders.
                    Outcome::Failed(_) => Outcome::Failed("it refuses this import".into()),
                    other => other.clone(),
                };
                let from = from.map(|importer| portable(importer));
                detours.push(Detour {
                    request: portable(request),
                    is_import: *is_import,
                    from,
                    outcome,
                });
            };
            let count =
                |outcome: &&Outcome| by_importer.values().filter(|it| it == outcome).count();
            let usual =
                by_importer.values().max_by_key(count).filter(|_| !request.starts_with('.'));
            let usual = usual.unwrap_or(&Outcome::AsDefault);
            if *usual != Outcome::AsDefault {
                add(None, usual);
            }
            for (importer, outcome) in by_importer.iter().filter(|(_, it)| *it != usual) {
                add(Some(importer), outcome);
            }
        }
        detours
    }
}

impl CustomResolver for Recorder<'_> {
    fn identity(&self) -> Digest {
        self.identity
    }

    fn run(&self, options: &Options, attempts: &[&Attempt]) -> Result<Vec<Outcome>, String> {
        let outcomes = self.resolver.run(options, attempts)?;
        let mut all = self.outcomes.lock().unwrap();
        for (attempt, outcome) in attempts.iter().zip(&outcomes) {
            let (call, _) = &attempt.calls[0];
            if !matches!(outcome, Outcome::Needs(_)) {
                let key = (call.request.clone(), options.is_import == Some(true));
                all.entry(key).or_default().insert(call.basedir.clone(), outcome.clone());
            }
        }
        Ok(outcomes)
    }
}
