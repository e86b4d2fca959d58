//! Jest's `resolver`.

use std::path::Path;

use argus_core::config::ProjectConfig;
use serde::Deserialize;
use serde_json::json;

use crate::{ConfigError, options::Options, paths::Portable, reader::Reader};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resolver {
    ignores_exports_of: Vec<String>,
    plain_modules: Vec<String>,
    has_own_rules: bool,
}

pub(super) fn take(
    reader: &mut Reader,
    options: &mut Options,
    folder: &Path,
    config: &mut ProjectConfig,
) -> Result<(), ConfigError> {
    let Some(name) = options.take::<String>("resolver")? else { return Ok(()) };
    let shown = Portable(folder).specifier(&name);
    let module = Portable(folder).for_node(&name);
    let question = json!({ "ask": "resolver", "rootDir": folder.to_str(), "module": module });
    match reader.ask::<Resolver>("it", &question) {
        Ok(resolver) => {
            let is_understood = !resolver.has_own_rules
                && resolver.ignores_exports_of.len() + resolver.plain_modules.len() > 0;
            if !is_understood {
                reader.warn(format!(
                    "`resolver` ({shown}) runs in Node, so its own rules cannot apply: write them \
                     as `moduleNameMapper`"
                ));
            }
            config.resolve.ignore_exports_of = resolver.ignores_exports_of;
            config.resolve.plain_modules = resolver.plain_modules;
        }
        Err(error) => reader.warn(format!("`resolver` ({shown}) is ignored: {error}")),
    }
    Ok(())
}
