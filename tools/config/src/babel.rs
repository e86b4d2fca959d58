//! A project's Babel config. swc does the work of the usual presets, and the few plugins that only
//! Babel has are picked out for [`crate::preprocess`].

mod aliases;
mod catalog;

use std::path::Path;

use argus_core::{config::ProjectConfig, pattern::Pattern};
use serde::Deserialize;
use serde_json::{Value, json};

use self::catalog::Role;
pub(crate) use self::catalog::Trigger;
use crate::{
    ConfigError,
    paths::Portable,
    preprocess::{Babel, Plugin},
    reader::Reader,
    settings::PluginChoice,
};

const EXTENSIONS: [&str; 8] = ["", ".js", ".cjs", ".mjs", ".json", ".cts", ".ts", ".mts"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    name: String,
    is_preset: bool,
    is_installed: bool,
    options: Value,
}

/// `options` are those of `babel-jest`.
pub(crate) fn configure(
    reader: &mut Reader,
    folder: &Path,
    options: Value,
    config: &mut ProjectConfig,
) -> Result<Option<Babel>, ConfigError> {
    let has_options = options.as_object().is_some_and(|options| !options.is_empty());
    if !has_options && !has_config(reader, folder)? {
        return Ok(None);
    }
    let project = json!({
        "ask": "babelItems",
        "rootDir": folder.to_str(),
        "options": options,
        "knownPresets": catalog::known_presets(),
    });
    let items: Vec<Item> = match reader.ask("the Babel config", &project) {
        Err(ConfigError::NoNode { .. }) => {
            reader.warn("the Babel config is ignored: reading it needs Node".into());
            return Ok(None);
        }
        other => other?,
    };
    let mut plugins = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let name = Portable(folder).specifier(&item.name);
        let role = chosen_role(reader, &name)?.unwrap_or_else(|| catalog::role(&item.name));
        let syntax = &mut config.transform.syntax;
        match role {
            Role::Native => {}
            Role::ReactNative | Role::Expo => {
                syntax.assign_class_fields = true;
                syntax.sloppy_modules = true;
                if matches!(role, Role::Expo) {
                    let source = item.options["jsxImportSource"].as_str().map(String::from);
                    syntax.jsx_import_source = source.or(syntax.jsx_import_source.take());
                    syntax.classic_jsx = item.options["jsxRuntime"] == "classic";
                    plugins.extend(worklets_of_expo(folder, &item.options));
                }
            }
            Role::Jsx => {
                let source = item.options["importSource"].as_str().map(String::from);
                syntax.jsx_import_source = source.or(syntax.jsx_import_source.take());
                syntax.classic_jsx = item.options["runtime"] != "automatic";
                if item.options["pragma"].is_string() {
                    reader.warn(format!("the `pragma` of `{name}` is ignored: use a @jsx comment"));
                }
            }
            Role::ClassFields => syntax.assign_class_fields |= item.options["loose"] == true,
            Role::Aliases => aliases::apply(reader, folder, &item.options, &mut config.resolve),
            Role::Ignored(reason) => {
                reader.warn(format!("the Babel plugin `{name}` is ignored: {reason}"));
            }
            Role::Babel(_) if item.is_preset || !item.is_installed => {
                reader
                    .warn(format!("`{name}` in the Babel config is ignored: it is not installed"));
            }
            Role::Babel(trigger) => plugins.push(Plugin { name, choice: index.into(), trigger }),
        }
    }
    Ok((!plugins.is_empty()).then_some(Babel { project, plugins }))
}

fn has_config(reader: &mut Reader, folder: &Path) -> Result<bool, ConfigError> {
    let names = ["babel.config", ".babelrc"].map(|stem| EXTENSIONS.map(|end| [stem, end].concat()));
    let has_file = names.as_flattened().iter().any(|name| reader.exists(&folder.join(name)));
    Ok(has_file || reader.manifest(folder)?.get("babel").is_some())
}

/// What the `babelPlugins` setting says of a plugin.
fn chosen_role(reader: &Reader, name: &str) -> Result<Option<Role>, ConfigError> {
    let mut choices = reader.argus.babel_plugins.iter();
    let choice = choices.find(|(key, _)| {
        catalog::short_name(&Portable(&reader.root).specifier(key)) == catalog::short_name(name)
    });
    Ok(match choice {
        None => None,
        Some((_, PluginChoice::Runs(false))) => Some(Role::Native),
        Some((_, PluginChoice::Runs(true))) => Some(Role::Babel(Trigger::OwnFiles)),
        Some((_, PluginChoice::Trigger(source))) => {
            Some(Role::Babel(Trigger::Pattern(Pattern::new(source)?)))
        }
    })
}

/// Expo's preset turns the worklets plugin on when its package is installed.
fn worklets_of_expo(folder: &Path, options: &Value) -> Option<Plugin> {
    if options["worklets"] == false || options["reanimated"] == false {
        return None;
    }
    let mut packages = catalog::WORKLET_PACKAGES.into_iter();
    let package = packages.find(|package| Reader::package(folder, package).is_some())?;
    let name = format!("{package}/plugin");
    Some(Plugin { choice: name.clone().into(), name, trigger: Trigger::Worklets })
}
