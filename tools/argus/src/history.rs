//! How each test file last went. It orders and selects files, and never gives a verdict.

use std::{collections::BTreeMap, os::unix::ffi::OsStrExt, path::Path};

use argus_core::{
    digest::Digest,
    ports::TestFile,
    result::{FileResult, Outcome},
};
use argus_files::Store;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastRun {
    pub(crate) duration_ms: u64,
    pub(crate) failed: bool,
}

pub(crate) struct History {
    key: Digest,
    /// By the project's place in the config and the file's name.
    files: BTreeMap<(usize, String), LastRun>,
    is_changed: bool,
}

impl History {
    pub(crate) fn load(store: &Store, root: &Path) -> Self {
        let key = Digest::builder().part("history").part(root.as_os_str().as_bytes()).finish();
        Self { key, files: store.get(key).unwrap_or_default(), is_changed: false }
    }

    pub(crate) fn of(&self, file: &TestFile) -> Option<LastRun> {
        self.files.get(&(file.project, file.name.clone())).copied()
    }

    pub(crate) fn record(&mut self, project: usize, result: &FileResult) {
        let failed = result.outcome != Outcome::Passed;
        let run = LastRun { duration_ms: result.duration_ms, failed };
        self.is_changed |= self.files.insert((project, result.path.clone()), run) != Some(run);
    }

    pub(crate) fn save(&self, store: &Store) {
        if self.is_changed {
            store.put(self.key, &self.files);
        }
    }
}
