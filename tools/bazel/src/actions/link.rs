//! `argus-bundle link`: writes a prelude and its map, bundles for a prelude, or both.

use std::{collections::BTreeMap, mem, path::PathBuf};

use argus_bundle::{
    Compiling, Delivery, FileSession, PreludeIndex, Program, Server, write_prelude,
};
use argus_config::{Detours, Plan, SavedConfig};
use argus_core::{
    config::ProjectConfig,
    digest::Digest,
    engine::EngineKind,
    names,
    ports::{Activity, Cancel, Preprocessor, Session},
    program::TestBundle,
};
use argus_files::{Store, read_format, write_atomic, write_format};
use argus_run_one::identify_vm;
use clap::{ArgGroup, Args};

use super::{
    configs::{HOW_TO_SAVE, changed_origins, merge_configs, read_json},
    coverage_maps::required_coverage,
    gaps::Gaps,
    installed_paths::in_layout,
    last_link::{LastLink, own_imports, shape_of},
    node_tools::{Context, NodeArgs, NodeTools},
    pin::pinned_release,
    prelude_map::PreludeMap,
    reserve::reserve_of,
    saved_app,
    trees::{TreeArgs, Trees},
};
use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::ActionError,
};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Contents {
    /// The framework and the packages, so that an edit changes only the bundles that hold it.
    ThirdParty,
    /// Every module, so that no VM parses any.
    All,
}

#[derive(Args)]
#[command(group(ArgGroup::new("sources").args(["root", "inputs"]).required(true)))]
#[command(group(ArgGroup::new("packages").args(["runtime", "runtime_inputs"]).required(true)))]
pub struct LinkArgs {
    #[command(flatten)]
    trees: TreeArgs,
    #[command(flatten)]
    node: NodeArgs,
    /// A JSON object of variables for the tools that run in Node.
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,
    /// The VM that will run the tests, to warn if it is not the one that the app ships.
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
    /// Compile the project's own app modules as Metro's release build does.
    #[arg(long, conflicts_with = "shared_map")]
    release: bool,
    /// Where to write the coverage maps of the inputs that collectCoverageFrom selects.
    #[arg(long, value_name = "FILE", requires_all = ["coverage", "inputs"])]
    coverage_maps_output: Option<PathBuf>,
    /// Where to write what was looked for and is not declared, for `check`.
    #[arg(long, value_name = "FILE", requires = "inputs")]
    gaps_output: Option<PathBuf>,
    /// Which modules go in the prelude.
    #[arg(long, value_enum, default_value = "third-party")]
    prelude: Contents,
    /// A file for the prelude to hold, by its path from the root, whether or not a test needs it.
    #[arg(long, value_name = "NAME")]
    import: Vec<String>,
    /// Where to write the prelude's source.
    #[arg(long, value_name = "FILE", required_unless_present = "shared_map")]
    prelude_output: Option<PathBuf>,
    /// Where to write the prelude's map.
    #[arg(long, value_name = "FILE", required_unless_present = "shared_map")]
    map_output: Option<PathBuf>,
    /// Where to write what Node made of the files, for --shared-node-outputs.
    #[arg(long, value_name = "FILE")]
    node_outputs: Option<PathBuf>,
    /// The map of another link's prelude. The bundles are for that prelude and its config.
    /// Give --config too, for the app.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["env_file", "import", "prelude_output", "map_output"])]
    shared_map: Option<PathBuf>,
    /// The --node-outputs of that link.
    #[arg(long, value_name = "FILE", requires = "shared_map")]
    shared_node_outputs: Option<PathBuf>,
    /// A test file, by its path from the root.
    #[arg(long, value_name = "NAME", required_unless_present = "node_outputs")]
    test: Vec<String>,
    /// Where to write a bundle: one for each --test, in the same order.
    #[arg(long, value_name = "FILE")]
    bundle_output: Vec<PathBuf>,
}

/// What the flags or a shared prelude say of the project.
struct Settings {
    config: ProjectConfig,
    plan: Option<Plan>,
    detours: Detours,
    env: BTreeMap<String, String>,
}

/// Gives the warnings to print.
pub(super) fn run(
    arguments: &LinkArgs,
    store: &Store,
    action: &ActionInputs,
) -> Result<String, ActionError> {
    if arguments.test.len() != arguments.bundle_output.len() {
        return Err(ActionError::Usage("give one --bundle-output for each --test".into()));
    }
    // Only a worker is told the digests of its inputs.
    let output = arguments.gaps_output.as_ref().filter(|_| !action.digests.is_empty());
    let key = output.map(|path| Digest::of_json(&("last link", path)));
    let last = key.and_then(|key| store.get(key));
    match link(arguments, store, action, key, last)? {
        Some(warnings) => Ok(warnings),
        None => link(arguments, store, action, key, None).map(Option::unwrap_or_default),
    }
}

