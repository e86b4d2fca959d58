//! Finds the runs that `bazel test //...` stands for: each folder in which people start `argus`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use argus_config::{has_config, install_folder, is_landmark, project_folder};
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
use crate::{args::ProjectArgs, error::Error, output::warn};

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
    let members =
        members.filter(|it| is_configured(it) || test_script(&layout.path_of(it)).is_some());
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
            warn_of_script_variables(layout, &run);
            runs.push(run);
        }
    }
    if let Some((first, others)) = runs.split_first_mut()
        && first.config_flag.is_none()
        && !is_configured(top)
    {
        leave_out(first, others);
    }
    warn_of_other_configs(layout, &runs, &claimed);
    Ok(runs)
}

/// The words before the runner, if the folder's `test` script starts one.
fn test_script(folder: &Path) -> Option<Vec<String>> {
    let manifest: Value =
        serde_json::from_str(&read_text(&folder.join("package.json")).ok()?).ok()?;
    let words: Vec<_> = manifest["scripts"]["test"].as_str()?.split_whitespace().collect();
    let runner = words.iter().position(|word| ["argus", "jest", "vitest"].contains(word))?;
    Some(words[..runner].iter().map(|word| (*word).to_owned()).collect())
}

/// Such a config is often for another purpose, such as tests on a device.
fn warn_of_other_configs(layout: &Layout, runs: &[Run], claimed: &BTreeSet<String>) {
    let inputs = runs.iter().flat_map(|run| run.setup.workspace.config_inputs.paths().read_files);
    let read: BTreeSet<_> = inputs.map(|path| layout.name_of(&path)).collect();
    let top = layout.path_of(&layout.install_folder);
    for name in layout.files.iter().filter(|it| is_landmark(it) && !read.contains(*it)) {
        let (folder, path) = (names::parent(name), layout.path_of(names::parent(name)));
        let is_installed_here = install_folder(&path).is_none_or(|it| it == top);
        if is_installed_here && !claimed.contains(folder) && has_config(&path) {
            warn(format!(
                "no target runs the config in {folder}. To add its tests, run `argus sync` there"
            ));
        }
    }
}

/// Neither `argus` nor Bazel runs the script.
fn warn_of_script_variables(layout: &Layout, run: &Run) {
    for word in test_script(&layout.path_of(&run.start)).unwrap_or_default() {
        let Some((name, _)) = word.split_once('=') else { continue };
        if !name.starts_with('-')
            && !name.starts_with("NODE_")
            && !run.setup.workspace.settings.env.contains_key(name)
        {
            warn(format!(
                "the `test` script of {} sets {name}, which Bazel's tests do not get. If they need it, \
                 set `process.env.{name}` at the top of the config",
                names::join(&run.start, "package.json")
            ));
        }
    }
}

/// Jest's defaults get the tests that no other run answers for, so that none is without a target.
fn leave_out(defaults: &mut Run, others: &[Run]) {
    let folders = others.iter().map(|run| names::relative(&defaults.folder, &run.start));
    let patterns: Vec<_> = folders.map(|it| format!("{ROOT_DIR}/{}/", escape(&it))).collect();
    for project in &mut defaults.setup.workspace.projects {
        project.config.discovery.test_path_ignore_patterns.extend(patterns.clone());
    }
}
