//! Jest's `transform`, as a [`Plan`]. swc stands in for the compilers that Argus knows, the asset
//! transformers of React Native and Expo become rules, and any other transformer runs for real.

use std::path::Path;

use argus_core::{
    config::{AssetExports, AssetRule, ProjectConfig, SyntaxConfig},
    pattern::PathPatterns,
    syntax::Rewrite,
};
use argus_node::protocol::{DeriveAssetRule, IsBabelJest};
use serde_json::{Map, Value, json};

use crate::{
    ConfigError, babel,
    options::Options,
    paths::{self, Portable},
    plan::{Plan, Route, Transformer, Treatment},
    reader::Reader,
    tsconfig,
};

const DEFAULT_PATTERN: &str = r"\.[jt]sx?$";
const CODE_SAMPLES: [&str; 4] = ["a.js", "a.jsx", "a.ts", "a.tsx"];
const TYPESCRIPT_COMPILERS: [&str; 6] = [
    "ts-jest",
    "@swc/jest",
    "@swc-node/jest",
    "@sucrase/jest-plugin",
    "esbuild-jest",
    "jest-esbuild",
];
/// With one of these options, a compiler does more than to remove types.
const OPTIONS_THAT_ADD_TRANSFORMS: [&str; 4] =
    ["/astTransformers", "/babelConfig", "/stringifyContentPathRegex", "/jsc/experimental/plugins"];
const ASSET_TRANSFORMERS: [&str; 3] = [
    "react-native/jest/assetFileTransformer",
    "@react-native/jest-preset/jest/assetFileTransformer",
    "jest-expo/src/preset/assetFileTransformer",
];
const OPTIONS_FOR_TRANSFORMERS: [&str; 5] =
    ["globals", "haste", "moduleFileExtensions", "testMatch", "testRegex"];

/// Call it before the options are taken.
pub(super) fn start_plan(reader: &Reader, options: &Options, folder: &Path) -> Plan {
    let given = OPTIONS_FOR_TRANSFORMERS.iter().filter_map(|&option| {
        Some((option.to_owned(), Portable(folder).value(options.values.get(option)?)))
    });
    Plan {
        jest_options: given.collect(),
        plugin_choices: reader.argus.babel_plugins.clone(),
        distrusts_swc: reader.distrusts_swc,
        ..Plan::default()
    }
}

pub(super) fn take(
    reader: &mut Reader,
    options: &mut Options,
    folder: &Path,
    plan: &mut Plan,
    config: &mut ProjectConfig,
) -> Result<(), ConfigError> {
    let portable = Portable(folder);
    let ignored = options.list("transformIgnorePatterns")?;
    let ignored = ignored.unwrap_or_else(|| vec!["/node_modules/".into()]);
    config.transform.ignore_patterns = ignored.iter().map(|it| portable.pattern(it)).collect();
    PathPatterns::new(&config.transform.ignore_patterns, "")
        .map_err(|error| options.invalid("transformIgnorePatterns", &error))?;

    let entries = options.take::<Map<String, Value>>("transform")?;
    let entries = entries
        .unwrap_or_else(|| [(DEFAULT_PATTERN.into(), "babel-jest".into())].into_iter().collect());
    for (pattern, entry) in entries {
        let pattern = portable.pattern(&pattern);
        let files = PathPatterns::new(std::slice::from_ref(&pattern), &config.root_dir)
            .map_err(|error| options.invalid("transform", &error))?;
        let Some(module) = entry.as_str().or_else(|| entry[0].as_str()) else {
            return Err(options.invalid("transform", &format!("{entry} does not name a module")));
        };
        let transformer = Transformer {
            module: portable.specifier(module),
            options: entry.get(1).map_or_else(|| json!({}), |given| portable.value(given)),
        };
        if let Some(exports) = asset_exports(reader, folder, &transformer, plan)? {
            config.transform.assets.push(AssetRule { pattern: unclaimed(plan, pattern), exports });
            continue;
        }
        if reader.checkout.is_some() && checks_types(&transformer, plan) {
            let reason = "`ts-jest` checks types, and a build action shows it one file at a time; \
                          set its `diagnostics` to false, and run `tsc` in a target of its own";
            return Err(options.invalid("transform", &reason));
        }
        let takes_code = CODE_SAMPLES.iter().any(|name| files.is_match(name));
        let subject = format!("the transformer {}", transformer.module);
        let request = IsBabelJest { tool: plan.tool(&transformer, folder) };
        let treatment = if only_removes_types(&transformer, plan) {
            Treatment::Swc(typescript_syntax(reader, folder, &transformer, plan)?)
        } else if is_module(&transformer, "babel-jest")
            || takes_code && reader.ask(&subject, &request)?
        {
            Treatment::Babel(babel::configure(reader, folder, &transformer, plan, config)?)
        } else {
            Treatment::Run
        };
        plan.routes.push(Route { pattern, transformer, treatment });
    }
    config.transform.syntax = project_syntax(plan);
    Ok(())
}

