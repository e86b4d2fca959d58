//! Starts a VM under its limits and collects what it prints.

use std::{
    ffi::OsString,
    io::{self, PipeReader, Read},
    os::fd::{AsFd, BorrowedFd},
    path::Path,
    process::ExitStatus,
    time::{Duration, Instant},
};

use argus_core::{options::Limits, ports::Cancel, transcript::STEP_PREFIX};
use nix::{
    errno::Errno,
    poll::{PollFd, PollFlags, PollTimeout, poll},
    sys::resource::{Resource, getrlimit, setrlimit},
    unistd::{Pid, setpgid},
};

use crate::child::Child;

/// For stdout and stderr together, the frame included.
pub(crate) const MAX_OUTPUT_BYTES: usize = 64 << 20;

/// Hermes keeps its heap size in 32 bits.
const MAX_HEAP_MIB: u64 = 4000;
pub(crate) const CANCEL_CHECK: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// One step took too long.
    Stalled,
    Flooded,
    Cancelled,
}

pub(crate) struct Output {
    pub(crate) ending: Ending,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// What a VM runs under, besides its arguments.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub(crate) hermes: &'a Path,
    pub(crate) time_zone: &'a str,
    pub(crate) limits: Limits,
    pub(crate) cancel: &'a Cancel,
}

impl Conditions<'_> {
    pub(crate) fn heap_mib(&self) -> u64 {
        (self.limits.memory_bytes >> 20).min(MAX_HEAP_MIB)
    }
}

/// Once this is dropped, the VM is gone, with any process that it forked.
pub(crate) struct Process {
    child: Option<Child>,
    may_fork: bool,
    streams: [Stream; 2],
}

impl Process {
    /// On Linux the VM also dies with the thread that calls this.
    pub(crate) fn start(
        Conditions { hermes, time_zone, limits, .. }: Conditions<'_>,
        flags: Vec<OsString>,
        stdin: BorrowedFd<'_>,
        may_fork: bool,
    ) -> io::Result<Self> {
        let arguments = [vec![OsString::from(hermes)], flags].concat();
        let mut variables =
            vec![OsString::from(format!("TZ={time_zone}")), "LC_ALL=en_US.UTF-8".into()];
        if let Some(folders) = std::env::var_os("LD_LIBRARY_PATH") {
            variables.push(["LD_LIBRARY_PATH".into(), folders].join("=".as_ref()));
        }
        let argus = nix::unistd::getpid();
        let confine = move || {
            if may_fork {
                setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
            }
            lower_limit(Resource::RLIMIT_CORE, 0)?;
            // Where nothing ties the VM to Argus, this still ends an orphan. The VM's collector
            // has a thread of its own, hence twice the wall clock.
            lower_limit(Resource::RLIMIT_CPU, 2 * limits.wall_clock.as_secs() + 5)?;
            #[cfg(target_os = "linux")]
            {
                // Strings and typed arrays live outside the heap that `-gc-max-heap` bounds.
                lower_limit(Resource::RLIMIT_DATA, limits.memory_bytes)?;
                nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?;
            }
            if nix::unistd::getppid() == argus { Ok(()) } else { Err(Errno::ESRCH) }
        };
        #[expect(unsafe_code, reason = "limits must be set before exec")]
        // SAFETY: `confine` makes only async-signal-safe system calls, and does not allocate.
        let (child, pipes) = unsafe { Child::spawn(arguments, variables, stdin, confine) }?;
        let streams = pipes.map(|pipe| Stream { pipe: Some(pipe), bytes: Vec::new() });
        Ok(Self { child: Some(child), may_fork, streams })
    }

