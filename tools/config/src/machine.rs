//! The facts about this machine that a run depends on, and that a portable config leaves out.

use std::{env, path::Path};

use argus_core::config::Machine;

use crate::paths;

pub(crate) fn describe(root: &Path, cwd: &Path) -> Machine {
    let variable = env::var("NODE_PATH").unwrap_or_default();
    let folders = variable.split(':').filter(|folder| !folder.is_empty());
    let folders = folders.map(|folder| paths::absolute(cwd, folder).to_string_lossy().into_owned());
    Machine { root: root.to_str().map(String::from), node_path: folders.collect() }
}
