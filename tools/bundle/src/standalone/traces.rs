//! The questions that each test file's last run depended on. A cached result is keyed by their
//! answers, so a stale or lost trace can only cost a run.

use std::collections::BTreeMap;

use argus_core::{digest::Digest, question::Question};
use argus_files::Store;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A test file's name, and whether a pattern chose among its tests.
pub(super) type Run = (String, bool);

/// A question, with a hint of the answer that it got.
pub(super) type Asked = (Question, Hint);

/// Enough of an answer's digest to say which one changed, and too little to give a secret away.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Hint([u8; 2]);

impl Hint {
    pub(super) fn of(answer: Digest) -> Self {
        Self([answer.as_ref()[0], answer.as_ref()[1]])
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Traces {
    /// Most files ask the same as the others, so each question is kept once.
    questions: Vec<Asked>,
    /// Positions in `questions`, in the order of the questions themselves.
    by_run: BTreeMap<Run, Vec<u32>>,
    /// For each module, the last code that a VM is known to have compiled, with that VM.
    pub(super) accepted: BTreeMap<String, Digest>,
}

impl Traces {
    pub(super) fn load(store: &Store, keys: [Digest; 2]) -> Self {
        keys.into_iter().find_map(|key| store.get(key)).unwrap_or_default()
    }

    pub(super) fn of(&self, run: &Run) -> Option<Vec<&Asked>> {
        Some(self.by_run.get(run)?.iter().map(|&it| &self.questions[it as usize]).collect())
    }

    /// These traces, with `latest` in place of the earlier ones of the same runs.
    pub(super) fn with(&self, latest: &BTreeMap<Run, Vec<Asked>>) -> Self {
        let earlier = self.by_run.keys().filter(|run| !latest.contains_key(*run));
        let earlier = earlier.filter_map(|run| Some((run, self.of(run)?)));
        let latest = latest.iter().map(|(run, questions)| (run, questions.iter().collect()));
        let mut traces = Self { accepted: self.accepted.clone(), ..Self::default() };
        let mut positions = FxHashMap::default();
        for (run, questions) in earlier.chain(latest) {
            let position_of = |question| {
                *positions.entry(question).or_insert_with(|| {
                    traces.questions.push(Asked::clone(question));
                    u32::try_from(traces.questions.len() - 1).expect("a run asks fewer questions")
                })
            };
            let questions = questions.into_iter().map(position_of).collect();
            traces.by_run.insert(run.clone(), questions);
        }
        traces
    }
}
