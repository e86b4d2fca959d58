use std::{path::PathBuf, sync::Arc};

use argus_core::{
    config::ProjectConfig,
    format,
    ports::{Preprocessor, ToolInputs},
};
use serde::Serialize;

use crate::{GlobalHooks, JestResolver, Settings};

/// All that the config files say about one run.
#[derive(Clone)]
pub struct Workspace {
    /// Absolute and free of links. Names are relative to it.
    pub root: PathBuf,
    /// Never empty.
    pub projects: Vec<Project>,
    pub settings: Settings,
    pub warnings: Vec<String>,
    /// What was read or looked for, in packages too. A change to it calls for a new load.
    pub config_inputs: ToolInputs,
}

#[derive(Clone, Default)]
pub struct Project {
    pub config: ProjectConfig,
    pub preprocessor: Option<Arc<dyn Preprocessor>>,
    /// The Babel plugins and Jest transformers that `preprocessor` runs.
    pub tools: Vec<String>,
    pub resolver: Option<Arc<JestResolver>>,
    /// The module that says where snapshot files are, as a portable specifier.
    pub snapshot_resolver: Option<String>,
    pub environment: TestEnvironment,
    pub global_hooks: GlobalHooks,
}

/// What Jest's `testEnvironment` turned out to be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestEnvironment {
    /// `node`, `jsdom` or a portable specifier.
    pub name: String,
    /// Why the project's files run under Jest, as a clause about one of them.
    pub needs_node: Option<String>,
}

impl Project {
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
    pub fn portable_json(&self) -> String {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Document<'a, T> {
            #[serde(flatten)]
            config: T,
            #[serde(skip_serializing_if = "Option::is_none")]
            snapshot_resolver: Option<&'a str>,
        }
        let configs: Vec<_> = self.projects.iter().map(Project::portable_config).collect();
        let documents = self.projects.iter().zip(&configs).map(|(project, config)| Document {
            config: format::tagged(config),
            snapshot_resolver: project.snapshot_resolver.as_deref(),
        });
        let documents: Vec<_> = documents.collect();
        match documents.as_slice() {
            [only] => serde_json::to_string_pretty(only),
            all => serde_json::to_string_pretty(all),
        }
        .expect("configs have string keys only")
    }

    /// What a run from [`Self::portable_json`] would go without.
    pub fn portability_warnings(&self) -> Vec<String> {
        let tools = self.projects.iter().flat_map(|project| &project.tools);
        let tools = tools.map(|tool| format!("`{tool}` runs in Node"));
        let resolvers = self.projects.iter().filter_map(|project| project.resolver.as_ref());
        let resolvers =
            resolvers.filter(|it| !it.rules().is_some_and(|rules| rules.are_complete()));
        let tools = tools
            .chain(resolvers.map(|it| format!("`resolver` ({}) has rules of its own", it.name)));
        let variables = self.settings.env.keys().map(|name| format!("the config sets `{name}`"));
        let environments = self.projects.iter().map(|project| &project.environment);
        let environments = environments.filter(|environment| environment.needs_node.is_some());
        let environments =
            environments.map(|it| format!("the project of `{}` needs Jest", it.name));
        tools
            .chain(variables)
            .chain(environments)
            .map(|fact| format!("{fact}, which this JSON cannot hold"))
            .collect()
    }
}
