//! What the modules of one project need declared, from their imports.

use std::collections::{BTreeMap, BTreeSet};

use argus_bundle::{DiskGraph, Import, Inputs, ModuleOutline};
use argus_config::Project;
use argus_core::{engine::EngineKind, names, ports::resolver::CustomResolver};

use super::{
    layout::Layout,
    packages::{Package, Packages},
};
use crate::{error::Error, setup::Setup};

/// What some files import directly.
#[derive(Clone, Default)]
pub(super) struct Needs {
    /// The Bazel packages that hold the project's own files among them.
    pub(super) libraries: BTreeSet<String>,
    pub(super) packages: BTreeSet<Package>,
}

/// Modules are named from the Bazel module's root.
pub(super) struct Imports {
    pub(super) modules: BTreeMap<String, ModuleOutline>,
    pub(super) harness: Vec<String>,
    pub(super) start_up: BTreeMap<String, ModuleOutline>,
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
        setup: &Setup,
        layout: &Layout,
        project: &Project,
        tests: &[String],
    ) -> Result<Self, Error> {
        let inputs = Inputs {
            root: setup.root(),
            runtime: setup.runtime()?,
            config: &project.config,
            // Both engines have the same imports.
            engine: EngineKind::Legacy,
            coverage: false,
            preprocessor: project.preprocessor.as_deref(),
            resolver: project.resolver.as_deref().map(|it| it as &dyn CustomResolver),
            store: &setup.store,
        };
        let outline = DiskGraph::load(&inputs, tests)?.outline();
        let rename = |name: String| if is_of_argus(&name) { name } else { layout.name_of(&name) };
        let rename_all = |modules: BTreeMap<String, ModuleOutline>| {
            let renamed = modules.into_iter().map(|(name, mut module)| {
                for import in &mut module.imports {
                    import.target = rename(std::mem::take(&mut import.target));
                }
                (rename(name), module)
            });
            renamed.collect()
        };
        Ok(Self {
            modules: rename_all(outline.modules),
            harness: outline.harness.into_iter().map(rename).collect(),
            start_up: rename_all(outline.start_up),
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
