//! Why a VM or the runtime packages could not be had.

use std::{
    io,
    path::{Path, PathBuf},
};

use argus_files::FileError;

pub(crate) type Result<T> = std::result::Result<T, ProvisionError>;

#[derive(Debug, thiserror::Error)]
pub enum ProvisionError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("there is no home folder to keep Hermes in; set ARGUS_HOME")]
    NoHome,
    #[error("{} is not a Hermes VM: {reason}", path.display())]
    NotAVm { path: PathBuf, reason: String },
    #[error("cannot download {url}: {reason}")]
    Download { url: String, reason: String },
    #[error(
        "{what} has the wrong hash, so it was not used: expected {expected}, found {found}; \
         check the server or mirror that it came from"
    )]
    WrongHash { what: String, expected: String, found: String },
    #[error("cannot unpack {archive}: {reason}")]
    Archive { archive: String, reason: String },
    #[error("{manifest} is not a usable manifest: {reason}")]
    Manifest { manifest: String, reason: String },
    #[error("`{tool}` failed: {reason}")]
    Tool { tool: String, reason: String },
    #[error("cannot build Hermes: {0}")]
    Build(String),
    /// The chain gave no VM that may be used. The text says what each source answered.
    #[error("{0}")]
    NoVm(String),
}

pub(crate) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> ProvisionError {
    move |source| FileError::Write { path: path.into(), source }.into()
}

pub(crate) fn cannot_read(path: &Path) -> impl FnOnce(io::Error) -> ProvisionError {
    move |source| FileError::Read { path: path.into(), source }.into()
}
