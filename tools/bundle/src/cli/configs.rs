//! Lays the config files of a link action over one another.

use std::path::PathBuf;

use argus_core::{config::ProjectConfig, format};
use argus_files::read_text;
use serde_json::Value;

use crate::error::BundleError;

pub(super) fn merge_configs(files: &[PathBuf]) -> Result<ProjectConfig, BundleError> {
    let mut merged = Value::Null;
    let mut config = ProjectConfig::default();
    for path in files {
        let invalid = |source| BundleError::Config { path: path.clone(), source };
        merge(&mut merged, serde_json::from_str(&read_text(path)?).map_err(invalid)?);
        if merged["snapshotResolver"].is_string() {
            return Err(BundleError::Usage(format!(
                "{}: `snapshotResolver` needs Node, which build actions do not have; move the \
                 snapshots to `__snapshots__/<test file>.snap` and remove the key",
                path.display()
            )));
        }
        config = format::decode(&merged.to_string())
            .map_err(|source| argus_files::FileError::Format { path: path.clone(), source })?;
    }
    Ok(config)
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
