//! What the modules of one project need declared, from their imports.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::{Arc, Mutex},
};

use argus_app::{app_of, saved_app_of};
use argus_bundle::{BundleError, Remembered, Server, tool_identity};
use argus_config::{Detours, Project, Recorder};
use argus_core::{app::App, engine::EngineKind, names, ports::resolver::CustomResolver};
use argus_resolve::{DiskTree, Linkage, Need, Observations, Sources, framework::Framework};

use super::{
    layout::Layout,
    packages::{Package, Packages},
    tracked::Run,
    watched_tree::WatchedTree,
};
use crate::{apps, error::Error};

/// What some files import directly.
#[derive(Clone, Default)]
pub(super) struct Needs {
    /// The Bazel packages that hold the project's own files among them.
    pub(super) libraries: BTreeSet<String>,
    pub(super) packages: BTreeSet<Package>,
}

#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(super) struct ModuleOutline {
    pub(super) imports: Vec<Import>,
    /// Whether it computes a specifier or reads files.
    pub(super) may_ask: bool,
    pub(super) reads_files: bool,
    /// Whether a specifier that it computes may name a package.
    pub(super) computes_package: bool,
    /// Whether one of the project's tools compiles it.
    pub(super) is_from_node: bool,
}

pub(super) struct Import {
    pub(super) specifier: String,
    /// The module, or its manual mock.
    pub(super) target: String,
    /// False when only the module's identity matters, as when a factory replaces it.
    pub(super) needs_code: bool,
}

/// Modules are named from the Bazel module's root.
pub(super) struct Imports {
    pub(super) modules: BTreeMap<String, ModuleOutline>,
    /// The setup files, the serializers and the modules of the app's polyfills.
    pub(super) harness: Vec<String>,
    /// The manual mocks of packages. Each counts wherever it is, whether or not it is used yet.
    pub(super) mocks: Vec<String>,
    /// The files, folders and links that resolution has come upon.
    pub(super) found: Vec<String>,
    /// The entry files that make a polyfill. A test runs one without its imports.
    pub(super) polyfill_entries: Vec<String>,
    /// Every module that the app's entries reach.
    pub(super) shipped: Vec<String>,
    pub(super) saved_app: App,
    pub(super) detours: Option<Detours>,
}

/// Whether the module is a file of the project. Argus's own setup files are not.
pub(super) fn is_own(name: &str) -> bool {
    names::is_first_party(name) && !is_of_argus(name)
}

fn is_of_argus(name: &str) -> bool {
    names::is_internal(name) || name.starts_with("argus-setup:")
}

