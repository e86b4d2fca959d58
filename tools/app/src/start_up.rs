//! Runs a bundle's start-up on Hermes, unless nothing that it loaded last time has changed.

use std::{collections::BTreeMap, sync::Arc};

use argus_bundle::{Build, DiskProject, FileSession, Linked};
use argus_core::{
    app::{Crash, Install, StartUpPlan, StartUpRecord},
    digest::Digest,
    engine::Vm,
    names,
    options::{Limits, RunOptions},
    ports::{Cancel, Job, ServeError, Served, Session},
    question::{Answer, Bearing, Question, QuestionKind},
    result::{Failure, Outcome},
    snapshot::Entries,
};
use argus_run_one::Runner;
use serde::{Deserialize, Serialize};

use crate::error::AppError;

/// It takes the place of a test file.
const SCRIPT: &str = "argus-setup:start-up.ts";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct StartUp {
    pub(crate) installs: Vec<Install>,
    pub(crate) crashes: Vec<(Crash, Failure)>,
    pub(crate) loaded: Vec<String>,
    /// Why the run did not come to its end.
    pub(crate) breakdown: Option<(Outcome, Failure)>,
}

pub(crate) fn run(
    project: &DiskProject<'_>,
    plan: &StartUpPlan,
    vm: &Vm,
    vm_digest: Digest,
    limits: Limits,
) -> Result<StartUp, AppError> {
    let sources = project.server.sources();
    let known = (sources.tool, vm_digest, &vm.info.pinned_release, &project.server.project, plan);
    let key_with = |answers| Digest::of_json(&("start-up", known, answers));
    let last_trace = project.last_trace(SCRIPT, false).unwrap_or_default();
    let stored = sources.store.get_bytes(key_with(project.digest_of_answers(SCRIPT, &last_trace)));
    if let Some(start_up) = stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        return Ok(start_up);
    }

    let native = project.server.scan.modules().filter(|(_, linkage)| linkage.has_native_code);
    let native_packages =
        native.filter_map(|(name, _)| names::package_of(name)).map(String::from).collect();
    let plan = &StartUpPlan { native_packages, ..plan.clone() };
    let build = Build { is_release: false, is_debugged: false };
    let linked =
        Linked::new(project, &[plan.modules.clone(), vec![SCRIPT.into()]].concat(), vm, build)?;
    let cancel = Cancel::default();
    let job = Job {
        test: SCRIPT,
        project: &project.server.project,
        maps: &linked.program,
        options: &RunOptions::default(),
        limits,
        env: &BTreeMap::from([("NODE_ENV".into(), "production".into())]),
        snapshots: &Entries::default(),
        cancel: &cancel,
    };
    let modules = FileSession::new(&linked.program, SCRIPT, last_trace, &cancel);
    let mut session = StartUpSession { modules, plan, record: None };
    let (result, trace) = Runner::new(vm, linked.prelude(), None)?.run(&job, &mut session);

    let has_ended = session.record.is_some();
    let StartUpRecord { installs, crashes } = session.record.unwrap_or_default();
    let failures = result.tests.into_iter().filter_map(|test| test.failures.into_iter().next());
    let questions = trace.inputs.iter().map(|(question, _)| question);
    let start_up = StartUp {
        installs,
        crashes: crashes.into_iter().zip(failures).collect(),
        loaded: questions
            .filter(|it| it.kind == QuestionKind::Module)
            .map(|it| it.subject.clone())
            .collect(),
        breakdown: (!has_ended)
            .then(|| (result.outcome, result.errors.into_iter().next().unwrap_or_default())),
    };
    let answers = project.note_trace(SCRIPT, false, &trace);
    project.save_traces();
    // A VM that was killed may do better next time.
    if has_ended {
        sources
            .store
            .put_bytes(key_with(answers), &serde_json::to_vec(&start_up).expect("it is JSON"));
    }
    Ok(start_up)
}

/// Serves modules as for a test, and hears what start-up did.
struct StartUpSession<'a> {
    modules: FileSession<'a>,
    plan: &'a StartUpPlan,
    record: Option<StartUpRecord>,
}

impl Session for StartUpSession<'_> {
    fn foresee(&mut self) -> Result<Vec<Arc<Answer>>, ServeError> {
        self.modules.foresee()
    }

    fn answer(&mut self, question: &Question) -> Result<Served, ServeError> {
        match question.kind {
            QuestionKind::StartUp => {
                self.record = serde_json::from_str(&question.detail).ok();
                Ok(Answer { bearing: Bearing::None, ..Answer::of(question, self.plan) }.into())
            }
            QuestionKind::Write => {
                Err(ServeError::Failed("start-up may not change the disk".into()))
            }
            _ => self.modules.answer(question),
        }
    }

    fn app_source(&self, module: &str) -> Option<String> {
        self.modules.app_source(module)
    }

    fn app_importer(&self, _module: &str) -> Option<String> {
        None
    }
}
