//! The `Listener` that runs the project's `reporters` and `testResultsProcessor` in Node.

use std::{io, os::fd::AsFd};

use argus_core::{
    ports::{Cancel, Listener, Reporter, Response, TestFile},
    result::FileResult,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    engine::RunSettings,
    error::JestError,
    host::{Host, Output, Unheard},
    invocation::Invocation,
};

/// `Plan` in `node/reporters.cjs`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReporterPlan {
    /// Each is one of Jest's own by name, an absolute path or a package, and then its options.
    pub reporters: Vec<(String, Value)>,
    pub processor: Option<String>,
    pub settings: RunSettings,
}

pub struct Reporters {
    host: Host,
    cancel: Cancel,
}

impl Reporters {
    /// Does not wait for Node, which starts while the first files run. What a reporter prints on
    /// stdout goes to stderr unless `may_use_stdout`.
    pub fn start(
        invocation: &Invocation,
        plan: &ReporterPlan,
        files: &[TestFile],
        may_use_stdout: bool,
        cancel: &Cancel,
    ) -> Result<Self, JestError> {
        let stdout = if may_use_stdout {
            io::stdout().as_fd().try_clone_to_owned()?
        } else {
            io::stderr().as_fd().try_clone_to_owned()?
        };
        let mut host = Host::start(invocation, Output::Shown { stdout })?;
        host.send(&json!({ "tell": "runStarted", "plan": plan, "files": files }));
        Ok(Self { host, cancel: cancel.clone() })
    }

    fn finish(
        &mut self,
        totals: &Value,
        reporter: &mut dyn Reporter,
    ) -> Result<Response, JestError> {
        let question = json!({ "ask": "runFinished", "totals": totals });
        let answer = self.host.ask(&question, &self.cancel, reporter)?;
        self.host.let_finish();
        Ok(serde_json::from_value(answer)?)
    }
}

impl Listener for Reporters {
    fn file_started(&mut self, index: usize) {
        self.host.send(&json!({ "tell": "fileStarted", "index": index }));
    }

    fn file_finished(&mut self, index: usize, result: &FileResult, entry: Value) {
        self.host.send(&json!({
            "tell": "fileFinished",
            "index": index,
            "entry": entry,
            "errors": result.errors,
            "snapshots": result.snapshots,
        }));
    }

    fn run_finished(&mut self, totals: Value) -> Response {
        self.finish(&totals, &mut Unheard).unwrap_or_else(|error| Response {
            errors: vec![format!("the project's reporters did not finish: {error}")],
            ..Response::default()
        })
    }
}
