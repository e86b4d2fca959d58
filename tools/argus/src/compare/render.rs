//! The comparison, for people.

use std::{collections::BTreeSet, fmt::Write};

use argus_aggregate::text::{self, one_line};
use console::style;

use super::differences::{Comparison, Difference, Tally};

/// Enough of a failure to recognise it.
const MESSAGE_LINES: usize = 6;
const FILES_LISTED: usize = 10;

pub(super) fn render(comparison: &Comparison, peer: &str, vm: &str) -> String {
    let (shared, single) = by_cause(&comparison.differences);
    let mut text = String::new();
    for group in shared {
        text += &shared_cause(&group, peer);
    }
    for group in single.chunk_by(|left, right| left.file == right.file) {
        writeln!(text, "{}", style(one_line(&group[0].file)).bold().underlined()).ok();
        for difference in group {
            writeln!(text, "  {} {}", style("●").red(), style(title(difference)).bold()).ok();
            writeln!(text, "{}", explanation(difference, peer)).ok();
        }
    }
    writeln!(text, "Verdicts under {peer} and on {vm}").ok();
    writeln!(text, "Tests: {}", tally(comparison.tests)).ok();
    writeln!(text, "Files: {}", tally(comparison.files)).ok();
    text
}

/// What a second run, with `--babel`, has shown.
pub(super) fn removed_by_babel(Comparison { differences, .. }: &Comparison) -> String {
    let removed: Vec<_> = differences.iter().filter(|it| it.removed_by_babel).collect();
    let (count, all) = (removed.len(), differences.len());
    format!("Running with --babel removes {count} of the {all} differences.\n{}", list(&removed))
}

/// The groups of differences that read alike in several files, the largest first, and the others.
fn by_cause(differences: &[Difference]) -> (Vec<Vec<&Difference>>, Vec<&Difference>) {
    let mut single: Vec<_> = differences.iter().filter(|it| it.message.is_none()).collect();
    let key =
        |it: &Difference| Some((it.message.as_ref()?.replace(&it.file, ""), it.jest, it.argus));
    let groups = text::grouped(differences.iter().filter_map(|it| Some((key(it)?, it))));
    let (mut shared, alone): (Vec<_>, Vec<_>) =
        groups.into_iter().map(|(_, group)| group).partition(|group| files_of(group).len() > 1);
    shared.sort_by_key(|group| std::cmp::Reverse(files_of(group).len()));
    single.extend(alone.into_iter().flatten());
    single.sort_by_key(|it| (&it.file, &it.test));
    (shared, single)
}

fn files_of<'a>(group: &[&'a Difference]) -> BTreeSet<&'a str> {
    group.iter().map(|difference| difference.file.as_str()).collect()
}

fn shared_cause(group: &[&Difference], peer: &str) -> String {
    let tests: usize = group.iter().map(|difference| difference.test_count).sum();
    let heading = format!("One cause in {} files, for {tests} tests", files_of(group).len());
    let (heading, explanation) = (style(heading).bold().underlined(), explanation(group[0], peer));
    format!("{heading}\n{explanation}{}\n", list(group))
}

fn list(differences: &[&Difference]) -> String {
    let line =
        |it: &&Difference| format!("{} {}: {}", style("●").red(), one_line(&it.file), title(it));
    text::list(&differences.iter().map(line).collect::<Vec<_>>(), FILES_LISTED, 2)
}

fn title(difference: &Difference) -> String {
    difference.test.as_deref().map_or("(the whole file)".to_owned(), one_line)
}

fn explanation(difference: &Difference, peer: &str) -> String {
    let Difference { jest, argus, message, cause, .. } = difference;
    let mut text = format!("    {peer}: {jest}, Argus: {argus}\n");
    let lines = message.iter().flat_map(|message| message.lines());
    for line in lines.filter(|line| !line.trim().is_empty()).take(MESSAGE_LINES) {
        writeln!(text, "      {}", style(one_line(line)).dim()).ok();
    }
    if let Some(cause) = cause {
        let lines: Vec<_> = cause.lines().map(one_line).collect();
        writeln!(text, "    {} {}", style("Likely cause:").yellow(), lines.join("\n      ")).ok();
    }
    text
}

fn tally(Tally { same, different, on_node }: Tally) -> String {
    let count = style(format!("{different} different")).bold();
    let count = if different == 0 { count.green() } else { count.red() };
    let mut text = format!("{count}, {same} the same");
    if on_node > 0 {
        write!(text, ", {on_node} left to Jest").ok();
    }
    text
}
