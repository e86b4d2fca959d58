//! Serves one run of one test file.

use std::sync::Arc;

use argus_core::{
    ports::{Cancel, ServeError, Served, Session},
    program::Role,
    question::{Answer, Bearing, Question, QuestionKind},
};
use argus_resolve::{framework::MAIN, tree::path_of};
use rustc_hash::FxHashSet;

use crate::{
    definitions::{Definition, Follow},
    facts::{Facts, importer_of, resolution},
    program::{Delivery, Program},
    server::Server,
};

pub struct FileSession<'a> {
    program: &'a Program<'a>,
    test: &'a str,
    /// What the file asked when it last ran.
    last_trace: Vec<&'a Question>,
    cancel: &'a Cancel,
    facts: Facts<'a>,
    foreseen: Option<Vec<Arc<Answer>>>,
    /// The modules that the VM has been told of.
    pub sent: FxHashSet<String>,
    has_written: bool,
    /// The project as it is since the last write. It is made when a question needs it.
    since_write: Option<Server<'a>>,
}

impl<'a> FileSession<'a> {
    pub fn new(
        program: &'a Program<'a>,
        test: &'a str,
        last_trace: Vec<&'a Question>,
        cancel: &'a Cancel,
    ) -> Self {
        let (facts, sent) = (Facts::new(program.server, test), FxHashSet::default());
        let (foreseen, since_write) = (None, None);
        Self {
            program,
            test,
            last_trace,
            cancel,
            facts,
            foreseen,
            sent,
            has_written: false,
            since_write,
        }
    }

    /// Those of the modules, and of what they lead to, that the VM has not been told of.
    fn unsent(
        &mut self,
        names: Vec<String>,
        follow: Follow,
    ) -> Result<Vec<Arc<Definition>>, ServeError> {
        self.program.server.definitions.closure(names, follow, &mut self.sent, self.cancel)
    }

    fn answers_about(
        &mut self,
        modules: &[Arc<Definition>],
    ) -> Result<Vec<Arc<Answer>>, ServeError> {
        let mut answers = self.program.place(modules, |_| false)?;
        if self.program.delivery == Delivery::Sealed {
            for name in modules.iter().flat_map(|it| it.linkage.depends_on_standing_of(&it.name)) {
                let question = Question::about(QuestionKind::Role, name);
                answers.push(Arc::new(self.facts.answer(&question)));
            }
        }
        Ok(answers)
    }

    fn look_ahead(&mut self) -> Result<Vec<Arc<Answer>>, ServeError> {
        let (server, delivery) = (self.program.server, self.program.delivery);
        let mut modules = self.unsent(vec![MAIN.into()], self.follow())?;
        if delivery != Delivery::OnDemand {
            modules.extend(server.reachable(&[self.test.into()], &mut self.sent, self.cancel)?);
        }
        let mut answers =
            vec![Arc::new(self.facts.answer(&Question::about(QuestionKind::Device, "")))];
        let mut loaded_before = Vec::new();
        for question in std::mem::take(&mut self.last_trace) {
            match question.kind {
                QuestionKind::Module => loaded_before.push(question.subject.clone()),
                // A VM that can wait can write, and so change what it reads.
                QuestionKind::Read if delivery != Delivery::Sealed => {}
                _ => answers.push(Arc::new(self.facts.answer(question))),
            }
        }
        modules.extend(self.unsent(loaded_before, Follow::None)?);
        answers.extend(self.answers_about(&modules)?);
        Ok(answers)
    }

    fn follow(&self) -> Follow {
        if self.program.delivery == Delivery::OnDemand { Follow::Sure } else { Follow::All }
    }

    fn serve_module(&mut self, name: &str) -> Result<Served, ServeError> {
        self.sent.remove(name);
        let modules = self.unsent(vec![name.into()], self.follow())?;
        let mut ahead = self.answers_about(&modules)?;
        Ok(Served { answer: ahead.remove(0), ahead, outdates_earlier: false })
    }

    fn serve_resolution(&self, question: &Question) -> Served {
        let definitions = &self.program.server.definitions;
        let (answer, link) = resolution(&definitions.linker.resolver, question);
        link.inspect(|link| definitions.note(link));
        answer.into()
    }

    /// After a write, nothing that was learnt of the disk before it may be used.
    fn serve_afresh(
        &mut self,
        server: &Server<'_>,
        question: &Question,
    ) -> Result<Served, ServeError> {
        let definitions = &server.definitions;
        let is_own =
            |name: &str| self.facts.machine.is_own(&path_of(&*server.sources().tree, name));
        let (mut answer, is_of_own_files) = if question.kind == QuestionKind::Module {
            let module = definitions.get(&question.subject);
            (Answer::clone(&self.program.place(&[module], is_own)?[0]), is_own(&question.subject))
        } else {
            let resolver = &definitions.linker.resolver;
            let is_own = self.facts.machine.is_own(&question.subject)
                || is_own(&importer_of(resolver, question));
            (resolution(resolver, question).0, is_own)
        };
        if is_of_own_files {
            answer.bearing = Bearing::None;
        }
        Ok(answer.into())
    }
}

impl Session for FileSession<'_> {
    fn foresee(&mut self) -> Result<Vec<Arc<Answer>>, ServeError> {
        if self.foreseen.is_none() {
            self.foreseen = Some(self.look_ahead()?);
        }
        Ok(self.foreseen.clone().unwrap_or_default())
    }

    fn answer(&mut self, question: &Question) -> Result<Served, ServeError> {
        if self.has_written && question.is_about_project() {
            let fresh = self.since_write.take().map(Ok).or_else(|| self.program.server.afresh());
            if let Some(fresh) = fresh {
                let fresh = fresh.map_err(|error| ServeError::Failed(error.to_string()))?;
                let served = self.serve_afresh(&fresh, question);
                self.since_write = Some(fresh);
                return served;
            }
        }
        match question.kind {
            QuestionKind::Module => self.serve_module(&question.subject),
            QuestionKind::Link => Ok(self.serve_resolution(question)),
            QuestionKind::Write => {
                (self.has_written, self.since_write) = (true, None);
                let answer = self.facts.answer(question);
                let outdates_earlier = answer.bearing == Bearing::Unrepeatable
                    && self.program.server.sources().tree.afresh().is_some();
                Ok(Served { outdates_earlier, ..answer.into() })
            }
            _ => Ok(self.facts.answer(question).into()),
        }
    }

    fn app_importer(&self, module: &str) -> Option<String> {
        let shipped =
            || self.program.server.app.modules.contains(module).then(|| "entry file".into());
        self.facts.reach().app_importer(module).cloned().or_else(shipped)
    }

    fn app_source(&self, module: &str) -> Option<String> {
        let (server, tree) = (self.program.server, &*self.program.server.sources().tree);
        let is_own = server.definitions.get(module).linkage.role == Role::App;
        let is_apps = is_own || self.app_importer(module).is_some();
        String::from_utf8(is_apps.then(|| tree.read(&path_of(tree, module)))?.ok()?).ok()
    }
}
