//! The files that git sees as changed.

use std::{
    ffi::OsStr,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::Command,
};

use crate::error::Error;

/// What the work tree is compared with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Since<'a> {
    Head,
    /// The point where the current branch left this revision.
    Revision(&'a str),
    /// The last commit and its parent, leaving the work tree out.
    LastCommit,
}

/// Absolute paths. They include new, deleted and untracked files, and both names of a moved one.
pub(crate) fn changed_files(folder: &Path, since: Since) -> Result<Vec<PathBuf>, Error> {
    let top = git(folder, &["rev-parse", "--show-toplevel"])?;
    let top = Path::new(OsStr::from_bytes(top.strip_suffix(b"\n").unwrap_or(&top)));
    let diff = |revisions: &[&str]| {
        git(top, &[&["diff", "--name-only", "--no-renames", "-z"], revisions, &["--"]].concat())
    };
    let uncommitted = || {
        let list = ["ls-files", "-z", "--others", "--modified", "--exclude-standard"];
        Ok::<_, Error>([diff(&["--cached"])?, git(top, &list)?].concat())
    };
    let listing = match since {
        Since::Head => uncommitted()?,
        Since::Revision(revision) => {
            [diff(&["--end-of-options", &format!("{revision}...HEAD")])?, uncommitted()?].concat()
        }
        Since::LastCommit => diff(&["HEAD^", "HEAD"])?,
    };
    let names = listing.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    Ok(names.map(|name| top.join(OsStr::from_bytes(name))).collect())
}

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, Error> {
    let output = Command::new("git").arg("-C").arg(folder).args(arguments).output();
    let output = output.map_err(|error| Error::Git(format!("cannot start git: {error}")))?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Error::Git(String::from_utf8_lossy(&output.stderr).trim().to_owned()))
    }
}
