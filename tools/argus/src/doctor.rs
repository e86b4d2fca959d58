//! `argus doctor`: the VM, the app, and what stands between the tests and a fast run on Hermes.

use argus_aggregate::{
    Heartbeat, headline, remedy,
    text::{count, grouped, one_line},
};
use argus_bundle::Server;
use argus_core::{
    names,
    ports::{Stop, TestFile},
    result::{FileResult, StackFrame},
};
use rayon::prelude::*;

use crate::{
    args::SuiteArgs, choices::Choices, error::Error, execute::Hermes, jest, output, pool::Workers,
    reports::Collector, selection, setup::Setup, signals, suite::Suite,
};

const EMPTY_TEST: &str = "argus-setup:empty-test.ts";
/// So that the report fits on a screen.
const MOST_LISTED: usize = 5;
const IN_ADVANCE: &str = "known in advance";
const BY_SETUP: &str = "shown by the setup files alone";
const BY_LAST_RUN: &str = "shown by its last run";

#[expect(clippy::cast_precision_loss, reason = "the size is shown to one decimal")]
pub(crate) fn doctor(mut args: SuiteArgs) -> Result<(), Error> {
    let setup = Setup::for_run(&args, &args.select.patterns)?;
    setup.workspace.warnings.iter().for_each(output::warn);
    output::deliver(format!(
        "Argus {}\nProject: {}\n{}Cache: {} ({:.1} MiB)\n",
        env!("CARGO_PKG_VERSION"),
        setup.root().display(),
        argus_provision::doctor(&setup.chain(&args.chain), setup.root()),
        setup.cache_directory.display(),
        setup.store.size() as f64 / f64::from(1 << 20),
    ))?;
    if argus_config::project_folder(setup.root()).is_none() && args.project.config.is_none() {
        return Ok(());
    }
    // It says how to build a VM, and builds none.
    (args.chain.provision, args.chain.hermes_source) = (false, None);
    let lines = judge(&setup, &args).unwrap_or_else(|error| vec![format!("Problem: {error}")]);
    setup.trim_cache();
    output::deliver(format!("\n{}\n", lines.join("\n")))
}

fn empty_test(project: usize) -> TestFile {
    TestFile { project, name: EMPTY_TEST.into() }
}

fn judge(setup: &Setup, args: &SuiteArgs) -> Result<Vec<String>, Error> {
    // A fetch reports its own progress.
    setup.runtime()?;
    let _heartbeat = Heartbeat::start("looking at the project");
    let discovered = selection::discover(setup, &args.select)?.tests;
    let files = selection::matching(setup, &args.select, &discovered)?;
    // A suite looks only at the apps of its files.
    let loaded = if files.is_empty() { vec![empty_test(0)] } else { files.clone() };
    let suite = Suite::load(setup, args, loaded)?;
    let mut lines = [app(&suite), babel(&suite), tests(&suite, args, &files)?].concat();
    let options = Vec::from_iter(setup.workspace.ignored_options.clone()).join(", ");
    lines.extend((!options.is_empty()).then(|| format!("Options that only Jest uses: {options}")));
    Ok(lines.iter().map(|line| one_line(line)).collect())
}

fn row(number: usize, what: &str) -> Option<String> {
    (number > 0).then(|| format!("{number:>6}  {what}"))
}

fn app(suite: &Suite) -> Vec<String> {
    let surveys = suite.projects.values().flat_map(|project| &project.surveys);
    let mut lines = Vec::new();
    // Several projects may test one app.
    for (entries, same) in grouped(surveys.map(|survey| (survey.entries.join(", "), survey))) {
        let none = r#"none found; an app names them with "entry" in Argus's config"#;
        lines.push(format!("Entry files: {}", if entries.is_empty() { none } else { &entries }));
        let installs = same[0].installs.iter().map(|it| {
            let installer = names::package_of(&it.installer).unwrap_or(&it.installer);
            ((installer, it.after_import.is_some()), it.path.as_str())
        });
        let installs = grouped(installs);
        for ((installer, is_later), paths) in &installs {
            let when =
                if *is_later { ", not at start-up, but where a module imports it" } else { "" };
            lines.push(format!("  {installer} installs {}{when}", paths.join(", ")));
        }
        if installs.is_empty() && !entries.is_empty() {
            lines.push("  Start-up installs no global of Node's.".into());
        }
        lines.extend(same[0].warning().map(|warning| format!("Problem: {warning}")));
    }
    lines
}

