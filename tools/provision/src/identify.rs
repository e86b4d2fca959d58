//! Asks a binary which Hermes it is.

use std::{
    io,
    os::unix::process::ExitStatusExt,
    path::{self, Path},
    process::{Command, Output, Stdio},
    thread,
    time::Duration,
};

use argus_core::engine::{Vm, VmInfo};
use argus_files::Store;

use crate::error::{ProvisionError, Result, cannot_write};

const SIGKILL: i32 = 9;
const BUSY_RETRIES: usize = 20;
const BUSY_PAUSE: Duration = Duration::from_millis(25);

/// Starts the binary only if it has changed since it was last identified.
pub(crate) fn identify(path: &Path, memory: &Store) -> Result<Vm> {
    let path = path::absolute(path).map_err(|error| not_a_vm(path, error.to_string()))?;
    if path.is_dir() {
        return Err(not_a_vm(&path, "it is a folder; name the `hermes` program itself".into()));
    }
    // The text is kept, since another build of Argus may read it otherwise.
    let text: String = memory.about_file("version", &path, || version_of(&path))?;
    Ok(Vm { path, info: VmInfo::from_version_output(&text, "").expect("it was read before") })
}

/// Runs a script too, since the compiler `hermesc` has the same version text.
fn version_of(path: &Path) -> Result<String> {
    let version = run(Command::new(path).arg("--version"), path)?;
    let text = String::from_utf8_lossy(&version.stdout).into_owned();
    VmInfo::from_version_output(&text, "")
        .ok_or_else(|| not_a_vm(path, failure("`--version` names no Hermes release", &version)))?;

    let folder = std::env::temp_dir();
    let script =
        tempfile::Builder::new().suffix(".js").tempfile().map_err(cannot_write(&folder))?;
    std::fs::write(&script, "print([6, 7].reduce(function (a, b) { return a * b; }));")
        .map_err(cannot_write(script.path()))?;
    let answer = run(Command::new(path).arg(script.path()), path)?;
    if answer.status.success() && answer.stdout.trim_ascii() == b"42" {
        return Ok(text);
    }
    Err(not_a_vm(path, failure("it does not run a script; use `hermes`, not `hermesc`", &answer)))
}

fn run(command: &mut Command, path: &Path) -> Result<Output> {
    let mut retries = 0;
    loop {
        match command.stdin(Stdio::null()).output() {
            // A process that another thread is starting may still hold the new file open.
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy && retries < BUSY_RETRIES =>
            {
                retries += 1;
                thread::sleep(BUSY_PAUSE);
            }
            output => {
                return output
                    .map_err(|error| not_a_vm(path, format!("it cannot be started: {error}")));
            }
        }
    }
}

fn failure(what: &str, output: &Output) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr);
    match stderr.lines().next() {
        Some(line) => format!("{what} ({}: {line})", output.status),
        None if output.status.signal() == Some(SIGKILL) => "it was killed as it started, as macOS \
            does to a download in quarantine or a broken signature; see `xattr -l` and `codesign -v`"
            .to_owned(),
        None => format!("{what} ({})", output.status),
    }
}

fn not_a_vm(path: &Path, reason: String) -> ProvisionError {
    ProvisionError::NotAVm { path: path.into(), reason }
}
