//! `argus-bundle link`: writes a suite's prelude, its map and its bundles.

use std::path::PathBuf;

use argus_core::{config::ProjectConfig, coverage::RequiredCoverage, engine::EngineKind, names};
use argus_files::{Store, write_atomic, write_format};
use clap::{ArgGroup, Args};

use super::{
    configs::merge_configs,
    prelude_map::PreludeMap,
    rehearsal::rehearse,
    reserve::reserve_of,
    trees::{TreeArgs, Trees},
};
use crate::{
    coverage::Covered,
    declared_tree::{ActionInputs, DeclaredTree},
    error::BundleError,
    graph::{Graph, Records},
    link::{Contents, Linker, add_answers, bundle_of, write_prelude},
};

#[derive(Args)]
#[command(group(ArgGroup::new("sources").args(["root", "inputs"]).required(true)))]
#[command(group(ArgGroup::new("packages").args(["runtime", "runtime_inputs"]).required(true)))]
pub struct LinkArgs {
    #[command(flatten)]
    trees: TreeArgs,
    /// A VM on which to try the presets' setup files, so that no test has to ask for what they load.
    #[arg(long, value_name = "PATH")]
    hermes: Option<PathBuf>,
    /// The engine to lower for: legacy or v1.
    #[arg(long)]
    engine: EngineKind,
    /// A config as `argus --showConfig` prints it. A later one adds to those before it.
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Instrument the project's own modules.
    #[arg(long)]
    coverage: bool,
    /// Where to write the coverage maps of the inputs that collectCoverageFrom selects.
    #[arg(long, value_name = "FILE", requires_all = ["coverage", "inputs"])]
    coverage_maps_output: Option<PathBuf>,
    /// Which modules go in the prelude.
    #[arg(long, value_enum, default_value = "third-party")]
    prelude: Contents,
    /// Where to write the prelude's source.
    #[arg(long, value_name = "FILE")]
    prelude_output: PathBuf,
    /// Where to write the prelude's map.
    #[arg(long, value_name = "FILE")]
    map_output: PathBuf,
    /// A test file, by its path from the root.
    #[arg(long, value_name = "NAME", required = true)]
    test: Vec<String>,
    /// Where to write a bundle: one for each --test, in the same order.
    #[arg(long, value_name = "FILE", required = true)]
    bundle_output: Vec<PathBuf>,
}

pub(super) fn run(
    arguments: &LinkArgs,
    store: &Store,
    action: &ActionInputs,
) -> Result<(), BundleError> {
    if arguments.test.len() != arguments.bundle_output.len() {
        return Err(BundleError::Usage("give one --bundle-output for each --test".into()));
    }
    let at = |path: &PathBuf| action.base.join(path);
    let config = merge_configs(&arguments.config.iter().map(at).collect::<Vec<_>>())?;
    let LinkArgs { engine, coverage, .. } = *arguments;
    let trees = Trees::open(&arguments.trees, action, [])?;
    let tests: Vec<_> = arguments.test.iter().map(|test| names::join("", test)).collect();
    let crawled =
        Graph::crawl(trees.suite(&config, engine, coverage, store), &tests, Records::new());
    trees.check_archives()?;
    let graph = crawled?;
    let requests = match &arguments.hermes {
        Some(hermes) => rehearse(&graph, &at(hermes))?,
        None => Vec::new(),
    };
    graph.answer(&requests);
    trees.check_archives()?;

    let (source, index) = write_prelude(&graph, arguments.prelude);
    let linker = Linker::new(&graph, index.clone());
    write_atomic(&at(&arguments.prelude_output), source)?;
    let modules = linker.prelude_modules(|_, _, _| true);
    let tree_args = arguments.trees.clone();
    let map = PreludeMap { modules, index, config: config.clone(), engine, coverage, tree_args };
    write_format(&at(&arguments.map_output), &map)?;
    for (test, output) in tests.iter().zip(&arguments.bundle_output) {
        let mut bundle = bundle_of(&linker, Some(test));
        add_answers(&linker, &mut bundle, &requests);
        if let Some(declared) = &trees.declared {
            bundle.reserve = reserve_of(&graph, declared, test);
        }
        write_format(&at(output), &bundle)?;
    }
    if let (Some(output), Some(declared)) = (&arguments.coverage_maps_output, &trees.declared) {
        write_format(&at(output), &required_coverage(&graph, &config, declared)?)?;
    }
    Ok(())
}

fn required_coverage(
    graph: &Graph<'_>,
    config: &ProjectConfig,
    declared: &DeclaredTree,
) -> Result<RequiredCoverage, BundleError> {
    let covered = Covered::new(config)?;
    let is_asked_for = !config.coverage.collect_coverage_from.is_empty();
    let names = declared.file_names().filter(|name| is_asked_for && covered.includes(name));
    let map_of = |name: &String| {
        Some((name.clone(), graph.crawler.loader.load(name).code.module.coverage.clone()?))
    };
    Ok(RequiredCoverage { maps: names.filter_map(map_of).collect() })
}
