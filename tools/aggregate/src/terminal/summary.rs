//! The end of the report.

use std::{cmp::Reverse, fmt::Write};

use argus_core::{engine::VmInfo, exit::Exit, result::FileResult};

use super::{Palette, Tone, causes::Causes, failure, file};
use crate::{
    Ending, Plan, remedy,
    text::{self, count, duration},
    totals::{Totals, exit_of},
};

/// With more files than this, the failures have scrolled away and are given again.
const FILES_ON_A_SCREEN: usize = 20;
/// The heading of each further file points to its cause.
const FILES_LISTED: usize = 10;

fn list_of_files<'a>(paths: impl Iterator<Item = &'a String>) -> String {
    let lines: Vec<_> = paths.map(|path| format!("• {}", text::one_line(path))).collect();
    text::list(&lines, FILES_LISTED, 3)
}

/// Each cause that files share gets its count. After a long run, every failure is given again.
pub(crate) fn failures(files: &[FileResult], causes: &Causes, palette: Palette) -> String {
    let is_long = files.len() > FILES_ON_A_SCREEN;
    let has_own_cause = |file: &&FileResult| {
        let mut failures =
            file.tests.iter().flat_map(|test| &test.failures).chain(&file.errors).peekable();
        failures.peek().is_none() || failures.any(|each| causes.shared_by(each, file).is_none())
    };
    let mut out = String::new();
    for file in
        files.iter().filter(|file| is_long && exit_of(file) != Exit::Passed).filter(has_own_cause)
    {
        let _ = write!(
            out,
            "{}\n{}",
            file::heading(file, causes, palette),
            file::failures(file, causes, palette)
        );
    }
    for cause in causes.shared() {
        let title = format!("● One cause failed {} test files", cause.files.len());
        let paths = list_of_files(cause.files.iter());
        let _ = write!(out, "{}\n{paths}", palette.paint(Tone::Bad, title));
        if is_long {
            let _ = write!(out, "\n{}", text::indent(&failure::full(&cause.failure, palette), 4));
        }
    }
    if is_long && !out.is_empty() {
        return format!("\n{}\n{out}", palette.paint(Tone::Bold, "Summary of all failing tests"));
    }
    out
}

pub(crate) fn slowest(files: &[FileResult], limit: usize, palette: Palette) -> String {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|file| Reverse(file.duration_ms));
    let mut out = format!("\n{}\n", palette.paint(Tone::Bold, "Slowest files"));
    for file in files.into_iter().take(limit) {
        let _ = writeln!(
            out,
            "{:>10}  {}{}",
            duration(file.duration_ms),
            file::short_path(&file.path, palette),
            if file.cached { palette.paint(Tone::Dim, " (cached)") } else { String::new() },
        );
    }
    out
}

pub(crate) fn snapshots(totals: &Totals, plan: &Plan, ending: &Ending, palette: Palette) -> String {
    let command = text::one_line(plan.update_command.as_deref().unwrap_or("argus -u"));
    let update = if plan.is_watching { "press `u`".into() } else { format!("run `{command}`") };
    let accept = format!(" If the change is intended, {update}.");
    let remove = format!(" To remove, {update}.");
    let mut out = String::new();
    let totals = &totals.snapshots;
    for (spread, what, tone, advice) in [
        (totals.added, "written", Tone::Good, ""),
        (totals.unmatched, "failed", Tone::Bad, &accept),
        (totals.updated, "updated", Tone::Good, ""),
        (totals.removed, "removed", Tone::Good, ""),
        (totals.obsolete, "obsolete", Tone::Caution, &remove),
    ] {
        if spread.snapshots > 0 {
            let fact = format!(" › {} {what}", count(spread.snapshots, "snapshot"));
            let files = count(spread.files, "test file");
            let _ = writeln!(out, "{} in {files}.{advice}", palette.paint(tone, fact));
        }
    }
    for (names, what, tone, advice) in [
        (&ending.removed_snapshot_files, "removed", Tone::Good, ""),
        (&ending.obsolete_snapshot_files, "obsolete", Tone::Caution, &remove),
    ] {
        if !names.is_empty() {
            let fact = format!(" › {} {what}", count(names.len(), "snapshot file"));
            let _ = writeln!(out, "{}.{advice}", palette.paint(tone, fact));
        }
        for name in names {
            let _ = writeln!(out, "   • {}", text::one_line(name));
        }
    }
    if out.is_empty() {
        return out;
    }
    format!("\n{}\n{out}", palette.paint(Tone::Bold, "Snapshot Summary"))
}