/// Keeps what it learns under `key`. It gives `None` if it has started from `last` and an import has
/// changed, since it then cannot tell what a link from scratch would miss.
fn link(
    arguments: &LinkArgs,
    store: &Store,
    action: &ActionInputs,
    key: Option<Digest>,
    last: Option<LastLink>,
) -> Result<Option<String>, ActionError> {
    let at = |path: &PathBuf| action.base.join(path);
    let trees = Trees::open(&arguments.trees, action, |_| {})?;
    let LinkArgs { engine, coverage, release, .. } = *arguments;
    let flags = (engine, coverage, release, &arguments.import, &arguments.test);
    let shape =
        trees.declared.as_ref().map(|tree| shape_of(tree, action, &flags)).unwrap_or_default();
    let mut last = last.filter(|last| last.shape == shape);
    let configs: Vec<_> = arguments.config.iter().map(at).collect();
    let mut saved = merge_configs(&configs, &*trees.sources)?;
    let app = saved.extras.app.take().unwrap_or_default();
    let (settings, shared) = match &arguments.shared_map {
        Some(path) => {
            let PreludeMap { config, plan, detours, env, index, .. } = read_format(&at(path))?;
            (Settings { config, plan, detours, env }, Some(index))
        }
        None => (own_settings(arguments, saved, &trees, action)?, None),
    };
    let Settings { config, plan, detours, env } = &settings;
    let context = Context { config, env, sources: &*trees.sources, action, store };
    let tools =
        plan.as_ref().map(|plan| NodeTools::new(plan, &arguments.node, context)).transpose()?;
    if let (Some(tools), Some(path)) = (&tools, &arguments.shared_node_outputs) {
        *tools.outputs.lock().unwrap() = read_json(&at(path))?;
    }

    let tests: Vec<_> = arguments.test.iter().map(|test| names::join("", test)).collect();
    let preprocessor = tools.as_ref().map(|tools| tools as &dyn Preprocessor);
    let compiling =
        Compiling { engine, coverage, preprocessor, workers: 0, activity: &Activity::default() };
    let replays = trees.replay(detours, config);
    let remembered = last.as_mut().map(|it| mem::take(&mut it.remembered)).unwrap_or_default();
    let server = Server::new(trees.sources(config, &replays, store), compiling, &tests, remembered);
    trees.check_archives()?;
    let mut server = server?;
    saved_app::give(&mut server, app, &tests);
    let index = match shared {
        Some(index) => index,
        None => write_own_prelude(arguments, &server, &tests, &settings, action)?,
    };

    let pin_for = |test: &str| pinned_release(&*trees.sources, engine, &[&config.root_dir, test]);
    let program = Program::new(&server, &index, Delivery::Sealed);
    for (test, output) in tests.iter().zip(&arguments.bundle_output) {
        let mut bundle = seal(&server, &program, &index, test, trees.declared.as_deref())?;
        bundle.pinned_release = pin_for(test);
        // A folder goes as it was given, and run-one finds where that is.
        if let Some(root) = &arguments.trees.root {
            bundle.project.root = root.to_string_lossy().into_owned();
        }
        write_format(&at(output), &bundle)?;
    }
    let mut warnings = String::new();
    if let (Some(output), Some(declared)) = (&arguments.coverage_maps_output, &trees.declared) {
        write_format(&at(output), &required_coverage(&server, config, declared, &mut warnings)?)?;
    }
    trees.check_archives()?;
    if let Some(path) = &arguments.node_outputs {
        let outputs = tools.as_ref().map(|tools| tools.outputs.lock().unwrap().clone());
        let json = serde_json::to_string(&outputs.unwrap_or_default());
        write_atomic(&at(path), json.expect("it has string keys only"))?;
    }
    if let (Some(output), Some(declared)) = (&arguments.gaps_output, &trees.declared) {
        let own_imports = own_imports(&server);
        let missed = match last {
            Some(last) if last.own_imports != own_imports => return Ok(None),
            Some(last) => last.missed,
            None => {
                let (missed, mut remembered) = (declared.take_looks().missed, server.remember());
                let asked =
                    tools.as_ref().map(|it| it.asked.lock().unwrap().clone()).unwrap_or_default();
                remembered.retain(|name| !names::is_first_party(name) && !asked.contains(name));
                let link = LastLink { shape, own_imports, missed, remembered };
                key.inspect(|key| store.put(*key, &link));
                link.missed
            }
        };
        let gaps = Gaps {
            missed,
            mocks: mocks_of(&server),
            without_node: tools.as_ref().map(NodeTools::refused).unwrap_or_default(),
        };
        write_atomic(&at(output), serde_json::json!(gaps).to_string())?;
    }

    let vm = arguments.hermes.as_ref().and_then(|path| identify_vm(&at(path)).ok());
    let warning = vm.and_then(|mut vm| {
        vm.info.pinned_release = pin_for(tests.first().map_or("", String::as_str));
        argus_core::pins::stand_in_warning(&vm.info)
    });
    warnings.extend(warning.map(|warning| format!("warning: {warning}\n")));
    Ok(Some(warnings))
}

