//! Compiles a piece or a prelude to bytecode with the VM that will run it.

use std::{
    fs, io,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use argus_core::{
    digest::Digest,
    engine::{VM_FLAGS, Vm, Waiting},
};
use argus_files::{Store, lock_spawning};
use serde::Serialize;

use crate::{
    error::BundleError,
    javascript::throw,
    piece::{CODE_END, CODE_START},
};

const STOP_CHECK: Duration = Duration::from_millis(5);
const BYTECODE_FILE: &str = "output.hbc";

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Optimisation {
    None,
    /// Without inlining, so that stacks keep all their frames.
    KeepingFrames,
    /// As for a shipped app.
    Full,
}

impl Optimisation {
    pub fn of_release(is_release: bool) -> Self {
        if is_release { Self::Full } else { Self::None }
    }
}

#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    pub(crate) vm: &'a Vm,
    pub(crate) optimisation: Optimisation,
    /// Of the VM's bytes, which a fresh copy of it has too.
    pub(crate) program: Digest,
}

impl<'a> Compiler<'a> {
    pub fn new(vm: &'a Vm, optimisation: Optimisation, store: &Store) -> Self {
        let program = store.about_file("content", &vm.path, || fs::read(&vm.path).map(Digest::of));
        // A VM that cannot be read compiles nothing, and says so when it is started.
        Self { vm, optimisation, program: program.unwrap_or_default() }
    }

    /// Of all that decides what it compiles a source to.
    pub(crate) fn identity(self) -> Digest {
        Digest::of_json(&(self.program, self.vm.info.waiting(), self.optimisation))
    }

    /// `source` is one expression, and `name` is what stack traces will call it.
    pub fn compile(self, name: &str, mut source: String) -> Result<Vec<u8>, BundleError> {
        let failed = |source| BundleError::CompilerIo { vm: self.vm.path.clone(), source };
        let folder = tempfile::Builder::new().prefix("argus-").tempdir().map_err(failed)?;
        loop {
            let compiler = self.start(folder.path(), name, &source, Stdio::piped());
            let output = compiler.and_then(Child::wait_with_output).map_err(failed)?;
            if output.status.success() {
                return fs::read(folder.path().join(BYTECODE_FILE)).map_err(failed);
            }
            let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
            source =
                without_refused_modules(name, &source, &stderr).ok_or(BundleError::Compiler {
                    vm: self.vm.path.clone(),
                    status: output.status,
                    stderr,
                })?;
        }
    }

    /// Gives `None` if that fails, or as soon as `is_stopped`.
    pub(crate) fn try_to_compile(
        self,
        name: &str,
        source: &str,
        is_stopped: impl Fn() -> bool,
    ) -> Option<Vec<u8>> {
        let folder = tempfile::Builder::new().prefix("argus-").tempdir().ok()?;
        let mut compiler = self.start(folder.path(), name, source, Stdio::null()).ok()?;
        while compiler.try_wait().ok()?.is_none() && !is_stopped() {
            thread::sleep(STOP_CHECK);
        }
        compiler.kill().ok();
        compiler.wait().ok()?.success().then(|| fs::read(folder.path().join(BYTECODE_FILE)).ok())?
    }

    fn start(self, folder: &Path, name: &str, source: &str, errors: Stdio) -> io::Result<Child> {
        let optimiser: &[&str] = match self.optimisation {
            Optimisation::None => &["-O0"],
            Optimisation::KeepingFrames => &["-O", "-fno-inline"],
            Optimisation::Full => &["-O"],
        };
        let is_segment = self.vm.info.waiting() == Waiting::OnSegment;
        let start = if is_segment { "module.exports=" } else { "" };
        // The bytecode holds the source's path, so the path must be the same everywhere.
        fs::write(folder.join(name), [start, source].concat())?;
        let mut command = Command::new(std::path::absolute(&self.vm.path)?);
        command
            .current_dir(folder)
            .args(VM_FLAGS)
            .args(optimiser)
            .args(is_segment.then_some("-commonjs"))
            .args(["-eager", "-g1", "-emit-binary", "-out", BYTECODE_FILE, name])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(errors);
        let _alone = lock_spawning();
        command.spawn()
    }
}

/// One module that Hermes refuses must not stop the tests that never load it, so it becomes a
/// module that throws. Lines keep their numbers. `None` if no module is to blame.
fn without_refused_modules(name: &str, source: &str, stderr: &str) -> Option<String> {
    let errors: Vec<(usize, String)> = (stderr.lines())
        .filter_map(|line| {
            let (place, reason) = line.strip_prefix(name)?.split_once(": error: ")?;
            let line = place.split(':').nth(1)?.parse().ok()?;
            Some((
                line,
                throw("SyntaxError", &format!("Hermes cannot compile this module: {reason}")),
            ))
        })
        .collect();
    let mut lines: Vec<&str> = source.split('\n').collect();
    for (line, replacement) in &errors {
        let (before, after) = lines.split_at_checked(line.checked_sub(1)?)?;
        let start = before.iter().rposition(|text| text.ends_with(CODE_START))? + 1;
        let end = before.len() + after.iter().position(|text| *text == CODE_END)?;
        if !before[start..].contains(&CODE_END) {
            lines[start..end].fill("");
            lines[(line - 1).min(end - 1)] = replacement;
        }
    }
    Some(lines.join("\n")).filter(|mended| mended != source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_refused_module_is_replaced() {
        let module = |code| format!("f(){{{CODE_START}\na\n{code}\n{CODE_END}\n");
        let source = format!("boot\n{}{}", module("good"), module("bad"));
        let error = |line| format!("a.js:{line}:1: error: no\n");

        let mended = without_refused_modules("a.js", &source, &error(8)).unwrap();

        assert!(mended.contains("good") && !mended.contains("bad"));
        assert!(mended.lines().nth(7).unwrap().starts_with("throw new SyntaxError"));
        assert_eq!(without_refused_modules("a.js", &mended, &error(8)), None);
        assert_eq!(without_refused_modules("a.js", &source, &error(1)), None);
    }
}