fn babel(suite: &Suite) -> Vec<String> {
    let servers = suite.projects.values().map(|project| &project.disk.server);
    let modules: usize = servers.clone().map(|server| server.scan.count()).sum();
    let causes: Vec<_> = servers.flat_map(Server::causes_for_node).collect();
    let sent = format!("a cold run sends up to {} of {modules} modules to Node", causes.len());
    let groups = grouped(causes.iter().map(|cause| (cause, ())));
    let rows = groups.iter().take(MOST_LISTED).filter_map(|(cause, sent)| row(sent.len(), cause));
    [format!("Babel and transformers: {sent}")].into_iter().chain(rows).collect()
}

fn tests(suite: &Suite, args: &SuiteArgs, files: &[TestFile]) -> Result<Vec<String>, Error> {
    let choices = &Choices::new(suite.setup, args)?;
    let invocation = jest::invocation(suite.setup, args, choices);
    let environments = &jest::environments(suite.setup, invocation, choices);
    let hermes = Hermes { suite, choices, environments, workers: &Workers::new(choices.workers) };
    let stop = Stop::new(&signals::cancel_on_termination()?, 0);
    let is_open = |file: &&TestFile| !suite.node_tests.contains_key(file);
    let open: Vec<_> = files.iter().filter(is_open).collect();
    let mut reasons: Vec<_> = files
        .iter()
        .filter_map(|it| Some(((suite.node_tests.get(it)?.clone(), IN_ADVANCE), it)))
        .collect();
    let (mut problems, mut passes, mut unknown) = (Vec::new(), 0, 0);
    for open in open.chunk_by(|left, right| left.project == right.project) {
        let mut results = Collector::default();
        hermes.run(&[empty_test(open[0].project)], &stop, &mut results)?;
        // Only an interruption leaves no result.
        let Some(empty) = results.0.pop() else { return Ok(Vec::new()) };
        problems.extend(fault_of(&empty).filter(|_| empty.needs_node.is_none()));
        let known: Vec<_> = open.par_iter().map(|&file| (file, hermes.known(file))).collect();
        for (file, known) in known {
            match (known.map(|result| result.needs_node), empty.needs_node.clone()) {
                (Some(None), _) => passes += 1,
                (_, Some(why)) => reasons.push(((why, BY_SETUP), file)),
                (Some(Some(why)), _) => reasons.push(((why, BY_LAST_RUN), file)),
                (None, None) => unknown += 1,
            }
        }
    }
    let (all, release) = (count(files.len(), "file"), &suite.vm.info.release);
    let mut lines =
        vec![format!("Tests: {} of {all} will start on Hermes {release}", passes + unknown)];
    lines.extend(row(passes, "passed there, and nothing that they use has changed"));
    lines.extend(row(unknown, "without a current pass, so only a run shows what needs Node"));
    for ((why, evidence), files) in grouped(reasons.into_iter()) {
        lines.extend(row(
            files.len(),
            &format!("will go to Jest, such as {} ({evidence}):", files[0].name),
        ));
        lines.extend([format!("{why}."), remedy(&why)].map(|line| format!("{:8}{line}", "")));
    }
    Ok([lines, problems].concat())
}

/// What failed in a run of the empty test.
fn fault_of(result: &FileResult) -> Option<String> {
    let failure =
        result.errors.iter().chain(result.tests.iter().flat_map(|it| &it.failures)).next()?;
    let place = failure.stack.iter().find_map(StackFrame::location);
    let place = place.map(|it| format!(", at {}:{}", it.path, it.line)).unwrap_or_default();
    Some(format!("Problem: the setup files fail even an empty test{place}: {}", headline(failure)))
}
