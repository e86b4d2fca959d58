//! Records what the lock file leaves open, so that Bazel's packages are the installed ones.

use std::path::Path;

use argus_core::names;
use argus_files::read_text;
use argus_npm::{RECORD_FILE, Recorded, record_install};

use super::{layout::Files, module_file::MODULE_FILE};
use crate::{
    error::Error,
    output::{note, warn},
};

const LOCK_FILES: [&str; 4] =
    ["pnpm-lock.yaml", "yarn.lock", "npm-shrinkwrap.json", "package-lock.json"];
const MAX_SHOWN: usize = 3;

fn some_of(lines: &[String]) -> String {
    let more = lines.len().saturating_sub(MAX_SHOWN);
    let rest = (more > 0).then(|| format!("and {more} more"));
    lines.iter().take(MAX_SHOWN).chain(&rest).flat_map(|line| ["\n  ", line]).collect()
}

/// The files to write, by their paths from `root`, for the lock file in the folder `install`.
/// The second is a record to remove.
pub(super) fn files(root: &Path, install: &Path) -> Result<(Files, Option<String>), Error> {
    let module = read_text(&root.join(MODULE_FILE)).unwrap_or_default();
    let present = LOCK_FILES.into_iter().filter(|name| install.join(name).is_file());
    let Some(lock) = present.min_by_key(|name| !module.contains(name)) else {
        return Ok((Files::new(), None));
    };
    let Recorded { text, faults, strays } = record_install(install, lock, |count| {
        note(format!("Downloading the tarballs that {lock} has no hash of: {count}"));
    })?;
    if !faults.is_empty() {
        warn(format!(
            "the installed packages are not those of {lock}, so Bazel may test other versions than `argus`. \
             Install them, and run `argus sync`.{}",
            some_of(&faults)
        ));
    } else if !strays.is_empty() {
        warn(format!(
            "Bazel will not have these packages, which {lock} lacks. Add or remove them.{}",
            some_of(&strays)
        ));
    }
    let path = install.join(RECORD_FILE);
    let name = names::relative(&root.to_string_lossy(), &path.to_string_lossy());
    if text.is_empty() {
        return Ok((Files::new(), path.exists().then_some(name)));
    }
    Ok(([(name, text)].into(), None))
}
