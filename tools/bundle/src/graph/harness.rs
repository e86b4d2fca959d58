//! The modules that run before each test file.

use argus_core::config::ProjectConfig;

use crate::{error::BundleError, resolve::Resolver};

#[derive(Clone, Default)]
pub(crate) struct Harness {
    pub(crate) setup_files: Vec<String>,
    pub(crate) setup_files_after_env: Vec<String>,
    pub(crate) snapshot_serializers: Vec<String>,
}

impl Harness {
    pub(crate) fn resolve(
        config: &ProjectConfig,
        resolver: &Resolver<'_>,
    ) -> Result<Self, BundleError> {
        let resolve = |option, specifiers: &[String]| {
            let names = specifiers.iter().map(|specifier| resolver.entry(specifier));
            let names: Result<Vec<_>, _> = names.collect();
            names.map_err(|reason| BundleError::MissingEntry { option, reason })
        };
        Ok(Self {
            setup_files: resolve("setupFiles", &config.setup_files)?,
            setup_files_after_env: resolve("setupFilesAfterEnv", &config.setup_files_after_env)?,
            snapshot_serializers: resolve("snapshotSerializers", &config.snapshot_serializers)?,
        })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let lists = [&self.setup_files, &self.setup_files_after_env, &self.snapshot_serializers];
        lists.into_iter().flatten().map(String::as_str)
    }
}
