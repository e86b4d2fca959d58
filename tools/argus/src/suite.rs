//! Some test files, with the VM that will run them and a server for each of their projects.

use std::{collections::BTreeMap, path::PathBuf};

use argus_aggregate::CoverageMaps;
use argus_app::{Depth, Survey, app_of, imports_for_effect};
use argus_bundle::{Compiling, DiskProject};
use argus_core::{
    digest::Digest,
    engine::Vm,
    ports::TestFile,
    result::{Failure, FileResult},
};
use argus_provision::Provisioned;
use argus_snapshot::snapshot_name;

use crate::{
    apps, args::SuiteArgs, choices, decisions::Decisions, error::Error, node_tests, setup::Setup,
};

pub(crate) struct Suite<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) files: Vec<TestFile>,
    pub(crate) vm: Vm,
    pub(crate) warnings: Vec<String>,
    pub(crate) has_coverage: bool,
    /// The files that are known to need Node before they run, each with its reason.
    pub(crate) node_tests: BTreeMap<TestFile, String>,
    /// For the files whose project has a `snapshotResolver`.
    snapshot_names: BTreeMap<TestFile, String>,
    /// For each project that has a file here.
    pub(crate) projects: BTreeMap<usize, LoadedProject<'a>>,
    pub(crate) decisions: Decisions,
}

pub(crate) struct LoadedProject<'a> {
    pub(crate) disk: DiskProject<'a>,
    pub(crate) surveys: Vec<Survey>,
    /// Covers the VM, the config and the files that its setup files resolve to.
    pub(crate) digest: Digest,
}

impl<'a> Suite<'a> {
    /// Follows the imports of the files that go to Jest only if the selection depends on them.
    pub(crate) fn load(
        setup: &'a Setup,
        args: &SuiteArgs,
        files: Vec<TestFile>,
    ) -> Result<Self, Error> {
        Self::load_following(setup, args, files, args.select.follows_imports())
    }

    pub(crate) fn load_following(
        setup: &'a Setup,
        args: &SuiteArgs,
        files: Vec<TestFile>,
        follows_node_tests: bool,
    ) -> Result<Self, Error> {
        let chain = setup.chain(&args.chain);
        let (provisioned, node_tests) = rayon::join(
            || argus_provision::provision(&chain, setup.root()),
            || node_tests::find(&setup.workspace, &files),
        );
        let (Provisioned { vm, mut warnings, .. }, node_tests) = (provisioned?, node_tests?);
        let has_coverage = setup.has_coverage(args);
        let vm_digest = apps::vm_digest(setup, &vm)?;
        let workers = choices::workers(setup, args)?;
        let mut snapshot_names = BTreeMap::new();
        let mut projects = BTreeMap::new();
        for group in files.chunk_by(|left, right| left.project == right.project) {
            let project = &setup.workspace.projects[group[0].project];
            let mut inputs = apps::inputs_of(setup, project, vm.info.engine)?;
            inputs.compiling = Compiling { coverage: has_coverage, workers, ..inputs.compiling };
            let tests: Vec<_> = group.iter().map(|file| file.name.clone()).collect();
            let resolved = project.resolve_snapshots(setup.root(), &setup.store, &tests)?;
            snapshot_names.extend(group.iter().cloned().zip(resolved.unwrap_or_default()));
            let followed =
                group.iter().filter(|file| follows_node_tests || !node_tests.contains_key(file));
            let names: Vec<_> = followed.map(|file| file.name.clone()).collect();
            let platform = project.config.platform();
            let survey = |imports: &[_]| {
                apps::survey(setup, project, &vm, platform, Depth::ForTests, imports)
            };
            let (disk, surveys) = rayon::join(
                || DiskProject::load(&inputs, &names),
                || if names.is_empty() { Ok(Vec::new()) } else { survey(&[]) },
            );
            let (mut disk, mut surveys) = (disk?, surveys?);
            // With no entry, only what the tests reach shows which polyfills the app imports.
            let has_entry = surveys.iter().any(|survey| !survey.entries.is_empty());
            let imports = if has_entry { Vec::new() } else { imports_for_effect(&disk.server) };
            if !imports.is_empty() {
                surveys = survey(&imports)?;
            }
            disk.server.app = app_of(&surveys);
            disk.server.definitions.note_bundled(&disk.server.app.modules);
            for warning in
                disk.warnings().into_iter().chain(surveys.iter().filter_map(Survey::warning))
            {
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
            let pin = &vm.info.pinned_release;
            let config = setup.store.conceal("config", &project.config);
            let harness = &disk.server.project.harness;
            let digest = Digest::of_json(&(vm_digest, pin, config, harness));
            projects.insert(group[0].project, LoadedProject { disk, surveys, digest });
        }
        Ok(Self {
            setup,
            files,
            vm,
            warnings,
            has_coverage,
            node_tests,
            snapshot_names,
            projects,
            decisions: Decisions::default(),
        })
    }

    pub(crate) fn not_run(&self, file: &TestFile, why: Failure) -> FileResult {
        let config = &self.setup.workspace.projects[file.project].config;
        FileResult::not_run(&file.name, config.display_name.as_deref(), &self.vm.info, why)
    }

    pub(crate) fn project_of(&self, file: &TestFile) -> &DiskProject<'a> {
        &self.projects[&file.project].disk
    }

    /// Keeps what has been learnt of the projects, for later runs.
    pub(crate) fn save(&self) {
        self.projects.values().for_each(|project| project.disk.save());
    }

    pub(crate) fn snapshot_name(&self, file: &TestFile) -> String {
        self.snapshot_names.get(file).cloned().unwrap_or_else(|| snapshot_name(&file.name))
    }

    pub(crate) fn snapshot_path(&self, file: &TestFile) -> PathBuf {
        self.setup.root().join(self.snapshot_name(file))
    }

    pub(crate) fn coverage_maps(&self, warn: &mut dyn FnMut(&str)) -> Result<CoverageMaps, Error> {
        let mut maps = CoverageMaps::default();
        for LoadedProject { disk, .. } in self.projects.values() {
            let names =
                argus_config::discover_covered(self.setup.root(), disk.server.sources().config)?;
            maps.required.extend(disk.server.coverage_maps_of(&names, warn));
            maps.loadable.extend(disk.server.coverage_maps());
        }
        maps.loadable.retain(|name, _| !maps.required.contains_key(name));
        Ok(maps)
    }
}
