//! Reads a lock file of any kind, with the files beside it that complete it.

mod common;
mod npm;
mod pnpm;
mod yarn_berry;
mod yarn_classic;

pub(crate) use self::yarn_classic::as_yaml;
use crate::{error::LockError, folder::Folder, graph::Graph};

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
