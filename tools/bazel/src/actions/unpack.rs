//! Node reads real files, so the declared ones are written out for it.

use std::{
    fs, io,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
};

use rayon::prelude::*;

use argus_resolve::tree::{Entry, SourceTree};

/// `is_parallel` must be false on a thread whose pool may be waiting for this to end.
pub(super) fn write_folder(
    tree: &dyn SourceTree,
    folder: &str,
    output: &Path,
    is_parallel: bool,
) -> io::Result<()> {
    fs::create_dir_all(output)?;
    let write = |(name, entry): &(String, Entry)| {
        write_entry(tree, &format!("{folder}/{name}"), entry, &output.join(name), is_parallel)
    };
    let entries = tree.list(folder);
    if is_parallel {
        entries.par_iter().try_for_each(write)
    } else {
        entries.iter().try_for_each(write)
    }
}

pub(super) fn write_entry(
    tree: &dyn SourceTree,
    path: &str,
    entry: &Entry,
    output: &Path,
    is_parallel: bool,
) -> io::Result<()> {
    match entry {
        // A tree keeps no modes, and this is the one program of a package that an action runs.
        Entry::File if path.ends_with("/hermesc") => {
            fs::write(output, tree.read(path)?)?;
            fs::set_permissions(output, fs::Permissions::from_mode(0o755))
        }
        Entry::File => fs::write(output, tree.read(path)?),
        Entry::Folder => write_folder(tree, path, output, is_parallel),
        Entry::Link(target) => symlink(target, output),
    }
}
