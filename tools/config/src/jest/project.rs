//! One project's options, as a [`ProjectConfig`].

use std::{path::Path, sync::Arc};

use argus_core::{
    config::{Dialect, NameMapping, ProjectConfig, TimerKind},
    glob::Globs,
    names::REACT_NATIVE_GLOBALS,
    pattern::{PathPatterns, Pattern},
};
use serde_json::Value;

use super::{environment, expo, transformers, unsupported};
use crate::{
    ConfigError, GlobalHooks, JestResolver, Project, apps, locate,
    options::Options,
    paths::{self, Portable},
    preprocess,
    reader::Reader,
};

pub(crate) fn project(
    reader: &mut Reader,
    mut options: Options,
    folder: &Path,
) -> Result<Project, ConfigError> {
    let mut config = defaults(locate::runner_version(reader, folder, "jest")?);
    config.root_dir = paths::name(&reader.root, folder);
    config.display_name = options
        .take::<Value>("displayName")?
        .and_then(|name| name.as_str().or_else(|| name["name"].as_str()).map(String::from));
    let mut plan = transformers::start_plan(reader, &options, folder);
    let transforms = environment::transforms(&options);
    take_paths(&mut options, Portable(folder), &mut config)?;
    take_runtime(&mut options, &mut config)?;
    options.fill("coverageProvider", &mut config.coverage.coverage_provider)?;
    take_mappings(&mut options, Portable(folder), &mut config)?;
    take_platforms(reader, &mut options, &mut config)?;
    let resolver = options.take::<String>("resolver")?;
    let resolver = resolver.map(|name| JestResolver::load(reader, &name, folder)).transpose()?;
    transformers::take(reader, &mut options, folder, &mut plan, &mut config)?;
    // This may load Babel, which must first have been watched as it loads.
    let environment = environment::take(reader, &mut options, transforms, folder, &mut config)?;
    expo::adapt(&mut config);
    let metros = apps::take(reader, &mut options, folder, &mut config)?;
    let snapshot_resolver = options.take::<String>("snapshotResolver")?;
    let snapshot_resolver = snapshot_resolver.map(|name| Portable(folder).specifier(&name));
    let global_hooks = GlobalHooks::take(&mut options, folder)?;
    unsupported::warn_of_options(reader, &options);

    if config.is_native() && argus_files::installed_package(folder, "react-native").is_some() {
        config.setup_files.insert(0, REACT_NATIVE_GLOBALS.into());
    }
    Ok(Project {
        resolver: resolver.map(Arc::new),
        metros,
        snapshot_resolver,
        environment,
        global_hooks,
        ..preprocess::project(reader, folder, plan, config)?
    })
}

fn defaults(jest_version: Option<u32>) -> ProjectConfig {
    let mut config = ProjectConfig::default();
    config.runtime.dialect = locate::jest_dialect(jest_version);
    if config.runtime.dialect == Dialect::Jest29 {
        for glob in &mut config.discovery.test_match {
            *glob = glob.replace("?([mc])", "");
        }
    }
    if jest_version.is_some_and(|major| major < 29) {
        let older = ["escapeString", "printBasicPrototype"].map(|key| (key.into(), true.into()));
        config.runtime.snapshot_format.extend(older);
    }
    config.runtime.default_timers = match jest_version {
        Some(..27) => Some(TimerKind::Legacy),
        Some(27) => Some(TimerKind::Modern),
        _ => None,
    };
    config
}

#[derive(Clone, Copy)]
enum Kind {
    Path,
    Specifier,
    Glob,
    Pattern,
    Verbatim,
}

