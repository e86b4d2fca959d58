//! Snapshot files whose test file is gone.

use std::collections::BTreeSet;

use argus_aggregate::Ending;
use argus_core::{config::Dialect, pattern::PathPatterns, ports::TestFile, snapshot::UpdateMode};
use argus_snapshot::{is_obsolete_file, remove_file, test_name};

use crate::{error::Error, selection::Discovered, setup::Setup};

/// As Jest does, this looks through all of each project that ran, whichever of its tests did. Only
/// an update that `is_unfiltered` removes what it finds.
pub(crate) fn settle(
    setup: &Setup,
    discovered: &Discovered,
    files: &[TestFile],
    mode: UpdateMode,
    is_unfiltered: bool,
    ending: &mut Ending,
) -> Result<(), Error> {
    let projects = &setup.workspace.projects;
    // A resolver gives names a meaning of its own, also in folders that other projects search.
    if projects.iter().any(|project| project.snapshot_resolver.is_some()) {
        return Ok(());
    }
    let mut obsolete = BTreeSet::new();
    for project in files.iter().map(|file| file.project).collect::<BTreeSet<_>>() {
        let config = &projects[project].config;
        let patterns = &config.discovery.test_path_ignore_patterns;
        let ignored =
            PathPatterns::in_project(patterns, config).map_err(argus_config::ConfigError::from)?;
        for name in &discovered.snapshots[&project] {
            let Some(test) = test_name(name) else { continue };
            if is_obsolete_file(setup.root(), name, &test) && !ignored.is_match(&test) {
                // Vitest never looks for these files, so they cannot fail its run.
                ending.fails_on_obsolete_files |=
                    mode != UpdateMode::All && config.runtime.dialect != Dialect::Vitest;
                obsolete.insert(name.clone());
            }
        }
    }
    if mode == UpdateMode::All && is_unfiltered {
        obsolete.iter().try_for_each(|name| remove_file(setup.root(), name))?;
        ending.removed_snapshot_files.extend(obsolete);
    } else {
        ending.obsolete_snapshot_files.extend(obsolete);
    }
    Ok(())
}
