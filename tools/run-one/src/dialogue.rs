//! All that one VM asks and is told. `framework-js/src/channel/ask.ts` is the other side.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fmt::Write,
    sync::Arc,
};

use argus_core::{
    ports::{Job, ServeError, Served, Session},
    question::{Answer, Bearing, Question, QuestionKind, Trace},
};
use serde_json::json;

/// What a VM has been told so far. A child starts with a copy of its parent's.
#[derive(Clone, Default)]
pub(crate) struct Told {
    /// The answers that it waited for.
    asked: Vec<Arc<Answer>>,
    /// Those that it got in advance, in order. Its frame says which of them it used.
    offered: Vec<Arc<Answer>>,
    /// The questions of those.
    known: HashSet<Question>,
}

impl Told {
    pub(crate) fn has_written(&self) -> bool {
        self.asked.iter().any(|answer| answer.question.kind == QuestionKind::Write)
    }
}

/// Which parts of what it was told a VM used, as its frame says.
pub(crate) struct Used {
    /// By their places among the offered answers.
    pub(crate) answers: Vec<usize>,
    /// See [`Trace::functions_run`].
    pub(crate) functions: BTreeMap<String, BTreeSet<usize>>,
}

pub(crate) struct Dialogue<'a> {
    job: &'a Job<'a>,
    session: &'a mut dyn Session,
    pub(crate) told: Told,
}

impl<'a> Dialogue<'a> {
    pub(crate) fn new(job: &'a Job<'a>, session: &'a mut dyn Session) -> Self {
        Self { job, session, told: Told::default() }
    }

    pub(crate) fn session(&self) -> &dyn Session {
        self.session
    }

    /// The answers with which a VM starts on this file.
    pub(crate) fn opening(&mut self) -> Result<String, ServeError> {
        let mut answers = self.session.foresee()?;
        for kind in [QuestionKind::TestFile, QuestionKind::Turn, QuestionKind::Snapshots] {
            answers.push(self.serve(&Question::about(kind, ""))?.answer);
        }
        Ok(self.offer(answers))
    }

    /// A parent must ask for all that can differ between files, so that Argus sees what it learns.
    pub(crate) fn opening_of_parent(&mut self) -> Result<String, ServeError> {
        let mut answers = self.session.foresee()?;
        answers.retain(|answer| answer.question.is_about_project());
        Ok(self.offer(answers))
    }

    /// Goes on from a parent, if this file gets the same answers to all that the parent asked.
    pub(crate) fn inherit(&mut self, parent: &Told) -> Result<bool, ServeError> {
        for earlier in parent.asked.iter().filter(|it| !it.question.is_about_project()) {
            if self.serve(&earlier.question)?.answer != *earlier {
                return Ok(false);
            }
        }
        self.told = parent.clone();
        Ok(true)
    }

    /// The message for a VM that is waiting.
    pub(crate) fn reply(&mut self, question: &Question) -> Result<String, ServeError> {
        let Served { answer, ahead, outdates_earlier } = self.serve(question)?;
        let reply = format!("[{},{outdates_earlier},{}]", answer.json, self.offer(ahead));
        self.told.asked.push(answer);
        Ok(reply)
    }

    /// For a VM that cannot wait: the opening of its next run, which has the answer too.
    pub(crate) fn opening_with(&mut self, question: &Question) -> Result<String, ServeError> {
        let Served { answer, ahead, .. } = self.serve(question)?;
        let earlier = std::mem::take(&mut self.told).offered;
        Ok(self.offer([earlier, vec![answer], ahead].concat()))
    }

    /// Without a frame to say what was `used`, all the offered answers count, and whole modules.
    pub(crate) fn trace(&self, used: Option<Used>) -> Trace {
        let Told { asked, offered, .. } = &self.told;
        let offered: Vec<_> = match &used {
            Some(used) => used.answers.iter().filter_map(|&number| offered.get(number)).collect(),
            None => offered.iter().collect(),
        };
        let functions_run = used.map(|it| it.functions).unwrap_or_default();
        Trace { functions_run, ..Trace::of(asked.iter().chain(offered).map(Arc::as_ref)) }
    }

    fn serve(&mut self, question: &Question) -> Result<Served, ServeError> {
        let answer = match question.kind {
            QuestionKind::TestFile => Answer::of(question, &self.job.test),
            QuestionKind::Turn => Answer::of(question, &self.job.options.turn()),
            QuestionKind::Snapshots => Answer::of(question, self.job.snapshots),
            _ => return self.session.answer(question),
        };
        Ok(Answer { bearing: Bearing::None, ..answer }.into())
    }

    /// `Offer` in the framework: the number of the first answer, then a key and a value for each.
    fn offer(&mut self, answers: Vec<Arc<Answer>>) -> String {
        let mut text = format!("[{}", self.told.offered.len());
        for answer in answers {
            if self.told.known.insert(answer.question.clone()) {
                let Question { kind, subject, detail } = &answer.question;
                let kind = json!(kind);
                let key =
                    json!(format!("{}:{subject}\0{detail}", kind.as_str().unwrap_or_default()));
                _ = write!(text, ",{key},{}", answer.json);
                self.told.offered.push(answer);
            }
        }
        text + "]"
    }
}
