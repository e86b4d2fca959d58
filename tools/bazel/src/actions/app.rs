//! `argus-bundle app`: `argus check` in a copy of the declared files. It also fails when tests
//! have been told of another app, or of other answers of a custom resolver, than it finds.

use std::{
    collections::BTreeMap,
    io,
    path::{self, Path, PathBuf},
    sync::Mutex,
};

use argus_app::{Depth, Survey, Surveyor, imports_for_effect, saved_app_of};
use argus_bundle::{Compiling, DiskProject, Inputs};
use argus_config::{Detours, JestResolver, NodeSetup, SavedConfig, discover, reload_metro};
use argus_core::{
    app::App,
    digest::Digest,
    engine::Vm,
    format, names,
    options::Limits,
    ports::{
        Activity,
        resolver::{AppMetro, CustomResolver},
    },
    result::{Failure, FileResult, Outcome},
};
use argus_files::{ScratchFolder, Store, read_bytes, write_atomic};
use argus_resolve::{DiskTree, Linkage, Observations};
use argus_run_one::identify_vm;
use clap::Args;
use serde_json::json;

use super::{
    configs::{merge_configs, read_json},
    kept::Kept,
    mirror::Mirror,
    pin::pinned_release,
};
use crate::{
    declared_tree::{ActionInputs, ArchiveCache, DeclaredTree},
    error::ActionError,
};

/// With its copy and its cache kept, a check after an edit costs what it does under `argus`.
static COPIES: Kept<Mutex<Option<Copy>>> = Kept::new();

#[derive(Args)]
pub struct AppArgs {
    /// A manifest of the app's files and packages.
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,
    /// A manifest of the runtime packages.
    #[arg(long, value_name = "FILE")]
    runtime_inputs: PathBuf,
    /// A config as `argus --showConfig` prints it. A later one adds to those before it.
    #[arg(long, value_name = "FILE", required = true)]
    config: Vec<PathBuf>,
    /// A JSON object of the variables that the config sets.
    #[arg(long, value_name = "FILE")]
    env_file: PathBuf,
    /// The VM that runs the start-up.
    #[arg(long, value_name = "PATH")]
    hermes: PathBuf,
    /// The Node that runs Metro and Jest's resolver, if the project has either.
    #[arg(long, value_name = "PATH", default_value = "no-node-was-declared")]
    node: PathBuf,
    /// Where to write the results, for argus-aggregate.
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
}

struct Copy {
    project: Mirror,
    runtime: Mirror,
    cache: PathBuf,
    _folder: ScratchFolder,
}

impl Copy {
    fn new() -> io::Result<Self> {
        let folder = ScratchFolder::new()?;
        let top = folder.path().canonicalize()?;
        let [project, runtime] = ["project", "runtime"].map(|name| Mirror::new(top.join(name)));
        Ok(Self { project, runtime, cache: top.join("cache"), _folder: folder })
    }
}

pub(super) fn run(arguments: &AppArgs, action: &ActionInputs) -> Result<(), ActionError> {
    let at = |path: &PathBuf| path::absolute(action.base.join(path)).unwrap_or_default();
    let cannot_unpack = |source| ActionError::Unpack { folder: std::env::temp_dir(), source };
    let node = action.digests.get(&*arguments.node.to_string_lossy());
    let key = (!action.digests.is_empty()).then(|| Digest::of_json(&(&arguments.output, node)));
    let kept = key.and_then(|key| COPIES.find(key)).filter(|slot| !slot.is_poisoned());
    let kept = kept.unwrap_or_else(|| COPIES.replace(key));
    let mut slot = kept.lock().expect("a copy that has seen a panic is replaced");
    // An update that fails leaves no copy behind.
    let mut copy = slot.take().map_or_else(Copy::new, Ok).map_err(cannot_unpack)?;
    // These tarballs are read once, and would push out those that links need.
    let unshared = &ActionInputs { archives: ArchiveCache::default(), ..action.clone() };
    for (manifest, mirror) in
        [(&arguments.inputs, &mut copy.project), (&arguments.runtime_inputs, &mut copy.runtime)]
    {
        let tree = DeclaredTree::from_manifest(&at(manifest), names::VIRTUAL_ROOT, unshared)?;
        mirror.update(&tree).map_err(cannot_unpack)?;
        tree.check_archives()?;
    }
    let copy = slot.insert(copy);

    let root = &copy.project.root;
    let tree = DiskTree::open(root, Observations::default())?;
    let saved = merge_configs(&arguments.config.iter().map(at).collect::<Vec<_>>(), &tree)?;
    let mut vm = identify_vm(&at(&arguments.hermes))?;
    vm.info.pinned_release = pinned_release(&tree, vm.info.engine, &[&saved.config.root_dir]);
    let env: BTreeMap<_, _> = read_json(&at(&arguments.env_file))?;
    let node = NodeSetup { program: &at(&arguments.node), root, env: &env };
    for (index, result) in check(saved, copy, &vm, &node)?.iter().enumerate() {
        let text = json!(format::tagged(result)).to_string();
        let text = text.replace(&*root.to_string_lossy(), names::VIRTUAL_ROOT);
        write_atomic(&at(&arguments.output).join(format!("{index}.json")), text)?;
    }
    Ok(())
}

