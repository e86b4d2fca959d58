//! A temporary folder that goes with its process, however that ends.

use std::{
    io,
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;

/// The shell's input ends when its owner dies, even of SIGKILL.
const REMOVE_AT_END_OF_INPUT: &str = r#"read -r _; command -p rm -rf -- "$0""#;

pub struct ScratchFolder {
    folder: TempDir,
    remover: Child,
}

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("argus-").tempdir()?;
        // In a group of its own, the shell survives a signal to all of the owner's group.
        let remover = Command::new("/bin/sh")
            .args(["-c", REMOVE_AT_END_OF_INPUT])
            .arg(folder.path())
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { folder, remover })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        self.remover.kill().ok();
        self.remover.wait().ok();
    }
}
