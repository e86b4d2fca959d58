//! Jest's `resolver`, which runs in Node.

use std::{collections::BTreeMap, path::Path, sync::OnceLock};

use argus_core::{
    digest::Digest,
    ports::{
        ToolInputs,
        resolver::{Attempt, CustomResolver, Options, Outcome},
    },
};
use argus_files::Store;
use argus_node::{
    Pool,
    protocol::{DeriveResolverRules, Module, ResolverRules, RunResolver},
};

use crate::{ConfigError, paths::Portable, reader::Reader};

pub struct JestResolver {
    /// A portable specifier.
    pub name: String,
    module: Module,
    pool: Pool,
    /// It is checked once for each load of the config.
    identity: OnceLock<Digest>,
    /// Works out the portable rules. It is kept apart, so that runs do not check all that it lists.
    lister: Pool,
}

impl JestResolver {
    /// `written` is the option's value, in the config of the project in `folder`.
    pub(crate) fn load(reader: &Reader, written: &str, folder: &Path) -> Result<Self, ConfigError> {
        Self::start(folder, Path::new("node"), &reader.env, &reader.store, written)
    }

    /// The same with this Node and these variables.
    pub fn start(
        folder: &Path,
        program: &Path,
        env: &BTreeMap<String, String>,
        store: &Store,
        written: &str,
    ) -> Result<Self, ConfigError> {
        let name = Portable(folder).specifier(written);
        let module = Portable(folder).module(&name);
        let subject = format!("the `resolver` {name}");
        let mut pool = Pool::new(store, folder, &subject, env);
        pool.program = program.into();
        let lister = Pool::new(store, folder, &format!("rules of {name}"), env);
        // With no attempt, this only shows that the resolver loads.
        let (options, attempts) = (Options::default(), Vec::new());
        pool.ask(&RunResolver { module: module.clone(), options, attempts })
            .map_err(|source| ConfigError::Evaluation { subject, source })?;
        Ok(Self { name, module, pool, identity: OnceLock::new(), lister })
    }

    /// What its answers so far rest on.
    pub fn inputs(&self) -> ToolInputs {
        self.pool.inputs()
    }

    /// Whether a saved config can say all that it does.
    pub fn follows_rules(&self) -> bool {
        self.rules().is_some_and(|rules| rules.is_complete)
    }

    /// This lists the files of every dependency, so only a config that is saved asks for it.
    pub(crate) fn rules(&self) -> Option<ResolverRules> {
        self.lister.ask(&DeriveResolverRules { module: self.module.clone() }).ok()
    }
}

impl CustomResolver for JestResolver {
    fn identity(&self) -> Digest {
        *self.identity.get_or_init(|| self.pool.identity())
    }

    fn run(&self, options: &Options, attempts: &[&Attempt]) -> Result<Vec<Outcome>, String> {
        let attempts = attempts.iter().copied().cloned().collect();
        let request =
            RunResolver { module: self.module.clone(), options: options.clone(), attempts };
        // The bundler keeps the outcomes one by one, since no two runs make the same batches.
        self.pool.ask_afresh(&request).map_err(|error| error.to_string())
    }
}
