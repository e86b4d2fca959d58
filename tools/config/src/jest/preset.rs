//! Lays a config over its preset. The project's own Jest does that where it is installed.

use std::path::Path;

use argus_node::protocol::{CompleteConfig, ReadPreset};
use serde_json::Value;

use super::verdicts;
use crate::{ConfigError, options::Options, paths::Portable, reader::Reader};

/// Lays the overrides over the options, and both over their preset. A flag replaces its option.
pub(super) fn complete(
    reader: &mut Reader,
    mut options: Options,
    folder: &Path,
    overrides: &Options,
) -> Result<Options, ConfigError> {
    if options.origin.is_empty() {
        options.origin.clone_from(&overrides.origin);
    }
    merge(&mut options, overrides.clone(), Precedence::Theirs);
    options.values.extend(reader.flags.clone());
    let mut options = with_preset(reader, options, folder)?;
    verdicts::settle(reader, &mut options)?;
    Ok(options)
}

fn with_preset(
    reader: &mut Reader,
    options: Options,
    folder: &Path,
) -> Result<Options, ConfigError> {
    if ["jest", "jest-cli"]
        .iter()
        .all(|name| argus_files::installed_package(folder, name).is_none())
    {
        return apply_preset(reader, options, folder);
    }
    let request = CompleteConfig { root_dir: folder.into(), options: options.values.clone() };
    let subject = if options.origin.is_empty() { "Jest's config" } else { &options.origin };
    match reader.ask_config(subject, &request) {
        Ok(Some(values)) => Ok(Options { values, ..options }),
        Ok(None) | Err(ConfigError::NoNode { .. }) => apply_preset(reader, options, folder),
        Err(error) => Err(error),
    }
}

fn apply_preset(
    reader: &mut Reader,
    mut options: Options,
    folder: &Path,
) -> Result<Options, ConfigError> {
    // Jest follows one preset. One that names another is followed too, short of a loop.
    let mut seen = Vec::new();
    while let Some(name) = options.take::<String>("preset")?.filter(|name| !seen.contains(name)) {
        let subject = match options.origin.as_str() {
            "" => format!("the preset `{name}`"),
            origin => format!("the preset `{name}` of {origin}"),
        };
        let request =
            ReadPreset { root_dir: folder.into(), name: Portable(folder).for_node(&name) };
        let mut preset = Options::new(&subject, reader.ask_config(&subject, &request)?)?;
        preset.values.shift_remove("rootDir");
        merge(&mut options, preset, Precedence::Ours);
        seen.push(name);
    }
    Ok(options)
}

#[derive(Clone, Copy, PartialEq)]
enum Precedence {
    Ours,
    Theirs,
}

/// Jest's rule for a preset: most options replace, some lists append, and some maps merge with
/// the winner's keys first.
fn merge(options: &mut Options, other: Options, precedence: Precedence) {
    let mut under = other.values;
    if precedence == Precedence::Theirs {
        std::mem::swap(&mut options.values, &mut under);
    }
    for (option, lower) in under {
        match (option.as_str(), options.values.get_mut(&option), lower) {
            (
                "setupFiles" | "setupFilesAfterEnv" | "modulePathIgnorePatterns",
                Some(Value::Array(upper)),
                Value::Array(lower),
            ) => drop(upper.splice(..0, lower)),
            (
                "moduleNameMapper" | "transform",
                Some(Value::Object(upper)),
                Value::Object(lower),
            ) => {
                for (key, value) in lower {
                    upper.entry(key).or_insert(value);
                }
            }
            ("globals", Some(upper), lower) => merge_deeply(upper, lower),
            (_, Some(_), _) => {}
            (_, None, lower) => drop(options.values.insert(option, lower)),
        }
    }
}

fn merge_deeply(upper: &mut Value, lower: Value) {
    if let (Value::Object(upper), Value::Object(lower)) = (upper, lower) {
        for (key, value) in lower {
            match upper.get_mut(&key) {
                Some(present) => merge_deeply(present, value),
                None => drop(upper.insert(key, value)),
            }
        }
    }
}
