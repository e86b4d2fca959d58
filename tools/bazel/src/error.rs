//! What stops a build action.

use std::{io, path::PathBuf};

use argus_bundle::BundleError;
use argus_core::{exit::Exit, pattern::PatternError, ports::ServeError};
use argus_files::FileError;
use argus_resolve::ResolveError;
use argus_run_one::cli::RunError;

use crate::declared_tree::DeclaredTreeError;

#[derive(Debug, thiserror::Error)]
pub enum ActionError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Declared(#[from] DeclaredTreeError),
    #[error(transparent)]
    Resolve(#[from] ResolveError),
    #[error(transparent)]
    Bundle(#[from] BundleError),
    #[error(transparent)]
    App(#[from] argus_app::AppError),
    #[error(transparent)]
    Report(#[from] argus_aggregate::ReportError),
    #[error(transparent)]
    Serve(#[from] ServeError),
    #[error(transparent)]
    Vm(#[from] RunError),
    #[error(transparent)]
    Transform(#[from] argus_transform::TransformError),
    #[error(transparent)]
    Settings(#[from] argus_config::ConfigError),
    #[error(transparent)]
    Lock(#[from] argus_npm::LockError),
    #[error("cannot unpack the declared files into {}: {source}", folder.display())]
    Unpack { folder: PathBuf, source: io::Error },
    #[error("in the config: {0}")]
    Pattern(#[from] PatternError),
    #[error("{}: not a valid config: {source}", path.display())]
    Config { path: PathBuf, source: serde_json::Error },
    #[error("lost the test that was asking: {0}")]
    Questions(io::Error),
    #[error(transparent)]
    Snapshot(#[from] argus_snapshot::SnapshotError),
    #[error(
        "cannot write the snapshots of {0}: the workspace's file is not the one that the test had. \
         Declare it, run the update again after an edit, or use no inline snapshot in a generated file"
    )]
    WriteBack(String),
    #[error(
        "cannot measure the coverage of {name}; if it is not code, leave it out of \
         `collectCoverageFrom`.\n{why}"
    )]
    Unmeasured { name: String, why: String },
    #[error("{0}")]
    Usage(String),
    /// A test's report has said why.
    #[error("the test did not pass")]
    Reported(Exit),
}

impl ActionError {
    pub(crate) fn unless_passed(exit: Exit) -> Result<(), Self> {
        if exit == Exit::Passed { Ok(()) } else { Err(Self::Reported(exit)) }
    }
}