fn mocks_of(server: &Server<'_>) -> Vec<String> {
    server.definitions.linker.resolver.package_mocks().values().cloned().collect()
}

fn own_settings(
    arguments: &LinkArgs,
    mut saved: SavedConfig,
    trees: &Trees,
    action: &ActionInputs,
) -> Result<Settings, ActionError> {
    saved.config.transform.is_release = arguments.release;
    if let Some(name) = changed_origins(&saved, &*trees.sources, |_| false).first() {
        let reason = format!("{name} has changed since the config was saved. {HOW_TO_SAVE}");
        return Err(ActionError::Usage(reason));
    }
    let env = arguments.env_file.as_ref().map(|path| read_json(&action.base.join(path)));
    let env = env.transpose()?.unwrap_or_default();
    let detours = saved.extras.detours.unwrap_or_default();
    Ok(Settings { config: saved.config, plan: saved.extras.plan, detours, env })
}

/// The bundle of a test file: all the answers that it can be seen to need.
fn seal(
    server: &Server<'_>,
    program: &Program<'_>,
    index: &PreludeIndex,
    test: &str,
    declared: Option<&DeclaredTree>,
) -> Result<TestBundle, ActionError> {
    let cancel = Cancel::default();
    let mut session = FileSession::new(program, test, Vec::new(), &cancel);
    let answers = session.foresee()?;
    let modules = server.compile_reachable(&[test.into()]);
    let users = modules.iter().filter(|module| module.linkage.uses_node_globals);
    let app_importers =
        users.filter_map(|it| Some((it.name.clone(), session.app_importer(&it.name)?)));
    let resolver = &server.definitions.linker.resolver;
    Ok(TestBundle {
        path: test.into(),
        project: server.project.clone(),
        pinned_release: None,
        placeholder: index.placeholder,
        sources: program.sources_of(&answers),
        answers,
        app_importers: app_importers.collect(),
        standings: saved_app::standings(server, test, &modules),
        reserve: declared.map(|tree| reserve_of(resolver, tree, &modules)).unwrap_or_default(),
    })
}

fn write_own_prelude(
    arguments: &LinkArgs,
    server: &Server<'_>,
    tests: &[String],
    settings: &Settings,
    action: &ActionInputs,
) -> Result<PreludeIndex, ActionError> {
    let at = |path: &Option<PathBuf>| action.base.join(path.as_ref().expect("clap requires it"));
    let resolver = &server.definitions.linker.resolver;
    let mut starts = tests.to_vec();
    for name in &arguments.import {
        let path = in_layout(name, &*resolver.tree);
        let missing = |_| {
            ActionError::Usage(format!(
                "`imports` has {name}, which nothing in `deps` provides. Run `argus sync`."
            ))
        };
        starts.push(resolver.resolve("package.json", &format!("./{path}")).map_err(missing)?);
    }
    let mut held = server.compile_reachable(&starts);
    held.retain(|module| {
        arguments.prelude == Contents::All || !names::is_first_party(&module.name)
    });

    let (source, index) = write_prelude(&server.definitions, held);
    write_atomic(&at(&arguments.prelude_output), source)?;
    let map = PreludeMap {
        sources: Program::new(server, &index, Delivery::Sealed).prelude_sources(),
        index,
        config: settings.config.clone(),
        plan: settings.plan.clone(),
        detours: settings.detours.clone(),
        env: settings.env.clone(),
        mocks: mocks_of(server),
        engine: arguments.engine,
        coverage: arguments.coverage,
        tree_args: arguments.trees.clone(),
    };
    write_format(&at(&arguments.map_output), &map)?;
    Ok(map.index)
}
