//! Why a report could not be made.

use std::{io, path::PathBuf};

use argus_files::FileError;

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot write the report: {0}")]
    Stream(io::Error),
    #[error("{0}")]
    Run(String),
    #[error("cannot search for results: {0}")]
    Walk(#[from] ignore::Error),
    #[error("cannot unzip {}: {source}", path.display())]
    Zip { path: PathBuf, source: zip::result::ZipError },
    #[error("{} holds no result file; run the tests first", .0.display())]
    NoResults(PathBuf),
    #[error("coverageThreshold for \"{group}\": {problem}")]
    Threshold { group: String, problem: String },
    #[error(
        "the results count different versions of {0}; run every test again on the same sources"
    )]
    CoverageMismatch(String),
}
