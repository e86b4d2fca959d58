//! `testEnvironment` names a module for Node. One that only sets globals is run once, here. Any other
//! is live: it runs around each file, unless it needs the realm of the tests, and so Jest.

use std::path::Path;

use argus_core::config::{EnvironmentUse, ProjectConfig};
use argus_node::protocol::{EnvironmentModule, Findings, TryEnvironment};
use serde_json::{Map, Value};

use crate::{ConfigError, TestEnvironment, options::Options, paths::Portable, reader::Reader};

/// The options by which Jest compiles an environment. Call it before they are taken.
pub(super) fn transforms(options: &Options) -> Map<String, Value> {
    let given = |name: &str| Some((name.into(), options.values.get(name)?.clone()));
    ["transform", "transformIgnorePatterns"].into_iter().filter_map(given).collect()
}

/// The platforms and `globals` of `config` must be known already.
pub(super) fn take(
    reader: &mut Reader,
    options: &mut Options,
    transforms: Map<String, Value>,
    folder: &Path,
    config: &mut ProjectConfig,
) -> Result<TestEnvironment, ConfigError> {
    let written = options.take("testEnvironment")?.unwrap_or_else(|| String::from("node"));
    let name = Portable(folder).specifier(&written);
    let mut settings = options.nested("testEnvironmentOptions")?;
    let module = EnvironmentModule {
        module: Portable(folder).module(&written),
        transforms,
        options: settings.values.clone(),
        globals: config.runtime.globals.clone(),
    };
    let custom = settings.list("customExportConditions")?;
    let built_in = |condition: &str| Findings {
        has_dom: condition == "browser",
        conditions: custom.clone().unwrap_or_else(|| vec![condition.into()]),
        ..Findings::default()
    };
    let findings = match written.trim_start_matches("jest-environment-") {
        "node" => built_in("node"),
        "jsdom" => built_in("browser"),
        _ => reader.ask("it", &TryEnvironment { environment: module.clone() }).unwrap_or_else(
            |error| {
                reader.warn(format!("`testEnvironment` ({name}) is ignored: {error}"));
                built_in("node")
            },
        ),
    };

    let is_for = |platform: &str| config.resolve.platforms.iter().any(|each| each == platform);
    let needs_node = if is_for("web") {
        Some("its project is for the web".to_owned())
    } else if findings.has_dom && !is_for("native") {
        Some("its project asks for a DOM".to_owned())
    } else {
        findings.needs.map(|what| format!("its `testEnvironment` {what}"))
    };
    if needs_node.is_none() {
        if findings.has_dom {
            reader.warn(format!("`testEnvironment` ({name}) gives no DOM on Hermes: name the tests that need one in `nodeTests`"));
        }
        // An environment that gave globals may have made them from its options.
        let Findings { globals, is_live, has_teardown, .. } = findings;
        let is_idle = !is_live && globals.plain.is_empty() && globals.opaque.is_empty();
        let unused = settings.remaining().filter(|_| is_idle);
        for (option, _) in unused.filter(|(option, _)| *option != "globalsCleanup") {
            reader.ignored_options.insert(format!("testEnvironmentOptions.{option}"));
        }
        if is_live {
            config.runtime.environment = Some(EnvironmentUse { is_live, ..Default::default() });
        } else if !is_idle {
            config.runtime.globals.extend(globals.plain);
            let opaque = globals.opaque;
            config.runtime.environment = Some(EnvironmentUse { is_live, opaque, has_teardown });
        }
    }
    let others = findings.conditions.into_iter().filter(|condition| condition != "require");
    config.resolve.export_conditions = ["require".into()].into_iter().chain(others).collect();
    let live = (findings.is_live && needs_node.is_none()).then_some(module);
    Ok(TestEnvironment { name, needs_node, live })
}
