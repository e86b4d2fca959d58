//! Which file holds the config, and which runner it was written for.

use std::path::{Path, PathBuf};

use argus_core::config::Dialect;
use serde_json::Value;

use crate::{ConfigError, options::Options, reader::Reader, saved::LOCK_FILES};

const RUNNERS: [&str; 3] = ["jest", "vitest", "argus"];
const EXTENSIONS: [&str; 7] = ["js", "ts", "mjs", "mts", "cjs", "cts", "json"];

/// The nearest folder, from `cwd` up, that holds a `package.json` or a config file.
pub fn project_folder(cwd: &Path) -> Option<&Path> {
    cwd.ancestors().find(|folder| folder.join("package.json").is_file() || has_config_file(folder))
}

/// Whether the folder has a config of its own, in a file or in its `package.json`.
pub fn has_config(folder: &Path) -> bool {
    let text = argus_files::read_text(&folder.join("package.json")).unwrap_or_default();
    let manifest: Value = serde_json::from_str(&text).unwrap_or_default();
    has_config_file(folder) || ["jest", "argus"].iter().any(|key| manifest.get(key).is_some())
}

fn has_config_file(folder: &Path) -> bool {
    RUNNERS.into_iter().flat_map(config_names).any(|name| folder.join(name).is_file())
}

fn is_config_name(file: &str) -> bool {
    file.split_once(".config.").is_some_and(|(runner, extension)| {
        RUNNERS.contains(&runner) && EXTENSIONS.contains(&extension)
    })
}

fn config_names(tool: &str) -> [String; 7] {
    EXTENSIONS.map(|extension| format!("{tool}.config.{extension}"))
}

/// The one `<tool>.config.*` of a folder.
pub(crate) fn config_file(
    reader: &mut Reader,
    folder: &Path,
    tool: &str,
) -> Result<Option<PathBuf>, ConfigError> {
    let mut found = config_names(tool).into_iter().filter(|name| reader.exists(&folder.join(name)));
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => {
            Err(ConfigError::Ambiguous { folder: folder.into(), first, second })
        }
        (only, _) => Ok(only.map(|name| folder.join(name))),
    }
}

/// The options of `<tool>.config.*`, or of the key `tool` in `package.json`.
pub(crate) fn options_in(
    reader: &mut Reader,
    folder: &Path,
    tool: &str,
) -> Result<Option<Options>, ConfigError> {
    let key = reader.manifest(folder)?.get(tool).cloned();
    let (file, value) = match (config_file(reader, folder, tool)?, key) {
        (None, None) => return Ok(None),
        (None, Some(Value::String(path))) => (folder.join(path), None),
        (None, value) => (folder.join("package.json"), value),
        (Some(file), None) => (file, None),
        (Some(file), Some(_)) => {
            let (first, second) = (reader.display(&file), format!("`{tool}` in package.json"));
            return Err(ConfigError::Ambiguous { folder: folder.into(), first, second });
        }
    };
    let value = value.map_or_else(|| reader.config(&file), Ok)?;
    Options::new(&reader.display(&file), value).map(Some)
}

/// The options in a file that was named outright.
pub(crate) fn value_of(reader: &mut Reader, file: &Path) -> Result<Value, ConfigError> {
    let value = reader.config(file)?;
    if !file.ends_with("package.json") {
        return Ok(value);
    }
    Ok(value.get("jest").cloned().unwrap_or_else(|| serde_json::Map::new().into()))
}

pub(crate) fn is_config_of(file: &Path, prefix: &str) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
}

/// The major version of a runner: the installed one, or else the one that `package.json` asks for.
pub(crate) fn runner_version(
    reader: &mut Reader,
    folder: &Path,
    runner: &str,
) -> Result<Option<u32>, ConfigError> {
    let version = match argus_files::installed_package(folder, runner) {
        Some(package) => reader.manifest(&package)?["version"].clone(),
        None => reader.manifest(folder)?["devDependencies"][runner].clone(),
    };
    // A range without a number, such as `latest`, asks for the newest.
    Ok(version.as_str().map(|version| {
        let mut numbers = version.split(|character: char| !character.is_ascii_digit());
        numbers.find_map(|number| number.parse().ok()).unwrap_or(u32::MAX)
    }))
}

pub(crate) fn jest_dialect(version: Option<u32>) -> Dialect {
    if version.is_some_and(|major| major < 30) { Dialect::Jest29 } else { Dialect::Jest30 }
}

/// Whether a new file of this name may bring a workspace, a config or a patch.
pub fn is_landmark(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name);
    ["package.json", "pnpm-workspace.yaml"].contains(&file)
        || LOCK_FILES.contains(&file)
        || is_config_name(file)
        || Path::new(file).extension().is_some_and(|extension| extension == "patch")
}
