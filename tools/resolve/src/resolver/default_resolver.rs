//! Jest's `defaultResolver`, with whatever options a custom resolver gives it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use argus_core::{
    config::ProjectConfig,
    ports::resolver::{Call, Options, Reply},
};
use oxc_resolver::ResolveOptions;

use super::options;
use crate::{
    SourceTree,
    file_system::{Oxc, TreeFileSystem, locate},
    tree::name_of,
};

pub(super) struct DefaultResolver {
    tree: Arc<dyn SourceTree>,
    /// What Jest gives to a custom resolver.
    pub(super) given: Options,
    as_jest: Oxc,
    folders: Oxc,
    /// By the options that differ from the given ones.
    variants: Mutex<HashMap<Options, Arc<Oxc>>>,
}

impl DefaultResolver {
    pub(super) fn new(tree: &Arc<dyn SourceTree>, config: &ProjectConfig, as_jest: &Oxc) -> Self {
        let jest = as_jest.options();
        let given = Options {
            extensions: Some(jest.extensions.clone()),
            conditions: Some([jest.condition_names.clone(), vec!["default".into()]].concat()),
            module_directory: Some(options::module_directories(&**tree, config)),
            paths: Some(options::module_paths(&**tree, config)),
            ..Options::default()
        };
        Self {
            tree: tree.clone(),
            given,
            as_jest: as_jest.clone_with_options(jest.clone()),
            folders: as_jest.clone_with_options(options::for_folders(jest)),
            variants: Mutex::default(),
        }
    }

    pub(super) fn reply(&self, call: &Call) -> Reply {
        let found = self.variant(&call.options).resolve(&call.basedir, &call.request).ok();
        let file = found.and_then(|found| found.path().to_str().map(String::from));
        if let (Some(names), Some(file)) = (&call.options.unsupported, &file) {
            let warning = format!(
                "the config's `resolver` gives `defaultResolver` options that Argus ignores: {}",
                names.join(", ")
            );
            self.tree.remark(&name_of(&*self.tree, file), warning);
        }
        Reply { file, manifests: self.manifests(call) }
    }

    /// The manifests that can steer the request: its package's, and that of the folder it names.
    fn manifests(&self, call: &Call) -> Vec<String> {
        let folders = options::package_name(&call.request).into_iter().chain([&*call.request]);
        let manifests = folders.filter_map(|specifier| {
            let folder = self.folders.resolve(&call.basedir, specifier).ok()?;
            Some(locate(&*self.tree, folder.path().join("package.json").to_str()?, true)?.0)
        });
        let mut manifests: Vec<_> = manifests.collect();
        manifests.dedup();
        manifests
    }

    fn variant(&self, changes: &Options) -> Arc<Oxc> {
        let mut variants = self.variants.lock().unwrap();
        variants.entry(changes.clone()).or_insert_with(|| Arc::new(self.with(changes))).clone()
    }

    fn with(&self, changes: &Options) -> Oxc {
        let jest = self.as_jest.options().clone();
        let changes = changes.clone();
        let directories = changes.module_directory.or_else(|| self.given.module_directory.clone());
        let paths = changes.paths.or_else(|| self.given.paths.clone());
        let alias_fields = changes.alias_fields.into_iter().flatten();
        let options = ResolveOptions {
            extensions: changes.extensions.unwrap_or(jest.extensions),
            condition_names: changes.conditions.unwrap_or(jest.condition_names),
            modules: directories.into_iter().chain(paths).flatten().collect(),
            main_fields: changes.main_fields.unwrap_or(jest.main_fields),
            alias_fields: alias_fields.map(|field| vec![field]).collect(),
            extension_alias: changes.extension_alias.into_iter().flatten().collect(),
            ..jest
        };
        match changes.manifest_changes {
            None => self.as_jest.clone_with_options(options),
            // Clones share the manifests that they have read, so this needs a resolver of its own.
            Some(manifest_changes) => {
                let plain = TreeFileSystem::of(self.tree.clone());
                Oxc::new_with_file_system(TreeFileSystem { manifest_changes, ..plain }, options)
            }
        }
    }
}
