//! Requests whose order matters, as a config may set what a preset then reads. The replies are
//! replayed from the store for as long as nothing that they rest on has changed.

use std::{
    collections::BTreeMap,
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use argus_core::digest::Digest;
use argus_files::Store;
use serde::{Deserialize, Serialize};

use crate::{
    inputs::{Inputs, KEPT_SIDE_BY_SIDE},
    process::{NODE_ON_PATH, NodeError, SCRIPTS_DIGEST, encode},
    protocol::{Note, Request},
    tracked::{Answer, Tracked, decode},
};

#[derive(Default, Serialize, Deserialize)]
struct Transcript {
    exchanges: Vec<Exchange>,
    inputs: Inputs,
}

#[derive(Serialize, Deserialize)]
struct Exchange {
    request: String,
    answer: Answer,
    assigned: BTreeMap<String, String>,
}

pub struct Conversation {
    store: Store,
    key: Digest,
    folder: PathBuf,
    /// Read at the first request.
    transcript: Option<Transcript>,
    asked: usize,
    process: Option<Tracked>,
}

impl Conversation {
    /// Conversations with another `topic` are kept apart, so that they do not evict each other.
    pub fn new(store: &Store, folder: &Path, topic: &str) -> Self {
        let key = Digest::of_json(&(*SCRIPTS_DIGEST, folder.to_string_lossy(), topic));
        let (store, folder) = (store.clone(), folder.into());
        Self { store, key, folder, transcript: None, asked: 0, process: None }
    }

    pub fn ask<R: Request>(&mut self, request: &R) -> Result<R::Reply, NodeError> {
        let transcript = self.transcript.get_or_insert_with(|| {
            let stored = self.store.get_private::<Vec<Transcript>>(self.key).unwrap_or_default();
            stored.into_iter().find(|it| it.inputs.are_current(&self.folder)).unwrap_or_default()
        });
        let request = encode(request)?;
        if transcript.exchanges.get(self.asked).is_none_or(|known| known.request != request) {
            if self.process.is_none() {
                let mut process = Tracked::start(NODE_ON_PATH.as_ref(), &self.folder, [].into())?;
                let earlier = mem::take(transcript).exchanges.into_iter();
                for exchange in earlier.take(mem::take(&mut self.asked)) {
                    transcript.add(&mut process, exchange.request)?;
                    self.asked += 1;
                }
                self.process = Some(process);
            }
            transcript.add(self.process.as_mut().expect("it was just started"), request)?;
        }
        self.asked += 1;
        decode::<R>(&transcript.exchanges[self.asked - 1].answer)
    }

    /// The variables that the code behind the last reply set.
    pub fn last_assigned(&self) -> BTreeMap<String, String> {
        let last = self.transcript.as_ref().and_then(|all| all.exchanges[..self.asked].last());
        last.map(|exchange| exchange.assigned.clone()).unwrap_or_default()
    }

    /// Keeps the replies, and gives what they rest on.
    pub fn finish(self) -> Arc<Inputs> {
        let mut kept = vec![self.transcript.unwrap_or_default()];
        if self.process.is_some_and(|mut process| process.node.is_running()) {
            let stored = self.store.get_private::<Vec<Transcript>>(self.key).unwrap_or_default();
            let others = stored.into_iter().filter(|it| it.inputs.may_hold_elsewhere(&self.folder));
            kept.extend(others.take(KEPT_SIDE_BY_SIDE - 1));
            self.store.put_private(self.key, &kept);
        }
        Arc::new(kept.swap_remove(0).inputs)
    }
}

impl Transcript {
    fn add(&mut self, process: &mut Tracked, request: String) -> Result<(), NodeError> {
        let (answer, notes) = process.ask(&request)?;
        let mut assigned = BTreeMap::new();
        for note in notes {
            self.inputs.record(&note, process.started);
            if let Note::Assigned(name, value) = note {
                assigned.insert(name, value);
            }
        }
        self.exchanges.push(Exchange { request, answer, assigned });
        Ok(())
    }
}
