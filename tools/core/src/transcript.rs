//! The rest of a VM's output: logs and notes. A test can imitate either, so neither can pass a file.

use serde::Deserialize;

use crate::{frame, nonce::Nonce, result::LogEntry};

/// Followed by JSON.
pub const NOTE_PREFIX: &str = "__ARGUS_NOTE__:";

/// Starts the note of a new step.
pub const STEP_PREFIX: &str = "__ARGUS_NOTE__:{\"doing\":";

/// How much of one file's logs a result keeps.
pub const MAX_LOG_ENTRIES: usize = 10_000;
pub const MAX_LOG_BYTES: usize = 4 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Note {
    Log {
        kind: String,
        text: String,
        #[serde(default)]
        site: String,
    },
    Doing(String),
    NeedsNode(String),
    Failure(String),
    ImportTime(ImportTime),
}

/// The loading of one module.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportTime {
    pub name: String,
    /// It is empty for a setup file or a test file.
    pub importer: String,
    /// Without the modules that it loaded.
    pub own_ms: u64,
    pub total_ms: u64,
}

fn note_in(line: &str) -> Option<Note> {
    serde_json::from_str(line.strip_prefix(NOTE_PREFIX)?).ok()
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    pub logs: Vec<LogEntry>,
    /// The top of the stack of each of `logs`. It may be empty.
    pub log_sites: Vec<String>,
    /// What the framework last began, as a phrase: `running the test "adds"`.
    pub doing: Option<String>,
    /// The first thing that the file asked for and only Node has, such as `net.connect()`, and what it was `doing`.
    pub needs_node: Option<(String, Option<String>)>,
    /// The messages of what had failed by then.
    pub earlier_failures: Vec<String>,
    pub import_times: Vec<ImportTime>,
}

impl Transcript {
    pub fn read(stdout: &str, nonce: Nonce) -> Self {
        let opening = frame::opening(nonce);
        let is_ours = |line: &str| line.starts_with(NOTE_PREFIX) || line.starts_with(&opening);
        let mut transcript = Self::default();
        let mut logs = BoundedLogs::default();
        let mut lines = stdout.split_terminator('\n').peekable();
        while let Some(line) = lines.next() {
            // The framework ends any unfinished line before it prints its own.
            let is_separator = line.is_empty() && lines.peek().is_some_and(|next| is_ours(next));
            if is_separator || line.starts_with(&opening) {
                continue;
            }
            match note_in(line) {
                Some(Note::Doing(phrase)) => transcript.doing = Some(phrase),
                Some(Note::NeedsNode(what)) => {
                    transcript.needs_node.get_or_insert((what, transcript.doing.clone()));
                }
                Some(Note::Failure(message)) => transcript.earlier_failures.push(message),
                Some(Note::ImportTime(time)) => transcript.import_times.push(time),
                Some(Note::Log { kind, text, site }) => logs.push(&kind, &text, site),
                None => logs.push("stdout", line, String::new()),
            }
        }
        (transcript.logs, transcript.log_sites) = logs.finish().into_iter().unzip();
        transcript
    }
}

#[derive(Default)]
struct BoundedLogs {
    /// Each with its site.
    entries: Vec<(LogEntry, String)>,
    bytes: usize,
    cut: usize,
}

impl BoundedLogs {
    fn push(&mut self, kind: &str, text: &str, site: String) {
        if self.cut > 0 || self.entries.len() == MAX_LOG_ENTRIES {
            self.cut += 1;
            return;
        }
        let kept = &text[..text.floor_char_boundary(MAX_LOG_BYTES - self.bytes)];
        self.cut += usize::from(kept.len() < text.len());
        self.bytes += kept.len();
        let kind = kind.chars().take(32).collect();
        self.entries.push((LogEntry { kind, text: kept.into(), location: None }, site));
    }

    fn finish(mut self) -> Vec<(LogEntry, String)> {
        if self.cut > 0 {
            let text = format!(
                "Argus keeps {MAX_LOG_ENTRIES} log entries or {} MiB for each file, and cut {} here.",
                MAX_LOG_BYTES >> 20,
                self.cut
            );
            self.entries
                .push((LogEntry { kind: "warn".into(), text, location: None }, String::new()));
        }
        self.entries
    }
}
