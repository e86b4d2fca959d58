//! `argus-bundle app`: `argus check` in a copy of the declared files. It also fails when tests
//! have been told of another app than it finds.

use std::{
    env,
    path::{self, PathBuf},
};

use argus_aggregate::{Ending, Plan, Report, ReportArgs};
use argus_app::{Depth, Survey, Surveyor, saved_app_of};
use argus_bundle::{Compiling, Inputs};
use argus_config::{SavedConfig, reload_metro};
use argus_core::{
    app::App,
    digest::Digest,
    exit::Exit,
    names,
    options::Limits,
    ports::{Activity, Reporter, resolver::AppMetro},
    result::{Failure, FileResult, Outcome},
};
use argus_files::Store;
use argus_resolve::SourceTree;
use argus_run_one::identify_vm;
use clap::Args;
use serde_json::json;

use super::{configs::merge_configs, pin::pinned_release, unpack::write_folder};
use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::ActionError,
};

#[derive(Args)]
pub struct AppArgs {
    /// A manifest of the app's files and packages.
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,
    /// A manifest of the runtime packages.
    #[arg(long, value_name = "FILE")]
    runtime_inputs: PathBuf,
    /// The folder from which the paths in the manifests start.
    #[arg(long, value_name = "DIR", default_value = ".")]
    base: PathBuf,
    /// A config as `argus --showConfig` prints it. A later one adds to those before it.
    #[arg(long, value_name = "FILE", required = true)]
    config: Vec<PathBuf>,
    /// The VM that runs the start-up.
    #[arg(long, value_name = "PATH")]
    hermes: PathBuf,
    /// The Node that runs Metro, if the app has a config for it.
    #[arg(long, value_name = "PATH", default_value = "no-node-was-declared")]
    node: PathBuf,
    /// Where to write JUnit XML.
    #[arg(long, value_name = "FILE", env = "XML_OUTPUT_FILE")]
    junit: Option<PathBuf>,
    /// Where to put the copy.
    #[arg(long, value_name = "DIR", env = "TEST_TMPDIR")]
    temporary_directory: Option<PathBuf>,
}

pub(super) fn run(arguments: &AppArgs) -> Result<(), ActionError> {
    let action = ActionInputs { base: arguments.base.clone(), ..ActionInputs::default() };
    let parent = arguments.temporary_directory.clone().unwrap_or_else(env::temp_dir);
    let cannot_unpack = |source| ActionError::Unpack { folder: parent.clone(), source };
    let scratch = tempfile::tempdir_in(&parent).map_err(cannot_unpack)?;
    let unpack = |manifest: &PathBuf, name: &str| -> Result<_, ActionError> {
        let tree = DeclaredTree::from_manifest(manifest, names::VIRTUAL_ROOT, &action)?;
        let folder = scratch.path().canonicalize().map_err(cannot_unpack)?.join(name);
        write_folder(&tree, tree.root(), &folder, true).map_err(cannot_unpack)?;
        tree.check_archives()?;
        Ok((tree, folder))
    };
    let ((tree, root), (_, runtime)) =
        (unpack(&arguments.inputs, "project")?, unpack(&arguments.runtime_inputs, "runtime")?);
    let [hermes, node] =
        [&arguments.hermes, &arguments.node].map(|it| path::absolute(it).map_err(cannot_unpack));
    let (node, store) = (node?, &Store::new(&scratch.path().join("cache")));

    let SavedConfig { mut config, extras } = merge_configs(&arguments.config, &tree)?;
    let saved_apps = json!(config.apps);
    let metros: Vec<_> =
        config.apps.iter_mut().map(|app| reload_metro(&root, app, &node, store)).collect();
    if let Some(fault) = metros.iter().flatten().find_map(|metro| metro.fault.clone()) {
        return Err(ActionError::Usage(format!(
            "{fault}\nMetro needs `node = True` and its packages, which `argus sync` gives it."
        )));
    }
    let mut vm = identify_vm(&hermes?)?;
    let engine = vm.info.engine;
    vm.info.pinned_release = pinned_release(&tree, engine, &[&config.root_dir]);
    let compiling = Compiling {
        engine,
        coverage: false,
        preprocessor: None,
        workers: 0,
        activity: &Activity::default(),
    };
    let survey = |platform: &str, depth| -> Result<Vec<Survey>, _> {
        let inputs = Inputs {
            root: &root,
            runtime: &runtime,
            config: &config,
            resolver: None,
            metro_resolver: None,
            compiling,
            store,
        };
        // The cache lasts no longer than this run, and so sees one VM.
        let surveyor = Surveyor {
            inputs,
            vm: &vm,
            vm_digest: Digest::default(),
            depth,
            limits: Limits::DEFAULT,
            without_entry: &[],
        };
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
            survey(platform, Depth::Check)?.into_iter().filter(|it| !it.entries.is_empty());
        results.extend(with_entry.map(|survey| survey.result(&vm.info)));
    }
    let found = saved_app_of(&survey(config.platform(), Depth::ForTests)?, &config.root_dir);
    let changed_config = (json!(config.apps) != saved_apps).then(|| "its Metro config".into());
    if let Some(change) =
        changed_config.or_else(|| difference(extras.app.unwrap_or_default(), found))
    {
        let why = format!(
            "The app has changed since it was saved for the tests: {change}. Run `argus sync`."
        );
        let result =
            FileResult::not_run("the saved app", None, &vm.info, Failure::from_message(why));
        results.push(FileResult { outcome: Outcome::Failed, ..result });
    }

    let formats = ReportArgs { junit: arguments.junit.clone(), ..ReportArgs::default() };
    let mut report =
        Report::new(&formats, Plan { files: results.len(), is_brief: true, ..Plan::default() })?;
    results.into_iter().enumerate().for_each(|(index, result)| report.file_finished(index, result));
    match report.finish(Ending::default()) {
        Exit::Passed => Ok(()),
        _ => Err(ActionError::Usage("the app did not pass its check".into())),
    }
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
