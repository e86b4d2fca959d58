//! One look at an app on one platform: its modules, those that cannot ship, and its start-up.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use argus_bundle::{Compiling, DiskProject, Hermesc, Inputs, Places, Server};
use argus_core::{
    app::{Cause, Install, StartUpPlan},
    config::ProjectConfig,
    digest::Digest,
    engine::Vm,
    metro::AppConfig,
    names,
    options::Limits,
    ports::resolver::{AppMetro, CustomResolver},
    result::{Excerpt, Failure, Location, Outcome, StackFrame},
};
use argus_resolve::tree::path_of;
use argus_transform::TransformError;

use crate::{
    babel::MetroBabel,
    bundle::{self, Importers},
    error::AppError,
    start_up::{self, StartUp},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// What bears on tests. A module is compiled only if start-up loads it.
    ForTests,
    /// Every module is compiled, and every crash is looked into.
    Check,
}

/// `inputs` are those of a project's tests, whose code the app holds.
pub struct Surveyor<'a> {
    pub inputs: Inputs<'a>,
    pub vm: &'a Vm,
    /// Of the VM's binary.
    pub vm_digest: Digest,
    pub depth: Depth,
    /// For start-up.
    pub limits: Limits,
    /// The polyfills to try if there is no entry, as [`crate::imports_for_effect`] gives them.
    pub without_entry: &'a [(String, String)],
}

pub struct Survey {
    pub platform: String,
    pub entries: Vec<String>,
    pub(crate) importers: Importers,
    /// The modules that tests need not know to be among those.
    pub(crate) plain: BTreeSet<String>,
    pub refusals: Vec<Fault>,
    /// The index of the one at whose module start-up stopped.
    pub(crate) stopping_refusal: Option<usize>,
    pub crashes: Vec<(Cause, Fault)>,
    pub installs: Vec<Install>,
    /// Why start-up did not come to its end.
    pub breakdown: Option<(Outcome, Failure)>,
    /// By a refused module of a package, the project's imports that lead to it.
    pub(crate) uses: BTreeMap<String, Vec<(String, String)>>,
    pub places: Places,
    loaded: Vec<String>,
}

pub struct Fault {
    /// The imports from an entry to the module.
    pub chain: Vec<String>,
    pub failure: Failure,
    /// The specifier of a file or a package that is missing.
    pub missing: Option<String>,
}

impl Fault {
    pub fn module(&self) -> &str {
        self.chain.last().map_or("", String::as_str)
    }
}

