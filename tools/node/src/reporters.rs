//! The `Listener` that runs the project's `reporters` and `testResultsProcessor` in Node.

use std::os::fd::BorrowedFd;

use argus_core::{
    ports::{Cancel, Listener, Response},
    result::FileResult,
};
use serde_json::Value;

use crate::{
    jest::{self, GRACE},
    process::{Launch, NODE_ON_PATH, Node, NodeError, Patience},
    protocol::{FileFinished, FileStarted, Invocation, Leave, RunFinished, RunStarted},
};

pub struct Reporters {
    node: Node,
    cancel: Cancel,
}

impl Reporters {
    /// Does not wait for Node, which starts while the first files run.
    pub fn start(
        invocation: &Invocation,
        request: &RunStarted,
        stdout: BorrowedFd,
        cancel: &Cancel,
    ) -> Result<Self, NodeError> {
        let launch = Launch { stdout: Some(stdout.try_clone_to_owned()?), ..Launch::default() };
        let node = jest::start(NODE_ON_PATH.as_ref(), invocation, launch)?;
        node.tell(request)?;
        Ok(Self { node, cancel: cancel.clone() })
    }

    fn finish(&mut self, totals: Value) -> Result<Response, NodeError> {
        let patience = Patience::After(&self.cancel, GRACE);
        let mut response = self.node.ask(&RunFinished { totals }, patience, |_, _| {})?;
        // A reporter may have begun to write, and not waited for that.
        let (status, _) = self.node.end(&Leave { within_ms: 4000 }, patience, |_, _| {})?;
        if !status.success() {
            let objection = format!("A reporter or the processor fails the run ({status}).");
            response.objections.push(objection);
        }
        Ok(response)
    }
}

impl Listener for Reporters {
    fn file_started(&mut self, index: usize) {
        self.node.tell(&FileStarted { index }).expect("a number is JSON");
    }

    fn file_finished(&mut self, index: usize, result: &FileResult, entry: Value) {
        let (errors, snapshots) = (result.errors.clone(), result.snapshots.clone());
        self.node
            .tell(&FileFinished { index, entry, errors, snapshots })
            .expect("results are JSON");
    }

    fn run_finished(&mut self, totals: Value) -> Response {
        self.finish(totals).unwrap_or_else(|error| Response {
            errors: vec![format!("the project's reporters did not finish: {error}")],
            ..Response::default()
        })
    }
}
