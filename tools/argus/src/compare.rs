//! `argus compare`: the tests whose verdict on Hermes is not the one that they get on Node.

mod causes;
mod differences;
mod peer;

use std::fmt::Write;

use argus_core::{
    exit::Exit,
    ports::{Reporter, TestFile},
    result::FileResult,
    snapshot::UpdateMode,
};
use console::style;

use self::differences::{Comparison, Difference, FileVerdicts};
use crate::{
    args::CompareArgs, choices::Choices, engines::Engines, error::Error, jest, output, selection,
    setup::Setup, signals, suite::Suite,
};

/// Enough of a failure to recognise it.
const MESSAGE_LINES: usize = 6;

#[derive(Default)]
struct Collector(Vec<FileResult>);

impl Reporter for Collector {
    fn file_started(&mut self, _: usize, _: &str) {}

    fn file_finished(&mut self, _: usize, result: FileResult) {
        self.0.push(result);
    }

    // The peer has already run the same hooks, and what they print is no verdict.
    fn printed(&mut self, _: &str) {}
}

/// Exits 0 when every verdict agrees, whether or not the tests pass, and 1 when any differs.
pub(crate) fn compare(
    CompareArgs { suite: args, jest_report, json }: &CompareArgs,
) -> Result<Exit, Error> {
    let setup = Setup::load(&args.project, &args.select.patterns)?;
    let discovered = selection::discover(&setup, &args.select)?;
    let suite = Suite::load(&setup, args, selection::matching(&setup, &args.select, &discovered)?)?;
    let files = selection::share(selection::affected(&suite, &args.select)?, args.select.shard);
    if files.is_empty() {
        return Err(Error::Usage("no tests found to compare".to_owned()));
    }
    setup.workspace.warnings.iter().chain(&suite.warnings).for_each(output::warn);
    let peer = peer::name(&setup);
    // Left to find the files by itself, the peer also shows any that Argus does not find.
    let only: Option<&[TestFile]> = (files.len() < discovered.len()).then_some(&files);
    let cancel = signals::cancel_on_termination()?;
    let mut theirs = match jest_report {
        Some(path) => peer::read(&setup, path)?,
        None => peer::run(&setup, args, only, &cancel)?,
    };
    theirs.retain(|file| only.is_none_or(|only| only.iter().any(|it| it.name == file.name)));

    let mut choices = Choices::new(&setup, args)?;
    choices.options.update_snapshots = UpdateMode::None;
    choices.bail = 0;
    let mut ours = Collector::default();
    let mut jest = jest::open(&suite, args, &choices);
    let reloaded = jest::set_up(&mut jest, &suite, args, &files, &mut choices, &cancel, &mut ours)?;
    let suite = reloaded.as_ref().unwrap_or(&suite);
    Engines { suite, choices: &choices, jest: &mut jest }.run(&files, &cancel, &mut ours)?;
    jest.finish(&cancel, &mut ours)?;
    setup.trim_cache();
    if cancel.is_cancelled() {
        return Ok(Exit::Error);
    }

    let comparison = Comparison::of(theirs, ours.0.iter().map(FileVerdicts::from).collect());
    if comparison.same == 0 && comparison.differences.is_empty() {
        return Err(Error::Peer("no test ran under either runner; run `argus` to see why".into()));
    }
    let engine = format!("Hermes {}", suite.vm.info.release);
    output::deliver(if *json {
        format!("{:#}\n", serde_json::json!(comparison))
    } else {
        render(&comparison, peer, &engine)
    })?;
    Ok(if comparison.differences.is_empty() { Exit::Passed } else { Exit::Failed })
}

fn render(comparison: &Comparison, peer: &str, engine: &str) -> String {
    let mut text = String::new();
    for group in comparison.differences.chunk_by(|left, right| left.file == right.file) {
        writeln!(text, "{}", style(printable(&group[0].file)).bold().underlined()).ok();
        for Difference { test, jest, argus, message, cause, .. } in group {
            let title = test.as_deref().map_or("(the whole file)".to_owned(), printable);
            writeln!(text, "  {} {}", style("●").red(), style(title).bold()).ok();
            writeln!(text, "    {peer}: {jest}, Argus: {argus}").ok();
            let lines = message.iter().flat_map(|message| message.lines());
            for line in lines.filter(|line| !line.trim().is_empty()).take(MESSAGE_LINES) {
                writeln!(text, "      {}", style(printable(line)).dim()).ok();
            }
            if let Some(cause) = cause {
                writeln!(text, "    {} {}", style("Likely cause:").yellow(), printable(cause)).ok();
            }
            text.push('\n');
        }
    }
    let same = format!("{} the same", comparison.same);
    let different = match comparison.differences.len() {
        0 => style("0 different".to_owned()).green(),
        count => style(format!("{count} different")).red(),
    };
    writeln!(text, "Verdicts under {peer} and on {engine}: {}, {same}", different.bold()).ok();
    text
}

/// A test's text cannot move the cursor or start a line of its own.
fn printable(text: &str) -> String {
    let show =
        |it: char| if it.is_control() { it.escape_default().collect() } else { String::from(it) };
    text.chars().map(show).collect()
}
