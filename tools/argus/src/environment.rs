//! Serves a file whose `testEnvironment` runs in Node while its tests run on Hermes.

use std::sync::Arc;

use argus_core::{
    digest::Digest,
    ports::{ServeError, Served, Session},
    question::{Answer, Bearing, Question, QuestionKind},
};
use argus_node::{
    Environment, Environments, NodeError,
    protocol::{OpenEnvironment, StepEnvironment},
};

pub(crate) struct WithEnvironment<'a, S> {
    session: S,
    environments: &'a Environments,
    /// Absent for a project without such an environment.
    request: Option<OpenEnvironment>,
    open: Option<Environment<'a>>,
    /// Of the steps that happen once. Each parent that the file may go on from asks for them again.
    taken: Vec<Answer>,
}

impl<'a, S> WithEnvironment<'a, S> {
    pub(crate) fn new(
        session: S,
        environments: &'a Environments,
        request: Option<OpenEnvironment>,
    ) -> Self {
        Self { session, environments, request, open: None, taken: Vec::new() }
    }

    fn step(&mut self, question: &Question) -> Result<Answer, NodeError> {
        if let Some(taken) = self.taken.iter().find(|it| it.question.subject == question.subject) {
            return Ok(taken.clone());
        }
        if let Some(request) = self.request.take() {
            self.open = Some(self.environments.open(&request)?);
        }
        let (step, detail) = (question.subject.clone(), serde_json::from_str(&question.detail)?);
        let reply = self.open.as_mut().map(|it| it.step(&StepEnvironment { step, detail }));
        // What Node read stands for the answer in a cached result.
        let answer = Answer { bearing: Bearing::None, ..Answer::of(question, &reply.transpose()?) };
        if matches!(&*question.subject, "construct" | "setup" | "teardown") {
            self.taken.push(answer.clone());
        }
        Ok(answer)
    }

    /// Gives what the environment read. It is torn down even if the VM did not get that far.
    pub(crate) fn close(mut self) -> Vec<Digest> {
        if self.open.is_some() {
            let teardown = Question::about(QuestionKind::Environment, "teardown");
            self.step(&Question { detail: "{}".into(), ..teardown }).ok();
        }
        self.open.map(Environment::close).unwrap_or_default()
    }
}

impl<S: Session> Session for WithEnvironment<'_, S> {
    fn foresee(&mut self) -> Result<Vec<Arc<Answer>>, ServeError> {
        self.session.foresee()
    }

    fn answer(&mut self, question: &Question) -> Result<Served, ServeError> {
        if question.kind != QuestionKind::Environment {
            return self.session.answer(question);
        }
        let failed = |error| ServeError::Failed(format!("`testEnvironment` failed: {error}"));
        self.step(question).map(Served::from).map_err(failed)
    }

    fn app_importer(&self, module: &str) -> Option<String> {
        self.session.app_importer(module)
    }

    fn app_source(&self, module: &str) -> Option<String> {
        self.session.app_source(module)
    }
}
