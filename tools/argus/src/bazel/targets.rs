//! Works out every target that `argus sync` manages, and the files that hold them.

mod context;
mod libraries;
mod project;

use std::collections::BTreeSet;

use argus_config::has_config;
use argus_core::{format, glob::Globs, names};
use argus_files::read_text;

pub(super) use self::{context::PREFIX, libraries::LIBRARY};
use self::{
    context::{Context, Rules, label},
    libraries::Libraries,
    project::ProjectTargets,
};
use super::{
    build_file::strings_in,
    edit,
    layout::{Files, Layout},
    needs::Needs,
    packages::Packages,
    rule::{Rule, Value},
    saved, settings,
    tracked::Run,
    written::Written,
};
use crate::{error::Error, output::warn};

const IGNORE_FILE: &str = ".bazelignore";

/// Each is a package and a name.
type Suites = BTreeSet<(String, String)>;

/// The files, and whether a target needs Node.
pub(super) fn files(
    layout: &Layout,
    packages: &Packages,
    written: &Written,
    runs: &[Run],
) -> Result<(Files, bool), Error> {
    // Two runs may have targets in one package. The inner run gets the plainer names.
    let mut contexts = Vec::new();
    for run in runs.iter().rev() {
        contexts.push(Context { layout, packages, run, settings: settings::honour(layout, run)? });
    }
    let (mut by_run, mut suffixes) = (Vec::new(), BTreeSet::new());
    for context in &contexts {
        let projects = context.run.setup.workspace.projects.iter().enumerate();
        let projects =
            projects.map(|(index, it)| ProjectTargets::new(context, index, it, &mut suffixes));
        by_run.push(projects.collect::<Result<Vec<_>, _>>()?);
    }
    let projects = || by_run.iter().flatten();
    if projects().all(ProjectTargets::is_empty)
        && !contexts.iter().any(|it| it.settings.may_have_no_tests)
    {
        return Err(Error::Usage(
            "the project has no tests; `argus init` writes a first one".into(),
        ));
    }
    for (context, projects) in contexts.iter().zip(&by_run) {
        check_has_tests(context, projects, written)?;
    }

    // A library stays once it is written, since people add to it and depend on it.
    let landmarks = saved::landmarks(layout);
    let with_content = landmarks.iter().filter(|(_, print)| !print.is_empty());
    let known =
        layout.workspaces.iter().chain(&layout.new_packages).chain(&written.libraries).cloned();
    let mut libraries =
        Libraries::new(known.chain(with_content.map(|(it, _)| layout.package_of(it).into())));
    projects().try_for_each(|project| project.add_to(&mut libraries))?;

    let (mut rules, mut files, mut all_suites) = (libraries.rules(), Files::new(), Suites::new());
    libraries::declare_tools(
        layout,
        projects().flat_map(ProjectTargets::tools_elsewhere),
        &mut rules,
    );
    for (context, projects) in contexts.iter().zip(&by_run) {
        let mut suites = Suites::new();
        for project in projects {
            project.declare(&libraries, &mut rules);
            project.declare_suites(&libraries, &mut rules, &mut suites)?;
            let config =
                saved::config(layout, packages, context.run, project.project, &project.imports);
            let json = serde_json::to_string_pretty(&format::tagged(&config));
            files.insert(
                project.config_file.clone(),
                json.expect("configs have string keys only") + "\n",
            );
        }
        declare_coverage(context, projects, &libraries, &suites, &mut rules);
        all_suites.extend(suites);
    }
    let attributes = vec![
        ("landmarks", Value::Dict(landmarks)),
        ("projects", Value::List(projects().map(|project| project.label("")).collect())),
        ("subpackages", Value::Absent),
        ("suites", labels_of("", &all_suites)),
        ("deps", Value::List(libraries.all_labels(""))),
    ];
    let check = Rule { kind: "argus_check", name: format!("{PREFIX}check"), attributes };
    rules.entry(String::new()).or_default().push(check);

    let ignored: BTreeSet<_> = projects().flat_map(ProjectTargets::ignored_needs).collect();
    for package in written.packages.iter().chain(rules.keys()).collect::<BTreeSet<_>>() {
        let (name, source) = layout.build_source(package)?;
        let rules = rules.get(package).map_or(&[][..], Vec::as_slice);
        let updated = edit::update(&name, &source, rules, |name| name.starts_with(PREFIX))?;
        let needed = ignored.iter().filter(|(file, _)| layout.package_of(file) == package);
        warn_of_unnamed(package, &strings_in(&name, &updated)?, needed);
        files.insert(name, updated);
    }
    files.insert(IGNORE_FILE.into(), ignore_file(layout)?);
    Ok((files, projects().any(ProjectTargets::runs_node)))
}

/// `argus` fails when it finds no test. A package that has never had one need not stop all the others.
fn check_has_tests(
    context: &Context,
    projects: &[ProjectTargets],
    written: &Written,
) -> Result<(), Error> {
    let Context { layout, run, settings, .. } = context;
    let is_configured = run.config_flag.is_some() || has_config(&layout.path_of(&run.start));
    if !is_configured
        || settings.may_have_no_tests
        || !projects.iter().all(ProjectTargets::is_empty)
    {
        return Ok(());
    }
    let fault = format!(
        "the config in ./{} finds no test. Correct it, or set `passWithNoTests`",
        run.start
    );
    if projects.iter().any(|project| written.tested.contains(project.package())) {
        return Err(Error::Usage(format!("{fault}. Nothing changed")));
    }
    warn(fault);
    Ok(())
}

fn labels_of(from: &str, suites: &Suites) -> Value {
    Value::List(suites.iter().map(|(package, name)| label(from, package, name)).collect())
}

/// Only all the suites of a run together meet its thresholds, or show that a file is untested.
fn declare_coverage(
    Context { run, settings, .. }: &Context,
    projects: &[ProjectTargets],
    libraries: &Libraries,
    suites: &Suites,
    rules: &mut Rules,
) {
    let covered = projects.iter().flat_map(|project| project.covered.iter().cloned());
    let needs = Needs { libraries: covered.collect(), ..Needs::default() };
    if suites.is_empty() || (settings.thresholds.is_empty() && needs.libraries.is_empty()) {
        return;
    }
    let attributes = vec![
        ("always", Value::Flag(settings.always_covers && !settings.thresholds.is_empty())),
        ("folder", Value::Text(run.folder.clone())),
        ("suites", labels_of(projects[0].package(), suites)),
        ("thresholds", Value::Text(settings.thresholds.clone())),
        ("deps", Value::List(libraries.labels(projects[0].package(), &needs))),
    ];
    let name = format!("{PREFIX}coverage{}", projects[0].suffix);
    let rule = Rule { kind: "argus_coverage_test", name, attributes };
    rules.entry(projects[0].package().into()).or_default().push(rule);
}

/// `needed` holds ignored files of the package, each with the place where it could be named.
fn warn_of_unnamed<'a>(
    package: &str,
    strings: &[String],
    needed: impl Iterator<Item = &'a (&'a String, String)>,
) {
    let is_named = |file: &str| {
        let matches = |text| Globs::new(text, package).is_ok_and(|glob| glob.is_match(file));
        strings.chunks(1).any(matches)
    };
    for (file, place) in needed.filter(|(file, _)| !is_named(file)) {
        warn(format!(
            "tests need {file}, which git ignores, so no target holds it. If a remote executor may \
             receive it, name it in {place}"
        ));
    }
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
