//! The adapters behind the `HermesProvisioner` port.

mod cache;
mod host_source;
mod local_path;
mod prebuilt;
mod source_build;
mod source_tree;

pub(crate) use cache::Cache;
pub(crate) use local_path::LocalPathAdapter;
pub(crate) use prebuilt::PrebuiltAdapter;
pub(crate) use source_build::SourceBuildAdapter;
pub(crate) use source_tree::SourceTree;
