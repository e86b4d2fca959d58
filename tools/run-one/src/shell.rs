//! Runs a file on Hermes's own shell, which every stock VM is.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Write},
    os::{
        fd::AsFd,
        unix::fs::{OpenOptionsExt, symlink},
    },
    path::{Path, PathBuf},
    sync::atomic::{AtomicU32, Ordering},
    thread,
    time::{Duration, Instant},
};

use argus_core::{
    engine::VM_FLAGS,
    nonce::Nonce,
    program::{Prelude, Settings},
};
use nix::{
    errno::Errno,
    fcntl::{FcntlArg, OFlag, fcntl},
    sys::stat::Mode,
    unistd::mkfifo,
};

use crate::{
    dialogue::Dialogue,
    error::LaunchError,
    process::{Conditions, Ending, Event, Output, Process},
    seal::{SealError, Sealed, Sealer},
    segments::Segments,
};

/// The sealed program has no name, and is the VM's standard input.
const STANDARD_INPUT: &str = "/dev/fd/0";
/// The segments before this one are pieces.
const FIRST_FIFO: u32 = 1_000_000_000;
const FIFO_CHECK: Duration = Duration::from_micros(20);
/// On a VM that cannot wait.
const MAX_RUNS: usize = 1000;

pub(crate) struct Shell {
    sealer: Sealer,
    program: PathBuf,
    segments: Segments,

    next_fifo: AtomicU32,
}

impl Shell {
    /// The shell looks for segments beside `program`, the name that it is given.
    pub(crate) fn new(prelude: Prelude<'_>, program: &Path) -> Result<Self, SealError> {
        symlink(STANDARD_INPUT, program)?;
        Ok(Self {
            sealer: Sealer::new(prelude.bytecode, prelude.placeholder)?,
            program: program.into(),
            segments: Segments::default(),

            next_fifo: AtomicU32::new(FIRST_FIFO),
        })
    }

    /// A legacy VM prints each question, and then loads a segment that is a FIFO.
    pub(crate) fn run_waiting(
        &self,
        conditions: Conditions<'_>,
        settings: Settings<'_>,
        dialogue: &mut Dialogue<'_>,
    ) -> Result<(Output, Nonce), LaunchError> {
        let fifo = self.next_fifo.fetch_add(1, Ordering::Relaxed);
        let path = self.program.with_added_extension(fifo.to_string());
        mkfifo(&path, Mode::S_IRUSR | Mode::S_IWUSR).map_err(io::Error::from)?;
        let settings = Settings { reply_segment: Some(fifo), ..settings };
        let (mut process, sealed) = self.start(conditions, &settings, &dialogue.opening()?)?;
        let mut replies = 0;
        let ending = loop {
            match process.wait(None, conditions)? {
                Event::Question(question) => {
                    replies += 1;
                    let reply = dialogue.reply(&question)?;
                    let bytecode = self.segments.wrap(conditions.hermes, replies, &reply)?;
                    deliver(&path, &bytecode, &mut process, conditions)?;
                }
                Event::Ended(ending) => break ending,
                Event::Message => unreachable!("a shell has no socket"),
            }
        };
        Ok(self.finish(process, sealed, ending))
    }

    /// A stock V1 stops at its first question, and starts again with the answer.
    pub(crate) fn run_restarting(
        &self,
        conditions: Conditions<'_>,
        settings: Settings<'_>,
        dialogue: &mut Dialogue<'_>,
    ) -> Result<(Output, Nonce), LaunchError> {
        let mut opening = dialogue.opening()?;
        for _ in 0..MAX_RUNS {
            let (mut process, sealed) = self.start(conditions, &settings, &opening)?;
            let question = match process.wait(None, conditions)? {
                Event::Question(question) => question,
                Event::Ended(ending) => return Ok(self.finish(process, sealed, ending)),
                Event::Message => unreachable!("a shell has no socket"),
            };
            drop(process);
            self.sealer.recycle(sealed);
            opening = dialogue.opening_with(&question)?;
        }
        Err(LaunchError::AsksWithoutEnd(MAX_RUNS))
    }

    fn start(
        &self,
        conditions: Conditions<'_>,
        settings: &Settings<'_>,
        opening: &str,
    ) -> Result<(Process, Sealed), LaunchError> {
        let sealed = self.sealer.seal(&format!("{}\n{opening}", settings.to_json()))?;
        let mut flags = Vec::from(VM_FLAGS.map(OsString::from));
        let heap_mib = conditions.heap_mib();
        flags.push(format!("-gc-max-heap={heap_mib}M").into());
        // Most files end before they fill this, and so never collect the old generation.
        flags.push(format!("-gc-init-heap={}M", heap_mib / 16).into());
        flags.extend(["-b".into(), self.program.clone().into()]);
        let _alone = argus_files::lock_spawning();
        let process = Process::start(conditions, flags, sealed.file.as_fd(), sealed.nonce, false)?;
        Ok((process, sealed))
    }

    fn finish(&self, mut process: Process, sealed: Sealed, ending: Ending) -> (Output, Nonce) {
        let outcome = (process.take_output(ending), sealed.nonce);
        drop(process);
        self.sealer.recycle(sealed);
        outcome
    }
}

/// A VM that does not take its reply has died or is stuck, and the next wait finds out which.
fn deliver(
    fifo: &Path,
    bytes: &[u8],
    process: &mut Process,
    conditions: Conditions<'_>,
) -> io::Result<()> {
    let started = Instant::now();
    // A blocking `open` would never return if the VM died, and macOS cannot poll a FIFO.
    let mut file = loop {
        match File::options().write(true).custom_flags(OFlag::O_NONBLOCK.bits()).open(fifo) {
            Err(error) if error.raw_os_error() == Some(Errno::ENXIO as i32) => {}
            opened => break opened?,
        }
        let is_late = started.elapsed() > conditions.limits.one_step;
        if is_late || conditions.cancel.is_cancelled() || process.status()?.is_some() {
            return Ok(());
        }
        thread::sleep(FIFO_CHECK);
    };
    fcntl(&file, FcntlArg::F_SETFL(OFlag::empty()))?;
    file.write_all(bytes).ok();
    Ok(())
}
