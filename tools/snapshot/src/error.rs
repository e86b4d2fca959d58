//! Why snapshots could not be read or written.

use std::path::PathBuf;

use argus_files::FileError;

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(
        "{}:{line}: not a valid snapshot file: {problem}. Repair it, or delete it and write it \
         again with -u",
        path.display()
    )]
    Syntax { path: PathBuf, line: usize, problem: String },
    #[error("cannot write an inline snapshot in {name}: {problem}")]
    Inline { name: String, problem: String },
}
