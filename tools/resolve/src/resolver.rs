//! Turns what a module asks for into the names of other modules.

mod default_resolver;
mod mocks;
mod options;
mod project;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, OnceLock},
};

use argus_core::{config::ProjectConfig, names, pattern::PathPatterns};
use nodejs_built_in_modules::is_nodejs_builtin_module;
use oxc_resolver::{ResolveOptions, ResolverGeneric};
use serde::{Deserialize, Serialize};

pub use self::mocks::package_mocks;
use self::project::ProjectResolver;
use crate::{
    Entry, ResolveError, SourceTree,
    custom::{EMPTY, Verdict},
    file_system::{TreeFileSystem, locate},
    framework::{self, Framework},
    metro::Metro,
    sources::Sources,
    tree::{name_of, path_of},
};

const EMPTY_MODULE: &str = "argus:src/substitutes/empty.json";

pub struct Resolver<'a> {
    pub tree: Arc<dyn SourceTree>,
    pub config: &'a ProjectConfig,
    framework: Arc<Framework>,
    pub(crate) in_project: ProjectResolver<'a>,
    /// Absent where the app's imports mean what they do under Jest.
    pub(crate) metro: Option<Metro<'a>>,
    in_framework: ResolverGeneric<TreeFileSystem>,
    ignored: PathPatterns,
    entries: Mutex<Entries>,
    package_mocks: OnceLock<BTreeMap<String, String>>,
    pub(crate) manifest: OnceLock<Option<serde_json::Value>>,
}

type Entries = BTreeMap<String, Result<String, String>>;

