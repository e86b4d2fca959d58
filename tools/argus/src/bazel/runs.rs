//! Finds the runs that `bazel test //...` stands for: each folder in which people start `argus`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use argus_config::{has_config, project_folder};
use argus_core::{
    names,
    pattern::{ROOT_DIR, escape},
};
use argus_files::read_text;
use serde_json::Value;

use super::{
    layout::{Layout, is_under},
    tracked::Run,
    written::Written,
};
use crate::{args::ProjectArgs, error::Error};

/// `args` are those of the run in `start`, the folder of the command.
pub(super) fn find(
    layout: &Layout,
    written: &Written,
    start: &str,
    args: &ProjectArgs,
) -> Result<Vec<Run>, Error> {
    let top = &layout.install_folder;
    let is_configured = |folder: &str| has_config(&layout.path_of(folder));
    // A config at the top speaks for the folders that have none.
    let stands_alone = |folder: &str| is_configured(folder) || !is_configured(top);
    let with_config = |config| ProjectArgs {
        config,
        no_cache: args.no_cache,
        cache_directory: args.cache_directory.clone(),
        ..ProjectArgs::default()
    };
    let home_of = |folder: &str| {
        let path = layout.path_of(folder);
        layout.name_of(project_folder(&path).unwrap_or(&path))
    };

    let mut starts = BTreeMap::from([(top.clone(), with_config(None))]);
    let members = layout.workspaces.iter();
    let members = members.filter(|it| is_configured(it) || has_test_script(&layout.path_of(it)));
    let saved = written.configs.iter().filter(|it| Written::config_flag(layout, it).is_none());
    for folder in members.cloned().chain(saved.map(|it| home_of(names::parent(it)))) {
        if stands_alone(&folder) && is_under(top, &folder) {
            starts.insert(folder, with_config(None));
        }
    }
    for (folder, config) in written.configs.iter().filter_map(|it| Written::config_flag(layout, it))
    {
        starts.insert(folder, with_config(Some(config)));
    }
    if args.config.is_some() {
        starts.insert(start.into(), args.clone());
    } else if stands_alone(&home_of(start)) && is_under(top, &home_of(start)) {
        let config = starts.remove(&home_of(start)).and_then(|known| known.config);
        starts.insert(home_of(start), ProjectArgs { config, ..args.clone() });
    }

    // A folder comes before those inside it, which may be among its `projects`.
    let (mut runs, mut claimed) = (Vec::new(), BTreeSet::new());
    for (folder, args) in starts {
        if args.config.is_some() || !claimed.contains(&folder) {
            let run = Run::load(layout, &folder, &args)?;
            let projects = run.setup.workspace.projects.iter();
            claimed.extend(projects.map(|it| home_of(&run.name_of(&it.config.root_dir))));
            runs.push(run);
        }
    }
    if let Some((first, others)) = runs.split_first_mut()
        && first.config_flag.is_none()
        && !is_configured(top)
    {
        leave_out(first, others);
    }
    Ok(runs)
}

fn has_test_script(folder: &Path) -> bool {
    let text = read_text(&folder.join("package.json")).unwrap_or_default();
    let manifest: Value = serde_json::from_str(&text).unwrap_or_default();
    let script = manifest["scripts"]["test"].as_str().unwrap_or_default();
    script.split_whitespace().any(|word| ["argus", "jest", "vitest"].contains(&word))
}

/// Jest's defaults get the tests that no other run answers for, so that none is without a target.
fn leave_out(defaults: &mut Run, others: &[Run]) {
    let folders = others.iter().map(|run| names::relative(&defaults.folder, &run.start));
    let patterns: Vec<_> = folders.map(|it| format!("{ROOT_DIR}/{}/", escape(&it))).collect();
    for project in &mut defaults.setup.workspace.projects {
        project.config.discovery.test_path_ignore_patterns.extend(patterns.clone());
    }
}
