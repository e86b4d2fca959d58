//! Finds result files: named one by one, in folders, or in Bazel's zipped test outputs.

use std::{
    io::{Cursor, Read},
    path::{Path, PathBuf},
};

use argus_core::{
    format::{self, Format},
    result::FileResult,
};
use argus_files::{FileError, read_bytes, read_format};
use ignore::WalkBuilder;
use zip::{ZipArchive, result::ZipError};

use crate::ReportError;

/// The name that a result has among the outputs of a build system's test.
const RESULT_NAME: &str = "argus-result.json";
const ZIPPED_OUTPUTS: &str = "outputs.zip";

/// Arguments keep their order. The results within a folder are sorted by test file.
pub fn read_results(paths: &[PathBuf]) -> Result<Vec<FileResult>, ReportError> {
    let mut results = Vec::new();
    for path in paths {
        let found = if path.is_dir() {
            read_folder(path)?
        } else if path.extension().is_some_and(|extension| extension == "zip") {
            read_zip(path)?
        } else {
            vec![read_format(path)?]
        };
        if found.is_empty() {
            return Err(ReportError::NoResults(path.clone()));
        }
        results.extend(found);
    }
    Ok(results)
}

fn read_folder(folder: &Path) -> Result<Vec<FileResult>, ReportError> {
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).follow_links(true).sort_by_file_name(Ord::cmp);
    let mut results = Vec::new();
    for entry in walk.build() {
        let entry = match entry {
            Err(error) if is_loop(&error) => continue,
            entry => entry?,
        };
        let path = entry.path();
        if entry.file_name() == ZIPPED_OUTPUTS {
            results.extend(read_zip(path)?);
        } else if is_json(path) && path.is_file() {
            results.extend(decode(path, &read_bytes(path)?)?);
        }
    }
    results.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(results)
}

fn is_loop(error: &ignore::Error) -> bool {
    match error {
        ignore::Error::WithDepth { err, .. } | ignore::Error::WithPath { err, .. } => is_loop(err),
        _ => matches!(error, ignore::Error::Loop { .. }),
    }
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

fn read_zip(path: &Path) -> Result<Vec<FileResult>, ReportError> {
    let broken = |source: ZipError| ReportError::Zip { path: path.into(), source };
    let mut archive = ZipArchive::new(Cursor::new(read_bytes(path)?)).map_err(broken)?;
    let mut results = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(broken)?;
        let name = path.join(entry.mangled_name().map_err(broken)?);
        if is_json(&name) {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes).map_err(|error| broken(error.into()))?;
            results.extend(decode(&name, &bytes)?);
        }
    }
    Ok(results)
}

/// Other JSON is passed over. A damaged result is an error, since it may hide a failure.
fn decode(path: &Path, bytes: &[u8]) -> Result<Option<FileResult>, FileError> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    let claims_to_be_one = path.ends_with(RESULT_NAME)
        || text.trim().is_empty()
        || text.split('"').take(4).any(|part| part == FileResult::NAME);
    match format::decode(text) {
        Ok(result) => Ok(Some(result)),
        Err(source) if claims_to_be_one => Err(FileError::Format { path: path.into(), source }),
        Err(_) => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, io::Write};

    use argus_core::result::Outcome;
    use argus_files::write_atomic;
    use zip::{ZipWriter, write::SimpleFileOptions};

    use super::*;
    use crate::samples::file;

    fn encoded(path: &str) -> String {
        format::encode(&file(path, Outcome::Passed, Vec::new()))
    }

    #[test]
    fn a_folder_gives_plain_and_zipped_results_and_nothing_else() {
        let logs = tempfile::tempdir().unwrap();
        let at = |name: &str| logs.path().join(name);
        write_atomic(&at("x/test.outputs/argus-result.json"), encoded("b.test.ts")).unwrap();
        write_atomic(&at("x/other.json"), r#"{"format":"argus-vm","version":1}"#).unwrap();
        std::os::unix::fs::symlink(logs.path(), at("x/loop")).unwrap();
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(RESULT_NAME, SimpleFileOptions::default()).unwrap();
        zip.write_all(encoded("a.test.ts").as_bytes()).unwrap();
        write_atomic(&at("y/test.outputs/outputs.zip"), zip.finish().unwrap().get_ref()).unwrap();

        let results = read_results(&[logs.path().into()]).unwrap();

        let paths: Vec<_> = results.iter().map(|result| &result.path).collect();
        assert_eq!(paths, ["a.test.ts", "b.test.ts"]);
    }

    #[test]
    fn an_empty_folder_and_a_cut_result_are_errors() {
        let folder = tempfile::tempdir().unwrap();
        let read = || read_results(&[folder.path().into()]).unwrap_err().to_string();
        assert!(read().contains("holds no result file"));

        fs::write(folder.path().join("whole.json"), encoded("a.test.ts")).unwrap();
        fs::write(folder.path().join("cut.json"), &encoded("b.test.ts")[..60]).unwrap();
        assert!(read().contains("cut.json"));
    }
}
