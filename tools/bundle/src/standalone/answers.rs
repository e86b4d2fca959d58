//! What the test files of a project asked, and what they would be told now.

use std::slice;

use argus_core::{
    digest::Digest,
    engine::Vm,
    program::COMPILED_PIECE_PREFIX,
    question::{Question, QuestionKind, Trace, digest_of_inputs},
};

use super::{
    disk_project::DiskProject,
    traces::{Hint, Traces},
};
use crate::{
    compile::{Compiler, Optimisation},
    definitions::Definition,
    facts::Facts,
    piece::PieceSource,
};

/// The questions of a file's last run, asked again.
pub struct Recheck<'a> {
    pub questions: Vec<&'a Question>,
    /// Of the trace that a run with these questions would have now.
    pub digest: Digest,
    /// Those whose answers differ. It is for people to read, and can miss one.
    pub changed: Vec<&'a Question>,
}

impl DiskProject<'_> {
    pub fn save_traces(&self) {
        let (new_traces, accepted) =
            (self.new_traces.lock().unwrap(), self.accepted.lock().unwrap());
        if !new_traces.is_empty() || !accepted.is_empty() {
            let store = self.server.sources().store;
            // Another run may have added to them meanwhile.
            let mut traces = Traces::load(store, self.trace_keys).with(&new_traces);
            traces.accepted.extend(accepted.clone());
            self.trace_keys.iter().for_each(|&key| store.put(key, &traces));
        }
    }

    /// The questions of the file's last run before this one.
    pub fn last_trace(&self, test: &str, is_filtered: bool) -> Option<Vec<&Question>> {
        let asked = self.traces.of(&(test.into(), is_filtered))?;
        Some(asked.into_iter().map(|(question, _)| question).collect())
    }

    /// The same, unless the file has run again since. Then it also gives the digest of the answers
    /// as the file got them, if no write of its own can have changed them.
    pub fn latest_trace(&self, test: &str, is_filtered: bool) -> (Vec<Question>, Option<Digest>) {
        let run = (test.into(), is_filtered);
        let questions = match self.new_traces.lock().unwrap().get(&run) {
            Some(asked) => asked.iter().map(|(question, _)| question.clone()).collect(),
            None => self.last_trace(test, is_filtered).into_iter().flatten().cloned().collect(),
        };
        (questions, self.digests.lock().unwrap().get(&run).copied())
    }

    /// All that the file is known to have asked lately.
    pub(super) fn questions_of(&self, test: &str) -> Vec<Question> {
        [false, true].into_iter().flat_map(|it| self.latest_trace(test, it).0).collect()
    }

    /// Gives the trace's digest.
    pub fn note_trace(&self, test: &str, is_filtered: bool, trace: &Trace) -> Digest {
        let (run, digest) = ((test.to_owned(), is_filtered), trace.digest());
        if !trace.is_unrepeatable {
            self.digests.lock().unwrap().insert(run.clone(), digest);
        }
        let mut asked: Vec<_> =
            trace.inputs.iter().map(|(it, answer)| (it.clone(), Hint::of(*answer))).collect();
        asked.sort_unstable();
        asked.dedup_by(|(left, _), (right, _)| left == right);
        if self.traces.of(&run).is_none_or(|last| !last.into_iter().eq(&asked)) {
            self.new_traces.lock().unwrap().insert(run, asked);
        }
        digest
    }

    /// The digest that the trace of a run of `test` would have now, if it asked just these questions.
    pub fn digest_of_answers(&self, test: &str, questions: &[&Question]) -> Digest {
        let answers = Facts::new(&self.server, test).digests(questions);
        digest_of_inputs(questions.iter().copied().zip(answers))
    }

    /// `None` for a file that has not run.
    pub fn recheck(&self, test: &str, is_filtered: bool) -> Option<Recheck<'_>> {
        let asked = self.traces.of(&(test.into(), is_filtered))?;
        let questions: Vec<_> = asked.iter().map(|(question, _)| question).collect();
        let answers = Facts::new(&self.server, test).digests(&questions);
        let changed = asked.iter().zip(&answers).filter(|((_, hint), it)| *hint != Hint::of(**it));
        let changed = changed.map(|((question, _), _)| question).collect();
        let digest = digest_of_inputs(questions.iter().copied().zip(answers));
        Some(Recheck { questions, digest, changed })
    }

    /// A module that counts by its functions, and that the VM now refuses for a fault in another.
    pub fn refused_module<'q>(&self, questions: &[&'q Question], vm: &Vm) -> Option<&'q str> {
        let definitions = &self.server.definitions;
        let compiler = Compiler::new(vm, Optimisation::None, self.server.sources().store);
        let is_refused = |name: &&str| {
            let module = definitions.get(name);
            if self.is_accepted(&module, compiler) {
                return false;
            }
            let source =
                PieceSource::of(definitions, slice::from_ref(&module), COMPILED_PIECE_PREFIX);
            // The other files that loaded it wait here, and then find it accepted.
            let _alone = self.accepting.lock().unwrap();
            let is_accepted = self.is_accepted(&module, compiler)
                || compiler.try_to_compile(&source.name, &source.text, || false).is_some();
            if is_accepted {
                self.note_accepted(&module, compiler);
            }
            !is_accepted
        };
        let narrowed =
            questions.iter().filter(|it| it.kind == QuestionKind::Module && !it.detail.is_empty());
        narrowed.map(|it| it.subject.as_str()).find(is_refused)
    }

    fn is_accepted(&self, module: &Definition, compiler: Compiler<'_>) -> bool {
        let now = acceptance(module, compiler);
        self.traces.accepted.get(&module.name) == Some(&now)
            || self.accepted.lock().unwrap().get(&module.name) == Some(&now)
    }

    pub(super) fn note_accepted(&self, module: &Definition, compiler: Compiler<'_>) {
        if !self.is_accepted(module, compiler) {
            self.accepted.lock().unwrap().insert(module.name.clone(), acceptance(module, compiler));
        }
    }
}

fn acceptance(module: &Definition, compiler: Compiler<'_>) -> Digest {
    Digest::builder().part(module.key).part(compiler.program).finish()
}
