//! Starts Argus's own host, and exchanges messages with it. Its side is in `host/`.

use std::{
    ffi::OsString,
    fs,
    io::{self, Read, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    path::{Path, PathBuf},
};

use argus_core::{engine::EngineKind, program::Prelude};
use tempfile::TempDir;

use crate::process::{Conditions, Process};

/// What a host's process does besides running its prelude.
#[derive(Clone, Copy)]
pub(crate) enum Extra<'a> {
    Nothing,
    Forks,
    /// It writes the samples of its profiler to this file.
    Trace(&'a Path),
}

pub(crate) struct Host {
    prelude: PathBuf,
    registers: u32,
    _folder: Option<TempDir>,
}

impl Host {
    /// The host is sent each nonce, so all its processes read one copy of the prelude.
    pub(crate) fn new(engine: EngineKind, prelude: Prelude<'_>) -> io::Result<Self> {
        let (path, folder) = if let Some(path) = prelude.path {
            (path.to_owned(), None)
        } else {
            let folder = tempfile::Builder::new().prefix("argus-").tempdir()?;
            (folder.path().join("prelude"), Some(folder))
        };
        fs::write(&path, prelude.bytecode)?;
        // These are what each engine's shell has, so that recursion ends at the same depth.
        let registers = match engine {
            EngineKind::Legacy => 1 << 20,
            EngineKind::V1 => 1 << 17,
        };
        Ok(Self { prelude: path, registers, _folder: folder })
    }

    pub(crate) fn start(
        &self,
        conditions: Conditions<'_>,
        extra: Extra<'_>,
    ) -> io::Result<(Process, Channel)> {
        let (ours, theirs) = UnixStream::pair()?;
        let flags: Vec<OsString> = vec![
            "--argus-host".into(),
            self.prelude.clone().into(),
            conditions.heap_mib().to_string().into(),
            self.registers.to_string().into(),
            if let Extra::Trace(path) = extra { path.into() } else { OsString::new() },
        ];
        let may_fork = matches!(extra, Extra::Forks);
        Ok((Process::start(conditions, flags, theirs.as_fd(), may_fork)?, Channel(ours)))
    }
}

/// Each message is a length of four bytes, and then that much text.
pub(crate) struct Channel(pub(crate) UnixStream);

impl Channel {
    /// If the host has died, its exit status says more than the failed write would.
    pub(crate) fn send(&self, messages: &[&str]) {
        let mut bytes = Vec::new();
        for message in messages {
            bytes.extend(u32::try_from(message.len()).unwrap_or(u32::MAX).to_ne_bytes());
            bytes.extend(message.as_bytes());
        }
        (&self.0).write_all(&bytes).ok();
    }

    /// Gives `None` once the host has gone.
    pub(crate) fn receive(&self) -> Option<String> {
        let mut length = [0; 4];
        (&self.0).read_exact(&mut length).ok()?;
        let mut bytes = vec![0; u32::from_ne_bytes(length) as usize];
        (&self.0).read_exact(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}
