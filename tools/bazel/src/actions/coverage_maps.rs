//! `argus-bundle coverage-maps`: what there is to count in the files that `collectCoverageFrom`
//! selects, whether or not a test loads them.

use std::{collections::BTreeMap, path::PathBuf};

use argus_bundle::{Compiling, Remembered, Server};
use argus_config::{SavedConfig, covered_among};
use argus_core::{
    config::ProjectConfig,
    coverage::RequiredCoverage,
    engine::EngineKind,
    ports::{Activity, Preprocessor},
};
use argus_files::{Store, write_format};
use clap::Args;

use super::{
    configs::merge_configs,
    node_tools::{Context, NodeArgs, NodeTools},
    trees::{TreeArgs, Trees},
};
use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::ActionError,
};

#[derive(Args)]
#[command(mut_arg("inputs", |arg| arg.required(true)))]
pub struct CoverageMapsArgs {
    #[command(flatten)]
    trees: TreeArgs,
    #[command(flatten)]
    node: NodeArgs,
    /// A JSON object of variables for the tools that run in Node.
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<BTreeMap<String, String>>(text))]
    env: BTreeMap<String, String>,
    /// A config as `argus --showConfig` prints it. A later one adds to those before it.
    #[arg(long, value_name = "FILE", required = true)]
    config: Vec<PathBuf>,
    /// Where to write the maps.
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

/// Gives the warnings to print.
pub(super) fn run(
    arguments: &CoverageMapsArgs,
    store: &Store,
    action: &ActionInputs,
) -> Result<String, ActionError> {
    let trees = Trees::open(&arguments.trees, action, |_| {})?;
    let declared = trees.declared.as_ref().expect("clap requires a manifest");
    let configs: Vec<_> = arguments.config.iter().map(|path| action.base.join(path)).collect();
    let SavedConfig { config, extras } = &merge_configs(&configs, &*trees.sources)?;
    let context = Context { config, env: &arguments.env, sources: &*trees.sources, action, store };
    let tools = extras.plan.as_ref().map(|plan| NodeTools::new(plan, &arguments.node, context));
    let tools = tools.transpose()?;
    // The maps are of the source, and so the same for both engines.
    let compiling = Compiling {
        engine: EngineKind::Legacy,
        coverage: true,
        preprocessor: tools.as_ref().map(|tools| tools as &dyn Preprocessor),
        workers: 0,
        activity: &Activity::default(),
    };
    let replays = trees.replay(&extras.detours.clone().unwrap_or_default(), config);
    let sources = trees.sources(config, &replays, store);
    let server = Server::new(sources, compiling, &[], Remembered::default());
    trees.check_archives()?;
    let mut warnings = String::new();
    let required = required_coverage(&server?, config, declared, &mut warnings)?;
    // Such a file has no map, and a report without it would look better than it is.
    if let Some((name, why)) = tools.and_then(|tools| tools.failures.lock().unwrap().pop_first()) {
        return Err(ActionError::Unmeasured { name, why });
    }
    write_format(&action.base.join(&arguments.output), &required)?;
    Ok(warnings)
}

pub(super) fn required_coverage(
    server: &Server<'_>,
    config: &ProjectConfig,
    declared: &DeclaredTree,
    warnings: &mut String,
) -> Result<RequiredCoverage, ActionError> {
    let names = covered_among(config, &declared.file_names().cloned().collect::<Vec<_>>())?;
    let maps = server.coverage_maps_of(&names, &mut |warning| warnings.extend([warning, "\n"]));
    Ok(RequiredCoverage { maps })
}
