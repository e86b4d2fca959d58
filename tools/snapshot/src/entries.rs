//! The change to one snapshot file that all the runs which use it agree on.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use argus_core::{
    config::Dialect,
    result::FileResult,
    snapshot::{Entries, UpdateMode},
};
use argus_files::write_user_file;

use crate::{
    SnapshotError,
    files::{load, remove_file, split_mark},
    print,
};

/// The keys that every one of these runs found obsolete.
pub(crate) fn obsolete_in_all(results: &[FileResult]) -> Vec<String> {
    let Some((first, others)) = results.split_first() else { return Vec::new() };
    let mut keys = first.snapshots.obsolete.clone();
    for other in others {
        let obsolete: BTreeSet<_> = other.snapshots.obsolete.iter().collect();
        keys.retain(|key| obsolete.contains(key));
    }
    keys
}

/// Fails when one run would write over what another matched or wants written.
pub(crate) fn agreed_writes(name: &str, results: &[FileResult]) -> Result<Entries, SnapshotError> {
    // For each key, the first run to use it and its new value. One that matched has none.
    let mut uses = BTreeMap::new();
    for result in results {
        let matched = result.snapshots.matched_keys.iter().map(|key| (key, None));
        let written = result.snapshots.writes.iter().map(|(key, value)| (key, Some(value)));
        for (key, value) in matched.chain(written) {
            let (first, first_value) = *uses.entry(key).or_insert((result, value));
            if first_value != value {
                let projects = [first, result].map(project_name);
                return Err(SnapshotError::Disputed {
                    name: name.into(),
                    key: key.clone(),
                    projects,
                });
            }
        }
    }
    Ok(results.iter().flat_map(|result| result.snapshots.writes.clone()).collect())
}

fn project_name(result: &FileResult) -> String {
    result.display_name.clone().unwrap_or_else(|| "(unnamed)".into())
}

pub(crate) struct Change<'a> {
    pub(crate) writes: Entries,
    pub(crate) removals: &'a [String],
}

impl Change<'_> {
    /// Applies to the file as it is now, so an entry that was added during the run stays.
    pub(crate) fn write(
        self,
        root: &Path,
        name: &str,
        dialect: Dialect,
        mode: UpdateMode,
    ) -> Result<(), SnapshotError> {
        if self.writes.is_empty() && self.removals.is_empty() {
            return Ok(());
        }
        let path = root.join(name);
        let (before, mut file) = load(&path)?;
        for key in self.removals {
            file.entries.remove(key);
        }
        for (key, value) in self.writes {
            let replaces = file.entries.get(&key).is_some_and(|stored| *stored != value);
            if replaces && mode != UpdateMode::All {
                return Err(SnapshotError::Changed { name: name.into() });
            }
            file.entries.insert(key, value);
        }
        if file.entries.is_empty() {
            return remove_file(root, name);
        }
        let header = file.header.as_deref().unwrap_or(print::header(dialect));
        let mut text = print::print(header, &file.entries);
        if before.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
            text = text.replace('\n', "\r\n");
        }
        Ok(write_user_file(&path, [split_mark(&before).0, &text].concat())?)
    }
}
