//! Pipes that no other child of Argus can inherit. One that did would keep a VM's output open.

use std::io::{self, PipeReader, PipeWriter};

pub(crate) fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    if cfg!(target_os = "linux") { io::pipe() } else { from_fifo() }
}

/// macOS marks a new pipe close-on-exec in a second step, and another thread may start a process
/// between the two. It opens a file in one step.
fn from_fifo() -> io::Result<(PipeReader, PipeWriter)> {
    use std::{
        fs::File,
        os::{fd::OwnedFd, unix::fs::OpenOptionsExt},
    };

    use nix::{
        fcntl::{FcntlArg, OFlag, fcntl},
        sys::stat::Mode,
        unistd::mkfifo,
    };

    let folder = tempfile::Builder::new().prefix("argus-").tempdir()?;
    let path = folder.path().join("pipe");
    mkfifo(&path, Mode::S_IRUSR | Mode::S_IWUSR)?;
    // Otherwise this would wait for a writer.
    let reader = File::options().read(true).custom_flags(OFlag::O_NONBLOCK.bits()).open(&path)?;
    let writer = File::options().write(true).open(&path)?;
    fcntl(&reader, FcntlArg::F_SETFL(OFlag::empty()))?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_fifo_carries_text_and_ends_with_its_writer() {
        let (reader, mut writer) = from_fifo().unwrap();
        std::thread::spawn(move || writer.write_all(b"text").unwrap());
        assert_eq!(io::read_to_string(reader).unwrap(), "text");
    }
}
