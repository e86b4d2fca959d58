//! Why a lock file gives no tree.

use std::path::PathBuf;

use argus_files::FileError;

/// It lies beside the lock file.
pub const RECORD_FILE: &str = "argus.installed.json";

#[derive(Debug, thiserror::Error)]
pub enum LockError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} is not a package-lock.json, a pnpm-lock.yaml or a yarn.lock", .0.display())]
    UnknownKind(PathBuf),
    #[error("{}:{line} has a merge conflict; settle it first", path.display())]
    Conflict { path: PathBuf, line: usize },
    #[error("{} is not valid: {cause}; correct it, or write it again with the package manager", path.display())]
    Invalid { path: PathBuf, cause: String },
    #[error("{} is not {expected}; run {fix}", path.display())]
    Version { path: PathBuf, expected: &'static str, fix: &'static str },
    #[error("{} has no entry for {wanted}; run the package manager's install", path.display())]
    NoEntry { path: PathBuf, wanted: String },
    #[error("cannot tell which of `patchedDependencies` is for {0}; name the exact version there")]
    WhichPatch(String),
    #[error("{RECORD_FILE} does not fit {}: {cause}; install the packages and run `argus sync`", path.display())]
    StaleRecord { path: PathBuf, cause: String },
    #[error(
        "{} has no hash of some tarballs, and `npm pack` could not get them: {cause}\n\
         Put npm on PATH, check the registry and its credentials, and run the command again.",
        path.display()
    )]
    Hashes { path: PathBuf, cause: String },
}
