//! `argus-bundle answer`: adds to a bundle what its test asked for. A test action runs it between
//! two runs of the file, and it sees only that action's declared inputs.

use std::path::PathBuf;

use argus_core::{ports::Preprocessor, program::TestBundle, request::Request};
use argus_files::{Store, read_format, read_text, write_format};
use clap::Args;

use super::{
    node_tools::{Context, NodeArgs, NodeTools},
    prelude_map::PreludeMap,
    trees::{TreeArgs, Trees},
};
use crate::{
    declared_tree::ActionInputs,
    error::BundleError,
    graph::{Graph, Record, Remembered},
    javascript::text_as_bytes,
    link::{Linker, answer_misses},
};

#[derive(Args)]
pub struct AnswerArgs {
    // A tree that no flag names is where `link` found it.
    #[command(flatten)]
    trees: TreeArgs,
    #[command(flatten)]
    node: NodeArgs,
    /// The folder from which the paths in a manifest start.
    #[arg(long, value_name = "DIR")]
    base: Option<PathBuf>,
    /// The map that `link` wrote.
    #[arg(long, value_name = "FILE")]
    prelude_map: PathBuf,
    /// The bundle that ran.
    #[arg(long, value_name = "FILE")]
    bundle: PathBuf,
    /// For each run of the file so far, the requests that had no answer, as JSON.
    #[arg(long, value_name = "FILE")]
    misses: PathBuf,
    /// Where to write the bundle with the answers.
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

pub(super) fn run(
    arguments: &AnswerArgs,
    store: &Store,
    action: &ActionInputs,
) -> Result<(), BundleError> {
    let at = |path: &PathBuf| action.base.join(path);
    let PreludeMap { index, mut config, plan, env, engine, coverage, tree_args, .. } =
        read_format(&at(&arguments.prelude_map))?;
    let mut bundle: TestBundle = read_format(&at(&arguments.bundle))?;
    let misses: Vec<Vec<Request>> = serde_json::from_str(&read_text(&at(&arguments.misses))?)
        .map_err(|error| BundleError::Usage(format!("{}: {error}", arguments.misses.display())))?;

    let reserved = bundle.reserve.iter().map(|(name, text)| (name.clone(), text_as_bytes(text)));
    let bundled = bundle.map.modules.iter();
    let bundled = bundled.filter_map(|it| Some((it.name.clone(), it.source.clone()?.into_bytes())));
    let base = arguments.base.as_ref().map_or_else(|| action.base.clone(), at);
    let action = ActionInputs { base, are_of_running_test: true, ..action.clone() };
    let trees =
        Trees::open(&arguments.trees.clone().or(tree_args), &action, reserved.chain(bundled))?;

    // The harness is in the program already, and its files need not be inputs of this action.
    config.setup_files.clear();
    config.setup_files_after_env.clear();
    config.snapshot_serializers.clear();
    let linked = index.held_names().chain(bundle.map.modules.iter().map(|module| &module.name));
    let records = linked.map(|name| (name.clone(), Record::linked_already(name))).collect();
    let remembered = Remembered { records, ..Remembered::default() };
    let context =
        Context { config: &config, env: &env, sources: &*trees.sources, action: &action, store };
    let tools =
        plan.as_ref().map(|plan| NodeTools::new(plan, &arguments.node, context)).transpose()?;
    let preprocessor = tools.as_ref().map(|tools| tools as &dyn Preprocessor);
    let graph = Graph::crawl(
        trees.sources(&config, engine, coverage, preprocessor, store),
        &[],
        remembered,
    )?;
    answer_misses(&Linker::new(&graph, index), &mut bundle, &misses);
    trees.check_archives()?;
    Ok(write_format(&at(&arguments.output), &bundle)?)
}
