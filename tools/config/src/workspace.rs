use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use argus_core::{
    app::App,
    config::ProjectConfig,
    format,
    ports::{Preprocessor, resolver::CustomResolver},
};
use argus_node::protocol::EnvironmentModule;

use crate::{
    ConfigInputs, GlobalHooks, JestResolver, NodeMetro, Settings,
    plan::Plan,
    saved::{self, Extras, SavedConfig},
};

/// All that the config files say about one run.
#[derive(Clone)]
pub struct Workspace {
    /// Absolute and free of links. Names are relative to it.
    pub root: PathBuf,
    /// Never empty.
    pub projects: Vec<Project>,
    pub settings: Settings,
    pub warnings: Vec<String>,
    /// The options that only Jest has a use for.
    pub ignored_options: BTreeSet<String>,
    pub config_inputs: ConfigInputs,
}

#[derive(Clone, Default)]
pub struct Project {
    pub config: ProjectConfig,
    pub preprocessor: Option<Arc<dyn Preprocessor>>,
    /// What `preprocessor` follows.
    pub plan: Option<Plan>,
    pub resolver: Option<Arc<JestResolver>>,
    /// For each of the config's apps, unless it has no Metro config.
    pub metros: Vec<Option<Arc<NodeMetro>>>,
    /// The module that says where snapshot files are, as a portable specifier.
    pub snapshot_resolver: Option<String>,
    pub environment: TestEnvironment,
    pub global_hooks: GlobalHooks,
}

/// What Jest's `testEnvironment` turned out to be.
#[derive(Clone, Default)]
pub struct TestEnvironment {
    /// `node`, `jsdom` or a portable specifier.
    pub name: String,
    /// Why the project's files run under Jest, as a clause about one of them.
    pub needs_node: Option<String>,
    /// Present if it runs in Node around each file that runs on Hermes.
    pub live: Option<EnvironmentModule>,
}

impl TestEnvironment {
    /// As `needs_node`, for a build system, whose tests on Hermes have no Node beside them.
    pub fn needs_jest_when_sealed(&self) -> Option<String> {
        let live = self.live.as_ref().map(|_| "its `testEnvironment` runs for each file".into());
        self.needs_node.clone().or(live)
    }
}

impl Project {
    /// The `resolveRequest` by which the tests resolve.
    pub fn metro_resolver(&self) -> Option<&dyn CustomResolver> {
        let metro = self.metros.first()?.as_deref()?;
        self.config.app().metro.has_resolver.then_some(metro)
    }

    /// The config, with rules in place of a resolver that needs Node.
    fn portable_config(&self) -> ProjectConfig {
        let mut config = self.config.clone();
        if let Some(rules) = self.resolver.as_ref().and_then(|resolver| resolver.rules()) {
            config.resolve.ignore_exports_of = rules.ignore_exports_of;
            config.resolve.plain_modules = rules.plain_modules;
        }
        config
    }
}

impl Workspace {
    /// What `--showConfig` prints: an `argus-config` document, or a list of them for several
    /// projects. It holds no path of this machine.
    pub fn portable_json(&self, app_of: impl Fn(&Project) -> App) -> String {
        let documents: Vec<_> =
            self.projects.iter().map(|project| self.saved(project, app_of(project))).collect();
        let documents: Vec<_> = documents.iter().map(format::tagged).collect();
        match documents.as_slice() {
            [only] => serde_json::to_string_pretty(only),
            all => serde_json::to_string_pretty(all),
        }
        .expect("configs have string keys only")
    }

    /// One of the projects, as a build system is given it.
    pub fn saved(&self, project: &Project, app: App) -> SavedConfig {
        let folder = self.root.join(&project.config.root_dir);
        let mut inputs = self.config_inputs.paths();
        // Nothing checks an app that has no entry, so one that appears must outdate the config.
        if app.entries.is_empty() {
            for stem in ["index", "src/index"] {
                inputs
                    .files
                    .extend(["js", "ts", "tsx"].map(|it| folder.join(format!("{stem}.{it}"))));
            }
        }
        SavedConfig {
            config: project.portable_config(),
            extras: Extras {
                snapshot_resolver: project.snapshot_resolver.clone(),
                needs_jest: project.environment.needs_jest_when_sealed(),
                plan: project.plan.clone(),
                saved_from: saved::origins(&self.root, &folder, &inputs),
                app: (app != App::default()).then_some(app),
                ..Extras::default()
            },
        }
    }

    /// What a run from [`Self::portable_json`] would go without.
    pub fn portability_warnings(&self) -> Vec<String> {
        let tools =
            self.projects.iter().filter_map(|project| project.plan.as_ref()).flat_map(Plan::tools);
        let tools = tools.map(|tool| format!("`{tool}` runs in Node"));
        let variables = self.settings.env.keys().map(|name| format!("the config sets `{name}`"));
        let environments = self.projects.iter().map(|project| &project.environment);
        let environments = environments.filter(|it| it.needs_jest_when_sealed().is_some());
        let environments =
            environments.map(|it| format!("the project of `{}` needs Jest", it.name));
        let facts: BTreeSet<_> = tools.chain(variables).chain(environments).collect();
        let warnings =
            facts.iter().map(|fact| format!("{fact}, which this JSON does not do by itself"));
        warnings.chain(self.resolver_warnings()).collect()
    }

    /// Only `argus sync` saves what such a resolver answers.
    fn resolver_warnings(&self) -> Vec<String> {
        let resolvers = self.projects.iter().filter_map(|project| project.resolver.as_ref());
        let mut apps = self.projects.iter().flat_map(|project| &project.config.apps);
        let metro =
            "Metro's `resolveRequest` has rules of its own, which tests do not get from this JSON";
        let of_metro = apps.any(|app| app.metro.has_resolver).then(|| metro.into());
        resolvers
            .filter(|it| !it.follows_rules())
            .map(|it| {
                format!(
                    "`resolver` ({}) has rules of its own, which this JSON cannot hold",
                    it.name
                )
            })
            .chain(of_metro)
            .collect()
    }
}
