//! The project's config and its cache, with the flags applied over them.

use std::{
    env,
    num::NonZeroU64,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use argus_aggregate::ReportArgs;
use argus_config::{Checkout, Request, Workspace, project_folder};
use argus_core::{names, ports::Activity};
use argus_files::{FileError, Store};
use argus_provision::ChainArgs;

use crate::{
    args::{ProjectArgs, SuiteArgs},
    error::Error,
};

const MIB: u64 = 1 << 20;
const DEFAULT_CACHE_MIB: u64 = 1024;

pub(crate) struct Setup {
    pub(crate) cwd: PathBuf,
    /// Where the search for the config began.
    pub(crate) origin: PathBuf,
    pub(crate) workspace: Workspace,
    pub(crate) cache_directory: PathBuf,
    pub(crate) store: Store,
    pub(crate) activity: Activity,
    /// Holds what Node made of the config and of the files. It is opened before the config can name
    /// another folder.
    config_store: Store,
    cache_limit: u64,
    runtime: OnceLock<PathBuf>,
}

impl Setup {
    pub(crate) fn load(args: &ProjectArgs, patterns: &[String]) -> Result<Self, Error> {
        let cwd = env::current_dir().map_err(Error::system("find the current folder"))?;
        Self::load_in(cwd, None, args, patterns)
    }

    pub(crate) fn for_run(args: &SuiteArgs, patterns: &[String]) -> Result<Self, Error> {
        let mut setup = Self::load(&args.project, patterns)?;
        for project in &mut setup.workspace.projects {
            project.config.transform.is_release = args.run.release;
        }
        Ok(setup)
    }

    pub(crate) fn load_in(
        cwd: PathBuf,
        checkout: Option<&Checkout>,
        args: &ProjectArgs,
        patterns: &[String],
    ) -> Result<Self, Error> {
        let open =
            |folder: &Path| if args.no_cache { Store::disabled() } else { Store::new(folder) };
        let mut cache_directory = first_cache_directory(args, &cwd)?;
        let config_store = open(&cache_directory);
        let mut store = config_store.clone();
        let is_located = args.config.is_some() || args.root_dir.is_some();
        let elsewhere = patterns.first().filter(|_| !is_located);
        let origin = elsewhere.and_then(|path| other_project(&cwd, path)).unwrap_or(cwd.clone());
        let request = Request {
            cwd: &origin,
            config: args.config.as_deref(),
            root_dir: args.root_dir.as_deref(),
            platform: args.platform,
            overrides: args.overrides.0.clone(),
            babel: args.babel,
            store: &config_store,
            checkout,
        };
        let (workspace, runtime) = rayon::join(
            || argus_config::load(&request),
            argus_provision::installed_runtime_packages,
        );
        let workspace = workspace?;
        if let (None, Some(folder)) = (&args.cache_directory, &workspace.settings.cache_directory) {
            cache_directory = workspace.root.join(folder);
            store = open(&cache_directory);
        }
        let cache_mib = args.cache_limit.map_or(DEFAULT_CACHE_MIB, NonZeroU64::get);
        Ok(Self {
            cwd,
            origin,
            workspace,
            cache_directory,
            store,
            activity: Activity::default(),
            config_store,
            cache_limit: cache_mib.saturating_mul(MIB),
            runtime: runtime.map(OnceLock::from).unwrap_or_default(),
        })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.workspace.root
    }

    /// The folder of the runtime packages. Only a command that loads code fetches them.
    pub(crate) fn runtime(&self) -> Result<&Path, Error> {
        if let Some(folder) = self.runtime.get() {
            return Ok(folder);
        }
        let folder = argus_provision::runtime_packages(self.root())?;
        Ok(self.runtime.get_or_init(|| folder))
    }

    /// The module name of a path, which need not exist.
    pub(crate) fn name_of(&self, path: &Path) -> String {
        let path = self.cwd.join(path);
        let path = path.canonicalize().unwrap_or(path);
        names::relative(&self.root().to_string_lossy(), &names::join("", &path.to_string_lossy()))
    }

    pub(crate) fn trim_cache(&self) {
        self.store.prune(self.cache_limit);
        self.config_store.prune(self.cache_limit);
    }

    /// Gives the folder of the project's cache.
    pub(crate) fn clear_cache(args: &ProjectArgs) -> Result<PathBuf, Error> {
        let clear = |folder: &Path| {
            Store::new(folder)
                .clear()
                .map_err(|source| FileError::Write { path: folder.into(), source })
        };
        let cwd = env::current_dir().map_err(Error::system("find the current folder"))?;
        // This goes first, since a stale config may name the wrong folder, or fail to load.
        clear(&first_cache_directory(args, &cwd)?)?;
        let setup = Self::load(&ProjectArgs { no_cache: true, ..args.clone() }, &[])?;
        clear(&setup.cache_directory)?;
        Ok(setup.cache_directory)
    }

    pub(crate) fn has_coverage(&self, args: &SuiteArgs) -> bool {
        args.run.coverage.unwrap_or(self.workspace.settings.collect_coverage)
    }

    pub(crate) fn chain(&self, flags: &ChainArgs) -> ChainArgs {
        let own = &self.workspace.settings.argus;
        let mut chain = flags.clone();
        // A flag for either replaces the config's choice of VM as a whole.
        if chain.hermes.is_none() && chain.engine.is_none() {
            chain.hermes = own.hermes.as_ref().map(|path| self.root().join(path));
            chain.engine = own.engine;
        }
        let projects = self.workspace.projects.iter();
        chain.project_folders = projects.map(|it| PathBuf::from(&it.config.root_dir)).collect();
        chain
    }

    pub(crate) fn report_args(&self, flags: &ReportArgs) -> ReportArgs {
        let settings = &self.workspace.settings;
        let in_root = |path: &Option<PathBuf>| path.as_ref().map(|path| self.root().join(path));
        let mut report = flags.clone();
        report.verbose |= settings.verbose;
        report.silent |= settings.silent;
        report.junit = report.junit.or_else(|| in_root(&settings.argus.junit));
        report.coverage_directory =
            report.coverage_directory.or_else(|| in_root(&settings.coverage_directory));
        if report.coverage_reporters.is_empty() {
            report.coverage_reporters = settings.coverage_reporters.clone().unwrap_or_default();
        }
        report.coverage_threshold.get_or_insert_with(|| settings.coverage_threshold.clone());
        report
    }
}

/// The cache's folder, as far as it is known without the config.
fn first_cache_directory(args: &ProjectArgs, cwd: &Path) -> Result<PathBuf, Error> {
    Ok(match &args.cache_directory {
        Some(folder) => cwd.join(folder),
        None => argus_provision::home()?.join("cache"),
    })
}

/// The project that holds `path`, when the current folder's own project does not.
fn other_project(cwd: &Path, path: &str) -> Option<PathBuf> {
    let path = cwd.join(path).canonicalize().ok()?;
    match project_folder(cwd) {
        Some(own) if path.starts_with(own) => None,
        _ => project_folder(&path).map(Path::to_owned),
    }
}
