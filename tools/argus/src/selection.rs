//! Which test files a command line asks for.

mod git;
mod paths;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    slice,
};

use argus_core::{digest::Digest, options::Shard, ports::TestFile};
use rayon::prelude::*;

pub(crate) use self::git::Since;
use self::paths::PathFilter;
use crate::{
    args::{SelectArgs, SuiteArgs},
    choices::Choices,
    error::Error,
    explain,
    history::History,
    inputs::{self, Changes, Inputs},
    result_cache::ResultCache,
    setup::Setup,
    suite::Suite,
};

impl SelectArgs {
    pub(crate) fn since(&self) -> Option<Since<'_>> {
        match &self.changed_since {
            _ if self.all => None,
            Some(revision) => Some(Since::Revision(revision)),
            None if self.last_commit => Some(Since::LastCommit),
            None => self.only_changed.then_some(Since::Head),
        }
    }

    /// Whether the selection depends on what the tests import.
    pub(crate) fn follows_imports(&self) -> bool {
        self.related || self.since().is_some()
    }

    /// Whether neither a file nor a test is filtered out by name.
    pub(crate) fn is_everything(&self) -> bool {
        self.patterns.is_empty() && self.more_patterns.is_empty() && self.name_pattern.is_none()
    }

    pub(crate) fn path_patterns(&self) -> Vec<String> {
        let positional = if self.related { &[][..] } else { &self.patterns };
        [positional, &self.more_patterns].concat()
    }

    fn filter_of(&self, setup: &Setup, patterns: &[String]) -> Result<PathFilter, Error> {
        if self.by_path {
            let names = patterns.iter().map(|path| setup.name_of(Path::new(path)));
            return Ok(PathFilter::exactly(names.collect()));
        }
        PathFilter::new(setup, patterns)
    }
}

/// The files of the chosen projects.
#[derive(Default)]
pub(crate) struct Discovered {
    /// In discovery order.
    pub(crate) tests: Vec<TestFile>,
    /// By project.
    pub(crate) snapshots: BTreeMap<usize, Vec<String>>,
}

pub(crate) fn discover(setup: &Setup, args: &SelectArgs) -> Result<Discovered, Error> {
    let projects = &setup.workspace.projects;
    let exists = |name| projects.iter().any(|it| it.config.display_name.as_ref() == Some(name));
    if let Some(name) = args.select_projects.iter().find(|name| !exists(name)) {
        return Err(Error::Usage(format!("no project has the `displayName` {name:?}")));
    }
    let mut files = Discovered::default();
    for (project, config) in projects.iter().map(|project| &project.config).enumerate() {
        let is_in =
            |names: &[String]| config.display_name.as_ref().is_some_and(|n| names.contains(n));
        if (args.select_projects.is_empty() || is_in(&args.select_projects))
            && !is_in(&args.ignore_projects)
        {
            let found = argus_config::discover(setup.root(), config)?;
            files.tests.extend(found.tests.into_iter().map(|name| TestFile { project, name }));
            files.snapshots.insert(project, found.snapshots);
        }
    }
    Ok(files)
}

/// Those that the patterns and `--onlyFailures` ask for.
pub(crate) fn matching(
    setup: &Setup,
    args: &SelectArgs,
    files: &[TestFile],
) -> Result<Vec<TestFile>, Error> {
    let patterns = args.path_patterns();
    if args.by_path {
        let mut names = patterns.iter().map(|path| setup.name_of(Path::new(path)));
        if let Some(name) = names.find(|name| files.iter().all(|file| file.name != *name)) {
            return Err(Error::Usage(format!("{name} is not one of the project's test files")));
        }
    }
    let filter = args.filter_of(setup, &patterns)?;
    let history = args.only_failures.then(|| History::load(&setup.store, setup.root()));
    let failed = |file| history.as_ref().is_none_or(|it| it.of(file).is_some_and(|run| run.failed));
    Ok(files.iter().filter(|file| filter.accepts(&file.name) && failed(file)).cloned().collect())
}

