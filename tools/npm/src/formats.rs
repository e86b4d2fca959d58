//! Reads a lock file of any kind, with the files beside it that complete it.

mod npm;
mod pnpm;
mod yarn_berry;
mod yarn_classic;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

pub(crate) use self::yarn_classic::as_yaml;
use crate::{error::LockError, folder::Folder, graph::Graph};

/// What a package asks for, by name.
type Ranges = BTreeMap<String, String>;

/// A `package.json` of the project.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Manifest {
    name: Option<String>,
    version: Option<String>,
    workspaces: Value,
    resolutions: Ranges,
    dependencies: Ranges,
    dev_dependencies: Ranges,
    optional_dependencies: Ranges,
}

/// A list that a manifest may write as its one word.
#[derive(Deserialize)]
#[serde(untagged)]
enum Words {
    Bare(String),
    Many(Vec<String>),
}

/// Without `dev`, it leaves out what only `devDependencies` need.
pub(crate) fn read(folder: &mut Folder, name: &str, dev: bool) -> Result<Graph, LockError> {
    let mut graph = match name.rsplit_once('.') {
        Some((_, "json")) => npm::read(folder, name, dev)?,
        _ if name.ends_with("pnpm-lock.yaml") => pnpm::read(folder, name, dev)?,
        _ if name.ends_with("yarn.lock") => {
            let text = folder.text(name)?;
            let is_berry =
                text.lines().any(|it| it.trim_start_matches('"').starts_with("__metadata"));
            let read = if is_berry { yarn_berry::read } else { yarn_classic::read };
            read(folder, name, &text, dev)?
        }
        _ => return Err(LockError::UnknownKind(folder.root.join(name))),
    };
    graph.importers.entry(String::new()).or_default();
    graph.mark_presence();
    Ok(graph)
}

fn no_entry(folder: &Folder, lock: &str, name: &str, wanted: &str) -> LockError {
    LockError::NoEntry { path: folder.root.join(lock), wanted: format!("{name}@{wanted}") }
}

/// Splits at the first `separator`, or gives the whole text and nothing.
fn cut<'a>(text: &'a str, separator: &str) -> (&'a str, &'a str) {
    text.split_once(separator).unwrap_or((text, ""))
}

/// Splits `@scope/name@range` into the name and the range.
fn split_descriptor(descriptor: &str) -> (&str, &str) {
    let at = descriptor.match_indices('@').find(|(at, _)| *at > 0);
    at.map_or((descriptor, ""), |(at, _)| (&descriptor[..at], &descriptor[at + 1..]))
}

/// Whether a dependency names a place on disk, with or without a protocol.
fn is_path(wanted: &str) -> bool {
    ["file:", "link:", "./", "../", "/"].iter().any(|start| wanted.starts_with(start))
}

fn words(list: Option<&Words>) -> &[String] {
    match list {
        Some(Words::Bare(word)) => std::slice::from_ref(word),
        Some(Words::Many(words)) => words,
        None => &[],
    }
}
