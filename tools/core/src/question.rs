//! What a running test asks of Argus, and what it is told.
//!
//! A VM starts with nothing but the boot code. Every module, computed name, role and file is the
//! answer to a question, so the answers that a run used are all that its result depends on.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::digest::Digest;

/// Followed by the run's key, a colon and a [`Question`] as JSON.
pub const QUESTION_PREFIX: &str = "__ARGUS_ASK__:";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Question {
    pub kind: QuestionKind,
    pub subject: String,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum QuestionKind {
    /// Where the definition of the module `subject` is. In a trace, `detail` may hold the route
    /// through its functions, and then the answer stands for those on it alone.
    Module,
    /// What the specifier `subject` means to the module `detail`.
    Link,
    /// The files under the folder that `subject` means to the module `detail`.
    Context,
    /// The standing of the module `subject`.
    Role,
    /// What the app installs for itself, and which of its modules cannot ship.
    Device,
    /// From the VM that runs the app's start-up: what to load, or in `detail` what it saw.
    StartUp,
    /// The name of the test file.
    TestFile,
    /// The [`Turn`](crate::options::Turn) of this run.
    Turn,
    /// The entries of its snapshot file.
    Snapshots,
    /// A look at the machine: the operation `detail` on the path `subject`.
    Read,
    /// A change to the machine, in the same form.
    Write,
    /// Has the `testEnvironment` take the step `subject`. The answer is an [`EnvironmentReply`], or
    /// `null` where no Node serves it.
    Environment,
}

/// The globals that a `testEnvironment` has set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct EnvironmentGlobals {
    pub plain: serde_json::Map<String, serde_json::Value>,
    /// The names of those that JSON cannot hold.
    pub opaque: Vec<String>,
}

/// What a `testEnvironment` did in one step.
#[derive(Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct EnvironmentReply {
    pub globals: EnvironmentGlobals,
    /// The globals that it read.
    pub read: Vec<String>,
    pub printed: String,
    /// Whether it has a `handleTestEvent()`.
    pub has_events: bool,
    /// Whether it skips the step's test, and the failures that it adds to that.
    pub skips: bool,
    pub failures: Vec<String>,
    /// Why the file fails.
    pub error: Option<String>,
    /// What it did that only Jest can serve.
    pub needs: Option<String>,
}

impl Question {
    pub fn about(kind: QuestionKind, subject: &str) -> Self {
        Self { kind, subject: subject.into(), detail: String::new() }
    }

    /// Whether every test file of a project gets the same answer, until one writes.
    pub fn is_about_project(&self) -> bool {
        matches!(self.kind, QuestionKind::Module | QuestionKind::Link | QuestionKind::Context)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub question: Question,
    pub json: String,
    pub bearing: Bearing,
}

/// What an answer means for a cached result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bearing {
    /// The result holds for as long as the question gets an answer with this digest.
    Input(Digest),
    /// It follows from what the run did itself, or from the rest of the result's key.
    None,
    /// The run changed something that outlasts it, so no cached result can stand for it.
    Unrepeatable,
}

impl Answer {
    /// An answer that is an input as it stands.
    pub fn of(question: &Question, value: &impl Serialize) -> Self {
        let json = serde_json::to_string(value).expect("answers have string keys only");
        Self { question: question.clone(), bearing: Bearing::Input(Digest::of(&json)), json }
    }
}

/// The questions that one run's result depends on, with the digests of their answers.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub inputs: Vec<(Question, Digest)>,
    pub is_unrepeatable: bool,
    /// The numbers of the functions that ran, for each module of which the run saw no position.
    pub functions_run: BTreeMap<String, BTreeSet<usize>>,
}

impl Trace {
    pub fn of<'a>(answers: impl Iterator<Item = &'a Answer>) -> Self {
        let mut trace = Self::default();
        for answer in answers {
            match answer.bearing {
                Bearing::Input(digest) => trace.inputs.push((answer.question.clone(), digest)),
                Bearing::None => {}
                Bearing::Unrepeatable => trace.is_unrepeatable = true,
            }
        }
        trace
    }

    pub fn digest(&self) -> Digest {
        digest_of_inputs(self.inputs.iter().map(|(question, answer)| (question, *answer)))
    }
}

/// Neither the order of the questions counts, nor how often one was asked.
pub fn digest_of_inputs<'a>(inputs: impl Iterator<Item = (&'a Question, Digest)>) -> Digest {
    let mut bytes = Vec::new();
    let digest_of = |(question, answer): (&Question, Digest)| {
        bytes.clear();
        bytes.extend(answer.as_ref());
        bytes.push(question.kind as u8);
        bytes.extend(question.subject.len().to_le_bytes());
        bytes.extend(question.subject.as_bytes());
        bytes.extend(question.detail.as_bytes());
        Digest::of(&bytes)
    };
    Digest::of_set(inputs.map(digest_of).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(path: &str, content: &str) -> Answer {
        Answer::of(&Question::about(QuestionKind::Read, path), &content)
    }

    fn digest(answers: &[Answer]) -> Digest {
        Trace::of(answers.iter()).digest()
    }

    #[test]
    fn a_trace_is_a_set_of_questions_with_their_answers() {
        let (a, b) = (read("/a", "one"), read("/b", "two"));
        let both = digest(&[a.clone(), b.clone()]);

        assert_eq!(both, digest(&[b.clone(), a.clone(), b.clone()]));
        assert_ne!(both, digest(&[read("/a", "two"), read("/b", "one")]));
        assert!(
            Trace::of([a, Answer { bearing: Bearing::Unrepeatable, ..b }].iter()).is_unrepeatable
        );
    }
}
