//! Which test files a command line asks for.

mod git;
mod paths;

use std::{collections::BTreeSet, path::Path};

use argus_core::{digest::Digest, options::Shard, ports::TestFile};

pub(crate) use self::git::Since;
use self::paths::PathFilter;
use crate::{args::SelectArgs, error::Error, history::History, setup::Setup, suite::Suite};

/// A change to one of these can alter any test, without being a module that it imports.
const PROJECT_WIDE_FILES: [&str; 6] =
    ["package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "tsconfig.json"];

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
}

/// Every test file of the chosen projects, in discovery order.
pub(crate) fn discover(setup: &Setup, args: &SelectArgs) -> Result<Vec<TestFile>, Error> {
    let projects = &setup.workspace.projects;
    let exists = |name| projects.iter().any(|it| it.config.display_name.as_ref() == Some(name));
    if let Some(name) = args.select_projects.iter().find(|name| !exists(name)) {
        return Err(Error::Usage(format!("no project has the `displayName` {name:?}")));
    }
    let mut files = Vec::new();
    for (project, config) in projects.iter().map(|project| &project.config).enumerate() {
        let is_in =
            |names: &[String]| config.display_name.as_ref().is_some_and(|n| names.contains(n));
        if (args.select_projects.is_empty() || is_in(&args.select_projects))
            && !is_in(&args.ignore_projects)
        {
            let names = argus_config::discover(setup.root(), config)?;
            files.extend(names.into_iter().map(|name| TestFile { project, name }));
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
    let filter = if args.by_path {
        let names: Vec<_> = patterns.iter().map(|path| setup.name_of(Path::new(path))).collect();
        if let Some(name) = names.iter().find(|name| files.iter().all(|file| file.name != **name)) {
            return Err(Error::Usage(format!("{name} is not one of the project's test files")));
        }
        PathFilter::exactly(names)
    } else {
        PathFilter::new(setup, &patterns)?
    };
    let history = args.only_failures.then(|| History::load(&setup.store, setup.root()));
    let failed = |file| history.as_ref().is_none_or(|it| it.of(file).is_some_and(|run| run.failed));
    Ok(files.iter().filter(|file| filter.accepts(&file.name) && failed(file)).cloned().collect())
}

/// Those of the suite's files that the changes or the named sources affect.
pub(crate) fn affected(suite: &Suite, args: &SelectArgs) -> Result<Vec<TestFile>, Error> {
    let mut files = suite.files.clone();
    if args.related {
        let names = args.patterns.iter().map(|path| suite.setup.name_of(Path::new(path)));
        let related = suite.related_to(&names.collect::<Vec<_>>());
        files.retain(|file| related.contains(file));
    }
    if let Some(since) = args.since() {
        let changed = changed_since(suite, since)?;
        files.retain(|file| changed.contains(file));
    }
    Ok(files)
}

pub(crate) fn changed_since(suite: &Suite, since: Since) -> Result<BTreeSet<TestFile>, Error> {
    let workspace = &suite.setup.workspace;
    let paths = git::changed_files(&workspace.root, since)?;
    let is_source = |path: &Path| {
        let mut known =
            workspace.projects.iter().map(|it| &it.config.resolve.module_file_extensions);
        known.any(|list| list.iter().any(|known| path.extension() == Some(known.as_ref())))
    };
    // What imported a deleted file no longer links to it, so any test may be affected.
    let affects_all = paths.iter().any(|path| {
        workspace.config_files.contains(path)
            || PROJECT_WIDE_FILES.iter().any(|name| path.ends_with(name))
            || (is_source(path) && !path.exists())
    });
    if affects_all {
        return Ok(suite.files.iter().cloned().collect());
    }
    Ok(suite.related_to(&paths.iter().map(|path| suite.setup.name_of(path)).collect::<Vec<_>>()))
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
