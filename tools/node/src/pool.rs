//! Requests that stand alone, such as what one file compiles to. The replies come from the store,
//! or else from a few processes. A process works only while a caller waits for it.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    sync::{
        Condvar, Mutex, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::SystemTime,
};

use argus_core::{digest::Digest, ports::ToolInputs};
use argus_files::Store;
use serde::{Deserialize, Serialize};

use crate::{
    inputs::{Inputs, KEPT_SIDE_BY_SIDE},
    process::{NODE_ON_PATH, NodeError, SCRIPTS_DIGEST, encode},
    protocol::Request,
    published::{Replies, Shelf},
    tracked::{Answer, Tracked, decode},
};

/// Each process holds its own Babel, which takes a few hundred MiB.
const MAX_PROCESSES: usize = 6;
/// Loading Babel again costs as much as compiling about this many files.
const REQUESTS_PER_PROCESS: usize = 24;

/// A reply may rest on any file that its process has read: a plugin's code, a macro, a `.env`.
/// Those are learnt as it runs, and a change to one of them starts a new generation of replies.
#[derive(Clone, Serialize, Deserialize)]
struct Generation {
    identity: Digest,
    inputs: Inputs,
    /// Those of its replies that other machines may have.
    published: Replies,
}

/// Says that a reply depends on where the checkout is only by quoting that.
#[derive(Clone, Copy)]
pub struct Moving<'a> {
    pub root: &'a str,
    /// Of the config, as it was evaluated in this checkout.
    pub config: Digest,
}

/// Stands for the root in a published request or reply. JSON cannot hold it unescaped.
const ROOT: &str = "\u{1}";

#[derive(Default)]
struct Processes {
    /// Each with its generation.
    idle: Vec<(Tracked, Digest)>,
    busy: usize,
    asked: usize,
}

pub struct Pool {
    pub program: PathBuf,
    store: Store,
    key: Digest,
    /// The same in any checkout.
    topic: Digest,
    folder: PathBuf,
    env: BTreeMap<String, String>,
    generation: Mutex<Option<Generation>>,
    why_renewed: OnceLock<String>,
    has_more_to_publish: AtomicBool,
    processes: Mutex<Processes>,
    has_room: Condvar,
}

impl Pool {
    /// Pools with another `topic` have their own generations. `env` holds the variables that the
    /// project's config sets, which its tools see under Jest too.
    pub fn new(store: &Store, folder: &Path, topic: &str, env: &BTreeMap<String, String>) -> Self {
        Self {
            program: NODE_ON_PATH.into(),
            store: store.clone(),
            key: Digest::of_json(&(*SCRIPTS_DIGEST, folder.to_string_lossy(), topic, env)),
            topic: Digest::of_json(&(*SCRIPTS_DIGEST, topic)),
            folder: folder.into(),
            env: env.clone(),
            generation: Mutex::default(),
            why_renewed: OnceLock::new(),
            has_more_to_publish: AtomicBool::new(false),
            processes: Mutex::default(),
            has_room: Condvar::new(),
        }
    }

    /// Whether it gives the same replies.
    pub fn is_like(&self, other: &Self) -> bool {
        self.key == other.key
    }

    /// Checks all that the replies so far rest on. It changes whenever one of them may change.
    pub fn identity(&self) -> Digest {
        let mut current = self.generation.lock().unwrap();
        let is_current = |known: &Generation| known.inputs.are_current(&self.folder);
        let known = current
            .take()
            .filter(is_current)
            .or_else(|| self.stored().into_iter().find(is_current));
        current.insert(known.unwrap_or_else(|| self.renew())).identity
    }

    fn renew(&self) -> Generation {
        let stored = self.stored();
        let adopted = self.shelf().adopt();
        if adopted.is_none()
            && let Some(change) = stored.first().and_then(|it| it.inputs.change(&self.folder))
        {
            self.why_renewed.get_or_init(|| change);
        }
        let (inputs, published) = adopted.unwrap_or_default();
        // Not all is known yet of what it will rest on, so only chance can tell it apart.
        let identity = Digest::of_json(&RandomState::new().hash_one(SystemTime::now()));
        let mut kept = vec![Generation { identity, inputs, published }];
        let others = stored.into_iter().filter(|it| it.inputs.may_hold_elsewhere(&self.folder));
        kept.extend(others.take(KEPT_SIDE_BY_SIDE - 1));
        self.store.put_private(self.key, &kept);
        kept.swap_remove(0)
    }

    /// Ends the idle processes, to free their memory. A later request starts another.
    pub fn rest(&self) {
        self.processes.lock().unwrap().idle.clear();
    }

    /// What made the earlier replies worthless, if something did.
    pub fn why_renewed(&self) -> Option<&str> {
        self.why_renewed.get().map(String::as_str)
    }

    fn stored(&self) -> Vec<Generation> {
        self.store.get_private(self.key).unwrap_or_default()
    }

