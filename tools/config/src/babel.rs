//! A project's Babel config, as the project's own Babel loads it.

mod aliases;

use std::path::Path;

use argus_core::{config::ProjectConfig, digest::Digest, pattern::Pattern};
use argus_node::protocol::{PlanBabel, PluginChoice, Profiles};

pub(crate) use self::aliases::{Aliases, aliases_of};
use crate::{
    ConfigError,
    plan::{Plan, Transformer},
    reader::Reader,
};

const EXTENSIONS: [&str; 8] = ["", ".js", ".cjs", ".mjs", ".json", ".cts", ".ts", ".mts"];

/// `transformer` is `babel-jest`, or a module that hands on what that creates.
pub(crate) fn configure(
    reader: &mut Reader,
    folder: &Path,
    transformer: &Transformer,
    plan: &mut Plan,
    config: &mut ProjectConfig,
) -> Result<Profiles, ConfigError> {
    let has_options = transformer.options.as_object().is_some_and(|options| !options.is_empty());
    let is_plain = transformer.module == "babel-jest" && !has_options;
    let working_folder = reader.working_folder.clone();
    if is_plain && !has_config(reader, folder)? && !has_config(reader, &working_folder)? {
        return Ok(Profiles::default());
    }
    for choice in plan.plugin_choices.values() {
        if let PluginChoice::Trigger(source) = choice {
            Pattern::new(source)?;
        }
    }
    let request = PlanBabel { tool: plan.tool(transformer, folder) };
    let answer = match reader.ask_tools("the Babel config", folder, &request) {
        Ok(Some(answer)) => answer,
        Ok(None) => return Ok(ignore(reader, "`@babel/core` is not installed")),
        Err(ConfigError::NoNode { .. }) => return Ok(ignore(reader, "reading it needs Node")),
        Err(error) => return Err(error),
    };
    if let Some(rules) = &answer.alias_rules {
        aliases::apply(folder, rules, plan, &mut config.resolve);
        plan.shadowed.extend(aliases::shadowed(reader, folder, rules));
    }
    reader.fingerprints.extend(answer.fingerprint.map(|it| (transformer.clone(), Digest::of(it))));
    reader.used_plugin_choices.extend(answer.used_choices);
    Ok(answer.profiles)
}

fn ignore(reader: &mut Reader, reason: &str) -> Profiles {
    reader.warn(format!("the Babel config is ignored: {reason}"));
    Profiles::default()
}

fn has_config(reader: &mut Reader, folder: &Path) -> Result<bool, ConfigError> {
    let names = ["babel.config", ".babelrc"].map(|stem| EXTENSIONS.map(|end| [stem, end].concat()));
    let has_file = names.as_flattened().iter().any(|name| reader.exists(&folder.join(name)));
    Ok(has_file || reader.manifest(folder)?.get("babel").is_some())
}

/// Call it when every project has been read.
pub(crate) fn warn_of_unused_choices(reader: &mut Reader) {
    let keys: Vec<_> = reader.argus.babel_plugins.keys().cloned().collect();
    for key in keys {
        if !reader.used_plugin_choices.contains(&key) {
            reader.warn(format!(
                "`{key}` in `babelPlugins` names no plugin that the Babel config gives to the \
                 project's folder; check its spelling"
            ));
        }
    }
}
