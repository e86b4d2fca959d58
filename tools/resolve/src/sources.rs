//! Everything that decides what an import means.

use std::sync::Arc;

use argus_core::{config::ProjectConfig, digest::Digest, ports::resolver::CustomResolver};
use argus_files::Store;

use crate::{framework::Framework, tree::SourceTree};

#[derive(Clone)]
pub struct Sources<'a> {
    pub tree: Arc<dyn SourceTree>,
    pub framework: Arc<Framework>,
    pub config: &'a ProjectConfig,
    pub resolver: Option<&'a dyn CustomResolver>,
    /// That of the first of the config's apps.
    pub metro_resolver: Option<&'a dyn CustomResolver>,
    pub store: &'a Store,
    /// Of Argus itself.
    pub tool: Digest,
}