impl Imports {
    /// `tests` are named from the run's root.
    pub(super) fn load(
        run: &Run,
        layout: &Layout,
        project: &Project,
        tests: &[String],
    ) -> Result<Self, Error> {
        let setup = &run.setup;
        // Both engines have the same imports.
        let inputs = apps::inputs_of(setup, project, EngineKind::Legacy)?;
        let resolver = project.resolver.as_deref().filter(|it| !it.follows_rules());
        let of_jest = resolver.map(|it| Recorder::new(it));
        let of_metro = inputs.metro_resolver.map(Recorder::new);
        let disk =
            DiskTree::open(setup.root(), Observations::default()).map_err(BundleError::from)?;
        let tree = Arc::new(WatchedTree { disk, found: Mutex::default() });
        let sources = Sources {
            tree: tree.clone(),
            framework: Arc::new(Framework::open(inputs.runtime).map_err(BundleError::from)?),
            config: inputs.config,
            resolver: of_jest.as_ref().map(|it| it as &dyn CustomResolver).or(inputs.resolver),
            metro_resolver: of_metro.as_ref().map(|it| it as &dyn CustomResolver),
            store: inputs.store,
            tool: tool_identity(inputs.store),
        };
        let server = &mut Server::new(sources, inputs.compiling, tests, Remembered::default())?;
        let surveys = apps::survey_to_save(setup, project, server)?;
        server.app = app_of(&surveys);
        let (polyfills, entries) = server.polyfill_modules();
        let rename =
            |name: &String| if is_of_argus(name) { name.clone() } else { run.name_of(name) };
        let outline = |linkage: &Linkage, is_from_node| {
            let mut imports = Vec::new();
            for link in &linkage.links {
                for target in link.modules().filter(|name| !names::is_internal(name)) {
                    let (specifier, needs_code) = (link.specifier.clone(), link.need > Need::Name);
                    imports.push(Import { specifier, target: rename(target), needs_code });
                }
            }
            let (may_ask, reads_files) = (linkage.may_ask(), linkage.imports_file_system);
            let computes_package = linkage.computed_prefixes.iter().any(|it| !it.starts_with('.'));
            ModuleOutline { imports, may_ask, reads_files, computes_package, is_from_node }
        };
        let modules = server.compile_reachable(tests).into_iter();
        let harness = server.project.harness.names().chain(&polyfills);
        let folder = names::absolute(&setup.root().to_string_lossy(), &project.config.root_dir);
        let detours_of = |recorder: &Option<Recorder>| {
            recorder.iter().flat_map(|it| it.detours(&folder)).collect()
        };
        let mocks =
            server.definitions.linker.resolver.package_mocks().values().map(rename).collect();
        let found = mem::take(&mut *tree.found.lock().unwrap());
        let found = found.iter().map(|path| layout.name_of(path.as_ref()));
        Ok(Self {
            detours: (of_jest.is_some() || of_metro.is_some()).then(|| Detours {
                resolver: resolver.map(|it| it.name.clone()),
                of_jest: detours_of(&of_jest),
                of_metro: detours_of(&of_metro),
            }),
            modules: modules
                .map(|it| (rename(&it.name), outline(&it.linkage, it.cause_for_node.is_some())))
                .collect(),
            mocks,
            found: found
                .filter(|name| !name.starts_with("..") && !layout.is_ignored(name))
                .collect(),
            polyfill_entries: entries.iter().map(rename).collect(),
            harness: harness.map(rename).collect(),
            shipped: server.app.modules.iter().map(rename).collect(),
            saved_app: saved_app_of(&surveys, &project.config.root_dir),
        })
    }

    pub(super) fn of(&self, name: &str) -> &[Import] {
        self.modules.get(name).map_or(&[], |module| &module.imports)
    }

    /// The modules that `starts` reach. Only what the code spells out counts, and not what earlier
    /// runs have asked for, so that every machine gives the same answer.
    pub(super) fn closure<'a>(
        &'a self,
        starts: impl IntoIterator<Item = &'a String>,
    ) -> BTreeSet<&'a String> {
        let mut found = BTreeSet::new();
        let mut pending: Vec<_> = starts.into_iter().collect();
        while let Some(name) = pending.pop() {
            if found.insert(name) {
                pending
                    .extend(self.of(name).iter().filter(|it| it.needs_code).map(|it| &it.target));
            }
        }
        found
    }

    pub(super) fn any(
        &self,
        names: &BTreeSet<&String>,
        test: impl Fn(&str, &ModuleOutline) -> bool,
    ) -> bool {
        names.iter().any(|name| self.modules.get(*name).is_some_and(|module| test(name, module)))
    }
}

impl Needs {
    /// Adds what one of the project's files needs for these imports.
    pub(super) fn add(
        &mut self,
        layout: &Layout,
        packages: &Packages,
        importer: &str,
        imports: &[Import],
    ) -> Result<(), Error> {
        for Import { specifier, target, .. } in imports {
            if target.starts_with("../") {
                return Err(Error::Usage(format!(
                    "{importer} imports {target}, which is outside the Bazel module in {}",
                    layout.root.display()
                )));
            }
            if is_own(target) {
                self.libraries.insert(layout.package_of(target).into());
            }
            self.packages.extend(packages.for_import(importer, specifier, target));
        }
        Ok(())
    }

    pub(super) fn extend(&mut self, other: &Self) {
        self.libraries.extend(other.libraries.iter().cloned());
        self.packages.extend(other.packages.iter().cloned());
    }
}
