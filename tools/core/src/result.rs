//! The result of one test file: what `argus-run-one` writes and every report is made from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use crate::location::Location;
use crate::{
    coverage::{Counters, CoverageMap},
    engine::VmInfo,
    format::Format,
    snapshot::SnapshotReport,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileResult {
    /// The test file's name.
    pub path: String,
    pub display_name: Option<String>,
    pub outcome: Outcome,
    pub vm: VmInfo,
    /// Wall-clock time.
    pub duration_ms: u64,
    /// Whether this is the stored result of an earlier run.
    pub cached: bool,
    pub tests: Vec<TestResult>,
    /// What went wrong outside any test. Never empty for an outcome that exits 2.
    pub errors: Vec<Failure>,
    pub logs: Vec<LogEntry>,
    pub snapshots: SnapshotReport,
    pub coverage: Counters,
    /// The maps of `coverage`, in a result that is reported apart from its bundle.
    pub coverage_maps: BTreeMap<String, CoverageMap>,
    pub inputs_read: InputsRead,
    /// Why the file cannot run on Hermes, as a clause: "its tooling uses a socket". Untrusted text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needs_node: Option<String>,
    /// Present when Jest gave this result, and `vm` did not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub jest_version: Option<String>,
    /// How it is known to both pass and fail on the same inputs, as a clause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flaky: Option<String>,
    /// The command that repeats a failure in which the seed had a part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

impl FileResult {
    /// The result of a file that did not get as far as its tests.
    pub fn not_run(path: &str, display_name: Option<&str>, vm: &VmInfo, why: Failure) -> Self {
        Self {
            path: path.to_owned(),
            display_name: display_name.map(str::to_owned),
            outcome: Outcome::InfrastructureFailure,
            vm: vm.clone(),
            duration_ms: 0,
            cached: false,
            tests: Vec::new(),
            errors: vec![why],
            logs: Vec::new(),
            snapshots: SnapshotReport::default(),
            coverage: Counters::new(),
            coverage_maps: BTreeMap::new(),
            inputs_read: InputsRead::default(),
            needs_node: None,
            jest_version: None,
            flaky: None,
            replay: None,
        }
    }

    /// For when one of its tests turns out to have failed. A worse outcome stays.
    pub(crate) fn fail(&mut self) {
        if self.outcome == Outcome::Passed {
            self.outcome = Outcome::Failed;
        }
    }

    pub fn is_flaky(&self) -> bool {
        self.flaky.is_some() || self.tests.iter().any(TestResult::is_flaky)
    }
}

impl Format for FileResult {
    const NAME: &'static str = "argus-result";
    const VERSION: u32 = 1;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    /// A test or a hook failed, or an error escaped them.
    Failed,
    Timeout,
    /// The VM exited cleanly without exactly one valid frame.
    ProtocolFailure,
    /// The file did not bundle or did not load, or the VM crashed.
    InfrastructureFailure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TestResult {
    /// The titles of the enclosing `describe` blocks, outermost first.
    pub ancestors: Vec<String>,
    pub title: String,
    pub status: TestStatus,
    pub duration_ms: u64,
    pub passing_assertions: u32,
    pub failures: Vec<Failure>,
    /// The failures of earlier attempts. A test that passed with some is flaky.
    pub retried_failures: Vec<Failure>,
    /// Where the test is defined, if the run was asked for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

impl TestResult {
    pub fn full_name(&self) -> String {
        let titles = self.ancestors.iter().chain([&self.title]);
        titles.map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    pub fn is_flaky(&self) -> bool {
        self.status == TestStatus::Passed && !self.retried_failures.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum TestStatus {
    Passed,
    Failed,
    Skipped,
    Todo,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    /// Untrusted text. A matcher's message carries SGR colour codes, whatever the terminal.
    pub message: String,
    /// Innermost first, without Argus's own frames.
    pub stack: Vec<StackFrame>,
    /// The source around the first first-party frame.
    pub excerpt: Option<Excerpt>,
    /// What Argus knows about the cause, such as a built-in that this engine lacks.
    pub hint: Option<String>,
}

impl Failure {
    pub fn from_message(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StackFrame {
    Source {
        function: Option<String>,
        location: Location,
    },
    /// A frame that no map explains, as the VM printed it after `at `.
    Raw(String),
}

impl StackFrame {
    pub fn location(&self) -> Option<&Location> {
        match self {
            Self::Source { location, .. } => Some(location),
            Self::Raw(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    pub location: Location,
    pub first_line: u32,
    pub lines: Vec<String>,
}

impl Excerpt {
    /// As in Jest's code frames.
    const LINES_BEFORE: u32 = 2;
    const LINES_AFTER: u32 = 3;

    /// `None` if `source` has no such line.
    pub fn around(location: &Location, source: &str) -> Option<Self> {
        let source = source.trim_start_matches('\u{feff}');
        source.lines().nth((location.line as usize).checked_sub(1)?)?;
        let first_line = location.line.saturating_sub(Self::LINES_BEFORE).max(1);
        let count = location.line - first_line + 1 + Self::LINES_AFTER;
        let lines = source.lines().skip(first_line as usize - 1).take(count as usize);
        let lines = lines.map(str::to_owned).collect();
        Some(Self { location: location.clone(), first_line, lines })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LogEntry {
    /// The `console` method, or `stdout` or `stderr` for raw output.
    pub kind: String,
    pub text: String,
    /// The call that logged it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

/// The parts of its surroundings that a run looked at, and so depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct InputsRead {
    /// The keys of `process.env` that were read or tested for.
    pub env_keys: Vec<String>,
    /// Whether `process.env` was enumerated.
    pub whole_env: bool,
    /// Whether `jest.getSeed()` was called.
    pub seed: bool,
    /// Whether it drew a random number.
    pub chance: bool,
    /// If it read the date, when that day starts and ends, in milliseconds since 1970.
    pub day: Option<(u64, u64)>,
    /// Whether it saw where the project is on this machine.
    pub root: bool,
}
