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
    #[error("{name} changed during the run, so no snapshot was written to it. Run the tests again")]
    Changed { name: String },
    #[error(
        "{name} was not written: the projects {} and {} give `{key}` different values. Put the \
         platform in the test's name or in a hint, or give each project its own files with \
         `snapshotResolver`",
        projects[0],
        projects[1]
    )]
    Disputed { name: String, key: String, projects: [String; 2] },
}
