//! What several kinds of lock file write alike.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::{error::LockError, folder::Folder};

/// What a package asks for, by name.
pub(super) type Ranges = BTreeMap<String, String>;

/// A `package.json` of the project.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Manifest {
    pub(super) name: Option<String>,
    pub(super) version: Option<String>,
    pub(super) workspaces: Value,
    pub(super) resolutions: Ranges,
    pub(super) dependencies: Ranges,
    pub(super) dev_dependencies: Ranges,
    pub(super) optional_dependencies: Ranges,
}

/// A list that a manifest may write as its one word.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Words {
    Bare(String),
    Many(Vec<String>),
}

pub(super) fn no_entry(folder: &Folder, lock: &str, name: &str, wanted: &str) -> LockError {
    LockError::NoEntry { path: folder.root.join(lock), wanted: format!("{name}@{wanted}") }
}

/// Splits at the first `separator`, or gives the whole text and nothing.
pub(super) fn cut<'a>(text: &'a str, separator: &str) -> (&'a str, &'a str) {
    text.split_once(separator).unwrap_or((text, ""))
}

/// Splits `@scope/name@range` into the name and the range.
pub(super) fn split_descriptor(descriptor: &str) -> (&str, &str) {
    let at = descriptor.match_indices('@').find(|(at, _)| *at > 0);
    at.map_or((descriptor, ""), |(at, _)| (&descriptor[..at], &descriptor[at + 1..]))
}

/// Whether a dependency names a place on disk, with or without a protocol.
pub(super) fn is_path(wanted: &str) -> bool {
    ["file:", "link:", "./", "../", "/"].iter().any(|start| wanted.starts_with(start))
}

pub(super) fn words(list: Option<&Words>) -> &[String] {
    match list {
        Some(Words::Bare(word)) => std::slice::from_ref(word),
        Some(Words::Many(words)) => words,
        None => &[],
    }
}
