//! Where snapshot files are, and reading and removing them.

use std::{collections::BTreeSet, fs, io, path::Path};

use argus_core::{names, snapshot::Entries};
use argus_files::{FileError, read_bytes};

use crate::{
    SnapshotError,
    parse::{SnapshotFile, parse},
};

const FOLDER: &str = "__snapshots__";
const EXTENSION: &str = ".snap";
pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The name of a test file's snapshot file.
pub fn snapshot_name(test: &str) -> String {
    let (folder, base) = test.rsplit_once('/').unwrap_or(("", test));
    names::join(folder, &format!("{FOLDER}/{base}{EXTENSION}"))
}

/// A file that does not exist has no entries.
pub fn read(path: &Path) -> Result<Entries, SnapshotError> {
    Ok(load(path)?.1.entries)
}

/// The file's exact text, and its meaning.
pub(crate) fn load(path: &Path) -> Result<(String, SnapshotFile), SnapshotError> {
    let text = match read_exactly(path) {
        Err(error) if error.is_not_found() => String::new(),
        text => text?,
    };
    let file = parse(text.trim_start_matches(BYTE_ORDER_MARK)).map_err(|error| {
        SnapshotError::Syntax { path: path.into(), line: error.line, problem: error.problem }
    })?;
    Ok((text, file))
}

/// With its byte order mark, so that a rewrite can keep it.
pub(crate) fn read_exactly(path: &Path) -> Result<String, FileError> {
    String::from_utf8(read_bytes(path)?).map_err(|_| FileError::NotUtf8 { path: path.into() })
}

/// The snapshot files beside those of `tests` whose test file is gone from the disk.
pub fn obsolete_files(root: &Path, tests: &[String]) -> Vec<String> {
    let folders: BTreeSet<_> = tests.iter().map(|test| names::parent(test)).collect();
    let mut obsolete = Vec::new();
    for folder in folders {
        let snapshots = names::join(folder, FOLDER);
        for entry in fs::read_dir(root.join(&snapshots)).into_iter().flatten().flatten() {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let Some(test) = name.strip_suffix(EXTENSION) else { continue };
            let is_gone = matches!(root.join(folder).join(test).try_exists(), Ok(false));
            // Other tools keep files of their own here, under the same extension.
            if is_gone && load(&entry.path()).is_ok_and(|(_, file)| file.header.is_some()) {
                obsolete.push(names::join(&snapshots, &name));
            }
        }
    }
    obsolete.sort();
    obsolete
}

pub fn remove_file(root: &Path, name: &str) -> Result<(), SnapshotError> {
    let path = root.join(name);
    match fs::remove_file(&path) {
        Err(source) if source.kind() != io::ErrorKind::NotFound => {
            Err(FileError::Write { path, source }.into())
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use argus_files::write_atomic;

    use super::*;

    #[test]
    fn only_a_snapshot_file_without_its_test_is_obsolete() {
        let root = tempfile::tempdir().unwrap();
        let snapshot = "// Jest Snapshot v1, link\n";
        for (name, text) in [
            ("src/a.test.ts", ""),
            ("src/ignored.test.ts", ""),
            ("src/__snapshots__/a.test.ts.snap", snapshot),
            ("src/__snapshots__/ignored.test.ts.snap", snapshot),
            ("src/__snapshots__/gone.test.ts.snap", snapshot),
            ("src/__snapshots__/page.snap", "<html>"),
        ] {
            write_atomic(&root.path().join(name), text).unwrap();
        }
        let found = obsolete_files(root.path(), &["src/a.test.ts".into()]);
        assert_eq!(found, [snapshot_name("src/gone.test.ts")]);
    }
}
