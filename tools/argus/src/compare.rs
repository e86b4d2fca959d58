//! `argus compare`: the tests whose verdict on Hermes is not the one that they get on Node.

mod adopt;
mod causes;
mod differences;
mod peer;
mod render;

use argus_aggregate::Heartbeat;
use argus_core::{
    exit::Exit,
    ports::{Cancel, TestFile},
    result::FileResult,
    snapshot::UpdateMode,
};

use self::differences::{Comparison, FileVerdicts, Status};
use crate::{
    args::{CompareArgs, SuiteArgs},
    choices::Choices,
    error::Error,
    jest, output,
    reports::Collector,
    runners::Runners,
    selection,
    setup::Setup,
    signals,
    suite::Suite,
};

const FURTHER_RUNS: usize = 3;

/// Exits 0 when every verdict agrees, whether or not the tests pass, and 1 when any differs.
pub(crate) fn compare(flags: &CompareArgs) -> Result<Exit, Error> {
    let args = &flags.suite;
    let heartbeat = Heartbeat::start("still comparing");
    let setup = Setup::for_run(args, &args.select.patterns)?;
    let peer = peer::name(&setup);
    if flags.adopt && peer != "Jest" {
        return Err(Error::Usage(format!(
            "--adopt gives files to Jest, and this is a {peer} project"
        )));
    }
    let discovered = selection::discover(&setup, &args.select)?.tests;
    let suite = Suite::load(&setup, args, selection::matching(&setup, &args.select, &discovered)?)?;
    let files = selection::share(selection::affected(&suite, args)?, args.select.shard);
    if files.is_empty() {
        return Err(Error::Usage("no tests found to compare".to_owned()));
    }
    setup.workspace.warnings.iter().chain(&suite.warnings).for_each(output::warn);
    // Left to find the files by itself, the peer also shows any that Argus does not find.
    let only: Option<&[TestFile]> = (files.len() < discovered.len()).then_some(&files);
    let cancel = signals::cancel_on_termination()?;
    let mut theirs = match &flags.jest_report {
        Some(path) => peer::read(&setup, path)?,
        None => peer::run(&setup, args, only, &cancel)?,
    };
    theirs.retain(|file| only.is_none_or(|only| only.iter().any(|it| it.name == file.name)));

    let mut comparison =
        Comparison::of(theirs.clone(), run_on_hermes(&suite, args, &files, &cancel)?);
    let differing: Vec<_> =
        files.into_iter().filter(|file| comparison.differs_in(&file.name)).collect();
    drop(heartbeat);
    if cancel.is_cancelled() {
        return Ok(Exit::Error);
    }
    if comparison.is_empty() {
        let why = match comparison.files.on_node {
            0 => "no test ran under either runner; run `argus`",
            _ => "every test that ran needs Node; run `argus doctor`",
        };
        return Err(Error::Peer(format!("nothing was compared: {why} to see why")));
    }
    if !flags.json {
        let vm = format!("Hermes {}", suite.vm.info.release);
        output::deliver(render::render(&comparison, peer, &vm))?;
    }

    let has_babel = setup.workspace.projects.iter().any(|project| project.preprocessor.is_some());
    let mut steady = if has_babel && !args.project.babel { differing.clone() } else { Vec::new() };
    keep_steady(&suite, args, &theirs, &mut steady, &cancel)?;
    if !steady.is_empty() {
        match run_with_babel(args, &steady, &cancel) {
            _ if cancel.is_cancelled() => return Ok(Exit::Error),
            Ok(ours) => {
                comparison.mark_removed_by_babel(&Comparison::of(theirs, ours));
                if !flags.json {
                    output::deliver(render::removed_by_babel(&comparison))?;
                }
            }
            Err(error) => {
                output::warn(format!("the differences were not tried with --babel: {error}"));
            }
        }
    }
    setup.trim_cache();
    if flags.json {
        output::deliver(format!("{:#}\n", serde_json::json!(comparison)))?;
    }
    if flags.adopt {
        return adopt_differences(&setup, args, &comparison, differing);
    }
    Ok(if comparison.differences.is_empty() { Exit::Passed } else { Exit::Failed })
}

