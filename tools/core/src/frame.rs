//! The result frame: the one line of a VM's output that can pass a file.

use serde::Deserialize;
use ts_rs::TS;

use crate::{
    coverage::Counters,
    nonce::Nonce,
    result::{InputsRead, TestStatus},
    snapshot::Entries,
};

/// Followed by the nonce, a colon and JSON.
pub const FRAME_PREFIX: &str = "__ARGUS_RESULT__:";

#[derive(Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Frame {
    /// Whether the setup files and the test file ran to their end.
    pub loaded: bool,
    pub tests: Vec<FramedTest>,
    /// The top of the stack that defined each of `tests`, if the run was asked for that.
    #[serde(default)]
    pub sites: Vec<String>,
    pub errors: Vec<Thrown>,
    pub snapshots: FramedSnapshots,
    pub coverage: Counters,
    pub inputs_read: InputsRead,
    /// Which of the answers that came in advance it used, by their order of arrival.
    #[serde(default)]
    pub used_answers: Vec<usize>,
    /// Each module that sets marks, with the numbers of its functions that ran. One whose positions
    /// the run saw in a stack is left out.
    #[serde(default)]
    pub functions_run: Vec<(String, Vec<usize>)>,
}

#[derive(Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FramedTest {
    pub ancestors: Vec<String>,
    pub title: String,
    pub status: TestStatus,
    pub duration_ms: u64,
    pub passing_assertions: u32,
    pub failures: Vec<Thrown>,
    pub retried_failures: Vec<Thrown>,
}

/// A thrown value, as the framework described it.
#[derive(Debug, PartialEq, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Thrown {
    pub message: String,
    /// The VM's own text, with positions in generated code.
    pub stack: String,
}

#[derive(Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct FramedSnapshots {
    pub matched: u32,
    pub unmatched: u32,
    pub added: u32,
    pub updated: u32,
    pub obsolete: Vec<String>,
    pub writes: Entries,
    pub inline_writes: Vec<FramedInlineWrite>,
    /// Only an update lists what matched.
    #[serde(default)]
    pub matched_keys: Vec<String>,
    /// A stack for each inline snapshot.
    #[serde(default)]
    pub matched_calls: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct FramedInlineWrite {
    /// Taken inside the matcher.
    pub stack: String,
    pub value: String,
}

#[derive(Debug, thiserror::Error)]
pub enum FrameError {
    #[error("the VM exited without a result frame")]
    Missing,
    #[error("the VM printed {0} result frames, and only one is allowed")]
    Several(usize),
    #[error("the result frame is malformed: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("the result frame contradicts itself: {0}")]
    Contradictory(&'static str),
}

/// What starts the frame of the run that `nonce` was made for.
pub fn opening(nonce: Nonce) -> String {
    format!("{FRAME_PREFIX}{nonce}:")
}

impl Frame {
    /// Accepts exactly one line that opens with `nonce`. Any other line is the test's own output.
    pub fn find(stdout: &str, nonce: Nonce) -> Result<Self, FrameError> {
        let opening = opening(nonce);
        let payloads: Vec<_> =
            stdout.split('\n').filter_map(|line| line.strip_prefix(&opening)).collect();
        let frame: Self = match payloads[..] {
            [] => return Err(FrameError::Missing),
            [payload] => serde_json::from_str(payload)?,
            _ => return Err(FrameError::Several(payloads.len())),
        };
        if !frame.loaded && frame.errors.is_empty() {
            return Err(FrameError::Contradictory("the file did not load, yet has no error"));
        }
        let agrees =
            |test: &FramedTest| (test.status == TestStatus::Failed) != test.failures.is_empty();
        if !frame.tests.iter().all(agrees) {
            return Err(FrameError::Contradictory("a test's status does not match its failures"));
        }
        Ok(frame)
    }
}
