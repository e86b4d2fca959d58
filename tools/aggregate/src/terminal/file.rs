//! The part of the report for one test file.

use std::{collections::BTreeSet, fmt::Write};

use argus_core::{
    exit::Exit,
    result::{FileResult, TestResult, TestStatus},
};

use super::{
    Palette, Tone,
    causes::{Causes, signature},
    failure,
};
use crate::{
    text::{self, count, duration},
    totals::{exit_of, is_skipped},
};

/// A file that takes longer has its time shown.
const SLOW_FILE_MS: u64 = 1000;
/// How many of a file's tests are named when they only repeat a cause.
const REPEATS_LISTED: usize = 5;

#[derive(Clone, Copy)]
pub(crate) struct Detail {
    pub tests: bool,
    pub logs: bool,
}

pub(crate) fn render(
    file: &FileResult,
    detail: Detail,
    causes: &Causes,
    palette: Palette,
) -> String {
    if is_skipped(file) && !detail.tests {
        return String::new();
    }
    let mut out = heading(file, causes, palette);
    if detail.tests && !file.tests.is_empty() {
        out += &test_tree(&file.tests, palette);
    }
    let logs = if detail.logs { logs(file, palette) } else { String::new() };
    let sections = logs + &retries(file, palette) + &failures(file, causes, palette);
    if !sections.is_empty() {
        out.push('\n');
    }
    out + &sections + &snapshot_notes(file, palette)
}

/// The folder dim and the file's own name bold.
pub(crate) fn short_path(path: &str, palette: Palette) -> String {
    let path = text::one_line(path);
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    palette.paint(Tone::Dim, folder) + &palette.paint(Tone::Bold, name)
}

pub(crate) fn heading(file: &FileResult, causes: &Causes, palette: Palette) -> String {
    let mut out = match exit_of(file) {
        Exit::Passed if is_skipped(file) => palette.badge(Tone::Caution, "SKIP"),
        Exit::Passed => palette.badge(Tone::Good, "PASS"),
        Exit::Failed | Exit::Error => palette.badge(Tone::Bad, "FAIL"),
    };
    if let Some(project) = &file.display_name {
        let _ = write!(out, " [{}]", text::one_line(project));
    }
    let _ = write!(out, " {}", short_path(&file.path, palette));
    if file.cached {
        out += &palette.paint(Tone::Dim, " (cached)");
    } else if file.duration_ms >= SLOW_FILE_MS {
        out += &palette.paint(Tone::Dim, format!(" ({})", duration(file.duration_ms)));
    }
    if file.is_flaky() {
        out += &palette.paint(Tone::Caution, " (flaky)");
    }
    if let Some(reason) = &file.needs_node {
        let place = if file.jest_version.is_some() { "on Node" } else { "needs Node" };
        let mark = match causes.first_to_need_node(file) {
            Some(first) => format!(" ({place}, like {first})"),
            None => format!(" ({place}: {reason})"),
        };
        out += &palette.paint(Tone::Place, text::one_line(&mark));
    }
    if let Some(cause) = file.errors.iter().find_map(|error| causes.shared_by(error, file)) {
        let _ = write!(out, " (the same cause as in {})", text::one_line(&cause.files[0]));
    }
    out + "\n"
}

fn test_tree(tests: &[TestResult], palette: Palette) -> String {
    let mut out = String::new();
    let mut open: &[String] = &[];
    for test in tests {
        let shared = open.iter().zip(&test.ancestors).take_while(|(a, b)| a == b).count();
        for (depth, title) in test.ancestors.iter().enumerate().skip(shared) {
            let _ = writeln!(out, "{}{}", "  ".repeat(depth + 1), text::one_line(title));
        }
        open = &test.ancestors;
        let (tone, mark, prefix) = match test.status {
            TestStatus::Passed => (Tone::Good, "✓", ""),
            TestStatus::Failed => (Tone::Bad, "✕", ""),
            TestStatus::Skipped => (Tone::Caution, "○", "skipped "),
            TestStatus::Todo => (Tone::Todo, "✎", "todo "),
        };
        let mut label = format!("{prefix}{}", text::one_line(&test.title));
        if test.duration_ms > 0 {
            let _ = write!(label, " ({})", duration(test.duration_ms));
        }
        let _ = writeln!(
            out,
            "{}{} {}{}",
            "  ".repeat(open.len() + 1),
            palette.paint(tone, mark),
            palette.paint(Tone::Dim, label),
            if test.is_flaky() { palette.paint(Tone::Caution, " (flaky)") } else { String::new() },
        );
    }
    out
}