/// A file that needs Node is not run, since Jest would only be compared with itself.
fn run_on_hermes(
    suite: &Suite,
    args: &SuiteArgs,
    files: &[TestFile],
    cancel: &Cancel,
) -> Result<Vec<FileVerdicts>, Error> {
    let mut choices = Choices::new(suite.setup, args)?;
    choices.options.update_snapshots = UpdateMode::None;
    choices.bail = 0;
    // A stored pass may have been luck.
    choices.rerun = true;
    choices.hermes_only = true;
    let mut ours = Collector::default();
    let mut jest = jest::open(suite, args, &choices);
    let reloaded = jest::set_up(&mut jest, suite, args, files, &mut choices, cancel, &mut ours)?;
    let suite = reloaded.as_ref().unwrap_or(suite);
    Runners { suite, choices: &choices, jest: &mut jest, urgent: 0 }
        .run(files, cancel, &mut ours)?;
    jest.finish(cancel, &mut |_| {})?;

    let may_use_jest = !args.run.hermes_only && peer::name(suite.setup) == "Jest";
    let verdicts = |result: &FileResult| FileVerdicts {
        is_on_node: may_use_jest && result.needs_node.is_some(),
        ..FileVerdicts::from(result)
    };
    Ok(ours.0.iter().map(verdicts).collect())
}

/// Drops the files that agree with the peer in a further run, or `--babel` would get the credit for chance.
fn keep_steady(
    suite: &Suite,
    args: &SuiteArgs,
    theirs: &[FileVerdicts],
    files: &mut Vec<TestFile>,
    cancel: &Cancel,
) -> Result<(), Error> {
    for _ in 0..FURTHER_RUNS {
        if files.is_empty() || cancel.is_cancelled() {
            break;
        }
        let again = Comparison::of(theirs.to_vec(), run_on_hermes(suite, args, files, cancel)?);
        for file in files.extract_if(.., |file| !again.differs_in(&file.name)) {
            output::note(format!(
                "{} agreed in a further run, so it is flaky on Hermes.",
                file.name.escape_debug()
            ));
        }
    }
    Ok(())
}

fn run_with_babel(
    args: &SuiteArgs,
    files: &[TestFile],
    cancel: &Cancel,
) -> Result<Vec<FileVerdicts>, Error> {
    output::note("Running the files that differ again, with --babel...");
    let _heartbeat = Heartbeat::start("still trying --babel");
    let mut args = args.clone();
    args.project.babel = true;
    let setup = Setup::for_run(&args, &args.select.patterns)?;
    run_on_hermes(&Suite::load(&setup, &args, files.to_vec())?, &args, files, cancel)
}

/// Exits 0 if no difference is left. A file that only one of the runners finds stays one.
fn adopt_differences(
    setup: &Setup,
    args: &SuiteArgs,
    comparison: &Comparison,
    mut files: Vec<TestFile>,
) -> Result<Exit, Error> {
    let unpaired = comparison.differences.iter().filter(|it| {
        it.test.is_none() && (it.jest == Status::Absent || it.argus == Status::Absent)
    });
    let unpaired: Vec<_> = unpaired.map(|difference| &difference.file).collect();
    files.retain(|file| !unpaired.contains(&&file.name));
    if !files.is_empty() {
        let config = setup.name_of(&adopt::adopt(setup, &args.project, &files)?);
        output::note(format!("Added to `nodeTests` in {config}:"));
        for file in &files {
            output::note(format!("  {}", file.name.escape_debug()));
        }
    }
    Ok(if unpaired.is_empty() { Exit::Passed } else { Exit::Failed })
}