/// What resolution found that is in no module's links. Like those, it holds for as long as the
/// tree resolves as before.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    entries: Entries,
    package_mocks: Option<BTreeMap<String, String>>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(sources: &Sources<'a>, findings: Findings) -> Result<Self, ResolveError> {
        let (tree, framework, config) = (&sources.tree, &sources.framework, sources.config);
        let options = ResolveOptions {
            condition_names: vec!["require".into()],
            extensions: vec![".ts".into(), ".js".into(), ".json".into()],
            node_path: false,
            symlinks: false,
            ..ResolveOptions::default()
        };
        let file_system = TreeFileSystem::of(framework.clone());
        let ignored = &config.discovery.module_path_ignore_patterns;
        let has_metro = config.is_native() || config.resolve.is_bundle;
        let app = Some(config.app()).filter(|app| has_metro || app.metro.is_found);
        Ok(Self {
            metro: app.map(|app| Metro::new(sources, app)).transpose()?,
            tree: tree.clone(),
            config,
            framework: framework.clone(),
            in_project: ProjectResolver::new(sources)?,
            in_framework: ResolverGeneric::new_with_file_system(file_system, options),
            ignored: PathPatterns::in_project(ignored, config)?,
            manifest: OnceLock::new(),
            entries: Mutex::new(findings.entries),
            package_mocks: findings.package_mocks.map(OnceLock::from).unwrap_or_default(),
        })
    }

    pub fn findings(&self) -> Findings {
        Findings {
            entries: self.entries.lock().unwrap().clone(),
            package_mocks: self.package_mocks.get().cloned(),
        }
    }

    /// A module that the config names.
    pub(crate) fn entry(&self, specifier: &str) -> Result<String, String> {
        if let Some(path) = framework::path_of(specifier) {
            return Ok(framework::name_of(&path));
        }
        let find = || {
            let importer = self.config_file();
            let unmapped = self.in_project.file(&importer, specifier);
            unmapped.or_else(|_| self.resolve(&importer, specifier))
        };
        self.entries.lock().unwrap().entry(specifier.into()).or_insert_with(find).clone()
    }

    /// Gives the project's custom resolvers all of a module's imports at once, which saves time.
    pub(crate) fn prepare(&self, importer: &str, mut requests: Vec<(String, bool)>) {
        if framework::path_of(importer).is_none() {
            self.in_project.prepare(importer, requests.iter().map(|it| it.0.as_str()));
            requests.retain(|(specifier, _)| self.in_project.mapped(importer, specifier).is_none());
            let path = path_of(&*self.tree, importer);
            self.metro.iter().for_each(|metro| metro.prepare(&path, &requests));
        }
    }

    /// Keeps what the custom resolver has said, for later runs.
    pub fn save(&self) {
        self.in_project.save();
        self.metro.iter().for_each(Metro::save);
    }

    /// The module's name, or the message to throw.
    pub fn resolve(&self, importer: &str, specifier: &str) -> Result<String, String> {
        self.resolve_as(importer, specifier, false)
    }

    /// `is_import` tells an `import` from a `require`, which only Metro does.
    pub(crate) fn resolve_as(
        &self,
        importer: &str,
        specifier: &str,
        is_import: bool,
    ) -> Result<String, String> {
        let in_project = |importer: &str| match &self.metro {
            Some(metro) if self.config.resolve.is_bundle => {
                self.bundled_file(metro, importer, specifier, is_import)
            }
            _ => self.project_file(importer, specifier),
        };
        let found = match framework::path_of(importer) {
            _ if specifier.starts_with("@swc/helpers/_/") => {
                self.framework_file(&framework::path_of(framework::MAIN).unwrap(), specifier)
            }
            Some(_) if framework::runs_in_project(importer) && !specifier.starts_with('.') => {
                in_project(&self.config_file())
            }
            Some(path) => self.framework_file(&path, specifier),
            None => in_project(importer),
        };
        found.or_else(|reason| self.built_in(specifier, reason)).map_err(|reason| {
            let lines = [format!("Cannot find module '{specifier}' from '{importer}'")];
            let reason = reason.or_else(|| self.tree.advice(specifier));
            lines.into_iter().chain(reason).collect::<Vec<_>>().join("\n")
        })
    }

    /// Whether `moduleNameMapper` leads the import to a file.
    pub fn is_mapped(&self, importer: &str, specifier: &str) -> bool {
        self.in_project.mapped(importer, specifier).is_some()
            && self.project_file(importer, specifier).is_ok()
    }

    /// The absolute path of the folder that `specifier` names.
    pub fn folder(&self, importer: &str, specifier: &str) -> Option<String> {
        let targets =
            self.in_project.mapped(importer, specifier).unwrap_or_else(|| vec![specifier.into()]);
        targets.iter().find_map(|target| self.in_project.folder(importer, target))
    }

    /// The files under that folder, by their sorted paths from it, as Metro lists them for
    /// `require.context`. Packages, hidden folders and links to folders are not entered.
    pub fn context(&self, importer: &str, specifier: &str) -> Option<Vec<String>> {
        let top = self.folder(importer, specifier)?;
        let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = pending.pop() {
            for (name, entry) in self.tree.list(&names::absolute(&top, &folder)).iter() {
                let path = names::join(&folder, name);
                if *entry == Entry::Folder && name != "node_modules" && !name.starts_with('.') {
                    pending.push(path);
                } else if let Some((_, Entry::File)) =
                    locate(&*self.tree, &format!("{top}/{path}"), true)
                {
                    files.push(path);
                }
            }
        }
        files.sort();
        Some(files)
    }

    /// As under Jest, tooling gets Node's own module, and not a package of the same name.
    pub(crate) fn resolve_for_tooling(
        &self,
        importer: &str,
        specifier: &str,
    ) -> Result<String, String> {
        if self.in_project.mapped(importer, specifier).is_some() {
            return self.resolve(importer, specifier);
        }
        self.built_in(specifier, None).map_err(Option::unwrap_or_default)
    }

    /// The manual mocks, by the package that each stands for.
    pub fn package_mocks(&self) -> &BTreeMap<String, String> {
        self.package_mocks.get_or_init(|| package_mocks(&*self.tree, self.config, &self.ignored))
    }

    /// The manual mock of a module. `is_mocked` says that a `jest.mock` call may name it.
    pub(crate) fn mock(
        &self,
        specifier: &str,
        target: Option<&str>,
        is_mocked: bool,
    ) -> Option<String> {
        let is_path = specifier.starts_with(['.', '/']);
        if !is_path {
            let by_package = self.package_mocks();
            let package = specifier.strip_prefix("node:").unwrap_or(specifier);
            let in_folder = || by_package.get(&format!("{package}/index"));
            if let Some(mock) = by_package.get(package).or_else(in_folder) {
                return Some(mock.clone());
            }
        }
        let target = target.filter(|target| framework::path_of(target).is_none())?;
        let may_be_automocked = is_path && names::is_first_party(target);
        (is_mocked || may_be_automocked || self.config.runtime.automock)
            .then(|| mocks::adjacent_mock(&*self.tree, target))?
    }

    pub(crate) fn name_in_app(&self, path: &str) -> String {
        if path == EMPTY { EMPTY_MODULE.into() } else { name_of(&*self.tree, path) }
    }

    /// What an import means in the bundle itself.
    fn bundled_file(
        &self,
        metro: &Metro<'_>,
        importer: &str,
        specifier: &str,
        is_import: bool,
    ) -> Result<String, Option<String>> {
        let (from, request) =
            (path_of(&*self.tree, importer), self.in_project.with_real_root(specifier));
        let found = match metro.verdict(&from, &request, is_import) {
            Verdict::Found(path) => Some(path),
            Verdict::AsDefault => metro.file(&from, &request, is_import),
            Verdict::Failed(reason) => return Err(Some(self.in_project.portable(&reason))),
        };
        match found {
            Some(path) => Ok(self.name_in_app(&path)),
            // A library's own build settles its aliases, and Jest's config mirrors them.
            None if !metro.app.metro.is_found && !is_nodejs_builtin_module(specifier) => {
                self.project_file(importer, specifier)
            }
            None => Err(None),
        }
    }

    fn framework_file(&self, importer: &str, specifier: &str) -> Result<String, Option<String>> {
        let real = || {
            let installed = self.framework.installed_as(specifier, self.config.runtime.dialect);
            let found = self.in_framework.resolve(names::parent(importer), installed).ok()?;
            Some(framework::name_of(&found.path().to_string_lossy()))
        };
        let substitute = || self.framework.substitute(specifier);
        // Our own modules prefer the real package, so that a substitute can load what it stands for.
        let is_package = importer.contains("/node_modules/");
        let found =
            if is_package { substitute().or_else(real) } else { real().or_else(substitute) };
        found.ok_or(None)
    }

    fn project_file(&self, importer: &str, specifier: &str) -> Result<String, Option<String>> {
        let Some(targets) = self.in_project.mapped(importer, specifier) else {
            return self.in_project.file(importer, specifier);
        };
        let mut fault = None;
        for target in &targets {
            match self.in_project.file(importer, target) {
                Ok(name) => return Ok(name),
                Err(reason) => fault = fault.or(reason),
            }
        }
        let targets = targets.join("' or '");
        let lines = [format!("The config maps it to '{targets}', which does not exist.")];
        let reason = fault.or_else(|| self.tree.advice(specifier));
        Err(Some(lines.into_iter().chain(reason).collect::<Vec<_>>().join("\n")))
    }

    /// Tried last, because an app gets `buffer` or `events` from the package of that name.
    pub(crate) fn built_in(
        &self,
        specifier: &str,
        reason: Option<String>,
    ) -> Result<String, Option<String>> {
        let name = specifier.strip_prefix("node:").unwrap_or(specifier);
        if !is_nodejs_builtin_module(specifier) {
            return Err(reason);
        }
        if self.config.resolve.is_bundle {
            return Err(Some(format!(
                "'{name}' is part of Node, which a device does not have. Remove the import, or \
                 give Metro a package for it under `resolver.extraNodeModules`."
            )));
        }
        self.framework.shim(name).ok_or_else(|| {
            Some(format!(
                "'{name}' is part of Node, and Hermes does not have it, here or on a device. \
                 Mock it with jest.mock('{specifier}', factory), or leave this test to Jest."
            ))
        })
    }

    /// Stands for the importer of whatever the config names.
    pub(crate) fn config_file(&self) -> String {
        names::join(&self.config.root_dir, "package.json")
    }
}
