use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{config::SyntaxConfig, coverage::CoverageMap, digest::Digest};

/// The project's own Babel and transformers, which see a file before swc does. An error is a
/// message for the user.
pub trait Preprocessor: Send + Sync {
    /// Checks what the answers so far rest on, and changes whenever one of them may change.
    fn identity(&self) -> Digest;

    /// What the answers so far rest on.
    fn inputs(&self) -> ToolInputs;

    /// What made the earlier answers worthless in this run, as a clause.
    fn why_renewed(&self) -> Option<String> {
        None
    }

    /// Whether all of the project's own files go to Babel, as with `--babel`.
    fn distrusts_swc(&self) -> bool {
        false
    }

    fn prepare(&self, file: &SourceFile) -> Result<Prepared, String>;

    /// Whether only what the tools make of this file shows what it imports. `is_in_doubt` says that
    /// swc has found fault with it.
    fn decides_imports(&self, _name: &str, _is_in_doubt: bool) -> bool {
        false
    }

    /// For a file that swc refuses. `None` when Babel has no say in it.
    fn compile_with_babel(&self, file: &SourceFile) -> Result<Option<Preprocessed>, String>;
}

pub struct SourceFile<'a> {
    pub name: &'a str,
    /// Empty for a file that is not text.
    pub text: &'a str,
    /// Whether its coverage is counted.
    pub is_covered: bool,
    /// Whether the folder of this name holds an entry whose name starts with this text. The
    /// bundler answers, and so learns that the file's code depends on it.
    pub folder_holds: &'a dyn Fn(&str, &str) -> bool,
    /// Hears which Babel plugin or transformer keeps the file from swc, before Node starts on it.
    /// After an error, Node does not.
    pub goes_to_node: &'a dyn Fn(&str) -> Result<(), String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Prepared {
    /// No tool of the project's takes the file.
    Untouched,
    /// swc stands in for the tool that takes it.
    ForSwc(SyntaxConfig),
    Compiled(Preprocessed),
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preprocessed {
    pub code: String,
    /// A source map from `code` to the original, as JSON.
    pub map: Option<String>,
    /// Whether the tool has seen to coverage, so that swc must not.
    #[serde(default)]
    pub is_instrumented: bool,
    /// What `code` counts. A file may ask to be left out.
    pub coverage: Option<CoverageMap>,
}

/// The absolute paths that code in Node has read or looked for, in packages too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolInputs {
    /// Some do not exist. A folder that does not exist stands for all that was looked for in it.
    pub files: Vec<PathBuf>,
    /// Those of `files` whose content was read.
    pub read_files: Vec<PathBuf>,
    pub listed_folders: Vec<PathBuf>,
}