/// What holds for the files that no route says more of, and for all where Node does not run.
fn project_syntax(plan: &Plan) -> SyntaxConfig {
    let of_babel = plan.routes.iter().find_map(|route| match &route.treatment {
        Treatment::Babel(profiles) => profiles.own.syntax.clone(),
        _ => None,
    });
    let of_typescript = plan.routes.iter().find_map(|route| match &route.treatment {
        Treatment::Swc(syntax) => Some(syntax.clone()),
        _ => None,
    });
    match (of_babel, of_typescript) {
        (Some(syntax), Some(SyntaxConfig { assign_typescript_fields, .. })) => {
            // Babel refuses much in TypeScript files that it never gets.
            SyntaxConfig { assign_typescript_fields, refused: [].into(), ..syntax }
        }
        (of_babel, of_typescript) => of_babel.or(of_typescript).unwrap_or_default(),
    }
}

/// `pattern`, less the files of the transformers so far: Jest gives a file to the first match.
fn unclaimed(plan: &Plan, pattern: String) -> String {
    let running = plan.routes.iter().filter(|route| matches!(route.treatment, Treatment::Run));
    let claimed: Vec<_> = running.map(|route| route.pattern.as_str()).collect();
    if claimed.is_empty() {
        pattern
    } else {
        format!("^(?!.*(?:{})).*(?:{pattern})", claimed.join("|"))
    }
}

fn is_module(transformer: &Transformer, name: &str) -> bool {
    let inside = transformer.module.rsplit("node_modules/").next().unwrap_or_default();
    inside.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.']))
}

/// An option of the transformer. Older releases of `ts-jest` take theirs from `globals`.
fn option<'a>(transformer: &'a Transformer, plan: &'a Plan, pointer: &str) -> Option<&'a Value> {
    let in_globals = || plan.jest_options.get("globals")?.get("ts-jest")?.pointer(pointer);
    transformer.options.pointer(pointer).or_else(in_globals)
}

fn checks_types(transformer: &Transformer, plan: &Plan) -> bool {
    let is =
        |pointer, value: bool| option(transformer, plan, pointer).is_some_and(|it| *it == value);
    is_module(transformer, "ts-jest")
        && !is("/diagnostics", false)
        && !is("/diagnostics/warnOnly", true)
        && !is("/isolatedModules", true)
}

fn only_removes_types(transformer: &Transformer, plan: &Plan) -> bool {
    let is_set = |pointer: &&str| option(transformer, plan, pointer).is_some_and(|it| *it != false);
    TYPESCRIPT_COMPILERS.iter().any(|name| is_module(transformer, name))
        && !checks_types(transformer, plan)
        && !OPTIONS_THAT_ADD_TRANSFORMS.iter().any(is_set)
}

fn typescript_syntax(
    reader: &mut Reader,
    folder: &Path,
    transformer: &Transformer,
    plan: &Plan,
) -> Result<SyntaxConfig, ConfigError> {
    let named = option(transformer, plan, "/tsconfig").and_then(Value::as_str);
    let mut syntax = SyntaxConfig::default();
    syntax.rewrites.insert(Rewrite::HoistMocksAlone);
    tsconfig::apply(
        reader,
        &paths::absolute(folder, named.unwrap_or("tsconfig.json")),
        &mut syntax,
    )?;
    Ok(syntax)
}

fn asset_exports(
    reader: &mut Reader,
    folder: &Path,
    transformer: &Transformer,
    plan: &Plan,
) -> Result<Option<AssetExports>, ConfigError> {
    if !ASSET_TRANSFORMERS.iter().any(|name| is_module(transformer, name)) {
        return Ok(None);
    }
    let subject = format!("the transformer {}", transformer.module);
    Ok(match reader.ask(&subject, &DeriveAssetRule { tool: plan.tool(transformer, folder) })? {
        Some(AssetExports::TestUriFrom(from)) => {
            Some(AssetExports::TestUriFrom(paths::name(folder, Path::new(&from))))
        }
        other => other,
    })
}
