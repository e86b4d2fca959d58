//! Coverage in the terminal.

use std::fmt::Write;

use console::{Alignment, measure_text_width, pad_str};

use super::{Coverage, FileCoverage, Summary, base_name};
use crate::{
    terminal::{Palette, Tone},
    text,
};

const HEADINGS: [&str; 4] = ["% Stmts", "% Branch", "% Funcs", "% Lines"];
const LAST_HEADING: &str = "Uncovered Line #s";
const WIDEST_LINE_LIST: usize = 40;

struct Row {
    label: String,
    summary: Summary,
    uncovered: String,
}

/// The columns are Istanbul's, because CI services read the "All files" row with a pattern.
pub(super) fn table(coverage: &Coverage, palette: Palette) -> String {
    let rows = rows(coverage, palette);
    let widest = |cell: fn(&Row) -> &str| rows.iter().map(move |row| measure_text_width(cell(row)));
    let first = widest(|row| &row.label).max().unwrap_or(0);
    let last = widest(|row| &row.uncovered).fold(LAST_HEADING.len(), usize::max);
    let widths = [first].into_iter().chain(HEADINGS.map(str::len)).chain([last]);
    let rule = widths.map(|width| "-".repeat(width)).collect::<Vec<_>>().join("-|-");
    let headings = format!("{:first$} | {} | {LAST_HEADING}", "File", HEADINGS.join(" | "));
    let mut out = format!("\n{rule}\n{headings}\n{rule}\n");
    for row in &rows {
        let mut cells = vec![pad_str(&row.label, first, Alignment::Left, None).into_owned()];
        cells.extend(row.summary.metrics().zip(HEADINGS).map(|((_, ratio), heading)| {
            palette.paint(ratio.tone(), format!("{:>1$}", ratio.percent(), heading.len()))
        }));
        cells.push(row.uncovered.clone());
        let _ = writeln!(out, "{}", cells.join(" | ").trim_end());
    }
    out + &rule + "\n"
}

fn rows(coverage: &Coverage, palette: Palette) -> Vec<Row> {
    let group = |label: &str, summary| Row {
        label: palette.paint(Tone::Bold, text::one_line(label)),
        summary,
        uncovered: String::new(),
    };
    let mut rows = vec![group("All files", coverage.summary())];
    for (folder, files) in coverage.folders() {
        let mut indent = " ";
        if !folder.is_empty() {
            let summary = files.iter().map(|(_, file)| file.summary()).sum();
            rows.push(group(&format!(" {folder}/"), summary));
            indent = "  ";
        }
        rows.extend(files.iter().map(|(name, file)| Row {
            label: format!("{indent}{}", text::one_line(base_name(name))),
            summary: file.summary(),
            uncovered: uncovered(file, palette),
        }));
    }
    rows
}

/// The lines that never ran or, when all did, those with a branch that was never taken.
fn uncovered(file: &FileCoverage, palette: Palette) -> String {
    let lines = file.lines();
    let (list, tone) = if lines.values().any(|count| *count == 0) {
        (ranges(lines.into_iter().map(|(line, count)| (line, count == 0))), Tone::Bad)
    } else {
        let partial = file.branch_lines().into_iter().filter(|(_, arms)| !arms.is_complete());
        (partial.map(|(line, _)| line.to_string()).collect(), Tone::Caution)
    };
    let mut list = list.join(",");
    if list.len() > WIDEST_LINE_LIST {
        list.truncate(list[..WIDEST_LINE_LIST].rfind(',').map_or(0, |comma| comma + 1));
        list.push('…');
    }
    if list.is_empty() { list } else { palette.paint(tone, list) }
}

/// Runs of missed lines. A line with no statement does not end a run.
fn ranges(lines: impl Iterator<Item = (u32, bool)>) -> Vec<String> {
    let lines: Vec<_> = lines.collect();
    let runs = lines.split(|(_, missed)| !missed).filter_map(|run| match run {
        [] => None,
        [(only, _)] => Some(only.to_string()),
        [(first, _), .., (last, _)] => Some(format!("{first}-{last}")),
    });
    runs.collect()
}

pub(super) fn totals(coverage: &Coverage, palette: Palette) -> String {
    let mut out = format!("\n{}\n", palette.paint(Tone::Bold, "Coverage summary"));
    // The layout is Istanbul's, because CI services read the figure with a pattern.
    let labels = ["Statements", "Branches", "Functions", "Lines"];
    for ((_, ratio), label) in coverage.summary().metrics().zip(labels) {
        let line = format!("{label:<13}: {}% ( {ratio} )", ratio.percent());
        let _ = writeln!(out, "{}", palette.paint(ratio.tone(), line));
    }
    out
}
