//! Starts a VM under its limits and collects what it prints.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, PipeReader, Read},
    os::fd::{AsFd, AsRawFd},
    path::Path,
    process::ExitStatus,
    time::{Duration, Instant},
};

use argus_core::{engine::VM_FLAGS, options::Limits, ports::Cancel};
use nix::{
    errno::Errno,
    fcntl::{FcntlArg, FdFlag, fcntl},
    poll::{PollFd, PollFlags, PollTimeout, poll},
    sys::resource::{Resource, getrlimit, setrlimit},
};

use crate::child::Child;

/// For stdout and stderr together, the frame included.
pub(crate) const MAX_OUTPUT_BYTES: usize = 64 << 20;

/// Hermes keeps its heap size in 32 bits.
const MAX_HEAP_MIB: u64 = 4000;
const CANCEL_CHECK: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Cancelled,
}

pub(crate) struct Output {
    pub(crate) ending: Ending,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Returns only once the VM is gone.
pub(crate) fn run_vm(
    hermes: &Path,
    program: &File,
    time_zone: &str,
    limits: Limits,
    cancel: &Cancel,
) -> io::Result<Output> {
    let (child, pipes) = spawn(hermes, program, time_zone, limits)?;
    let mut streams = pipes.map(|pipe| Stream { pipe: Some(pipe), bytes: Vec::new() });
    let ending = supervise(&child, &mut streams, limits, cancel);
    if !matches!(ending, Ok(Ending::Exited(_))) {
        child.kill()?;
    }
    let [stdout, stderr] = streams.map(Stream::into_text);
    Ok(Output { ending: ending?, stdout, stderr })
}

fn spawn(
    hermes: &Path,
    program: &File,
    time_zone: &str,
    limits: Limits,
) -> io::Result<(Child, [PipeReader; 2])> {
    let heap = format!("-gc-max-heap={}M", (limits.memory_bytes >> 20).min(MAX_HEAP_MIB));
    let file = format!("/dev/fd/{}", program.as_raw_fd());
    let mut arguments = vec![OsString::from(hermes)];
    arguments.extend(VM_FLAGS.into_iter().chain([&heap, "-b", &file]).map(OsString::from));
    let mut variables =
        vec![OsString::from(format!("TZ={time_zone}")), "LC_ALL=en_US.UTF-8".into()];
    if let Some(folders) = std::env::var_os("LD_LIBRARY_PATH") {
        variables.push(["LD_LIBRARY_PATH".into(), folders].join("=".as_ref()));
    }
    let host = nix::unistd::getpid();
    let confine = move || {
        fcntl(program, FcntlArg::F_SETFD(FdFlag::empty()))?;
        lower_limit(Resource::RLIMIT_CORE, 0)?;
        // Where nothing ties the VM to the host, this still ends an orphan. The VM's collector
        // has a thread of its own, hence twice the wall clock.
        lower_limit(Resource::RLIMIT_CPU, 2 * limits.wall_clock.as_secs() + 5)?;
        #[cfg(target_os = "linux")]
        {
            // Strings and typed arrays live outside the heap that `-gc-max-heap` bounds.
            lower_limit(Resource::RLIMIT_DATA, limits.memory_bytes)?;
            nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?;
        }
        if nix::unistd::getppid() == host { Ok(()) } else { Err(Errno::ESRCH) }
    };
    #[expect(unsafe_code, reason = "limits must be set before exec")]
    // SAFETY: `confine` makes only async-signal-safe system calls, and does not allocate.
    unsafe {
        Child::spawn(arguments, variables, confine)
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

    fn into_text(self) -> String {
        String::from_utf8(self.bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }
}

fn supervise(
    child: &Child,
    streams: &mut [Stream; 2],
    limits: Limits,
    cancel: &Cancel,
) -> io::Result<Ending> {
    let started = Instant::now();
    let mut buffer = vec![0; 1 << 16];
    loop {
        let is_silent = streams.iter().all(|stream| stream.pipe.is_none());
        if cancel.is_cancelled() {
            return Ok(Ending::Cancelled);
        }
        if is_silent && let Some(status) = child.try_wait()? {
            return Ok(Ending::Exited(status));
        }
        if streams.iter().map(|stream| stream.bytes.len()).sum::<usize>() > MAX_OUTPUT_BYTES {
            return Ok(Ending::Flooded);
        }
        let Some(left) = limits.wall_clock.checked_sub(started.elapsed()) else {
            return Ok(Ending::TimedOut);
        };
        if is_silent {
            // Pipes close a moment before a process can be reaped.
            std::thread::sleep(Duration::from_micros(100));
        } else {
            read_ready(streams, &mut buffer, left.min(CANCEL_CHECK))?;
        }
    }
}

fn read_ready(streams: &mut [Stream; 2], buffer: &mut [u8], patience: Duration) -> io::Result<()> {
    let pipes = streams.iter().filter_map(|stream| stream.pipe.as_ref());
    let mut polled: Vec<_> =
        pipes.map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN)).collect();
    match poll(&mut polled, PollTimeout::try_from(patience).map_err(io::Error::other)?) {
        Ok(_) | Err(Errno::EINTR) => {}
        Err(error) => return Err(error.into()),
    }
    let ready: Vec<_> = polled.iter().map(|pipe| pipe.any().unwrap_or(true)).collect();
    let open = streams.iter_mut().filter(|stream| stream.pipe.is_some());
    open.zip(ready).filter(|(_, ready)| *ready).try_for_each(|(stream, _)| stream.read_once(buffer))
}
