//! The Node processes in which a `testEnvironment` runs around the files that run on Hermes. As under
//! Jest, each has one file at a time.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, SystemTime},
};

use argus_core::{digest::Digest, question::EnvironmentReply};
use argus_files::Store;

use crate::{
    inputs::Inputs,
    process::{NODE_ON_PATH, NodeError, encode},
    protocol::{Invocation, OpenEnvironment, OpenJest, StepEnvironment},
    tracked::{Tracked, decode},
};

pub struct Environments {
    invocation: Invocation,
    /// Those that the config and `globalSetup` have set.
    pub variables: BTreeMap<String, String>,
    store: Store,
    idle: Mutex<Vec<Worker>>,
    started: AtomicUsize,
    checked: Mutex<HashMap<Digest, bool>>,
}

struct Worker {
    process: Tracked,
    /// The names in the store of all that it has read. It notes each thing once, for all its files.
    inputs: Vec<Digest>,
}

/// The environment of one file.
pub struct Environment<'a> {
    all: &'a Environments,
    worker: Worker,
    inputs: Option<Inputs>,
}

impl Environments {
    pub fn new(invocation: Invocation, variables: BTreeMap<String, String>, store: &Store) -> Self {
        let (idle, started, checked) = Default::default();
        Self { invocation, variables, store: store.clone(), idle, started, checked }
    }

    pub fn open(&self, request: &OpenEnvironment) -> Result<Environment<'_>, NodeError> {
        let idle = self.idle.lock().unwrap().pop();
        let worker = idle.map_or_else(|| self.start(), Ok)?;
        worker.process.node.tell(request)?;
        Ok(Environment { all: self, worker, inputs: None })
    }

    fn start(&self) -> Result<Worker, NodeError> {
        let number = self.started.fetch_add(1, Ordering::Relaxed) + 1;
        let mut variables = self.variables.clone();
        variables.insert("JEST_WORKER_ID".into(), number.to_string());
        let mut process = Tracked::start(NODE_ON_PATH.as_ref(), &self.invocation.cwd, variables)?;
        // A `setup()` may start a database, and Jest gives it all the time that it takes.
        process.patience = Duration::MAX;
        process.node.tell(&OpenJest { invocation: self.invocation.clone() })?;
        Ok(Worker { process, inputs: Vec::new() })
    }

    /// Whether all that [`Environment::close`] named is as it was, and none of it was an effect.
    pub fn are_current(&self, inputs: &[Digest]) -> bool {
        let check = |name| {
            let stored = self.store.get_private::<Inputs>(name);
            stored.is_some_and(|it| it.are_current(&self.invocation.cwd))
        };
        let mut checked = self.checked.lock().unwrap();
        inputs.iter().all(|&name| *checked.entry(name).or_insert_with(|| check(name)))
    }
}

impl Environment<'_> {
    pub fn step(&mut self, request: &StepEnvironment) -> Result<EnvironmentReply, NodeError> {
        let process = &mut self.worker.process;
        let (answer, notes) = process.ask(&encode(request)?)?;
        for note in notes {
            self.inputs.get_or_insert_default().record(&note, process.started);
        }
        decode::<StepEnvironment>(&answer)
    }

    /// Gives the names of what the file's result rests on.
    pub fn close(self) -> Vec<Digest> {
        let Self { all, mut worker, inputs } = self;
        if let Some(inputs) = inputs {
            let name = Digest::of_json(&(SystemTime::now(), worker.process.started));
            all.store.put_private(name, &inputs);
            worker.inputs.push(name);
        }
        let names = worker.inputs.clone();
        if worker.process.node.is_running() {
            all.idle.lock().unwrap().push(worker);
        }
        names
    }
}
