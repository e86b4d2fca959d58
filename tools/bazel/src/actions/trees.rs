//! Opens the sources and the runtime packages that an action's flags name.

use std::{path::PathBuf, sync::Arc};

use argus_bundle::tool_identity;
use argus_config::{Detours, Replay};
use argus_core::{config::ProjectConfig, names};
use argus_files::Store;
use argus_resolve::{
    DiskTree, Observations, SourceTree, Sources,
    framework::{self, Framework},
    tree::path_of,
};
use clap::Args;
use serde::{Deserialize, Serialize};

use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::ActionError,
};

#[derive(Args, Clone, Serialize, Deserialize)]
pub(super) struct TreeArgs {
    /// The folder that holds the sources.
    #[arg(long, value_name = "DIR", conflicts_with = "inputs")]
    pub(super) root: Option<PathBuf>,
    /// In place of --root, a manifest of the only files that imports may reach.
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// The folder whose `node_modules` holds the runtime packages.
    #[arg(long, value_name = "DIR")]
    runtime: Option<PathBuf>,
    /// In place of --runtime, a manifest of the runtime packages.
    #[arg(long, value_name = "FILE", conflicts_with = "runtime")]
    runtime_inputs: Option<PathBuf>,
}

impl TreeArgs {
    /// These flags, with those of `fallback` for a tree that they do not name.
    pub(super) fn or(mut self, fallback: Self) -> Self {
        if self.root.is_none() && self.inputs.is_none() {
            (self.root, self.inputs) = (fallback.root, fallback.inputs);
        }
        if self.runtime.is_none() && self.runtime_inputs.is_none() {
            (self.runtime, self.runtime_inputs) = (fallback.runtime, fallback.runtime_inputs);
        }
        self
    }
}

pub(super) struct Trees {
    pub(super) sources: Arc<dyn SourceTree>,
    framework: Arc<Framework>,
    /// The sources, when a manifest lists them.
    pub(super) declared: Option<Arc<DeclaredTree>>,
    declared_runtime: Option<Arc<DeclaredTree>>,
}

impl Trees {
    /// `complete` adds to the sources that a manifest lists.
    pub(super) fn open(
        arguments: &TreeArgs,
        action: &ActionInputs,
        complete: impl FnOnce(&mut DeclaredTree),
    ) -> Result<Self, ActionError> {
        let at = |path: &PathBuf| action.base.join(path);
        let declare = |manifest: &Option<PathBuf>, root| {
            let open = |path| DeclaredTree::from_manifest(&at(path), root, action);
            manifest.as_ref().map(open).transpose()
        };
        let declared = declare(&arguments.inputs, names::VIRTUAL_ROOT)?.map(|mut tree| {
            complete(&mut tree);
            Arc::new(tree)
        });
        let declared_runtime = declare(&arguments.runtime_inputs, framework::ROOT)?.map(Arc::new);
        let folder = |flag: &Option<PathBuf>| flag.as_ref().map(at).unwrap_or_default();
        let sources: Arc<dyn SourceTree> = match declared.clone() {
            Some(declared) => declared,
            None => Arc::new(DiskTree::open(&folder(&arguments.root), Observations::default())?),
        };
        let framework = match declared_runtime.clone() {
            Some(packages) => Framework::with_packages(packages)?,
            None => Framework::open(&folder(&arguments.runtime))?,
        };
        Ok(Self { sources, framework: Arc::new(framework), declared, declared_runtime })
    }

    pub(super) fn replay(&self, detours: &Detours, config: &ProjectConfig) -> [Replay; 2] {
        detours.replay(&path_of(&*self.sources, &config.root_dir))
    }

    pub(super) fn sources<'a>(
        &self,
        config: &'a ProjectConfig,
        [of_jest, of_metro]: &'a [Replay; 2],
        store: &'a Store,
    ) -> Sources<'a> {
        let (tree, framework) = (self.sources.clone(), self.framework.clone());
        Sources {
            tree,
            framework,
            config,
            resolver: of_jest.resolver(),
            metro_resolver: of_metro.resolver(),
            store,
            tool: tool_identity(store),
        }
    }

    /// Fails if a tarball that was needed could not be read.
    pub(super) fn check_archives(&self) -> Result<(), ActionError> {
        let mut trees = self.declared.iter().chain(&self.declared_runtime);
        Ok(trees.try_for_each(|tree| tree.check_archives())?)
    }
}
