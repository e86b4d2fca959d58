//! Compiles a prelude or a piece to bytecode with the VM that will run it.

use std::{
    fs, io,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use argus_core::{engine::VM_FLAGS, program::Layout};
use serde::Serialize;

use crate::{
    BundleError,
    javascript::throw,
    link::emit::{CODE_END, CODE_START},
};

const STOP_CHECK: Duration = Duration::from_millis(5);
const BYTECODE_FILE: &str = "output.hbc";

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Optimisation {
    None,
    /// Without inlining, so that stacks keep all their frames.
    KeepingFrames,
    /// As for a shipped app.
    Full,
}

impl Optimisation {
    pub(crate) fn of_release(is_release: bool) -> Self {
        if is_release { Self::Full } else { Self::None }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub(crate) vm: &'a Path,
    pub(crate) layout: Layout,
    pub(crate) optimisation: Optimisation,
}

impl Compiler<'_> {
    /// `name` is what stack traces will call the code.
    pub(crate) fn compile(self, name: &str, mut source: String) -> Result<Vec<u8>, BundleError> {
        let failed = |source| BundleError::CompilerIo { vm: self.vm.into(), source };
        let folder = tempfile::Builder::new().prefix("argus-").tempdir().map_err(failed)?;
        loop {
            let command = self.command(folder.path(), name, &source);
            let output = command.and_then(|mut it| it.output()).map_err(failed)?;
            if output.status.success() {
                return fs::read(folder.path().join(BYTECODE_FILE)).map_err(failed);
            }
            let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
            source =
                without_refused_modules(name, &source, &stderr).ok_or(BundleError::Compiler {
                    vm: self.vm.into(),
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
        let mut command = self.command(folder.path(), name, source).ok()?;
        let mut compiler = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
        while compiler.try_wait().ok()?.is_none() && !is_stopped() {
            thread::sleep(STOP_CHECK);
        }
        compiler.kill().ok();
        compiler.wait().ok()?.success().then(|| fs::read(folder.path().join(BYTECODE_FILE)).ok())?
    }

    fn command(self, folder: &Path, name: &str, source: &str) -> io::Result<Command> {
        let optimiser: &[&str] = match self.optimisation {
            Optimisation::None => &["-O0"],
            Optimisation::KeepingFrames => &["-O", "-fno-inline"],
            Optimisation::Full => &["-O"],
        };
        // The bytecode holds the source's path, so the path must be the same everywhere.
        fs::write(folder.join(name), source)?;
        let mut command = Command::new(std::path::absolute(self.vm)?);
        command
            .current_dir(folder)
            .args(VM_FLAGS)
            .args(optimiser)
            .args((self.layout == Layout::Segments).then_some("-commonjs"))
            .args(["-eager", "-g1", "-emit-binary", "-out", BYTECODE_FILE, name])
            .stdin(Stdio::null());
        Ok(command)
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
