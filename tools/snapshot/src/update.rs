//! Carries out the writes that a run asked for. Each file is replaced in one step.

use std::path::Path;

use argus_core::{
    config::Dialect,
    result::{Failure, FileResult, Outcome},
    snapshot::{SnapshotReport, UpdateMode},
};

use crate::{
    SnapshotError,
    entries::{Change, agreed_writes, obsolete_in_all},
    inline::{InlineWriter, Sources},
};

/// Serves one run.
pub struct Updater<'a> {
    root: &'a Path,
    mode: UpdateMode,
    sources: Sources<'a>,
}

impl<'a> Updater<'a> {
    pub fn new(root: &'a Path, mode: UpdateMode, write_inline: &'a InlineWriter) -> Self {
        Self { root, mode, sources: Sources::new(root, write_inline) }
    }

    /// Takes the result of each project that keeps snapshots in the file `name`. Call this before
    /// they are reported: a write that fails becomes their outcome.
    pub fn apply(&mut self, name: &str, dialect: Dialect, results: &mut [FileResult]) {
        results.iter_mut().for_each(drop_what_is_unreliable);
        let obsolete = obsolete_in_all(results);
        let removals = if self.mode == UpdateMode::All { &obsolete[..] } else { &[] };
        let written = self.write(name, dialect, results, removals);
        let has_removed = written.is_ok() && !removals.is_empty();

        for result in &mut *results {
            result.snapshots.obsolete.clear();
        }
        // The first result lists them for all, so that each key is counted once.
        if let Some(FileResult { snapshots, .. }) = results.first_mut() {
            if has_removed {
                snapshots.removed = obsolete;
            } else {
                snapshots.obsolete = obsolete;
            }
        }
        if let Err(error) = written {
            for result in results {
                (result.snapshots.added, result.snapshots.updated) = (0, 0);
                result.outcome = Outcome::InfrastructureFailure;
                result.errors.push(Failure::from_message(error.to_string()));
            }
        }
    }

    fn write(
        &mut self,
        name: &str,
        dialect: Dialect,
        results: &[FileResult],
        removals: &[String],
    ) -> Result<(), SnapshotError> {
        if self.mode == UpdateMode::None {
            return Ok(());
        }
        let change = Change { writes: agreed_writes(name, results)?, removals };
        self.sources.write(results)?;
        change.write(self.root, name, dialect, self.mode)
    }
}

fn drop_what_is_unreliable(result: &mut FileResult) {
    let snapshots = &mut result.snapshots;
    // An error outside the tests may have kept some of them from being declared.
    if !result.errors.is_empty() {
        snapshots.obsolete.clear();
    }
    if !matches!(result.outcome, Outcome::Passed | Outcome::Failed) {
        *snapshots = SnapshotReport { matched: snapshots.matched, ..SnapshotReport::default() };
    }
}

#[cfg(test)]
mod tests;