    /// Collects output until the VM ends or must be ended. With `socket`, it gives `None` as soon
    /// as that can be read and all earlier output is in.
    pub(crate) fn wait(
        &mut self,
        socket: Option<BorrowedFd<'_>>,
        limits: Limits,
        cancel: &Cancel,
    ) -> io::Result<Option<Ending>> {
        let started = Instant::now();
        let (mut step_started, mut searched_bytes) = (started, self.streams[0].bytes.len());
        let mut buffer = vec![0; 1 << 16];
        loop {
            let is_silent = self.streams.iter().all(|stream| stream.pipe.is_none());
            if cancel.is_cancelled() {
                return Ok(Some(Ending::Cancelled));
            }
            if is_silent
                && let Some(child) = &self.child
                && let Some(status) = child.try_wait()?
            {
                self.child = None;
                return Ok(Some(Ending::Exited(status)));
            }
            if self.streams.iter().map(|it| it.bytes.len()).sum::<usize>() > MAX_OUTPUT_BYTES {
                return Ok(Some(Ending::Flooded));
            }
            let Some(left) = limits.wall_clock.checked_sub(started.elapsed()) else {
                return Ok(Some(Ending::TimedOut));
            };
            if self.has_new_step(&mut searched_bytes) {
                step_started = Instant::now();
            } else if step_started.elapsed() > limits.one_step {
                return Ok(Some(Ending::Stalled));
            }
            if is_silent {
                // Pipes close a moment before a process can be reaped.
                std::thread::sleep(Duration::from_micros(100));
            } else if self.read_ready(socket, &mut buffer, left.min(CANCEL_CHECK))? {
                return Ok(None);
            }
        }
    }

    /// Searches stdout from `searched_bytes` on, and moves that to its end.
    fn has_new_step(&self, searched_bytes: &mut usize) -> bool {
        let stdout = &self.streams[0].bytes;
        // A read may have ended in the middle of the prefix.
        let start = searched_bytes.saturating_sub(STEP_PREFIX.len() - 1);
        *searched_bytes = stdout.len();
        memchr::memmem::find(&stdout[start..], STEP_PREFIX.as_bytes()).is_some()
    }

    /// Gives whether the socket is ready while the pipes are empty.
    fn read_ready(
        &mut self,
        socket: Option<BorrowedFd<'_>>,
        buffer: &mut [u8],
        patience: Duration,
    ) -> io::Result<bool> {
        let pipes = self.streams.iter().filter_map(|stream| Some(stream.pipe.as_ref()?.as_fd()));
        // The socket is looked at first, so the pipes then hold all that came before its message.
        let mut ready = readable(socket.into_iter().chain(pipes), patience)?.into_iter();
        let has_message = socket.is_some() && ready.next() == Some(true);
        let mut has_read = false;
        let open = self.streams.iter_mut().filter(|stream| stream.pipe.is_some());
        for (stream, _) in open.zip(ready).filter(|(_, is_ready)| *is_ready) {
            stream.read_once(buffer)?;
            has_read = true;
        }
        Ok(has_message && !has_read)
    }

    /// The text of stdout and of stderr since the last call.
    pub(crate) fn take_output(&mut self) -> [String; 2] {
        self.streams.each_mut().map(|stream| {
            String::from_utf8(std::mem::take(&mut stream.bytes))
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
        })
    }

    /// Waits for a VM that runs one file.
    pub(crate) fn finish(mut self, conditions: Conditions<'_>) -> io::Result<Output> {
        let ending = self.wait(None, conditions.limits, conditions.cancel)?;
        let [stdout, stderr] = self.take_output();
        Ok(Output { ending: ending.expect("there is no socket"), stdout, stderr })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        match self.child.take() {
            Some(child) if self.may_fork => {
                child.kill_group().ok();
                // The pipes close when the last process of the group has gone.
                for pipe in self.streams.iter_mut().filter_map(|stream| stream.pipe.as_mut()) {
                    io::copy(pipe, &mut io::sink()).ok();
                }
            }
            Some(child) => _ = child.kill(),
            None => {}
        }
    }
}

/// Whether each of the files has something to read, or has ended.
pub(crate) fn readable<'a>(
    files: impl Iterator<Item = BorrowedFd<'a>>,
    patience: Duration,
) -> io::Result<Vec<bool>> {
    let mut polled: Vec<_> = files.map(|file| PollFd::new(file, PollFlags::POLLIN)).collect();
    match poll(&mut polled, PollTimeout::try_from(patience).map_err(io::Error::other)?) {
        Ok(_) | Err(Errno::EINTR) => Ok(polled.iter().map(|it| it.any().unwrap_or(true)).collect()),
        Err(error) => Err(error.into()),
    }
}

fn lower_limit(resource: Resource, wanted: u64) -> nix::Result<()> {
    let limit = wanted.min(getrlimit(resource)?.0);
    setrlimit(resource, limit, limit)
}

struct Stream {
    /// `None` once it has ended.
    pipe: Option<PipeReader>,
    bytes: Vec<u8>,
}

impl Stream {
    fn read_once(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        match self.pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))? {
            0 => self.pipe = None,
            count => self.bytes.extend_from_slice(&buffer[..count]),
        }
        Ok(())
    }
}