fn logs(file: &FileResult, palette: Palette) -> String {
    if file.logs.is_empty() {
        return String::new();
    }
    let mut out = format!("  {}\n\n", palette.paint(Tone::Bold, "● Console"));
    for entry in &file.logs {
        let kind = text::one_line(&entry.kind);
        let label = match entry.kind.as_str() {
            "stdout" | "stderr" => palette.paint(Tone::Dim, kind),
            "error" | "assert" => palette.paint(Tone::Bad, format!("console.{kind}")),
            "warn" => palette.paint(Tone::Caution, "console.warn"),
            _ => palette.paint(Tone::Dim, format!("console.{kind}")),
        };
        let place =
            entry.location.as_ref().map(|location| format!(" at {}", failure::place(location)));
        let place = place.map(|place| palette.paint(Tone::Dim, place)).unwrap_or_default();
        let body = text::indent(&text::block(&entry.text, palette.colour), 6);
        let _ = writeln!(out, "    {label}{place}\n{body}");
    }
    out
}

fn section(title: &str, tone: Tone, body: &str, palette: Palette) -> String {
    format!("  {}\n\n{}", palette.paint(tone, format!("● {title}")), text::indent(body, 4))
}

fn retries(file: &FileResult, palette: Palette) -> String {
    let flaky = file.tests.iter().filter(|test| test.is_flaky());
    flaky
        .map(|test| {
            let title = format!("{} (flaky: passed on a retry)", failure::test_title(test));
            section(
                &title,
                Tone::Caution,
                &failure::full(&test.retried_failures[0], palette),
                palette,
            )
        })
        .collect()
}

/// A test whose failure has been given already takes one line. For such an error outside the tests,
/// the heading's mark is enough.
pub(crate) fn failures(file: &FileResult, causes: &Causes, palette: Palette) -> String {
    let (mut out, mut repeats, mut given) = (String::new(), Vec::new(), BTreeSet::new());
    for test in file.tests.iter().filter(|test| test.status == TestStatus::Failed) {
        let (title, mut body) = (failure::test_title(test), String::new());
        for each in &test.failures {
            if let Some(cause) = causes.shared_by(each, file) {
                let first = format!("in {}", cause.files[0]);
                repeats.push(failure::repeated(&title, each, &first, &file.path, palette));
            } else if signature(each, file).is_some_and(|it| !given.insert(it)) {
                repeats.push(failure::repeated(&title, each, "above", &file.path, palette));
            } else {
                body += &failure::full(each, palette);
            }
        }
        if !body.is_empty() || test.failures.is_empty() {
            out += &section(&title, Tone::Bad, &body, palette);
        }
    }
    if !repeats.is_empty() {
        out += &(text::list(&repeats, REPEATS_LISTED, 2) + "\n");
    }
    let own = file.errors.iter().filter(|error| causes.shared_by(error, file).is_none());
    let body: String = own.map(|error| failure::full(error, palette)).collect();
    if !body.is_empty() {
        out += &section(failure::file_error_title(file), Tone::Bad, &body, palette);
    }
    for note in notes(file) {
        let _ = writeln!(out, "  {}\n", palette.paint(Tone::Caution, note));
    }
    out
}

/// What is known of the part that chance has in the file's verdict.
pub(crate) fn notes(file: &FileResult) -> Vec<String> {
    let flaky = file.flaky.iter().map(|how| format!("This file is flaky: {how}."));
    let replay = file.replay.iter().map(|command| format!("To repeat this failure: {command}"));
    flaky.chain(replay).map(|note| text::one_line(&note)).collect()
}

fn snapshot_notes(file: &FileResult, palette: Palette) -> String {
    let snapshots = &file.snapshots;
    let notes: [(usize, &str, Tone, &[String]); 5] = [
        (snapshots.added as usize, "written", Tone::Good, &[]),
        (snapshots.updated as usize, "updated", Tone::Good, &[]),
        (snapshots.unmatched as usize, "failed", Tone::Bad, &[]),
        (snapshots.removed.len(), "removed", Tone::Good, &snapshots.removed),
        (snapshots.obsolete.len(), "obsolete", Tone::Caution, &snapshots.obsolete),
    ];
    let mut out = String::new();
    for (number, what, tone, keys) in notes.into_iter().filter(|note| note.0 > 0) {
        let note = format!(" › {} {what}.", count(number, "snapshot"));
        let _ = writeln!(out, "{}", palette.paint(tone, note));
        for key in keys {
            let _ = writeln!(out, "   • {}", text::one_line(key));
        }
    }
    out
}