    fn shelf(&self) -> Shelf<'_> {
        Shelf::new(&self.store, &self.folder, self.topic, &self.env)
    }

    /// What the replies so far rest on.
    pub fn inputs(&self) -> ToolInputs {
        self.generation();
        self.generation.lock().unwrap().as_ref().map(|it| it.inputs.paths()).unwrap_or_default()
    }

    /// An error that the project's code throws is kept like any reply.
    pub fn ask<R: Request>(&self, request: &R) -> Result<R::Reply, NodeError> {
        decode::<R>(&self.answer(&encode(request)?)?)
    }

    /// For a reply that the cache holds in the clear anyway, as it does compiled code. Then a
    /// fresh checkout at this path gets it too, and with `moving`, one at any path.
    pub fn ask_in_public<R: Request>(
        &self,
        request: &R,
        moving: Option<Moving>,
    ) -> Result<R::Reply, NodeError> {
        let (identity, request) = (self.generation(), encode(request)?);
        let (root, config) = moving.map_or((ROOT, None), |it| (it.root, Some(it.config)));
        let key = Digest::of_json(&(request.replace(root, ROOT), config));
        let name =
            self.generation.lock().unwrap().as_ref().and_then(|it| it.published.get(&key).copied());
        if let Some(reply) = name.and_then(|name| self.store.get::<String>(name)) {
            return decode::<R>(&Ok(reply.replace(ROOT, root)));
        }
        let answer = self.answer(&request)?;
        // An error may quote anything.
        if let Ok(reply) = answer.as_ref().map(|reply| reply.replace(root, ROOT))
            && let Some(generation) =
                self.generation.lock().unwrap().as_mut().filter(|it| it.identity == identity)
        {
            let name = Digest::of_json(&("reply", &reply));
            self.store.put(name, &reply);
            generation.published.insert(key, name);
            self.has_more_to_publish.store(true, Ordering::Relaxed);
        }
        decode::<R>(&answer)
    }

    fn answer(&self, request: &str) -> Result<Answer, NodeError> {
        let generation = self.generation();
        let key = Digest::builder().part(generation).part(request).finish();
        if let Some(known) = self.store.get_private(key) {
            return Ok(known);
        }
        let answer = self.ask_node(request, generation)?;
        self.store.put_private(key, &answer);
        Ok(answer)
    }

    /// For a caller that keeps the reply itself.
    pub fn ask_afresh<R: Request>(&self, request: &R) -> Result<R::Reply, NodeError> {
        decode::<R>(&self.ask_node(&encode(request)?, self.generation())?)
    }

    /// The identity as it was when it was last checked.
    fn generation(&self) -> Digest {
        let known = self.generation.lock().unwrap().as_ref().map(|known| known.identity);
        known.unwrap_or_else(|| self.identity())
    }

    fn ask_node(&self, request: &str, generation: Digest) -> Result<Answer, NodeError> {
        let start = || Tracked::start(&self.program, &self.folder, self.env.clone());
        let process = self.reserve(generation).map_or_else(start, Ok);
        let outcome = process.and_then(|mut process| {
            let (answer, notes) = process.ask(request)?;
            if !notes.is_empty() {
                self.learn(|inputs| notes.iter().for_each(|it| inputs.record(it, process.started)));
            }
            self.processes.lock().unwrap().idle.push((process, generation));
            Ok(answer)
        });
        self.processes.lock().unwrap().busy -= 1;
        self.has_room.notify_all();
        outcome
    }

    /// Waits for an idle process. `None` is leave to start one.
    fn reserve(&self, generation: Digest) -> Option<Tracked> {
        let is_full = |all: &mut Processes| {
            all.busy >= MAX_PROCESSES.min(1 + all.asked / REQUESTS_PER_PROCESS)
        };
        let mut all = self.has_room.wait_while(self.processes.lock().unwrap(), is_full).unwrap();
        all.busy += 1;
        all.asked += 1;
        // A process of an earlier generation still holds the code and the files of that time.
        all.idle.retain_mut(|(process, its)| *its == generation && process.node.is_running());
        all.idle.pop().map(|(process, _)| process)
    }

    /// Adds to what the generation rests on.
    fn learn(&self, add: impl FnOnce(&mut Inputs)) {
        let mut current = self.generation.lock().unwrap();
        let Some(generation) = current.as_mut() else { return };
        // Another run may have learnt more of the same generation meanwhile.
        let (same, others): (Vec<_>, Vec<_>) =
            self.stored().into_iter().partition(|it| it.identity == generation.identity);
        for stored in same {
            generation.inputs.extend(stored.inputs);
            generation.published.extend(stored.published);
        }
        add(&mut generation.inputs);
        self.store
            .put_private(self.key, &[&*generation].into_iter().chain(&others).collect::<Vec<_>>());
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if *self.has_more_to_publish.get_mut()
            && !self.store.is_disabled()
            && !self.generation.is_poisoned()
        {
            self.learn(|_| {});
            if let Some(Generation { identity, inputs, published }) =
                &*self.generation.lock().unwrap()
            {
                self.shelf().publish(*identity, inputs, published);
            }
        }
    }
}
