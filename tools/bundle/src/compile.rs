//! Compiles a prelude to bytecode with the VM that will run it.

use std::{
    fs, io,
    path::Path,
    process::{Command, Output, Stdio},
};

use argus_core::{engine::VM_FLAGS, program::PRELUDE_PIECE};

use crate::{
    BundleError,
    javascript::throw,
    link::emit::{CODE_END, CODE_START},
};

const BYTECODE_FILE: &str = "prelude.hbc";

pub(crate) fn compile(
    vm: &Path,
    mut source: String,
    release: bool,
) -> Result<Vec<u8>, BundleError> {
    let failed = |source| BundleError::CompilerIo { vm: vm.into(), source };
    let folder = tempfile::Builder::new().prefix("argus-").tempdir().map_err(failed)?;
    loop {
        let output = run_compiler(vm, folder.path(), &source, release).map_err(failed)?;
        if output.status.success() {
            return fs::read(folder.path().join(BYTECODE_FILE)).map_err(failed);
        }
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        source = without_refused_modules(&source, &stderr).ok_or(BundleError::Compiler {
            vm: vm.into(),
            status: output.status,
            stderr,
        })?;
    }
}

fn run_compiler(vm: &Path, folder: &Path, source: &str, release: bool) -> io::Result<Output> {
    // The bytecode holds the source's path, so the path must be the same everywhere.
    fs::write(folder.join(PRELUDE_PIECE), source)?;
    Command::new(std::path::absolute(vm)?)
        .current_dir(folder)
        .args(VM_FLAGS)
        .arg(if release { "-O" } else { "-O0" })
        .args(["-eager", "-g1", "-emit-binary", "-out", BYTECODE_FILE, PRELUDE_PIECE])
        .stdin(Stdio::null())
        .output()
}

/// One module that Hermes refuses must not stop the tests that never load it, so it becomes a
/// module that throws. Lines keep their numbers. `None` if no module is to blame.
fn without_refused_modules(source: &str, stderr: &str) -> Option<String> {
    let errors: Vec<(usize, String)> = (stderr.lines())
        .filter_map(|line| {
            let (place, reason) = line.strip_prefix(PRELUDE_PIECE)?.split_once(": error: ")?;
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
        let error = |line| format!("{PRELUDE_PIECE}:{line}:1: error: no\n");

        let mended = without_refused_modules(&source, &error(8)).unwrap();

        assert!(mended.contains("good") && !mended.contains("bad"));
        assert!(mended.lines().nth(7).unwrap().starts_with("throw new SyntaxError"));
        assert_eq!(without_refused_modules(&mended, &error(8)), None);
        assert_eq!(without_refused_modules(&source, &error(1)), None);
    }
}
