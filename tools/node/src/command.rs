//! The `jest` or `vitest` command itself, as its user would run it.

use std::{
    io,
    os::fd::AsFd,
    path::{Path, PathBuf},
    process::ExitStatus,
    time::Duration,
};

use argus_core::ports::Cancel;

use crate::{
    process::{Launch, Node, NodeError, Patience},
    protocol::RunCommand,
};

impl RunCommand {
    /// The script of the nearest installation above `folder`.
    pub fn find(folder: &Path, is_vitest: bool) -> Option<PathBuf> {
        let (package, script) =
            if is_vitest { ("vitest", "vitest.mjs") } else { ("jest", "bin/jest.js") };
        Some(argus_files::installed_package(folder, package)?.join(script))
    }

    /// Gives how it ended, and the last lines that it printed. A command that can be cancelled is
    /// silent and leads a group. A build system ends the others, and forbids groups.
    pub fn run(
        &self,
        node: &Path,
        folder: &Path,
        cancel: Option<&Cancel>,
    ) -> Result<(ExitStatus, String), NodeError> {
        let stdout = cancel.is_none().then(|| io::stdout().as_fd().try_clone_to_owned());
        let launch = Launch { stdout: stdout.transpose()?, leads_group: cancel.is_some() };
        let cancel = cancel.cloned().unwrap_or_default();
        let patience = Patience::After(&cancel, Duration::ZERO);
        Node::start(node, folder, launch)?.end(self, patience, |_, _| {})
    }
}
