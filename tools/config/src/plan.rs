//! Which of the project's tools compiles which file. A plan holds no time and no path of this
//! machine, so the same project gives the same plan anywhere.

use std::{collections::BTreeMap, path::Path};

use argus_core::config::{NameMapping, SyntaxConfig};
use argus_node::protocol::{PluginChoice, Profiles, Tool};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::paths::Portable;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// As in Jest's `transform`, a file takes the first route that matches it.
    pub(crate) routes: Vec<Route>,
    /// The part of Jest's config that transformers are given.
    pub(crate) jest_options: Map<String, Value>,
    /// The `babelPlugins` setting.
    pub(crate) plugin_choices: BTreeMap<String, PluginChoice>,
    /// Those of Babel's `module-resolver`.
    pub(crate) aliases: Vec<NameMapping>,
    /// Whether those mean other paths below a folder with a manifest or Babel settings of its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) aliases_start_from_each_file: bool,
    /// The starts of the specifiers that a root of `module-resolver` takes from a package.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) shadowed: Vec<String>,
    /// `--babel`: swc stands in for nothing in the project's own files.
    pub(crate) distrusts_swc: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Route {
    pub(crate) pattern: String,
    pub(crate) transformer: Transformer,
    pub(crate) treatment: Treatment,
}

/// An entry of Jest's `transform`, with portable paths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Transformer {
    pub(crate) module: String,
    pub(crate) options: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::large_enum_variant, reason = "a plan has only a few")]
pub(crate) enum Treatment {
    /// The transformer runs for each file.
    Run,
    /// It only compiles TypeScript, which swc does in its place.
    Swc(SyntaxConfig),
    /// It is `babel-jest`, for which swc stands in file by file.
    Babel(Profiles),
}

impl Plan {
    /// Whether Babel must be asked about every file, because its config treats some paths apart.
    pub fn asks_about_every_file(&self) -> bool {
        let depends_on_path =
            |route: &Route| matches!(&route.treatment, Treatment::Babel(it) if it.depends_on_path);
        self.routes.iter().any(depends_on_path)
    }

    /// The Babel plugins and the transformers that may run in Node.
    pub fn tools(&self) -> Vec<String> {
        let mut tools = Vec::new();
        for Route { transformer, treatment, .. } in &self.routes {
            match treatment {
                Treatment::Run => tools.push(transformer.module.clone()),
                Treatment::Swc(_) => {}
                Treatment::Babel(profiles) => {
                    let triggers = profiles.own.triggers.iter();
                    tools.extend(triggers.map(|trigger| trigger.plugin.clone()));
                }
            }
        }
        tools.sort();
        tools.dedup();
        tools
    }

    /// A transformer of the project in `folder`, as Node is told of it.
    pub(crate) fn tool(&self, transformer: &Transformer, folder: &Path) -> Tool {
        Tool {
            module: Portable(folder).module(&transformer.module),
            options: Portable(folder).value_for_node(&transformer.options),
            choices: self.plugin_choices.clone(),
        }
    }
}
