//! What stops a whole suite. A fault in one module only makes that module throw.

use std::{io, path::PathBuf};

use argus_core::pattern::PatternError;
use argus_files::FileError;

use crate::declared_tree::DeclaredTreeError;

#[derive(Debug, thiserror::Error)]
pub enum BundleError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Declared(#[from] DeclaredTreeError),
    #[error(transparent)]
    Transform(#[from] argus_transform::TransformError),
    #[error(transparent)]
    Settings(#[from] argus_config::ConfigError),
    #[error("cannot unpack the declared files into {}: {source}", folder.display())]
    Unpack { folder: PathBuf, source: io::Error },
    #[error("in the config: {0}")]
    Pattern(#[from] PatternError),
    #[error("{option} in the config: {reason}")]
    MissingEntry { option: &'static str, reason: String },
    #[error("{}: not a valid config: {source}", path.display())]
    Config { path: PathBuf, source: serde_json::Error },
    #[error("{} is not a folder with a UTF-8 path", .0.display())]
    Root(PathBuf),
    #[error("{} holds no runtime packages; `argus-provision --runtime-output` fetches them", .0.display())]
    Runtime(PathBuf),
    #[error("cannot compile the prelude with {}: {source}", vm.display())]
    CompilerIo { vm: PathBuf, source: io::Error },
    #[error("{} did not compile the prelude ({status}):\n{stderr}", vm.display())]
    Compiler { vm: PathBuf, status: std::process::ExitStatus, stderr: String },
    #[error("cannot start the bundler's threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("{0}")]
    Usage(String),
}
