//! Jest's config: its presets and its projects.

mod environment;
pub(crate) mod expo;
mod preset;
mod project;
mod transformers;
mod unsupported;
mod verdicts;

use std::{
    fs,
    path::{Path, PathBuf},
};

use argus_core::{glob::Globs, pattern::ROOT_DIR};
use serde_json::Value;

pub(crate) use project::project;

use self::preset::complete;
use crate::{
    ConfigError, GlobalHooks, Project, Settings, locate,
    options::Options,
    paths::{self, Portable, real_folder},
    reader::Reader,
};

/// Jest reads these from the top config even when it has projects.
const INHERITED: [&str; 4] =
    ["collectCoverageFrom", "coverageProvider", "maxConcurrency", "testTimeout"];

/// `options` were found in the reader's root, which then moves to their `rootDir`.
pub(crate) fn load(
    reader: &mut Reader,
    mut options: Options,
    root_dir: Option<PathBuf>,
    overrides: &Options,
) -> Result<(Vec<Project>, Settings), ConfigError> {
    let written_root = take_root_dir(&mut options, &reader.root)?;
    let root = root_dir.unwrap_or(written_root);
    reader.root.clone_from(&root);
    let mut options = complete(reader, options, &root, overrides)?;
    let settings = Settings::take(&mut options, &root)?;
    let entries: Vec<Value> = options.take("projects")?.unwrap_or_default();
    if entries.is_empty() {
        return Ok((vec![project(reader, options, &root)?], settings));
    }
    let settings = Settings { global_hooks: GlobalHooks::take(&mut options, &root)?, ..settings };
    let mut projects = Vec::new();
    for entry in entries {
        for (mut own, folder) in project_sources(reader, entry, &options.origin)? {
            let folder = take_root_dir(&mut own, &folder)?;
            let mut own = complete(reader, own, &folder, overrides)?;
            // As in Jest, a project has no say in the run as a whole.
            Settings::take(&mut own, &folder)?;
            own.values.shift_remove("projects");
            for (option, value) in
                INHERITED.iter().filter_map(|&name| options.values.get_key_value(name))
            {
                own.values.entry(option).or_insert_with(|| value.clone());
            }
            projects.push(project(reader, own, &folder)?);
        }
    }
    if projects.is_empty() {
        return Err(options.invalid("projects", &"no folder or config file matches"));
    }
    unsupported::warn_of_options(reader, &options);
    Ok((projects, settings))
}

fn take_root_dir(options: &mut Options, folder: &Path) -> Result<PathBuf, ConfigError> {
    let written: String = options.take("rootDir")?.unwrap_or_default();
    real_folder(&paths::absolute(folder, &written), "rootDir")
}

/// An entry of `projects` is a config, or a glob for folders and config files.
fn project_sources(
    reader: &mut Reader,
    entry: Value,
    origin: &str,
) -> Result<Vec<(Options, PathBuf)>, ConfigError> {
    let root = reader.root.clone();
    let Value::String(glob) = entry else {
        return Ok(vec![(Options::new(origin, entry)?, root)]);
    };
    let mut sources = Vec::new();
    for path in expand(&root, &Portable(&root).path(&glob)[ROOT_DIR.len()..])? {
        let is_config = path.extension().is_some_and(|extension| {
            ["js", "cjs", "mjs", "ts", "cts", "mts", "json"].iter().any(|known| extension == *known)
        });
        if path.is_dir() {
            sources.push((locate::options_in(reader, &path, "jest")?.unwrap_or_default(), path));
        } else if is_config {
            let options = Options::new(&reader.display(&path), locate::value_of(reader, &path)?)?;
            sources.push((options, path.parent().unwrap_or(&root).into()));
        }
    }
    if sources.is_empty() && !glob.contains('*') {
        let path = paths::absolute(&root, &glob);
        return Err(ConfigError::MissingFolder { path, option: "projects" });
    }
    Ok(sources)
}

/// The files and folders under `folder` that a glob names, in order.
fn expand(folder: &Path, glob: &str) -> Result<Vec<PathBuf>, ConfigError> {
    let glob = glob.trim_matches('/');
    if glob.is_empty() {
        return Ok(vec![folder.into()]);
    }
    let (segment, rest) = glob.split_once('/').unwrap_or((glob, ""));
    let literal = paths::absolute(folder, segment);
    if literal.exists() {
        return expand(&literal, rest);
    }
    let matcher = Globs::new(&[segment.into()], "")?;
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut found = if segment == "**" { expand(folder, rest)? } else { Vec::new() };
    for entry in entries {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name == "node_modules" || !matcher.is_match(&name) {
            continue;
        }
        if segment != "**" {
            found.extend(expand(&entry.path(), rest)?);
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(expand(&entry.path(), glob)?);
        }
    }
    Ok(found)
}
