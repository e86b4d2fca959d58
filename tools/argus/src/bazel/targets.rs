//! Works out every target that `argus sync` manages, and the files that hold them.

mod libraries;
mod project;

use std::collections::{BTreeMap, BTreeSet};

use argus_core::{format, names};
use argus_files::read_text;

use self::{libraries::Libraries, project::ProjectTargets};
use super::{
    Files,
    build_file::calls,
    edit,
    layout::{Layout, is_under},
    packages::Packages,
    rule::{Rule, Value},
};
use crate::{error::Error, setup::Setup};

/// Starts the name of every target that `argus sync` writes.
const PREFIX: &str = "hermes_";
const IGNORE_FILE: &str = ".bazelignore";

/// What all the targets are worked out from.
struct Context<'a> {
    setup: &'a Setup,
    layout: &'a Layout,
    packages: Packages<'a>,
    /// The value of `--config`, which Jest must be given too.
    config_flag: Option<&'a str>,
}

/// The rules of each Bazel package.
type Rules = BTreeMap<String, Vec<Rule>>;

/// The label of a target, as a BUILD file in `from` writes it.
fn label(from: &str, package: &str, name: &str) -> String {
    if from == package { format!(":{name}") } else { format!("//{package}:{name}") }
}

pub(super) fn files(
    setup: &Setup,
    layout: &Layout,
    config_flag: Option<&str>,
) -> Result<Files, Error> {
    let context = Context { setup, layout, packages: Packages::new(layout), config_flag };
    let mut projects = Vec::new();
    for (index, project) in setup.workspace.projects.iter().enumerate() {
        projects.push(ProjectTargets::new(&context, index, project)?);
    }
    if projects.iter().all(ProjectTargets::is_empty) {
        return Err(Error::Usage(
            "the project has no tests; `argus init` writes a first one".into(),
        ));
    }

    let mut libraries = Libraries::new(layout);
    projects.iter().try_for_each(|project| project.add_to(&mut libraries))?;
    let mut rules = libraries.rules(&context)?;
    let mut suites = BTreeMap::<String, BTreeSet<String>>::new();
    let mut files = Files::new();
    for project in &projects {
        project.declare(&libraries, &mut rules, &mut suites)?;
        let saved =
            serde_json::to_string_pretty(&format::tagged(&setup.workspace.saved(project.project)));
        files.insert(
            project.config_file.clone(),
            saved.expect("configs have string keys only") + "\n",
        );
    }

    for (package, mut rules) in rules {
        // Another config may have tests in a package outside this one's folder.
        let is_ours = is_under(&layout.run_folder, &package) || suites.contains_key(&package);
        if is_ours {
            rules.push(check(
                layout,
                &package,
                &projects,
                suites.remove(&package).unwrap_or_default(),
            ));
        }
        let (name, source) = build_source(layout, &package)?;
        let updated = edit::update(&source, &rules, |name| is_ours && name.starts_with(PREFIX));
        let updated = updated.map_err(|offset| unclosed(&name, &source, offset))?;
        files.insert(name, updated);
    }
    files.insert(IGNORE_FILE.into(), ignore_file(layout)?);
    Ok(files)
}

fn check(
    layout: &Layout,
    package: &str,
    projects: &[ProjectTargets],
    suites: BTreeSet<String>,
) -> Rule {
    let attributes = vec![
        ("projects", Value::List(projects.iter().map(|project| project.label(package)).collect())),
        ("subpackages", Value::List(layout.subpackages(package))),
        ("suites", Value::List(suites)),
    ];
    Rule { kind: "argus_check", name: format!("{PREFIX}check"), attributes }
}

/// The name and the text of a package's BUILD file. A new one is empty.
fn build_source(layout: &Layout, package: &str) -> Result<(String, String), Error> {
    let Some(name) = layout.build_file(package) else {
        return Ok((names::join(package, "BUILD.bazel"), String::new()));
    };
    let source = read_text(&layout.root.join(&name))?;
    calls(&source).map_err(|offset| unclosed(&name, &source, offset))?;
    Ok((name, source))
}

fn unclosed(name: &str, source: &str, offset: usize) -> Error {
    let line = source[..offset.min(source.len())].matches('\n').count() + 1;
    Error::Usage(format!(
        "{name}:{line}: a string or a bracket is never closed; correct the file. Nothing changed"
    ))
}

/// Bazel must not look for packages in what a package manager has installed.
fn ignore_file(layout: &Layout) -> Result<String, Error> {
    let mut text = match read_text(&layout.root.join(IGNORE_FILE)) {
        Err(error) if error.is_not_found() => String::new(),
        text => text?,
    };
    for folder in layout.workspaces.iter().map(|it| names::join(it, "node_modules")) {
        if !text.lines().any(|line| line.trim().trim_end_matches('/') == folder) {
            let separator = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            text = format!("{text}{separator}{folder}\n");
        }
    }
    Ok(text)
}
