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
    is_installed: bool,
    options: Value,
}

/// `options` are those of `babel-jest`.
pub(crate) fn configure(
    reader: &mut Reader,
    folder: &Path,
    options: &Value,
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
    let (mut plugins, mut jsx) = (Vec::new(), None);
    for (index, Item { name, options, is_installed }) in items.iter().enumerate() {
        let role = chosen_role(reader, name)?.unwrap_or_else(|| catalog::role(name, options));
        let name = Portable(folder).specifier(name);
        let syntax = &mut config.transform.syntax;
        // The first transform to meet a JSX element decides what it becomes.
        let mut claim_jsx = |is_classic: bool, import_source: &Value| {
            jsx.get_or_insert((is_classic, import_source.as_str().map(String::from)));
        };
        match role {
            Role::Native => {}
            Role::ReactNative | Role::Expo => {
                (syntax.assign_class_fields, syntax.sloppy_modules) = (true, true);
                if options["useTransformReactJSXExperimental"] != true {
                    claim_jsx(options["jsxRuntime"] == "classic", &options["jsxImportSource"]);
                }
                if matches!(role, Role::Expo) {
                    plugins.extend(worklets_of_expo(folder, options));
                }
            }
            Role::Jsx => {
                claim_jsx(options["runtime"] != "automatic", &options["importSource"]);
                if options["pragma"].is_string() {
                    reader.warn(format!("the `pragma` of `{name}` is ignored: use a @jsx comment"));
                }
            }
            Role::AssignedFields => syntax.assign_class_fields = true,
            Role::Aliases => aliases::apply(reader, folder, options, &mut config.resolve),
            Role::Ignored(reason) => {
                reader.warn(format!("the Babel plugin `{name}` is ignored: {reason}"));
            }
            Role::Babel(_) if !is_installed => {
                reader
                    .warn(format!("`{name}` in the Babel config is ignored: it is not installed"));
            }
            Role::Babel(trigger) => plugins.push(Plugin { name, choice: index.into(), trigger }),
        }
    }
    if let Some(choice) = jsx {
        let syntax = &mut config.transform.syntax;
        (syntax.classic_jsx, syntax.jsx_import_source) = choice;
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
    let key = |name: &str| {
        let name = Portable(&reader.root).specifier(name.trim_start_matches("module:"));
        catalog::short_name(&name).to_owned()
    };
    let choice = reader.argus.babel_plugins.iter().find(|(written, _)| key(written) == key(name));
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