impl Surveyor<'_> {
    /// swc may find fault where the app's own Babel plugins leave none. So it looks again, with
    /// Babel for the modules that a fault may come from, until Babel has seen all of those.
    pub fn survey(
        &self,
        app: &AppConfig,
        metro: Option<&dyn AppMetro>,
        platform: &str,
    ) -> Result<Survey, AppError> {
        let mut config =
            bundle::config_of(self.inputs.config, app, platform, self.react_native(app).is_some());
        let metro = metro.filter(|_| app.metro.is_found);
        let mut suspects = BTreeSet::new();
        loop {
            // Each look keeps its own trace of start-up.
            config.display_name = Some(format!("{} {platform} {}", app.folder, suspects.len()));
            let survey = self.look(&config, metro, &suspects)?;
            let mut rounds = self.suspects_in(&survey).into_iter();
            match rounds.find(|round| metro.is_some() && !round.is_subset(&suspects)) {
                Some(round) => suspects.extend(round),
                None => return Ok(survey),
            }
        }
    }

    fn react_native(&self, app: &AppConfig) -> Option<PathBuf> {
        argus_files::installed_package(&self.inputs.root.join(&app.folder), "react-native")
    }

    /// In the order in which they are worth Babel's time.
    fn suspects_in(&self, survey: &Survey) -> [BTreeSet<String>; 3] {
        let matters = |cause: &Cause| match cause {
            Cause::Missing(_) => true,
            Cause::Other => self.depth == Depth::Check,
            Cause::NativeCode => false,
        };
        let crashes = survey.crashes.iter().filter(|(cause, _)| matters(cause));
        let faults = survey.refusals.iter().chain(crashes.clone().map(|(_, fault)| fault));
        let is_own =
            |name: &&String| names::is_first_party(name) && survey.importers.contains_key(*name);
        let on_the_way = faults.clone().flat_map(|fault| {
            let frames = fault.failure.stack.iter().filter_map(StackFrame::location);
            fault.chain.iter().chain(frames.map(|location| &location.path))
        });
        let is_unexplained = crashes.clone().any(|(cause, _)| *cause == Cause::Other);
        [
            on_the_way.filter(is_own).cloned().collect(),
            faults.map(|fault| fault.module().into()).collect(),
            survey.loaded.iter().filter(|_| is_unexplained).filter(is_own).cloned().collect(),
        ]
    }

    fn look(
        &self,
        config: &ProjectConfig,
        metro: Option<&dyn AppMetro>,
        suspects: &BTreeSet<String>,
    ) -> Result<Survey, AppError> {
        let babel = MetroBabel::new(metro, config.platform(), suspects);
        let inputs = Inputs {
            config,
            resolver: None,
            metro_resolver: metro.map(|it| it as &dyn CustomResolver),
            compiling: Compiling {
                coverage: false,
                preprocessor: Some(&babel),
                ..self.inputs.compiling
            },
            ..self.inputs
        };
        let project = DiskProject::load(&inputs, &[])?;
        let server = &project.server;
        let importers = bundle::importers(server);
        let refusals = self.refusals(server, &importers)?;
        let plan = if server.start.entries.is_empty() {
            StartUpPlan {
                modules: Vec::new(),
                later: self.without_entry.to_vec(),
                ..StartUpPlan::default()
            }
        } else {
            bundle::plan(server)
        };
        // Babel has yet to see what is refused, so another look follows.
        let is_settled =
            metro.is_none() || refusals.iter().all(|it| suspects.contains(it.module()));
        let has_work = is_settled && !(plan.modules.is_empty() && plan.later.is_empty());
        let start_up =
            has_work.then(|| start_up::run(&project, &plan, self.vm, self.vm_digest, self.limits));
        let StartUp { installs, crashes, loaded, breakdown } =
            start_up.transpose()?.unwrap_or_default();
        let declared = &self.inputs.config.roles.polyfills;
        let is_last = |name: &&str| {
            crashes.iter().any(|(it, _)| it.chain.last().is_some_and(|last| last == name))
        };
        let stopping_refusal = refusals.iter().position(|it| is_last(&it.module()));
        // A refused module throws when it is loaded, and a library may count on its user's polyfills.
        let is_news = |(cause, fault): &(Cause, Fault)| {
            !refusals.iter().any(|refusal| refusal.module() == fault.module())
                && !matches!(cause, Cause::Missing(name) if !config.apps[0].metro.is_found && declared.iter().any(|it| it.split('.').next() == Some(name)))
        };
        let crashes = crashes.into_iter().map(|(crash, failure)| {
            (crash.cause, Fault { chain: crash.chain, failure, missing: None })
        });
        let crashes = crashes.filter(is_news).collect();
        let in_packages =
            refusals.iter().map(Fault::module).filter(|it| !names::is_first_party(it));
        Ok(Survey {
            platform: config.platform().into(),
            entries: server.start.entries.clone(),
            uses: in_packages.map(|name| (name.into(), server.scan.uses_of(name))).collect(),
            plain: server
                .scan
                .modules()
                .filter(|it| it.1.is_plainly_app)
                .map(|it| it.0.clone())
                .collect(),
            places: project.places(),
            importers,
            refusals,
            stopping_refusal,
            crashes,
            installs,
            breakdown,
            loaded,
        })
    }

    fn refusals(&self, server: &Server<'_>, importers: &Importers) -> Result<Vec<Fault>, AppError> {
        let tree = &*server.sources().tree;
        let faults_of = |name: &String, refusals: &[(TransformError, Option<String>)]| -> Vec<_> {
            let fault = |(refusal, missing): &(TransformError, Option<String>)| {
                let location = refusal.position.map(|(line, column)| Location {
                    path: name.clone(),
                    line,
                    column,
                });
                let source = tree.read(&path_of(tree, name)).unwrap_or_default();
                let excerpt = location.as_ref().filter(|_| names::is_first_party(name));
                let failure = Failure {
                    excerpt: excerpt
                        .and_then(|it| Excerpt::around(it, &String::from_utf8_lossy(&source))),
                    stack: location
                        .into_iter()
                        .map(|location| StackFrame::Source { function: None, location })
                        .collect(),
                    ..Failure::from_message(&refusal.message)
                };
                Fault {
                    chain: bundle::chain_to(importers, name),
                    failure,
                    missing: missing.clone(),
                }
            };
            let mut said = BTreeSet::new();
            let distinct = refusals.iter().filter(|it| said.insert(&it.0.message));
            distinct.filter(|_| importers.contains_key(name)).map(fault).collect()
        };
        if self.depth == Depth::ForTests {
            return Ok(server
                .scan
                .modules()
                .flat_map(|(name, it)| faults_of(name, &it.refusals))
                .collect());
        }
        let mut compiled = server.compile_reachable(&importers.keys().cloned().collect::<Vec<_>>());
        compiled.retain(|module| importers.contains_key(&module.name));
        let mut faults: Vec<_> =
            compiled.iter().flat_map(|it| faults_of(&it.name, &it.linkage.refusals)).collect();
        let react_native = self.react_native(&server.sources().config.app());
        if let Some(hermesc) = react_native.and_then(|folder| Hermesc::of(&folder)) {
            for (module, refusal) in hermesc.refusals(&server.definitions, &compiled)? {
                faults.extend(faults_of(&module.name, &[(refusal, None)]));
            }
        }
        Ok(faults)
    }
}
