//! Vitest's config, rewritten as Jest's options.

use std::path::{Path, PathBuf};

use argus_core::{
    config::Dialect,
    pattern::{self, Pattern},
};
use argus_node::protocol::{ReadVitestConfig, ViteAlias, VitestConfig};
use serde_json::{Map, Value, json};

use crate::{
    ConfigError, Project, Settings, jest,
    options::Options,
    paths::{Portable, real_folder},
    reader::Reader,
    tsconfig,
};

/// Vitest's name for an option, then Jest's.
const RENAMED: [(&str, &str); 13] = [
    ("name", "displayName"),
    ("globals", "injectGlobals"),
    ("clearMocks", "clearMocks"),
    ("mockReset", "resetMocks"),
    ("restoreMocks", "restoreMocks"),
    ("testTimeout", "testTimeout"),
    ("maxConcurrency", "maxConcurrency"),
    ("snapshotFormat", "snapshotFormat"),
    ("snapshotSerializers", "snapshotSerializers"),
    ("bail", "bail"),
    ("silent", "silent"),
    ("passWithNoTests", "passWithNoTests"),
    ("maxWorkers", "maxWorkers"),
];

/// They tune how Vitest itself works.
const MOOT: [&str; 9] =
    ["root", "watch", "isolate", "pool", "poolOptions", "deps", "server", "cache", "minWorkers"];

/// Argus does what these do: `tsconfig.json` paths and JSX.
const BUILT_IN_PLUGINS: [&str; 2] = ["vite-tsconfig-paths", "vite:react"];

pub(crate) fn load(
    reader: &mut Reader,
    file: Option<&Path>,
    root_dir: Option<PathBuf>,
    overrides: &Options,
) -> Result<(Vec<Project>, Settings), ConfigError> {
    let origin = file.map(|file| reader.display(file)).unwrap_or_default();
    let mut config = match file {
        Some(file) => reader.ask_config(&origin, &ReadVitestConfig { file: file.into() })?,
        None => VitestConfig::default(),
    };
    // Argus set it, for the config to see.
    reader.env.remove("VITEST");
    let written_root = reader.root.join(config.root.as_deref().unwrap_or_default());
    let root = root_dir.map_or_else(|| real_folder(&written_root, "root"), Ok)?;
    reader.root.clone_from(&root);

    let mut test = Options::new(&origin, std::mem::take(&mut config.test).into())?;
    let mut options = Options::new(&origin, jest_options(reader, &config, &mut test)?)?;
    options.values.extend(overrides.values.clone());
    for (option, _) in test.remaining().filter(|(option, _)| !MOOT.contains(option)) {
        reader.warn(format!("Vitest's `test.{option}` is ignored"));
    }
    let is_built_in = |name: &&String| BUILT_IN_PLUGINS.iter().any(|own| name.starts_with(own));
    for plugin in config.plugins.iter().filter(|name| !is_built_in(name)) {
        reader.warn(format!("the Vite plugin `{plugin}` is ignored: Argus bundles without Vite"));
    }

    let settings = Settings::take(&mut options, &root)?;
    let mut project = jest::project(reader, options, &root)?;
    project.config.runtime.dialect = Dialect::Vitest;
    tsconfig::apply(reader, &root.join("tsconfig.json"), &mut project.config.transform.syntax)?;
    Ok((vec![project], settings))
}

fn jest_options(
    reader: &mut Reader,
    config: &VitestConfig,
    test: &mut Options,
) -> Result<Value, ConfigError> {
    let root = reader.root.clone();
    let portable = Portable(&root);
    let folder: String = test.take("dir")?.unwrap_or_default();
    let include = test.list("include")?;
    let include = include.unwrap_or_else(|| vec!["**/*.{test,spec}.?(c|m)[jt]s?(x)".into()]);
    let exclude = test.list("exclude")?.unwrap_or_else(|| vec!["**/dist/**".into()]);
    let within = |globs: Vec<String>| -> Vec<String> {
        globs.iter().map(|glob| Path::new(&folder).join(glob).to_string_lossy().into()).collect()
    };
    let setup_files = test.list("setupFiles")?.unwrap_or_default();
    let setup_files = setup_files
        .iter()
        .map(|file| if root.join(file).is_file() { portable.path(file) } else { file.clone() });
    let conditions = ["import", "node"].into_iter().chain(config.conditions.iter().map(|c| &**c));
    let mappings = config.aliases.iter().map(|alias| mapping(portable, alias));
    let extensions = config.extensions.iter().flatten().map(|end| end.trim_start_matches('.'));
    let usual = ["mjs", "js", "mts", "ts", "jsx", "tsx", "json", "cjs", "cts"];
    let mut options = json!({
        "roots": [portable.path(&folder)],
        "testMatch": with_exclusions(within(include), &within(exclude)),
        "setupFilesAfterEnv": setup_files.collect::<Vec<_>>(),
        "injectGlobals": false,
        "moduleNameMapper": mappings.collect::<Result<Map<_, _>, _>>()?,
        "moduleFileExtensions": extensions.chain(usual).collect::<Vec<_>>(),
        "testEnvironmentOptions": { "customExportConditions": conditions.collect::<Vec<_>>() },
        "globals": globals(reader, &config.define),
        "transform": {},
    });
    for (theirs, ours) in RENAMED {
        if let Some(value) = test.take(theirs)? {
            options[ours] = value;
        }
    }
    if let Some(name) = test.take::<String>("environment")?.filter(|name| name != "node") {
        reader
            .warn(format!("Vitest's `test.environment` ({name}) is ignored: tests run on Hermes"));
    }
    for (name, value) in test.nested("env")?.values {
        reader.env.insert(name, value.as_str().map_or_else(|| value.to_string(), String::from));
    }
    take_coverage(reader, test.nested("coverage")?, &mut options)?;
    Ok(options)
}

