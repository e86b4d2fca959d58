//! Runs a file on Hermes's own shell, which every stock VM is.

use std::{
    error::Error,
    ffi::OsString,
    os::{fd::AsFd, unix::fs::symlink},
    path::PathBuf,
};

use argus_core::{engine::VM_FLAGS, nonce::Nonce, program::Prelude};

use crate::{
    epilogue::Epilogue,
    process::{Conditions, Output, Process},
    seal::{SealError, Sealer},
};

/// The sealed program has no name, and is the VM's standard input.
const STANDARD_INPUT: &str = "/dev/fd/0";

pub(crate) struct Shell {
    sealer: Sealer,
    program: PathBuf,
}

impl Shell {
    pub(crate) fn new(prelude: Prelude<'_>) -> Result<Self, SealError> {
        // The shell looks for segments beside the name that it is given.
        if let Some(path) = prelude.path {
            symlink(STANDARD_INPUT, path)?;
        }
        Ok(Self {
            sealer: Sealer::new(prelude.bytecode, prelude.placeholder)?,
            program: prelude.path.map_or(STANDARD_INPUT.into(), PathBuf::from),
        })
    }

    pub(crate) fn run(
        &self,
        conditions: Conditions<'_>,
        epilogue: &Epilogue<'_>,
    ) -> Result<(Output, Nonce), Box<dyn Error>> {
        let sealed = self.sealer.seal(&epilogue.parts().join("\n"))?;
        let heap = format!("-gc-max-heap={}M", conditions.heap_mib());
        let mut flags: Vec<_> = VM_FLAGS.into_iter().chain([&*heap]).map(OsString::from).collect();
        flags.extend(["-b".into(), self.program.clone().into()]);
        let output =
            Process::start(conditions, flags, sealed.file.as_fd(), false)?.finish(conditions)?;
        let nonce = sealed.nonce;
        self.sealer.recycle(sealed);
        Ok((output, nonce))
    }
}
