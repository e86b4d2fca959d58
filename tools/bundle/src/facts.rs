//! The answers that need no VM: all but where a module's code is. Checking a cached result asks
//! the same code as a running test does.

use std::cell::OnceCell;

use argus_core::{
    digest::Digest,
    question::{Answer, Bearing, Question, QuestionKind},
};
use argus_resolve::{Link, Reach, Resolver, computed_link, tree::name_of};

use crate::{machine::Machine, server::Server};

/// For one run of one test file.
pub(crate) struct Facts<'a> {
    server: &'a Server<'a>,
    test: &'a str,
    reach: OnceCell<Reach<'a>>,
    pub(crate) machine: Machine,
}

impl<'a> Facts<'a> {
    pub(crate) fn new(server: &'a Server<'a>, test: &'a str) -> Self {
        let machine = Machine::new(server.sources().tree.clone());
        Self { server, test, reach: OnceCell::new(), machine }
    }

    pub(crate) fn reach(&self) -> &Reach<'a> {
        self.reach.get_or_init(|| Reach::of(&self.server.scan, &self.server.app, self.test))
    }

    pub(crate) fn answer(&mut self, question: &Question) -> Answer {
        let resolver = &self.server.definitions.linker.resolver;
        match question.kind {
            QuestionKind::Link | QuestionKind::Context => resolution(resolver, question).0,
            QuestionKind::Role => Answer::of(question, &self.reach().standing(&question.subject)),
            QuestionKind::Device => Answer::of(question, &self.server.device()),
            QuestionKind::Read | QuestionKind::Write => self.machine.answer(question),
            QuestionKind::Module
            | QuestionKind::StartUp
            | QuestionKind::TestFile
            | QuestionKind::Turn
            | QuestionKind::Snapshots
            | QuestionKind::Environment => Answer::of(question, &()),
        }
    }

    /// The digest that each answer would now have in a trace.
    pub(crate) fn digests(&mut self, questions: &[&Question]) -> Vec<Digest> {
        self.server.prepare(questions.iter().copied());
        let digest_of = |question: &&Question| {
            if question.kind == QuestionKind::Module {
                let module = self.server.definitions.get(&question.subject);
                return module.digest_along(&question.detail);
            }
            match self.answer(question).bearing {
                Bearing::Input(digest) => digest,
                Bearing::None | Bearing::Unrepeatable => Digest::default(),
            }
        };
        questions.iter().map(digest_of).collect()
    }
}

/// The importer of a link or a context. Tooling may resolve from any absolute path.
pub(crate) fn importer_of(resolver: &Resolver<'_>, Question { detail, .. }: &Question) -> String {
    if detail.starts_with('/') { name_of(&*resolver.tree, detail) } else { detail.clone() }
}

/// The answer about a link or a context, and the link.
pub(crate) fn resolution(resolver: &Resolver<'_>, question: &Question) -> (Answer, Option<Link>) {
    let importer = importer_of(resolver, question);
    if question.kind == QuestionKind::Context {
        return (Answer::of(question, &resolver.context(&importer, &question.subject)), None);
    }
    let link = computed_link(resolver, &importer, &question.subject);
    (Answer::of(question, &link.as_ref().map(Link::for_vm)), link)
}
