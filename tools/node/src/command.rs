//! The `jest` or `vitest` command itself, as its user would run it.

use std::{
    path::{Path, PathBuf},
    process::ExitStatus,
    time::Duration,
};

use argus_core::ports::Cancel;

use crate::{
    process::{Launch, NODE_ON_PATH, Node, NodeError, Patience},
    protocol::RunCommand,
};

impl RunCommand {
    /// The script of the nearest installation above `folder`.
    pub fn find(folder: &Path, is_vitest: bool) -> Option<PathBuf> {
        let (package, script) =
            if is_vitest { ("vitest", "vitest.mjs") } else { ("jest", "bin/jest.js") };
        Some(argus_files::installed_package(folder, package)?.join(script))
    }

    /// Gives how it ended, and the last lines that it printed.
    pub fn run(&self, folder: &Path, cancel: &Cancel) -> Result<(ExitStatus, String), NodeError> {
        let launch = Launch { stdout: None, leads_group: true };
        let patience = Patience::After(cancel, Duration::ZERO);
        Node::start(NODE_ON_PATH.as_ref(), folder, launch)?.end(self, patience, |_, _| {})
    }
}