/// The options that are lists of places.
fn take_paths(
    options: &mut Options,
    portable: Portable,
    config: &mut ProjectConfig,
) -> Result<(), ConfigError> {
    let ProjectConfig { discovery, resolve, coverage, runtime, roles, .. } = config;
    let is_set = |option| options.remaining().any(|(name, _)| name == option);
    if is_set("testRegex") {
        if is_set("testMatch") {
            return Err(options.invalid("testRegex", &"it cannot be used with `testMatch`"));
        }
        discovery.test_match.clear();
    }
    let lists = [
        ("roots", Kind::Path, &mut discovery.roots),
        ("testMatch", Kind::Glob, &mut discovery.test_match),
        ("testRegex", Kind::Pattern, &mut discovery.test_regex),
        ("testPathIgnorePatterns", Kind::Pattern, &mut discovery.test_path_ignore_patterns),
        ("modulePathIgnorePatterns", Kind::Pattern, &mut discovery.module_path_ignore_patterns),
        ("moduleFileExtensions", Kind::Verbatim, &mut resolve.module_file_extensions),
        ("modulePaths", Kind::Path, &mut resolve.module_paths),
        ("moduleDirectories", Kind::Verbatim, &mut resolve.module_directories),
        ("collectCoverageFrom", Kind::Glob, &mut coverage.collect_coverage_from),
        ("coveragePathIgnorePatterns", Kind::Pattern, &mut coverage.coverage_path_ignore_patterns),
        ("unmockedModulePathPatterns", Kind::Pattern, &mut runtime.unmocked_module_path_patterns),
        ("setupFiles", Kind::Specifier, &mut config.setup_files),
        ("setupFilesAfterEnv", Kind::Specifier, &mut config.setup_files_after_env),
        ("snapshotSerializers", Kind::Specifier, &mut config.snapshot_serializers),
        ("nodeTests", Kind::Glob, &mut discovery.node_tests),
        ("tooling", Kind::Glob, &mut roles.tooling),
        ("polyfills", Kind::Verbatim, &mut roles.polyfills),
    ];
    for (option, kind, target) in lists {
        let Some(written) = options.list(option)? else { continue };
        let rewrite = |item: &String| match kind {
            Kind::Path => portable.path(item),
            Kind::Specifier => portable.specifier(item),
            Kind::Glob | Kind::Verbatim => portable.template(item),
            Kind::Pattern => portable.pattern(item),
        };
        *target = written.iter().filter(|item| !item.is_empty()).map(rewrite).collect();
        let checked = match kind {
            Kind::Glob => Globs::new(target, "").map(drop),
            Kind::Pattern => PathPatterns::new(target, "").map(drop),
            _ => Ok(()),
        };
        checked.map_err(|error| options.invalid(option, &error))?;
    }
    // A folder that is given by its whole path is searched from everywhere.
    let is_path = |folder: &mut String| folder.starts_with(argus_core::pattern::ROOT_DIR);
    resolve.module_paths.extend(resolve.module_directories.extract_if(.., is_path));
    Ok(())
}

fn take_runtime(options: &mut Options, config: &mut ProjectConfig) -> Result<(), ConfigError> {
    let runtime = &mut config.runtime;
    options.fill("globals", &mut runtime.globals)?;
    // These are a transformer's options, and may hold paths.
    runtime.globals.shift_remove("ts-jest");
    options.fill("injectGlobals", &mut runtime.inject_globals)?;
    options.fill("automock", &mut runtime.automock)?;
    options.fill("clearMocks", &mut runtime.clear_mocks)?;
    options.fill("resetMocks", &mut runtime.reset_mocks)?;
    options.fill("restoreMocks", &mut runtime.restore_mocks)?;
    options.fill("resetModules", &mut runtime.reset_modules)?;
    options.fill("testTimeout", &mut runtime.test_timeout)?;
    options.fill("maxConcurrency", &mut runtime.max_concurrency)?;
    options.fill("waitForUnhandledRejections", &mut runtime.wait_for_unhandled_rejections)?;
    options.fill("fakeTimers", &mut runtime.fake_timers)?;
    if runtime.default_timers == Some(TimerKind::Legacy) {
        runtime.fake_timers.entry("legacyFakeTimers").or_insert(true.into());
    }
    runtime.snapshot_format.extend(options.nested("snapshotFormat")?.values);
    Ok(())
}

fn take_mappings(
    options: &mut Options,
    portable: Portable,
    config: &mut ProjectConfig,
) -> Result<(), ConfigError> {
    let mut mapper = options.nested("moduleNameMapper")?;
    for pattern in mapper.values.keys().cloned().collect::<Vec<_>>() {
        Pattern::new(&pattern).map_err(|error| options.invalid("moduleNameMapper", &error))?;
        let targets = mapper.list(&pattern)?.unwrap_or_default();
        let targets = targets.iter().map(|target| portable.template(target)).collect();
        config.resolve.module_name_mapper.push(NameMapping {
            pattern,
            targets,
            is_own_only: false,
        });
    }
    Ok(())
}

fn take_platforms(
    reader: &mut Reader,
    options: &mut Options,
    config: &mut ProjectConfig,
) -> Result<(), ConfigError> {
    let mut haste = options.nested("haste")?;
    let written: Option<String> = haste.take("defaultPlatform")?;
    let platforms = haste.list("platforms")?.unwrap_or_default();
    let has_native = platforms.iter().any(|name| name == "native") || reader.platform().is_some();
    let default = reader.platform().map(String::from).or(written);
    config.runtime.platform = default.clone().filter(|name| name != "native");
    config.resolve.platforms.extend(default.into_iter().chain(has_native.then(|| "native".into())));
    config.resolve.platforms.dedup();
    unsupported::note_haste_options(reader, &haste);
    Ok(())
}
