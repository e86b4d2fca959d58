//! Looks at the apps that hold a project's code.

use argus_app::{Depth, Survey, Surveyor, imports_for_effect};
use argus_bundle::{Compiling, Inputs, Server};
use argus_config::Project;
use argus_core::{
    digest::Digest,
    engine::{EngineKind, Vm},
    options::Limits,
    ports::resolver::{AppMetro, CustomResolver},
};
use argus_files::read_bytes;
use argus_provision::{ChainArgs, provision};

use crate::{error::Error, setup::Setup};

/// For a server of the project's tests, without coverage and with a worker for each processor.
pub(crate) fn inputs_of<'a>(
    setup: &'a Setup,
    project: &'a Project,
    engine: EngineKind,
) -> Result<Inputs<'a>, Error> {
    Ok(Inputs {
        root: setup.root(),
        runtime: setup.runtime()?,
        config: &project.config,
        compiling: Compiling {
            engine,
            coverage: false,
            preprocessor: project.preprocessor.as_deref(),
            workers: 0,
            activity: &setup.activity,
        },
        resolver: project.resolver.as_deref().map(|it| it as &dyn CustomResolver),
        metro_resolver: project.metro_resolver(),
        store: &setup.store,
    })
}

pub(crate) fn vm_digest(setup: &Setup, vm: &Vm) -> Result<Digest, Error> {
    Ok(setup.store.about_file("content", &vm.path, || read_bytes(&vm.path).map(Digest::of))?)
}

/// One for each of the project's apps.
pub(crate) fn survey(
    setup: &Setup,
    project: &Project,
    vm: &Vm,
    platform: &str,
    depth: Depth,
    without_entry: &[(String, String)],
) -> Result<Vec<Survey>, Error> {
    let inputs = inputs_of(setup, project, vm.info.engine)?;
    let own = &setup.workspace.settings.argus;
    // A test file's timeout says nothing of how long a whole app takes to start.
    let timeout = own.timeout.filter(|_| depth == Depth::Check);
    let limits =
        Limits::new(timeout, own.memory_limit.unwrap_or_default().max(Limits::DEFAULT_MEMORY_MIB));
    let surveyor =
        Surveyor { inputs, vm, vm_digest: vm_digest(setup, vm)?, depth, limits, without_entry };
    let mut surveys = Vec::new();
    for (index, app) in project.config.apps.iter().enumerate() {
        let metro = project.metros.get(index).and_then(Option::as_deref);
        surveys.push(surveyor.survey(app, metro.map(|it| it as &dyn AppMetro), platform)?);
    }
    Ok(surveys)
}

/// Those that a run of the tests which `server` holds would make, for a build system to keep.
pub(crate) fn survey_to_save(
    setup: &Setup,
    project: &Project,
    server: &Server<'_>,
) -> Result<Vec<Survey>, Error> {
    let provided = provision(&setup.chain(&ChainArgs::default()), setup.root());
    let vm = match (provided, setup.workspace.settings.argus.engine) {
        (Err(error), Some(engine)) => {
            return Err(Error::Usage(format!("the config's `engine` is {engine}: {error}")));
        }
        (provided, _) => provided?.vm,
    };
    let with = |imports: &[_]| {
        survey(setup, project, &vm, project.config.platform(), Depth::ForTests, imports)
    };
    let surveys = with(&[])?;
    let has_entry = surveys.iter().any(|survey| !survey.entries.is_empty());
    if has_entry { Ok(surveys) } else { with(&imports_for_effect(server)) }
}
