//! What each form of the command line does.

use std::{process::ExitCode, time::SystemTime};

use argus_aggregate::Heartbeat;
use argus_app::saved_app_of;
use argus_bundle::DiskProject;
use argus_config::Project;
use argus_core::{engine::EngineKind, exit::Exit, ports::TestFile};
use clap::CommandFactory;

use crate::{
    apps,
    args::{Cli, Command, ProjectArgs, SelectArgs, SuiteArgs},
    bazel, check,
    choices::Choices,
    compare, doctor,
    error::Error,
    init, launch_config, output,
    reports::Reports,
    selection,
    setup::Setup,
    signals,
    suite::Suite,
    test_run::TestRun,
    watch,
};

pub(crate) fn dispatch(cli: Cli) -> Result<ExitCode, Error> {
    if cli.report.colors || cli.report.no_color {
        console::set_colors_enabled(cli.report.colors);
        console::set_colors_enabled_stderr(cli.report.colors);
    }
    match cli.command {
        None if cli.mode.show_config => show_config(&cli.suite)?,
        None if cli.mode.clear_cache => clear_cache(&cli.suite.project)?,
        None if cli.mode.list_tests => list_tests(&cli.suite, cli.report.json)?,
        None if cli.suite.run.inspect_brk.is_some() && (cli.mode.watch || cli.mode.watch_all) => {
            return Err(Error::Usage("--inspect-brk debugs one run; leave out --watch".into()));
        }
        None if cli.mode.watch || cli.mode.watch_all => return watch::watch(cli).map(Into::into),
        None => return run_tests(&cli),
        Some(Command::Compare(args)) => return compare::compare(&args).map(Into::into),
        Some(Command::Check(args)) => return check::check(&args).map(Into::into),
        Some(Command::Provision(args)) => return Ok(args.run().into()),
        Some(Command::Init(args)) if args.bazel => bazel::init(args.rules.as_deref())?,
        Some(Command::Init(args)) => {
            let setup = Setup::load(&ProjectArgs::default(), &[])?;
            if args.vscode {
                launch_config::write(setup.root())?;
            } else {
                init::init(&setup.workspace)?;
            }
        }
        Some(Command::Sync(args)) => return bazel::sync(&args).map(Into::into),
        Some(Command::Doctor(args)) => doctor::doctor(*args)?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "argus", &mut script);
            output::deliver(script)?;
        }
    }
    Ok(Exit::Passed.into())
}

fn run_tests(cli: &Cli) -> Result<ExitCode, Error> {
    let started = SystemTime::now();
    let args = &cli.suite;
    let heartbeat = Heartbeat::start("loading the project");
    // Loading has many short parallel steps. From outside the pool, each would wait for two threads to wake.
    let (setup, discovered) = rayon::scope(|_| {
        let setup = Setup::for_run(args, &args.select.patterns)?;
        selection::discover(&setup, &args.select).map(|discovered| (setup, discovered))
    })?;
    let matching = selection::matching(&setup, &args.select, &discovered.tests)?;
    if matching.is_empty() {
        return no_tests(cli, &setup, discovered.tests.len()).map(Into::into);
    }
    // A fetch reports its own progress.
    drop(heartbeat);
    setup.runtime()?;
    let heartbeat = Heartbeat::start("loading the tests");
    let suite = rayon::scope(|_| Suite::load(&setup, args, matching))?;
    let files = selection::share(selection::affected(&suite, args)?, args.select.shard);
    if files.is_empty() {
        return no_tests(cli, &setup, discovered.tests.len()).map(Into::into);
    }
    if args.run.inspect_brk.is_some() {
        check_debuggable(&suite, &files)?;
    }
    let selected =
        if args.run.explain { selection::reasons(&suite, args, &files)? } else { Vec::new() };
    drop(heartbeat);
    for metro in setup.workspace.projects.iter().flat_map(|project| &project.metros).flatten() {
        metro.rest();
    }
    let cancel = signals::cancel_on_termination()?;
    let run = TestRun {
        suite: &suite,
        discovered: &discovered,
        args,
        report: &cli.report,
        started,
        is_watching: false,
        urgent: 0,
        selected: &selected,
    };
    let exit = run.run(&files, &cancel)?.exit;
    suite.save();
    // The process is about to end, and freeing a large project piece by piece is slow.
    std::mem::forget(suite);
    let chosen = setup.workspace.settings.test_failure_exit_code.filter(|_| exit == Exit::Failed);
    Ok(chosen.map_or(exit.into(), ExitCode::from))
}

