//! A plan apart from the config that gave it, as a build system runs it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use argus_core::{config::ProjectConfig, names, ports::Preprocessor};
use argus_files::Store;
use serde_json::json;

use super::ProjectTools;
use crate::{
    ConfigError,
    node::Host,
    paths,
    plan::{Plan, Treatment},
};

/// A Node for a saved plan, and the folder in which it finds the project.
pub struct NodeSetup<'a> {
    pub program: &'a Path,
    pub root: &'a Path,
    pub env: &'a BTreeMap<String, String>,
}

impl NodeSetup<'_> {
    fn host(&self, config: &ProjectConfig) -> Host {
        let folder = paths::absolute(self.root, &config.root_dir);
        Host::new(&Store::disabled(), paths::working_folder(&folder), "", self.env)
            .with_program(self.program)
    }
}

impl Plan {
    /// Without a Node, each file that needs one is an error.
    pub fn preprocessor(
        &self,
        config: &ProjectConfig,
        node: Option<&NodeSetup>,
    ) -> Result<Box<dyn Preprocessor>, ConfigError> {
        let root = node.map_or(Path::new(names::VIRTUAL_ROOT), |node| node.root);
        let host = node.map(|node| node.host(config));
        Ok(Box::new(ProjectTools::new(self, config, names::VIRTUAL_ROOT, root, host)?))
    }

    /// The files that Node reads to load Babel with its plugins, and the transformers.
    pub fn tool_files(
        &self,
        config: &ProjectConfig,
        node: &NodeSetup,
    ) -> Result<Vec<PathBuf>, ConfigError> {
        let (host, folder) = (node.host(config), paths::absolute(node.root, &config.root_dir));
        for route in &self.routes {
            let ask = match route.treatment {
                Treatment::Babel(_) => "babelPlan",
                Treatment::Run => "prepareTransformer",
                Treatment::Swc(_) => continue,
            };
            let mut question = route.transformer.question(ask, &folder);
            question["choices"] = json!(self.plugin_choices);
            host.ask(&question).map_err(|error| ConfigError::Evaluation {
                subject: format!("the transformer {}", route.transformer.module),
                reason: error.to_string(),
            })?;
        }
        Ok(host.inputs().paths().read_files)
    }
}
