//! `testEnvironment` names a module for Node. Argus cannot run it for each test, so it takes over
//! what that does to resolution and warns of the rest.

use std::path::Path;

use argus_core::config::ProjectConfig;
use serde::Deserialize;
use serde_json::json;

use crate::{ConfigError, TestEnvironment, options::Options, paths::Portable, reader::Reader};

#[derive(Deserialize)]
struct Environment {
    base: String,
    conditions: Vec<String>,
    changes: Vec<String>,
}

pub(super) fn take(
    reader: &mut Reader,
    options: &mut Options,
    folder: &Path,
    config: &mut ProjectConfig,
) -> Result<TestEnvironment, ConfigError> {
    let name = options.take("testEnvironment")?.unwrap_or_else(|| String::from("node"));
    let mut settings = options.nested("testEnvironmentOptions")?;
    let question = json!({
        "ask": "environment",
        "rootDir": folder.to_str(),
        "module": Portable(folder).for_node(&name),
        "options": settings.values,
    });
    let custom = settings.list("customExportConditions")?;
    let built_in = |base: &str, condition: &str| Environment {
        base: base.into(),
        conditions: custom.clone().unwrap_or_else(|| vec![condition.into()]),
        changes: Vec::new(),
    };
    let shown = Portable(folder).specifier(&name);
    let environment = match name.trim_start_matches("jest-environment-") {
        "node" => built_in("node", "node"),
        "jsdom" => built_in("jsdom", "browser"),
        _ => reader.ask("it", &question).unwrap_or_else(|error| {
            reader.warn(format!("`testEnvironment` ({shown}) is ignored: {error}"));
            built_in("node", "node")
        }),
    };
    if environment.base == "jsdom" {
        reader.warn(format!(
            "`testEnvironment` ({shown}) asks for a DOM, which Hermes does not have: tests that \
             use `document` will fail"
        ));
    } else if !environment.changes.is_empty() {
        reader.warn(format!(
            "`testEnvironment` ({shown}) runs in Node, so its {} cannot apply: move that code to \
             `setupFiles`",
            environment.changes.join(" and ")
        ));
    }
    for (option, _) in settings.remaining().filter(|(option, _)| *option != "globalsCleanup") {
        reader.warn(format!("`testEnvironmentOptions.{option}` is ignored: tests run on Hermes"));
    }
    let others = environment.conditions.into_iter().filter(|condition| condition != "require");
    config.resolve.export_conditions = ["require".into()].into_iter().chain(others).collect();
    Ok(TestEnvironment {
        name: shown,
        has_dom: environment.base == "jsdom",
        changes: environment.changes,
    })
}
