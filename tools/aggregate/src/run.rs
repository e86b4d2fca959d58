//! What a report knows of a run, besides its results.

use std::{path::PathBuf, time::SystemTime};

use argus_core::{ports::Activity, result::FileResult};

use crate::CoverageMaps;

/// What is known before a run.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The folder that names start from. When it is empty, reports keep them relative.
    pub root: PathBuf,
    pub files: usize,
    /// Without it no report depends on the clock.
    pub started: Option<SystemTime>,
    /// Shown when the order of the tests depends on it.
    pub seed: Option<i32>,
    /// What `--repeat` and `--isolate-tests` do to each file. A pass shows no other sign of it.
    pub trials: Option<String>,
    /// What accepts changed snapshots, when that is not `argus -u`.
    pub update_command: Option<String>,
    /// In a watch, a key does that.
    pub is_watching: bool,
    /// Leaves the files and the summary to the project's own reporters.
    pub is_quiet: bool,
    /// Even a file that runs alone lists its tests only when asked.
    pub is_brief: bool,
    pub activity: Activity,
}

impl Plan {
    pub(crate) fn locate(&self, name: &str) -> String {
        self.root.join(name).to_string_lossy().into_owned()
    }

    pub(crate) fn elapsed_ms(&self, files: &[FileResult]) -> u64 {
        match self.started {
            Some(started) => {
                started.elapsed().unwrap_or_default().as_millis().try_into().unwrap_or(u64::MAX)
            }
            None => files.iter().map(|file| file.duration_ms).fold(0, u64::saturating_add),
        }
    }
}

/// What is known only after a run.
#[derive(Clone, Debug, Default)]
pub struct Ending {
    pub interrupted: bool,
    /// Asks for the coverage reports.
    pub coverage: Option<CoverageMaps>,
    /// Snapshot files whose test file is gone.
    pub obsolete_snapshot_files: Vec<String>,
    /// Whether one of those fails the run, as it does under Jest.
    pub fails_on_obsolete_files: bool,
    pub removed_snapshot_files: Vec<String>,
    /// What went wrong around the files, such as a `globalTeardown` that threw.
    pub errors: Vec<String>,
    /// Why the project's own code holds that the run has failed.
    pub objections: Vec<String>,
}

impl Ending {
    pub(crate) fn has_failing_obsolete_snapshots(&self, files: &[FileResult]) -> bool {
        (self.fails_on_obsolete_files && !self.obsolete_snapshot_files.is_empty())
            || files.iter().any(|file| file.snapshots.fails_run())
    }
}
