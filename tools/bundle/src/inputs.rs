//! What a caller gives the bundler.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use argus_core::{
    config::ProjectConfig,
    digest::Digest,
    engine::EngineKind,
    ports::{Preprocessor, resolver::CustomResolver},
};
use argus_files::{Stamp, Store};

use crate::{framework::Framework, load::Sources, tree::SourceTree};

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// Module names are relative to this folder.
    pub root: &'a Path,
    /// The folder whose `node_modules` holds the runtime packages.
    pub runtime: &'a Path,
    pub config: &'a ProjectConfig,
    pub engine: EngineKind,
    pub coverage: bool,
    pub preprocessor: Option<&'a dyn Preprocessor>,
    pub resolver: Option<&'a dyn CustomResolver>,
    pub store: &'a Store,
}

impl<'a> Inputs<'a> {
    pub(crate) fn sources(&self, tree: Arc<dyn SourceTree>, framework: Framework) -> Sources<'a> {
        Sources {
            tree,
            framework: Arc::new(framework),
            config: self.config,
            engine: self.engine,
            coverage: self.coverage,
            preprocessor: self.preprocessor,
            resolver: self.resolver,
            store: self.store,
            tool: tool_identity(self.store),
        }
    }
}

/// A digest of the running program, so that nothing cached by another build is used.
pub fn tool_identity(store: &Store) -> Digest {
    static IDENTITY: OnceLock<Digest> = OnceLock::new();
    *IDENTITY.get_or_init(|| {
        let program = std::env::current_exe().unwrap_or_default();
        let key = Stamp::of(&program).map(|stamp| Digest::of_json(&("tool", stamp)));
        key.and_then(|key| store.get(key)).unwrap_or_else(|| {
            // A program that cannot read itself shares no cache entry with any other run.
            let unique = || format!("{:?}", std::time::SystemTime::now()).into_bytes();
            let digest = Digest::of(std::fs::read(&program).unwrap_or_else(|_| unique()));
            key.inspect(|key| store.put(*key, &digest));
            digest
        })
    })
}
