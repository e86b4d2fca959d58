//! Whole-file reads and writes whose errors name the file.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use argus_core::format::{self, Format, FormatError};

use crate::draft::Draft;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("{} is not UTF-8 text; save it as UTF-8", path.display())]
    NotUtf8 { path: PathBuf },
    #[error("{}: {source}", path.display())]
    Format { path: PathBuf, source: FormatError },
}

impl FileError {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::Read { source, .. } if source.kind() == io::ErrorKind::NotFound)
    }
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    fs::read(path).map_err(|source| FileError::Read { path: path.into(), source })
}

/// The file's text, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let text = String::from_utf8(read_bytes(path)?)
        .map_err(|_| FileError::NotUtf8 { path: path.into() })?;
    Ok(match text.strip_prefix('\u{feff}') {
        Some(rest) => rest.to_owned(),
        None => text,
    })
}

pub fn read_format<T: Format>(path: &Path) -> Result<T, FileError> {
    format::decode(&read_text(path)?)
        .map_err(|source| FileError::Format { path: path.into(), source })
}

pub fn write_format<T: Format>(path: &Path, value: &T) -> Result<(), FileError> {
    write_atomic(path, format::encode(value))
}

/// Replaces the file in one step, so that a reader or a crash sees the old bytes or the new.
/// It makes missing folders, keeps the file's mode and writes through a symbolic link.
pub fn write_atomic(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace(path, bytes.as_ref(), Draft::replace_from_beside)
        .map_err(|source| FileError::Write { path: path.into(), source })
}

/// As [`write_atomic`], for a file among the user's sources: a kill leaves no stray file there.
pub fn write_user_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace(path, bytes.as_ref(), Draft::replace_out_of_sight)
        .map_err(|source| FileError::Write { path: path.into(), source })
}

fn replace<'a>(
    path: &Path,
    bytes: &'a [u8],
    put_in_place: fn(&Draft<'a>) -> io::Result<()>,
) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let target = match &existing {
        // A device or a pipe, such as /dev/stdout, must not be replaced by a file.
        Some(metadata) if !metadata.is_file() => return fs::write(path, bytes),
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let draft = Draft { target, bytes, permissions: existing.map(|it| it.permissions()) };
    fs::create_dir_all(draft.folder())?;
    put_in_place(&draft)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn a_write_keeps_the_link_and_the_mode() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();

        write_atomic(&link, "new").unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        write_user_file(&link, "newer").unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "newer");

        assert!(link.is_symlink());
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o750);
    }
}