/// Those of the suite's files that the changes or the named sources affect.
pub(crate) fn affected(suite: &Suite, args: &SuiteArgs) -> Result<Vec<TestFile>, Error> {
    let mut files = suite.files.clone();
    if args.select.related {
        let changed = args.select.patterns.iter().map(|path| suite.setup.cwd.join(path)).collect();
        let related = inputs::reading(suite, &Changes { changed, added: Vec::new() });
        files.retain(|file| related.contains(file));
    }
    if let Some(since) = args.select.since() {
        let changes = git::changes(suite.setup.root(), since)?;
        let mut affected = inputs::affected_by(suite, &changes);
        if !changes.changed.is_empty() {
            affected.extend(unpredictable(Inputs {
                suite,
                choices: &Choices::new(suite.setup, args)?,
            }));
        }
        files.retain(|file| affected.contains(file));
    }
    Ok(files)
}

/// The files that any change may affect: only a run tells what they read, and no pass is on record.
pub(crate) fn unpredictable(inputs: Inputs) -> Vec<TestFile> {
    let is_unknown = |file: &TestFile| !has_cached_pass(inputs, file);
    inputs::open_ended(inputs.suite).filter(is_unknown).collect()
}

pub(crate) fn has_cached_pass(inputs: Inputs, file: &TestFile) -> bool {
    let snapshots = argus_snapshot::read(&inputs.suite.snapshot_path(file));
    let cache = ResultCache { inputs, environments: None, file };
    let known = snapshots.ok().and_then(|it| cache.get(inputs.key(file, &it)).ok());
    known.is_some_and(|result| result.needs_node.is_none())
}

/// Why the command line selects each of these files.
pub(crate) fn reasons(
    suite: &Suite,
    args: &SuiteArgs,
    files: &[TestFile],
) -> Result<Vec<(TestFile, String)>, Error> {
    let (select, setup) = (&args.select, suite.setup);
    let mut changed = Vec::new();
    if select.related {
        changed.extend(select.patterns.iter().map(|path| setup.cwd.join(path)));
    } else if let Some(since) = select.since() {
        changed = git::changes(setup.root(), since)?.changed;
    }
    let affected_by = |path: PathBuf| {
        let name = setup.name_of(&path);
        (name, inputs::affected_by(suite, &Changes { changed: vec![path], added: Vec::new() }))
    };
    let affected: Vec<_> = changed.into_par_iter().map(affected_by).collect();
    let mut filters = Vec::new();
    for pattern in select.path_patterns() {
        filters.push((select.filter_of(setup, slice::from_ref(&pattern))?, pattern));
    }
    let reason = |file: &TestFile| {
        let causes = affected.iter().filter(|(_, files)| files.contains(file));
        let causes: Vec<_> = causes.map(|(name, _)| name.clone()).collect();
        let matched = filters.iter().find(|(filter, _)| filter.accepts(&file.name));
        let parts = [
            matched.map(|(_, pattern)| format!("it matches `{pattern}`")),
            select.only_failures.then(|| "it failed last time".into()),
            (!causes.is_empty()).then(|| format!("it depends on {}", explain::some_of(&causes))),
            (causes.is_empty() && select.follows_imports())
                .then(|| "it lists folders or computes paths, so any change may reach it".into()),
            select.shard.map(|_| "it falls to this shard".into()),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "no filter leaves a file out".into() } else { parts.join(", and ") }
    };
    Ok(files.iter().map(|file| (file.clone(), reason(file))).collect())
}

pub(crate) fn changed_since(suite: &Suite, since: Since) -> Result<BTreeSet<TestFile>, Error> {
    Ok(inputs::affected_by(suite, &git::changes(suite.setup.root(), since)?))
}

/// Shares differ in size by one at most, and depend only on the names.
pub(crate) fn share(mut files: Vec<TestFile>, shard: Option<Shard>) -> Vec<TestFile> {
    if let Some(Shard { index, total }) = shard {
        files.sort_by_cached_key(|file| (Digest::of(&file.name), file.project));
        files = files.into_iter().skip(index as usize).step_by(total as usize).collect();
        files.sort();
    }
    files
}