fn check_debuggable(suite: &Suite, files: &[TestFile]) -> Result<(), Error> {
    let [file] = files else {
        return Err(Error::Usage(format!(
            "--inspect-brk debugs one file, and {} match. Name one, with --selectProjects if several projects run it",
            files.len()
        )));
    };
    match suite.node_tests.get(file) {
        None => Ok(()),
        Some(reason) => Err(Error::Usage(format!(
            "{} runs under Jest, because {reason}. Debug it with `node --inspect-brk node_modules/jest/bin/jest.js --runInBand`",
            file.name
        ))),
    }
}

fn no_tests(cli: &Cli, setup: &Setup, discovered: usize) -> Result<Exit, Error> {
    let select = &cli.suite.select;
    setup.workspace.warnings.iter().for_each(output::warn);
    let reason = why_no_tests(setup, select, discovered);
    let is_expected = discovered > 0 && (select.since().is_some() || select.only_failures);
    if !(is_expected || select.pass_with_no_tests || setup.workspace.settings.pass_with_no_tests) {
        return Err(Error::Usage(format!(
            "no tests found: {reason}\nRun with --passWithNoTests to exit with code 0."
        )));
    }
    output::note(format!("No tests found: {reason}"));
    let choices = &Choices::new(setup, &cli.suite)?;
    Reports { setup, args: &cli.suite, flags: &cli.report, choices }.write_empty()
}

fn why_no_tests(setup: &Setup, select: &SelectArgs, discovered: usize) -> String {
    let root = setup.root().display();
    if discovered == 0 {
        let discovery = setup.workspace.projects.iter().map(|project| &project.config.discovery);
        let patterns = discovery.flat_map(|it| it.test_match.iter().chain(&it.test_regex));
        return format!("no file in {root} matches {}", quoted(patterns));
    }
    let is_missing = |path: &String| !setup.cwd.join(path).exists();
    if select.related && !select.patterns.is_empty() && select.patterns.iter().all(is_missing) {
        return format!("there is no file {}", quoted(select.patterns.iter()));
    }
    let condition = if select.related {
        format!("imports {}", quoted(select.patterns.iter()))
    } else if select.since().is_some() {
        "is affected by the changes".to_owned()
    } else if select.only_failures {
        "failed last time".to_owned()
    } else if select.shard.is_some() {
        "is left for this shard".to_owned()
    } else {
        format!("matches {}", quoted(select.path_patterns().iter()))
    };
    format!("none of the {discovered} test files in {root} {condition}")
}

fn quoted<'a>(patterns: impl Iterator<Item = &'a String>) -> String {
    patterns.map(|pattern| format!("`{pattern}`")).collect::<Vec<_>>().join(" or ")
}

fn list_tests(args: &SuiteArgs, as_json: bool) -> Result<(), Error> {
    let setup = Setup::load(&args.project, &args.select.patterns)?;
    let discovered = selection::discover(&setup, &args.select)?;
    let mut files = selection::matching(&setup, &args.select, &discovered.tests)?;
    if args.select.follows_imports() {
        files = selection::affected(&Suite::load(&setup, args, files)?, args)?;
    }
    let path = |file: TestFile| setup.root().join(file.name).display().to_string();
    let mut paths: Vec<_> =
        selection::share(files, args.select.shard).into_iter().map(path).collect();
    paths.sort();
    paths.dedup();
    let lines = if as_json { vec![serde_json::json!(paths).to_string()] } else { paths };
    output::deliver(lines.into_iter().map(|line| line + "\n").collect::<String>())
}

fn show_config(args: &SuiteArgs) -> Result<(), Error> {
    let setup = &Setup::load(&args.project, &args.select.patterns)?;
    let workspace = &setup.workspace;
    let survey = |project: &Project| -> Result<_, Error> {
        let tests = argus_config::discover(setup.root(), &project.config)?.tests;
        let disk =
            DiskProject::load(&apps::inputs_of(setup, project, EngineKind::Legacy)?, &tests)?;
        apps::survey_to_save(setup, project, &disk.server)
    };
    // People also print a config to see what is wrong with it.
    let app_of = |project: &Project| {
        let warn =
            |error: &Error| output::warn(format!("this JSON says nothing of the app: {error}"));
        saved_app_of(
            &survey(project).inspect_err(warn).unwrap_or_default(),
            &project.config.root_dir,
        )
    };
    workspace.warnings.iter().chain(&workspace.portability_warnings()).for_each(output::warn);
    output::deliver(format!("{}\n", workspace.portable_json(app_of).trim_end()))
}

fn clear_cache(args: &ProjectArgs) -> Result<(), Error> {
    let folder = Setup::clear_cache(args)?;
    output::say(format!("Cleared {}", folder.display()));
    Ok(())
}
