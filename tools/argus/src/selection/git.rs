//! The files that git sees as changed.

use std::{
    collections::HashSet, ffi::OsStr, os::unix::ffi::OsStrExt, path::Path, process::Command,
};

use crate::{error::Error, inputs::Changes};

/// What the work tree is compared with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Since<'a> {
    Head,
    /// The point where the current branch left this revision.
    Revision(&'a str),
    /// The last commit and its parent, leaving the work tree out.
    LastCommit,
}

/// They include new, deleted and untracked files, and both names of a moved one.
pub(crate) fn changes(folder: &Path, since: Since) -> Result<Changes, Error> {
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
    let base = match since {
        Since::Head => "HEAD".into(),
        Since::Revision(revision) => {
            let base = git(top, &["merge-base", "--end-of-options", revision, "HEAD"])?;
            String::from_utf8_lossy(&base).trim().to_owned()
        }
        Since::LastCommit => "HEAD^".into(),
    };
    // Before the first commit there is no tree, and everything is new.
    let before = git(top, &["ls-tree", "-r", "-t", "-z", "--name-only", &base]).unwrap_or_default();
    let before: HashSet<_> = names_in(&before).chain([Path::new("")]).collect();
    let added = names_in(&listing).flat_map(Path::ancestors).filter(|name| !before.contains(name));
    Ok(Changes {
        changed: names_in(&listing).map(|name| top.join(name)).collect(),
        added: added.map(|name| top.join(name)).collect(),
    })
}

fn names_in(listing: &[u8]) -> impl Iterator<Item = &Path> {
    let names = listing.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    names.map(|name| Path::new(OsStr::from_bytes(name)))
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