fn check(
    saved: SavedConfig,
    copy: &Copy,
    vm: &Vm,
    node: &NodeSetup,
) -> Result<Vec<FileResult>, ActionError> {
    let SavedConfig { mut config, extras } = saved;
    let (root, store) = (node.root, &Store::new(&copy.cache));
    let about_saved = |why: Option<String>| {
        let blank = FileResult::not_run("the saved app", None, &vm.info, Failure::default());
        let outcome = if why.is_some() { Outcome::Failed } else { Outcome::Passed };
        FileResult {
            outcome,
            errors: why.into_iter().map(Failure::from_message).collect(),
            ..blank
        }
    };
    let saved_apps = json!(config.apps);
    let metros: Vec<_> =
        config.apps.iter_mut().map(|app| reload_metro(root, app, node.program, store)).collect();
    if let Some(fault) = metros.iter().flatten().find_map(|metro| metro.fault.clone()) {
        let fix = "Metro needs `node = True` and its packages, which `argus sync` gives it.";
        return Ok(vec![about_saved(Some(format!("{fault}\n{fix}")))]);
    }
    let folder = PathBuf::from(names::absolute(&root.to_string_lossy(), &config.root_dir));
    let name = extras.detours.as_ref().and_then(|it| it.resolver.as_ref());
    let resolver = name
        .map(|it| JestResolver::start(&folder, node.program, node.env, store, it))
        .transpose()?;
    let metro = metros.first().and_then(Option::as_ref).filter(|_| config.app().metro.has_resolver);
    let (engine, activity) = (vm.info.engine, &Activity::default());
    let inputs = Inputs {
        root,
        runtime: &copy.runtime.root,
        config: &config,
        resolver: resolver.as_ref().map(|it| it as &dyn CustomResolver),
        metro_resolver: metro.map(|it| it as &dyn CustomResolver),
        compiling: Compiling { engine, coverage: false, preprocessor: None, workers: 0, activity },
        store,
    };
    let vm_digest =
        store.about_file("content", &vm.path, || read_bytes(&vm.path).map(Digest::of))?;
    let survey = |platform: &str, depth, without_entry: &[_]| -> Result<Vec<Survey>, _> {
        let surveyor =
            Surveyor { inputs, vm, vm_digest, depth, limits: Limits::DEFAULT, without_entry };
        let metros = metros.iter().map(|metro| metro.as_ref().map(|it| it as &dyn AppMetro));
        config
            .apps
            .iter()
            .zip(metros)
            .map(|(app, metro)| surveyor.survey(app, metro, platform))
            .collect()
    };

    let mut results = Vec::new();
    for platform in ["ios", "android"] {
        let with_entry =
            survey(platform, Depth::Check, &[])?.into_iter().filter(|it| !it.entries.is_empty());
        results.extend(with_entry.map(|survey| survey.result(&vm.info)));
    }
    let tests = discover(root, &config)?.tests;
    let without_entry = if results.is_empty() {
        imports_for_effect(&DiskProject::load(&inputs, &tests)?.server)
    } else {
        Vec::new()
    };
    let found = saved_app_of(
        &survey(config.platform(), Depth::ForTests, &without_entry)?,
        &config.root_dir,
    );
    let detour =
        extras.detours.map(|it| other_detour(&it, &inputs, &folder, &tests)).transpose()?;
    let change = (json!(config.apps) != saved_apps).then(|| "its Metro config".into());
    let change =
        change.or(detour.flatten()).or_else(|| difference(extras.app.unwrap_or_default(), found));
    if change.is_some() || results.is_empty() {
        let why = |it| {
            format!("The app has changed since it was saved for the tests: {it}. Run `argus sync`.")
        };
        results.push(about_saved(change.map(why)));
    }
    Ok(results)
}

/// An import of the tests for which the saved answers are not those of the resolvers in `real`.
fn other_detour(
    saved: &Detours,
    real: &Inputs,
    folder: &Path,
    tests: &[String],
) -> Result<Option<String>, ActionError> {
    let [of_jest, of_metro] = saved.replay(&folder.to_string_lossy());
    let replayed =
        Inputs { resolver: of_jest.resolver(), metro_resolver: of_metro.resolver(), ..*real };
    let (real, replayed) = (DiskProject::load(real, tests)?, DiskProject::load(&replayed, tests)?);
    real.save();
    replayed.save();
    let targets = |linkage: &Linkage| -> Vec<_> {
        let links = linkage.links.iter();
        links.map(|it| (it.specifier.clone(), it.modules().cloned().collect::<Vec<_>>())).collect()
    };
    Ok(real.server.scan.modules().find_map(|(name, linkage)| {
        let others = targets(replayed.server.scan.linkage(name)?);
        let (specifier, _) = targets(linkage).into_iter().find(|it| !others.contains(it))?;
        Some(format!("where its resolver leads '{specifier}' from {name}"))
    }))
}

/// One that tests could tell, wherever the packages are installed.
fn difference(saved: App, found: App) -> Option<String> {
    let [saved, found] = [saved, found].map(|app| app.renamed(|name| names::at_top(name).into()));
    if let Some(name) = saved.modules.symmetric_difference(&found.modules).next() {
        Some(format!("whether an entry reaches {name}"))
    } else if !saved.device.refusals.keys().eq(found.device.refusals.keys()) {
        Some("which of its modules cannot ship".into())
    } else {
        (saved.device.installs != found.device.installs).then(|| "its polyfills".into())
    }
}
