//! What Jest needs to find the config that Argus found. `Invocation` in `node/project.cjs`.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Invocation {
    /// Where the search for the config begins.
    pub cwd: PathBuf,
    /// The folder that names start from.
    pub root: PathBuf,
    /// `--config`: a path, or JSON text.
    pub config: Option<String>,
    pub root_dir: Option<PathBuf>,
    /// Jest's options that were given as flags.
    pub options: Map<String, Value>,
    /// `--platform`, which Jest has no flag for.
    pub platform: Option<&'static str>,
    /// In the order of the workspace, which need not be Jest's.
    pub projects: Vec<Project>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub root_dir: PathBuf,
    pub display_name: Option<String>,
}
