//! `argus-bundle check`: says where the targets no longer say what `argus` would do.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use argus_config::{NodeTests, SavedConfig, covered_among, is_landmark, is_unchanged, tests_among};
use argus_core::{config::Dialect, names, pattern::PathPatterns};
use argus_files::{read_text, write_atomic};
use argus_resolve::{
    package_mocks,
    tree::{SourceTree, path_of},
};
use argus_snapshot::test_name;
use clap::Args;
use serde::Deserialize;

use super::{
    configs::{changed_origins, merge_configs, read_json},
    gaps::Gaps,
};
use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::ActionError,
};

const SYNC: &str = "Run `argus sync`.";

#[derive(Args)]
pub struct CheckArgs {
    /// What the targets declare, as `argus_check` writes it.
    #[arg(long, value_name = "FILE")]
    targets: PathBuf,
    /// A manifest of the files that they hold.
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,
    /// Lists every file of the workspace, one a line.
    #[arg(long, value_name = "FILE")]
    names: PathBuf,
    /// Where to write what is out of date. It is empty when nothing is.
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Deserialize)]
struct Targets {
    folder: String,
    /// Another check answers for these folders.
    subpackages: Vec<String>,
    /// Each has its fingerprint, or an empty text if only its name counts.
    landmarks: Option<BTreeMap<String, String>>,
    projects: Vec<Project>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    label: String,
    configs: Vec<PathBuf>,
    gaps: Vec<PathBuf>,
    installed_names: Vec<PathBuf>,
    installed_versions: Vec<PathBuf>,
    on_hermes: BTreeSet<String>,
    on_node: BTreeSet<String>,
}

struct Check<'a> {
    targets: &'a Targets,
    base: &'a Path,
    /// All the workspace's names, and the content of the files that a target holds.
    tree: DeclaredTree,
    /// The files that this check answers for.
    own: Vec<String>,
    faults: BTreeSet<String>,
}

pub(super) fn run(arguments: &CheckArgs, action: &ActionInputs) -> Result<(), ActionError> {
    let base = &action.base;
    let targets: &Targets = &read_json(&base.join(&arguments.targets))?;
    let listing = read_text(&base.join(&arguments.names))?;
    let mut tree =
        DeclaredTree::from_manifest(&base.join(&arguments.inputs), names::VIRTUAL_ROOT, action)?;
    tree.add_names(listing.lines());
    let own = listing.lines().filter(|name| targets.answers_for(name)).map(String::from).collect();
    let mut check = Check { targets, base, tree, own, faults: BTreeSet::new() };

    check.landmarks();
    for project in &targets.projects {
        let configs: Vec<_> = project.configs.iter().map(|path| base.join(path)).collect();
        let saved = merge_configs(&configs, &check.tree)?;
        check.origins(project, &saved)?;
        check.tests(project, &saved)?;
        check.snapshots(project, &saved)?;
        check.gaps(project, &saved)?;
    }
    let lines: Vec<_> = check.faults.into_iter().map(|fault| fault + "\n").collect();
    Ok(write_atomic(&base.join(&arguments.output), lines.concat())?)
}

impl Targets {
    fn answers_for(&self, name: &str) -> bool {
        let is_under = |folder: &String| Path::new(name).starts_with(folder);
        is_under(&self.folder) && !self.subpackages.iter().any(is_under)
    }
}

