//! Reads the saved configs of a link action, and lays them over one another.

use std::path::{Path, PathBuf};

use argus_config::{Extras, SavedConfig, is_unchanged};
use argus_core::{config::ProjectConfig, format, names};
use argus_files::{FileError, read_text};
use argus_resolve::{
    locate,
    tree::{SourceTree, path_of},
};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::installed_paths::follow_layout;
use crate::error::ActionError;

pub(super) const HOW_TO_SAVE: &str =
    "Run `argus sync`, or save the output of `argus --showConfig` again.";

pub(super) fn merge_configs(
    files: &[PathBuf],
    tree: &dyn SourceTree,
) -> Result<SavedConfig, ActionError> {
    let mut merged = Value::Null;
    let mut saved = SavedConfig::default();
    for path in files {
        merge(&mut merged, read_config(path, tree)?);
        saved = format::decode(&merged.to_string())
            .map_err(|source| FileError::Format { path: path.clone(), source })?;
    }
    for app in &mut saved.config.apps {
        app.folder = names::join(&saved.config.root_dir, &app.folder);
    }
    Ok(saved)
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, ActionError> {
    let invalid = |source| ActionError::Config { path: path.into(), source };
    serde_json::from_str(&read_text(path)?).map_err(invalid)
}

fn read_config(path: &Path, tree: &dyn SourceTree) -> Result<Value, ActionError> {
    let invalid = |source| ActionError::Config { path: path.into(), source };
    let refuse = |why: &str| Err(ActionError::Usage(format!("{}: {why}", path.display())));
    let mut document: Value = read_json(path)?;
    if document["snapshotResolver"].is_string() {
        return refuse(
            "`snapshotResolver` needs Node, which test actions do not have; move the snapshots to \
             `__snapshots__/<test file>.snap` and remove the key",
        );
    }
    let mut unknown = Vec::new();
    let _: ProjectConfig =
        serde_ignored::deserialize(&document, |key| unknown.push(key.to_string()))
            .map_err(invalid)?;
    unknown.retain(|key| !Extras::KEYS.contains(&&**key) && key != "format" && key != "version");
    if let Some(key) = unknown.first() {
        return refuse(&format!(
            "`{key}` is not a key of a saved config. Set Jest's options in Jest's config. {HOW_TO_SAVE}"
        ));
    }
    // A later config moves the project's folder, and the apps go with it.
    let root_dir = document["rootDir"].as_str().unwrap_or_default().to_owned();
    for app in document.get_mut("apps").and_then(Value::as_array_mut).into_iter().flatten() {
        app["folder"] =
            names::relative(&root_dir, app["folder"].as_str().unwrap_or_default()).into();
    }
    // The plan names tools, which are declared apart from the sources. The app is placed later.
    let parts = document
        .as_object_mut()
        .into_iter()
        .flatten()
        .filter(|(key, _)| *key != "plan" && *key != "app");
    parts.for_each(|(_, part)| follow_layout(part, tree));
    Ok(document)
}

/// The files that are not as they were when the config was saved. `is_known` says whether a file
/// that the tree cannot read counts all the same.
pub(super) fn changed_origins(
    saved: &SavedConfig,
    tree: &dyn SourceTree,
    is_known: impl Fn(&str) -> bool,
) -> Vec<String> {
    let changed = saved.extras.saved_from.iter().filter_map(|(path, before)| {
        let name = names::join(&saved.config.root_dir, path);
        let path = path_of(tree, &name);
        let has_changed = match (tree.read(&path), before) {
            (Ok(now), Some(before)) => !is_unchanged(&now, before),
            (Ok(_), None) => true,
            (Err(_), Some(_)) => is_known(&name),
            (Err(_), None) => is_known(&name) && locate(tree, &path, true).is_some(),
        };
        has_changed.then_some(name)
    });
    changed.collect()
}

/// Objects merge, lists append, and any other value replaces.
fn merge(base: &mut Value, addition: Value) {
    match (base, addition) {
        (Value::Object(base), Value::Object(addition)) => {
            for (key, value) in addition {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(base), Value::Array(addition)) => base.extend(addition),
        (base, addition) => *base = addition,
    }
}
