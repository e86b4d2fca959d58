//! Reads the files around a lock file, and notes each, so that a build system can watch them.

use std::path::{Path, PathBuf};

use argus_files::read_text;
use serde::{Serialize, de::DeserializeOwned};

use crate::error::LockError;

/// Yarn joins all the ranges of one version into one key.
const MAX_KEY_LENGTH: usize = 1 << 20;

/// Names are paths from `root`.
#[derive(Debug, Serialize)]
pub struct Folder {
    #[serde(skip)]
    pub(crate) root: PathBuf,
    /// The files that were looked for, whether or not they exist.
    pub(crate) read: Vec<String>,
    pub(crate) listed: Vec<String>,
}

impl Folder {
    pub fn new(root: &Path) -> Self {
        Self { root: root.into(), read: Vec::new(), listed: Vec::new() }
    }

    pub(crate) fn invalid(&self, name: &str, cause: &impl ToString) -> LockError {
        LockError::Invalid { path: self.root.join(name), cause: cause.to_string() }
    }

    pub(crate) fn text(&mut self, name: &str) -> Result<String, LockError> {
        self.read.push(name.into());
        let path = self.root.join(name);
        let text = read_text(&path)?.replace("\r\n", "\n");
        match text.lines().position(|line| line.starts_with("<<<<<<<")) {
            Some(index) => Err(LockError::Conflict { path, line: index + 1 }),
            None => Ok(text),
        }
    }

    /// Empty if there is no such file.
    pub(crate) fn text_if_any(&mut self, name: &str) -> Result<String, LockError> {
        match self.text(name) {
            Err(LockError::File(error)) if error.is_not_found() => Ok(String::new()),
            other => other,
        }
    }

    pub(crate) fn json<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, LockError> {
        serde_json::from_str(&self.text(name)?).map_err(|error| self.invalid(name, &error))
    }

    /// The last document of a file's text. pnpm puts the packages of its own set-up in an earlier one.
    pub(crate) fn yaml<T: DeserializeOwned + Default>(
        &self,
        name: &str,
        text: &str,
    ) -> Result<T, LockError> {
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! {
                max_events: usize::MAX,
                max_nodes: usize::MAX,
                simple_key_max_lookahead: MAX_KEY_LENGTH,
            },
            duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
            with_snippet: false,
        };
        let documents = serde_saphyr::from_multiple_with_options(text, options);
        documents.map(|mut all| all.pop().unwrap_or_default()).map_err(|error| {
            // The parser may quote a value, and in a file of settings that may be a token.
            let line = error.location().map_or(1, |it| it.line());
            let cause = if name.contains("lock") {
                error.to_string()
            } else {
                format!("line {line} cannot be read")
            };
            self.invalid(name, &cause)
        })
    }

    /// A YAML file that need not exist.
    pub(crate) fn settings<T: DeserializeOwned + Default>(
        &mut self,
        name: &str,
    ) -> Result<T, LockError> {
        let text = self.text_if_any(name)?;
        self.yaml(name, &text)
    }
}
