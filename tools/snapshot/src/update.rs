//! Carries out the writes that a run asked for. Each file is replaced in one step.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::Path,
    sync::{Mutex, PoisonError},
};

use argus_core::{
    config::Dialect,
    names,
    result::{Failure, FileResult, Outcome},
    snapshot::{InlineWrite, SnapshotReport, UpdateMode},
};
use argus_files::write_atomic;

use crate::{
    SnapshotError,
    files::{BYTE_ORDER_MARK, load, read_exactly},
    print, remove_file, snapshot_name,
};

/// From a file's name, its source and the values for its matcher calls, to its new source.
pub type InlineWriter = dyn Fn(&str, &str, &[InlineWrite]) -> Result<String, String> + Sync;

/// Serves one run, on any number of threads.
pub struct Updater<'a> {
    root: &'a Path,
    mode: UpdateMode,
    write_inline: &'a InlineWriter,
    /// Held during every write, because two projects may run the same file.
    edited: Mutex<BTreeMap<String, EditedSource>>,
}

/// Every result of a run gives positions in the source as it was before the run's first edit.
struct EditedSource {
    original: String,
    current: String,
    writes: Vec<InlineWrite>,
}

impl<'a> Updater<'a> {
    pub fn new(root: &'a Path, mode: UpdateMode, write_inline: &'a InlineWriter) -> Self {
        Self { root, mode, write_inline, edited: Mutex::default() }
    }

    /// Call this before the result is reported: a write that fails becomes its outcome.
    pub fn apply(&self, dialect: Dialect, result: &mut FileResult) {
        self.apply_to(&snapshot_name(&result.path), dialect, result);
    }

    /// As [`Self::apply`], for a test whose snapshot file has this name.
    pub fn apply_to(&self, name: &str, dialect: Dialect, result: &mut FileResult) {
        let snapshots = &mut result.snapshots;
        // An error outside the tests may have kept some of them from being declared.
        if !result.errors.is_empty() {
            snapshots.obsolete.clear();
        }
        if !matches!(result.outcome, Outcome::Passed | Outcome::Failed) {
            *snapshots = SnapshotReport { matched: snapshots.matched, ..SnapshotReport::default() };
        }
        if self.mode == UpdateMode::None {
            return;
        }
        let mut edited = self.edited.lock().unwrap_or_else(PoisonError::into_inner);
        let written = self
            .write_entries(dialect, name, snapshots)
            .and_then(|()| self.write_sources(&mut edited, &snapshots.inline_writes));
        if let Err(error) = written {
            (snapshots.added, snapshots.updated) = (0, 0);
            result.outcome = Outcome::InfrastructureFailure;
            result.errors.push(Failure::from_message(error.to_string()));
        }
    }

    fn write_entries(
        &self,
        dialect: Dialect,
        name: &str,
        report: &mut SnapshotReport,
    ) -> Result<(), SnapshotError> {
        let removes = self.mode == UpdateMode::All && !report.obsolete.is_empty();
        if report.writes.is_empty() && !removes {
            return Ok(());
        }
        let path = self.root.join(name);
        let (before, mut file) = load(&path)?;
        for key in report.obsolete.iter().filter(|_| removes) {
            file.entries.remove(key);
        }
        file.entries.extend(report.writes.clone());
        if file.entries.is_empty() {
            remove_file(self.root, name)?;
        } else {
            let header = file.header.as_deref().unwrap_or(print::header(dialect));
            let mut text = print::print(header, &file.entries);
            if before.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
                text = text.replace('\n', "\r\n");
            }
            write_atomic(&path, [split_mark(&before).0, &text].concat())?;
        }
        if removes {
            report.removed = std::mem::take(&mut report.obsolete);
        }
        Ok(())
    }

    fn write_sources(
        &self,
        edited: &mut BTreeMap<String, EditedSource>,
        writes: &[InlineWrite],
    ) -> Result<(), SnapshotError> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for write in writes {
            by_file.entry(&write.location.path).or_default().push(write);
        }
        for (name, writes) in by_file {
            let refuse = |problem: String| SnapshotError::Inline { name: name.clone(), problem };
            if !names::is_first_party(name) {
                return Err(refuse("the call is in a package, not in the project".into()));
            }
            let path = self.root.join(name);
            let on_disk = read_exactly(&path)?;
            let source = match edited.entry(name.clone()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(EditedSource {
                    original: on_disk.clone(),
                    current: on_disk.clone(),
                    writes: Vec::new(),
                }),
            };
            if source.current != on_disk {
                return Err(refuse("it changed during the run; run the tests again".into()));
            }
            let writes = merge(source.writes.clone(), &writes).map_err(refuse)?;
            let (mark, original) = split_mark(&source.original);
            let text =
                [mark, &(self.write_inline)(name, original, &writes).map_err(refuse)?].concat();
            write_atomic(&path, &text)?;
            (source.current, source.writes) = (text, writes);
        }
        Ok(())
    }
}

fn split_mark(text: &str) -> (&str, &str) {
    text.strip_prefix(BYTE_ORDER_MARK).map_or(("", text), |rest| (BYTE_ORDER_MARK, rest))
}

fn merge(mut all: Vec<InlineWrite>, more: &[&InlineWrite]) -> Result<Vec<InlineWrite>, String> {
    for &write in more {
        match all.iter().find(|earlier| earlier.location == write.location) {
            None => all.push(write.clone()),
            Some(earlier) if earlier.value == write.value => {}
            Some(_) => {
                return Err(format!(
                    "the call on line {} ran with different values; use toMatchSnapshot there",
                    write.location.line
                ));
            }
        }
    }
    Ok(all)
}

#[cfg(test)]
mod tests;
