//! A run's snapshot files: which projects share each one, and when it may be written.

use std::collections::BTreeMap;

use argus_core::{
    ports::TestFile,
    result::FileResult,
    snapshot::{InlineWrite, UpdateMode},
};
use argus_snapshot::{Updater, snapshot_name};

use crate::{error::Error, setup::Setup, suite::Suite};

/// A result, with the index of its file in the run.
type Indexed = (usize, FileResult);

/// Several projects may run one test file, and each sees only its own part of the snapshot file.
/// So a result waits here until all of them have one.
pub(crate) struct SnapshotKeeper<'a> {
    suite: &'a Suite<'a>,
    files: &'a [TestFile],
    updater: Updater<'a>,
    /// By snapshot file, how many files of this run use it.
    users_in_run: BTreeMap<String, usize>,
    /// The same for the whole workspace. Few runs need it, and it costs a search for tests.
    users_in_workspace: Option<BTreeMap<String, usize>>,
    waiting: BTreeMap<String, BTreeMap<usize, FileResult>>,
}

impl<'a> SnapshotKeeper<'a> {
    pub(crate) fn new(suite: &'a Suite<'a>, files: &'a [TestFile], mode: UpdateMode) -> Self {
        Self {
            suite,
            files,
            updater: Updater::new(suite.setup.root(), mode, &write_inline),
            users_in_run: count(files.iter().map(|file| suite.snapshot_name(file))),
            users_in_workspace: None,
            waiting: BTreeMap::new(),
        }
    }

    /// Gives the results that can now be reported, with their snapshots written.
    pub(crate) fn take(&mut self, index: usize, result: FileResult) -> Vec<Indexed> {
        let name = self.suite.snapshot_name(&self.files[index]);
        let waiting = self.waiting.entry(name.clone()).or_default();
        waiting.insert(index, result);
        if waiting.len() < self.users_in_run[&name] {
            return Vec::new();
        }
        self.release(&name)
    }

    /// Gives the results that wait for a file which never ran, as after `--bail`.
    pub(crate) fn finish(&mut self) -> Vec<Indexed> {
        let names: Vec<_> = self.waiting.keys().cloned().collect();
        names.iter().flat_map(|name| self.release(name)).collect()
    }

    fn release(&mut self, name: &str) -> Vec<Indexed> {
        let waiting = self.waiting.remove(name).unwrap_or_default();
        let (indexes, mut results): (Vec<_>, Vec<_>) = waiting.into_iter().unzip();
        let all_have_obsolete = results.iter().all(|result| !result.snapshots.obsolete.is_empty());
        if all_have_obsolete && !self.are_all_users(name, results.len()) {
            // A project that did not run may need those entries.
            for result in &mut results {
                result.snapshots.obsolete.clear();
            }
        }
        let project = &self.suite.setup.workspace.projects[self.files[indexes[0]].project];
        self.updater.apply(name, project.config.runtime.dialect, &mut results);
        indexes.into_iter().zip(results).collect()
    }

    /// False also when a project that is not in this run cannot be searched.
    fn are_all_users(&mut self, name: &str, users: usize) -> bool {
        let setup = self.suite.setup;
        if setup.workspace.projects.len() == 1 {
            return true;
        }
        let all =
            self.users_in_workspace.get_or_insert_with(|| users_of(setup).unwrap_or_default());
        all.get(name).is_some_and(|&all| all <= users)
    }
}

fn users_of(setup: &Setup) -> Result<BTreeMap<String, usize>, Error> {
    let mut names = Vec::new();
    for project in &setup.workspace.projects {
        let tests = argus_config::discover(setup.root(), &project.config)?.tests;
        match project.resolve_snapshots(setup.root(), &setup.store, &tests)? {
            Some(resolved) => names.extend(resolved),
            None => names.extend(tests.iter().map(|test| snapshot_name(test))),
        }
    }
    Ok(count(names))
}

fn count(names: impl IntoIterator<Item = String>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

fn write_inline(name: &str, source: &str, writes: &[InlineWrite]) -> Result<String, String> {
    argus_transform::write_inline_snapshots(name, source, writes).map_err(|error| error.to_string())
}
