//! Why the command could not give a verdict. Each of these exits 2.

use std::io;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("cannot ask git which files changed: {0}")]
    Git(String),
    #[error("cannot compare: {0}")]
    Peer(String),
    #[error("cannot {action}: {source}")]
    System { action: &'static str, source: io::Error },
    #[error("cannot watch for changes: {0}")]
    Watch(#[from] notify::Error),
    #[error(transparent)]
    Pattern(#[from] argus_core::pattern::PatternError),
    #[error(transparent)]
    File(#[from] argus_files::FileError),
    #[error(transparent)]
    Config(#[from] argus_config::ConfigError),
    #[error(transparent)]
    Provision(#[from] argus_provision::ProvisionError),
    #[error(transparent)]
    Bundle(#[from] argus_bundle::BundleError),
    #[error(transparent)]
    App(#[from] argus_app::AppError),
    #[error(transparent)]
    Lock(#[from] argus_npm::LockError),
    #[error(transparent)]
    Node(#[from] argus_node::NodeError),
    #[error(transparent)]
    Seal(#[from] argus_run_one::SealError),
    #[error(transparent)]
    Inspector(#[from] argus_run_one::InspectorError),
    #[error(transparent)]
    Snapshot(#[from] argus_snapshot::SnapshotError),
    #[error(transparent)]
    Report(#[from] argus_aggregate::ReportError),
}

impl Error {
    pub(crate) fn system(action: &'static str) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::System { action, source }
    }
}
