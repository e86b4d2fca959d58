//! Works out every target that `argus sync` manages, and the files that hold them.

mod context;
mod libraries;
mod project;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use argus_core::{format, glob::Globs, names};
use argus_files::read_text;

use self::{
    context::{Context, PREFIX, build_source},
    libraries::Libraries,
    project::ProjectTargets,
};
use super::{
    build_file::strings_in,
    edit,
    layout::{Layout, is_under},
    packages::Packages,
    rule::{Rule, Value},
    tracked::Tracked,
};
use crate::{error::Error, output::warn};

const IGNORE_FILE: &str = ".bazelignore";

/// The text of each file, by its path from the module's root.
pub(super) type Files = BTreeMap<String, String>;

pub(super) fn files(
    tracked: &Tracked,
    root: &Path,
    config_flag: Option<&str>,
) -> Result<Files, Error> {
    let Tracked { setup, checkout, .. } = tracked;
    let layout = &Layout::new(root, setup.root());
    let context = Context { setup, checkout, layout, packages: Packages::new(layout), config_flag };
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
        project.declare(&libraries, &mut rules);
        project.declare_suites(&libraries, &mut rules, &mut suites)?;
        let saved = serde_json::to_string_pretty(&format::tagged(
            &tracked.saved(project.project, project.imports.saved_app.clone()),
        ));
        files.insert(
            project.config_file.clone(),
            saved.expect("configs have string keys only") + "\n",
        );
    }

    let ignored: BTreeSet<_> = projects.iter().flat_map(ProjectTargets::ignored_needs).collect();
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
        let updated =
            edit::update(&name, &source, &rules, |name| is_ours && name.starts_with(PREFIX))?;
        let needed = ignored.iter().filter(|(file, _)| layout.package_of(file) == package);
        warn_of_unnamed(&package, &strings_in(&name, &updated)?, needed);
        files.insert(name, updated);
    }
    files.insert(IGNORE_FILE.into(), ignore_file(layout)?);
    setup.workspace.resolver_warnings().iter().for_each(warn);
    Ok(files)
}

/// `needed` holds ignored files of the package, each with the place where it could be named.
fn warn_of_unnamed<'a>(
    package: &str,
    strings: &[String],
    needed: impl Iterator<Item = &'a (&'a String, String)>,
) {
    let is_named = |file: &str| {
        let matches = |text| Globs::new(&[text], package).is_ok_and(|glob| glob.is_match(file));
        strings.iter().cloned().any(matches)
    };
    for (file, place) in needed.filter(|(file, _)| !is_named(file)) {
        warn(format!(
            "tests need {file}, which git ignores, so no target holds it. If a remote executor may \
             receive it, name it in {place}"
        ));
    }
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