fn with_exclusions(include: Vec<String>, exclude: &[String]) -> Vec<String> {
    include.into_iter().chain(exclude.iter().map(|glob| format!("!{glob}"))).collect()
}

fn take_coverage(
    reader: &mut Reader,
    mut coverage: Options,
    options: &mut Value,
) -> Result<(), ConfigError> {
    let include = coverage.list("include")?.unwrap_or_default();
    let exclude = coverage.list("exclude")?.unwrap_or_default();
    options["collectCoverageFrom"] = with_exclusions(include, &exclude).into();
    options["coverageProvider"] = "vitest".into();
    options["collectCoverage"] = coverage.switch("enabled")?.into();
    options["coverageDirectory"] = coverage.take::<String>("reportsDirectory")?.into();
    options["coverageReporters"] = match coverage.take("reporter")? {
        Some(Value::String(only)) => json!([only]),
        list => list.into(),
    };
    let mut thresholds = coverage.nested("thresholds")?;
    for metric in ["statements", "branches", "functions", "lines"] {
        if let Some(limit) = thresholds.take(metric)? {
            options["coverageThreshold"]["global"][metric] = limit;
        }
    }
    for (prefix, rest) in [("coverage", &coverage), ("coverage.thresholds", &thresholds)] {
        for (option, _) in rest.remaining().filter(|(option, _)| *option != "provider") {
            reader.warn(format!("Vitest's `test.{prefix}.{option}` is ignored"));
        }
    }
    Ok(())
}

/// Vitest makes globals of the plain names in `define`, whose values are source text.
fn globals(reader: &mut Reader, define: &Map<String, Value>) -> Map<String, Value> {
    let mut globals = Map::new();
    for (name, written) in define {
        let value = written.as_str().map_or_else(|| Ok(written.clone()), serde_json::from_str);
        match (name.strip_prefix("process.env."), value) {
            (Some(name), Ok(Value::String(text))) => drop(reader.env.insert(name.into(), text)),
            (None, Ok(value)) if !name.contains('.') => drop(globals.insert(name.clone(), value)),
            _ => reader
                .warn(format!("`{name}` in Vite's `define` is ignored: set it in a setup file")),
        }
    }
    globals
}

/// Vite replaces only the part of a specifier that matches, and Jest replaces all of it.
fn mapping(portable: Portable, alias: &ViteAlias) -> Result<(String, Value), ConfigError> {
    let mut target = portable.template(&alias.replacement);
    if target.starts_with("./") {
        target = target.replacen('.', pattern::ROOT_DIR, 1);
    }
    if !alias.is_pattern {
        let rest = if alias.find.ends_with('/') { "(.*)" } else { "(/.*|)" };
        return Ok((
            format!("^{}{rest}$", pattern::escape(&alias.find)),
            format!("{target}$1").into(),
        ));
    }
    let groups = Pattern::new(&format!("{}|", alias.find))?.captures("").map_or(1, |all| all.len());
    if alias.find.starts_with('^') {
        return Ok((format!("(?:{})(.*)$", alias.find), format!("{target}${groups}").into()));
    }
    for group in (1..groups).rev() {
        target = target.replace(&format!("${group}"), &format!("${}", group + 1));
    }
    Ok((format!("^(.*?)(?:{})(.*)$", alias.find), format!("$1{target}${}", groups + 1).into()))
}
