//! Which of the project's tools compiles which file. A plan holds no time and no path of this
//! machine, so the same project gives the same plan anywhere.

use std::{collections::BTreeMap, path::Path};

use argus_core::config::{NameMapping, SyntaxConfig};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{paths::Portable, settings::PluginChoice};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// As in Jest's `transform`, a file takes the first route that matches it.
    pub(crate) routes: Vec<Route>,
    /// The part of Jest's config that transformers are given.
    pub(crate) jest_options: Map<String, Value>,
    /// The `babelPlugins` setting.
    pub(crate) plugin_choices: BTreeMap<String, PluginChoice>,
    /// Those of Babel's `module-resolver`. They also end the project's name mappings.
    pub(crate) aliases: Vec<NameMapping>,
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
pub(crate) enum Treatment {
    /// The transformer runs for each file.
    Run,
    /// It only compiles TypeScript, which swc does in its place.
    Swc(SyntaxConfig),
    /// It is `babel-jest`, for which swc stands in file by file.
    Babel(Profiles),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Profiles {
    pub(crate) own: Profile,
    /// For the files of other packages, which the project's `.babelrc` does not reach.
    pub(crate) packages: Profile,
    /// The config treats some paths apart, so Babel must be asked for each file's profile.
    pub(crate) depends_on_path: bool,
}

/// What Babel's config says of some files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Profile {
    /// Absent when the config says nothing of them.
    pub(crate) syntax: Option<SyntaxConfig>,
    /// A file that meets one goes to Babel.
    pub(crate) triggers: Vec<Trigger>,
}

/// What a file must be like for a plugin that swc lacks to change it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct Trigger {
    pub(crate) plugin: String,
    /// The source holds one of these, if there are any.
    pub(crate) texts: Vec<String>,
    /// The source matches this too.
    pub(crate) pattern: Option<String>,
    /// The file is not in an installed package.
    pub(crate) is_own_only: bool,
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
}

impl Transformer {
    /// A question for Node about this transformer of the project in `folder`.
    pub(crate) fn question(&self, ask: &str, folder: &Path) -> Value {
        let portable = Portable(folder);
        json!({
            "ask": ask,
            "rootDir": folder.to_str(),
            "module": portable.for_node(&self.module),
            "options": portable.value_for_node(&self.options),
        })
    }
}