/// What ran under Jest, by cause, the most files first.
pub(crate) fn unchecked(files: &[FileResult], palette: Palette) -> String {
    let on_node = files.iter().filter(|file| file.jest_version.is_some());
    let mut out = String::new();
    for (reason, files) in
        text::grouped(on_node.filter_map(|it| Some((it.needs_node.as_ref()?, it))))
    {
        let tests = count(files.iter().map(|file| file.tests.len()).sum(), "test");
        let fact = format!(" › {tests} in {}", count(files.len(), "file"));
        let paths = list_of_files(files.iter().map(|file| &file.path));
        let (fact, reason) = (palette.paint(Tone::Caution, fact), text::one_line(reason));
        let _ = write!(out, "{fact}: {reason}.\n   {}\n{paths}", remedy(&reason));
    }
    if out.is_empty() {
        return out;
    }
    format!("\n{}\n{out}", palette.paint(Tone::Bold, "Not checked on Hermes"))
}

fn row(label: &str, value: &str, palette: Palette) -> String {
    format!("{}{value}", palette.paint(Tone::Bold, format!("{label:<13}")))
}

fn tally(parts: &[(usize, &str, Tone)], total: usize, palette: Palette) -> String {
    let mut out = String::new();
    for (number, what, tone) in parts.iter().filter(|part| part.0 > 0) {
        let _ = write!(out, "{}, ", palette.paint(*tone, format!("{number} {what}")));
    }
    format!("{out}{total} total")
}

pub(crate) fn tests(totals: &Totals, palette: Palette) -> String {
    let tests = &totals.tests;
    let parts = [
        (tests.failed, "failed", Tone::Bad),
        (tests.skipped, "skipped", Tone::Caution),
        (tests.todo, "todo", Tone::Todo),
        (tests.passed, "passed", Tone::Good),
    ];
    let mut value = tally(&parts, tests.all, palette);
    if tests.flaky > 0 {
        value += &palette.paint(Tone::Caution, format!(" ({} flaky)", tests.flaky));
    }
    row("Tests:", &value, palette)
}

pub(crate) fn counts(
    files: &[FileResult],
    totals: &Totals,
    plan: &Plan,
    palette: Palette,
) -> String {
    let not_run = plan.files.saturating_sub(files.len());
    let parts = [
        (totals.files.failed + totals.files.errored, "failed", Tone::Bad),
        (totals.files.skipped, "skipped", Tone::Caution),
        (not_run, "not run", Tone::Caution),
        (totals.files.passed, "passed", Tone::Good),
    ];
    let mut suites = tally(&parts, files.len() + not_run, palette);
    if totals.files.cached > 0 {
        suites += &palette.paint(Tone::Dim, format!(" ({} cached)", totals.files.cached));
    }
    if totals.files.flaky > 0 {
        suites += &palette.paint(Tone::Caution, format!(" ({} flaky)", totals.files.flaky));
    }
    let snapshots = &totals.snapshots;
    let parts = [
        (snapshots.unmatched.snapshots, "failed", Tone::Bad),
        (snapshots.obsolete.snapshots, "obsolete", Tone::Caution),
        (snapshots.removed.snapshots, "removed", Tone::Good),
        (snapshots.updated.snapshots, "updated", Tone::Good),
        (snapshots.added.snapshots, "written", Tone::Good),
        (snapshots.matched, "passed", Tone::Good),
    ];
    let mut rows = vec![
        row("Test Suites:", &suites, palette),
        tests(totals, palette),
        row("Snapshots:", &tally(&parts, snapshots.all(), palette), palette),
    ];
    if let Some(trials) = plan.trials.as_ref().filter(|_| totals.files.on_node < files.len()) {
        rows.push(row("Trials:", trials, palette));
    }
    rows.extend(plan.seed.map(|seed| row("Seed:", &seed.to_string(), palette)));
    rows.push(row("Time:", &duration(plan.elapsed_ms(files)), palette));
    rows.extend(vms(files).into_iter().map(|vm| row("VM:", &describe(vm), palette)));
    if let Some(version) = files.iter().find_map(|file| file.jest_version.as_deref()) {
        let share = format!("{} of {}", totals.files.on_node, count(files.len(), "file"));
        let line = format!("{share} ran on Node, under Jest {}", text::one_line(version));
        rows.push(row("Node:", &line, palette));
    }
    format!("\n{}\n", rows.join("\n"))
}

/// One for each release. A cached result may name the source that an earlier run used.
fn vms(files: &[FileResult]) -> Vec<&VmInfo> {
    let fresh_first = files.iter().filter(|file| !file.cached).chain(files);
    let mut found: Vec<&VmInfo> = Vec::new();
    for file in fresh_first.filter(|file| file.jest_version.is_none()) {
        if !found.iter().any(|vm| (vm.engine, &vm.release) == (file.vm.engine, &file.vm.release)) {
            found.push(&file.vm);
        }
    }
    found
}

fn describe(vm: &VmInfo) -> String {
    let mut line = format!("Hermes {} ({}), from {}", vm.release, vm.engine, vm.source);
    if let Some(pinned) = vm.pinned_release.as_ref().filter(|pinned| **pinned != vm.release) {
        let _ = write!(line, "; the app ships {pinned}");
    }
    text::one_line(&line)
}
