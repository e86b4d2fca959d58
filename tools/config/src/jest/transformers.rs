//! Jest's `transform`. swc stands in for the compilers. A transformer of other files becomes an
//! asset rule when its output can be foreseen, and is run for each file when it cannot.

use std::path::Path;

use argus_core::{
    config::{AssetExports, AssetRule, ProjectConfig},
    pattern::PathPatterns,
};
use serde_json::{Map, Value, json};

use crate::{
    ConfigError, babel,
    options::Options,
    paths::{self, Portable},
    preprocess::{Plan, Transformer},
    reader::Reader,
    tsconfig,
};

const DEFAULT_PATTERN: &str = r"\.[jt]sx?$";
const BABEL: [&str; 2] = ["babel-jest", "react-native/jest/preprocessor"];
const TYPESCRIPT_COMPILERS: [&str; 6] = [
    "ts-jest",
    "@swc/jest",
    "@swc-node/jest",
    "@sucrase/jest-plugin",
    "esbuild-jest",
    "jest-esbuild",
];

pub(super) fn take(
    reader: &mut Reader,
    options: &mut Options,
    folder: &Path,
    config: &mut ProjectConfig,
) -> Result<Plan, ConfigError> {
    let portable = Portable(folder);
    let mut plan = Plan::new(folder);
    let ignored = options.list("transformIgnorePatterns")?;
    let ignored = ignored.unwrap_or_else(|| vec!["/node_modules/".into()]);
    let ignored: Vec<_> = ignored.iter().map(|pattern| portable.pattern(pattern)).collect();
    plan.ignored = PathPatterns::new(&ignored, &config.root_dir)
        .map_err(|error| options.invalid("transformIgnorePatterns", &error))?;

    let entries = options.take::<Map<String, Value>>("transform")?;
    let entries = entries
        .unwrap_or_else(|| [(DEFAULT_PATTERN.into(), BABEL[0].into())].into_iter().collect());
    let mut babel_options = None;
    for (pattern, entry) in entries {
        let pattern = portable.pattern(&pattern);
        let files = PathPatterns::new(std::slice::from_ref(&pattern), &config.root_dir)
            .map_err(|error| options.invalid("transform", &error))?;
        let Some(module) = entry.as_str().or_else(|| entry[0].as_str()) else {
            return Err(options.invalid("transform", &format!("{entry} does not name a module")));
        };
        let settings = entry.get(1).cloned().unwrap_or_else(|| json!({}));
        let shown = portable.specifier(module);
        if BABEL.iter().any(|name| is_module(module, name)) {
            // Expo adds an entry of its own after React Native's, and its options are the fuller.
            babel_options = Some(settings);
        } else if TYPESCRIPT_COMPILERS.iter().any(|name| is_module(module, name)) {
            tsconfig::apply(reader, folder, &mut config.transform.syntax)?;
        } else if ["a.js", "a.jsx", "a.ts", "a.tsx"].iter().any(|name| files.is_match(name)) {
            reader.warn(format!("`transform` ({shown}) is ignored: Argus compiles source itself"));
            babel_options.get_or_insert_with(|| json!({}));
        } else {
            let question = json!({
                "rootDir": folder.to_str(),
                "module": portable.for_node(module),
                "options": settings,
            });
            match asset_exports(reader, folder, &shown, &question, &pattern, &files)? {
                Some(exports) => {
                    let pattern = plan.unclaimed(pattern);
                    config.transform.assets.push(AssetRule { pattern, exports });
                }
                None => {
                    plan.transformers.push(Transformer { name: shown, pattern, files, question });
                }
            }
        }
    }
    if let Some(options) = babel_options {
        plan.babel = babel::configure(reader, folder, &options, config)?;
    }
    Ok(plan)
}

fn is_module(request: &str, name: &str) -> bool {
    let inside = request.rsplit("node_modules/").next().unwrap_or(request);
    inside.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.']))
}

fn asset_exports(
    reader: &mut Reader,
    folder: &Path,
    name: &str,
    transformer: &Value,
    pattern: &str,
    files: &PathPatterns,
) -> Result<Option<AssetExports>, ConfigError> {
    let mut words = pattern.split(|character: char| !character.is_ascii_alphanumeric());
    let extension = words.find(|word| !word.is_empty() && files.is_match(&format!("a.{word}")));
    let mut question = transformer.clone();
    question["ask"] = "assetExports".into();
    question["extension"] = extension.unwrap_or("png").into();
    let exports = reader.ask(&format!("the transformer {name}"), &question)?;
    Ok(match exports {
        Some(AssetExports::TestUriFrom(from)) => {
            Some(AssetExports::TestUriFrom(paths::name(folder, Path::new(&from))))
        }
        other => other,
    })
}
