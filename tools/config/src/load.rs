//! From a folder and the flags to a [`Workspace`].

use std::{
    fs,
    path::{Path, PathBuf},
};

use argus_core::{config::ProjectConfig, format};
use argus_files::{FileError, Store};
use serde_json::{Map, Value};

use crate::{
    ArgusSettings, Checkout, ConfigError, Platform, Project, Settings, Workspace, babel, jest,
    locate,
    options::Options,
    paths::real_folder,
    reader::{Reader, parse_json},
    vitest,
};

pub struct Request<'a> {
    pub cwd: &'a Path,
    /// `--config`: a path, or JSON text.
    pub config: Option<&'a str>,
    pub root_dir: Option<&'a Path>,
    pub platform: Option<Platform>,
    /// Jest's options that were given as flags. They win over every file.
    pub overrides: Map<String, Value>,
    /// `--babel`
    pub babel: bool,
    pub store: &'a Store,
    /// Evaluate the config with only these files, and with no variables.
    pub checkout: Option<&'a Checkout>,
}

enum Source {
    Jest(Options),
    Vitest(Option<PathBuf>),
    /// The output of `--showConfig`.
    Portable(String, Vec<Value>),
}

pub fn load(request: &Request) -> Result<Workspace, ConfigError> {
    let cwd = real_folder(request.cwd, "the working directory")?;
    let inline = request.config.filter(|text| text.trim_start().starts_with(['{', '[']));
    let named = request.config.filter(|_| inline.is_none()).map(|path| {
        let path = cwd.join(path);
        fs::canonicalize(&path).map_err(|source| FileError::Read { path, source })
    });
    let named = named.transpose()?;
    let root_dir = request.root_dir.map(|path| real_folder(&cwd.join(path), "--rootDir"));
    let root_dir = root_dir.transpose()?;
    let folder = match &named {
        Some(path) if path.is_dir() => path,
        Some(file) => file.parent().unwrap_or(&cwd),
        None => {
            let start = root_dir.as_ref().unwrap_or(&cwd);
            locate::project_folder(start).unwrap_or(start)
        }
    };
    let topic = format!("{:?} {:?} {root_dir:?}", request.config, request.platform);
    let mut reader = Reader::new(request.store, folder, &topic, request.checkout);

    let own_folder = locate::project_folder(folder).unwrap_or(folder);
    let named_file = named.as_ref().filter(|path| path.is_file());
    let own_file = named_file.filter(|file| locate::is_config_of(file, "argus."));
    let mut overrides = match own_file {
        Some(file) => Options::new(&reader.display(file), reader.config(file)?)?,
        None => locate::options_in(&mut reader, own_folder, "argus")?.unwrap_or_default(),
    };
    reader.argus = ArgusSettings::take(&mut overrides, own_folder)?;
    reader.distrusts_swc = request.babel;
    reader.argus.platform = request.platform.or(reader.argus.platform);
    reader.flags.clone_from(&request.overrides);
    overrides.values.extend(request.overrides.clone());

    let source = match (inline, named_file.filter(|_| own_file.is_none())) {
        (Some(text), _) => source_of("--config", parse_json("--config", text.into())?)?,
        (_, Some(file)) if locate::is_config_of(file, "vite") => Source::Vitest(Some(file.clone())),
        (_, Some(file)) => source_of(&reader.display(file), locate::value_of(&mut reader, file)?)?,
        (None, None) => source_in(&mut reader, folder)?,
    };
    let (mut projects, settings) = match source {
        Source::Jest(options) => jest::load(&mut reader, options, root_dir, &overrides)?,
        Source::Vitest(file) => vitest::load(&mut reader, file.as_deref(), root_dir, &overrides)?,
        Source::Portable(origin, documents) => {
            reader.root = root_dir.as_deref().unwrap_or(own_folder).into();
            let projects = documents.iter().map(|document| portable_project(&origin, document));
            (projects.collect::<Result<_, _>>()?, Settings::take(&mut overrides, &reader.root)?)
        }
    };
    let settings = Settings { env: reader.env.clone(), argus: reader.argus.clone(), ..settings };
    let root = reader.root.clone();
    for project in &mut projects {
        project.config.machine = crate::machine::describe(&root, &cwd);
    }
    babel::warn_of_unused_choices(&mut reader);
    let ignored_options = std::mem::take(&mut reader.ignored_options);
    let (warnings, config_inputs) = reader.finish();
    Ok(Workspace { root, projects, settings, warnings, ignored_options, config_inputs })
}

fn source_of(origin: &str, value: Value) -> Result<Source, ConfigError> {
    Ok(match value {
        Value::Array(documents) if !documents.is_empty() => {
            Source::Portable(origin.into(), documents)
        }
        document if document.get("format").is_some() => {
            Source::Portable(origin.into(), vec![document])
        }
        options => Source::Jest(Options::new(origin, options)?),
    })
}

fn source_in(reader: &mut Reader, folder: &Path) -> Result<Source, ConfigError> {
    if let Some(options) = locate::options_in(reader, folder, "jest")? {
        return Ok(Source::Jest(options));
    }
    if let Some(file) = locate::config_file(reader, folder, "vitest")? {
        return Ok(Source::Vitest(Some(file)));
    }
    let mut has = |runner| locate::runner_version(reader, folder, runner).map(|v| v.is_some());
    if has("vitest")? && !has("jest")? {
        return Ok(Source::Vitest(locate::config_file(reader, folder, "vite")?));
    }
    Ok(Source::Jest(Options::default()))
}

fn portable_project(origin: &str, document: &Value) -> Result<Project, ConfigError> {
    let config = format::decode::<ProjectConfig>(&document.to_string()).map_err(|error| {
        ConfigError::Invalid { origin: origin.into(), reason: error.to_string() }
    })?;
    let snapshot_resolver = document["snapshotResolver"].as_str().map(String::from);
    Ok(Project { config, snapshot_resolver, ..Project::default() })
}
