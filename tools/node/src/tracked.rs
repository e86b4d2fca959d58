//! A Node process that says what each of its replies rests on.

use std::{
    collections::BTreeMap,
    path::Path,
    time::{Duration, SystemTime},
};

use crate::{
    process::{Heard, Launch, Node, NodeError, Patience},
    protocol::{Message, Note, Request, Track},
};

/// For one config, or for one file through Babel.
const PATIENCE: Duration = Duration::from_mins(2);

/// What may be kept: the JSON of a reply, or the error that the project's code threw.
pub(crate) type Answer = Result<String, String>;

pub(crate) fn decode<R: Request>(answer: &Answer) -> Result<R::Reply, NodeError> {
    let reply = answer.as_ref().map_err(|reason| NodeError::Threw(reason.clone()))?;
    Ok(serde_json::from_str(reply)?)
}

pub(crate) struct Tracked {
    pub(crate) node: Node,
    pub(crate) started: SystemTime,
    pub(crate) patience: Duration,
}

impl Tracked {
    pub(crate) fn start(
        program: &Path,
        folder: &Path,
        variables: BTreeMap<String, String>,
    ) -> Result<Self, NodeError> {
        let started = SystemTime::now();
        let node = Node::start(program, folder, Launch::default())?;
        node.tell(&Track { variables })?;
        Ok(Self { node, started, patience: PATIENCE })
    }

    /// What the project's code prints is shown only if Node stops before it answers.
    pub(crate) fn ask(&mut self, request: &str) -> Result<(Answer, Vec<Note>), NodeError> {
        let mut notes = Vec::new();
        let outcome = self.node.exchange(request, Patience::For(self.patience), |_, heard| {
            if let Heard::Message(Message::Notes(more)) = heard {
                notes.extend(more);
            }
        });
        match outcome {
            Err(NodeError::Threw(reason)) => Ok((Err(reason), notes)),
            other => Ok((Ok(other?), notes)),
        }
    }
}