impl Check<'_> {
    fn needs_sync(&mut self, what: &str) {
        self.faults.insert(format!("{what}. {SYNC}"));
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        self.tree.read(&path_of(&self.tree, name)).ok()
    }

    fn exists(&self, name: &str) -> bool {
        self.tree.has_name(name)
    }

    fn lines_of(&self, files: &[PathBuf]) -> Result<Vec<String>, ActionError> {
        let mut lines = Vec::new();
        for file in files {
            lines.extend(read_text(&self.base.join(file))?.lines().map(String::from));
        }
        Ok(lines)
    }

    fn landmarks(&mut self) {
        let Some(known) = &self.targets.landmarks else { return };
        let is_new = |name: &&String| is_landmark(name) && !known.contains_key(*name);
        for name in self.own.iter().filter(is_new).cloned().collect::<Vec<_>>() {
            self.needs_sync(&format!("{name} is new"));
        }
        for (name, before) in known {
            if !self.exists(name) {
                self.needs_sync(&format!("{name} is gone"));
            } else if !before.is_empty()
                && !self.read(name).is_some_and(|now| is_unchanged(&now, before))
            {
                self.needs_sync(&format!("{name} has changed"));
            }
        }
    }

    /// What the config was worked out from.
    fn origins(&mut self, project: &Project, saved: &SavedConfig) -> Result<(), ActionError> {
        let mut changed = changed_origins(saved, &self.tree, |name| self.targets.answers_for(name));
        let lines = self.lines_of(&project.installed_versions)?;
        let versions: BTreeMap<_, _> = lines.iter().filter_map(|it| it.split_once('\t')).collect();
        for (path, before) in &saved.extras.saved_with {
            let place = names::join(&saved.config.root_dir, path);
            let is_same = match before {
                Some(version) => versions.get(&*place) == Some(&version.as_str()),
                None => !versions.keys().any(|it| Path::new(it).starts_with(&place)),
            };
            changed.extend((!is_same).then_some(place));
        }
        for name in changed {
            let label = &project.label;
            self.needs_sync(&format!("{name} has changed since the config of {label} was saved"));
        }
        Ok(())
    }

    fn tests(&mut self, project: &Project, saved: &SavedConfig) -> Result<(), ActionError> {
        let Project { label, on_hermes, on_node, .. } = project;
        let tests = BTreeSet::from_iter(tests_among(&saved.config, &self.own)?);
        let rules = NodeTests::new(&saved.config, saved.extras.needs_jest.as_deref())?;
        let with_target = on_hermes | on_node;
        for name in tests.difference(&with_target) {
            self.needs_sync(&format!("{name} is a test of {label}, and has no target"));
        }
        // Jest's config says nothing of a test that is generated, or that git ignores.
        for name in with_target.intersection(&self.own.iter().cloned().collect()) {
            let reason = rules.reason(name, &self.read(name).unwrap_or_default());
            if !tests.contains(name) {
                self.needs_sync(&format!("{name} has a target, and is not a test of {label}"));
            } else if let Some(reason) = reason.as_ref().filter(|_| on_hermes.contains(name)) {
                self.needs_sync(&format!("{name} must run under Jest: {reason}"));
            } else if reason.is_none() && on_node.contains(name) {
                self.needs_sync(&format!("{name} runs under Jest, and `argus` runs it on Hermes"));
            }
        }
        for name in covered_among(&saved.config, &self.own)? {
            if !self.tree.has_content(&path_of(&self.tree, &name)) {
                self.needs_sync(&format!("{label} covers {name}, which no library holds"));
            }
        }
        Ok(())
    }

    /// As under Jest, a snapshot file whose test is gone fails a project that has tests.
    fn snapshots(&mut self, project: &Project, saved: &SavedConfig) -> Result<(), ActionError> {
        let config = &saved.config;
        let has_no_tests = project.on_hermes.is_empty() && project.on_node.is_empty();
        if has_no_tests || config.runtime.dialect == Dialect::Vitest {
            return Ok(());
        }
        let pairs = self.own.iter().filter_map(|name| Some((test_name(name)?, name)));
        let orphans: BTreeMap<_, _> = pairs.filter(|(test, _)| !self.exists(test)).collect();
        for test in argus_config::searched_among(config, orphans.keys())? {
            self.faults.insert(format!(
                "{} is obsolete, since {test} is gone. Delete it, or run `argus -u`.",
                orphans[test]
            ));
        }
        Ok(())
    }

    fn gaps(&mut self, project: &Project, saved: &SavedConfig) -> Result<(), ActionError> {
        let Project { label, .. } = project;
        let installed = BTreeSet::from_iter(self.lines_of(&project.installed_names)?);
        let patterns = &saved.config.discovery.module_path_ignore_patterns;
        let hidden = PathPatterns::in_project(patterns, &saved.config)?;
        let mocks = package_mocks(&self.tree, &saved.config, &hidden);
        for path in &project.gaps {
            let gaps: Gaps = read_json(&self.base.join(path))?;
            for name in &gaps.missed {
                if installed.contains(name) || self.exists(name) {
                    self.faults.insert(format!(
                        "An import in {label} looks for {name}, which is not declared. {SYNC} If \
                         that changes nothing, add it to the project's `deps`, with `# keep`."
                    ));
                }
            }
            for name in mocks.values().filter(|name| !gaps.mocks.contains(name)) {
                self.needs_sync(&format!(
                    "{name} is a manual mock, which the `srcs` of {label} lack"
                ));
            }
            for name in &gaps.without_node {
                self.needs_sync(&format!("{name} needs Node, which a suite of {label} lacks"));
            }
        }
        Ok(())
    }
}
