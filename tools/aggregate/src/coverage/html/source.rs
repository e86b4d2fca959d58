//! A file's source, with its counts in the margin and what never ran marked.

use std::fmt::Write;

use argus_core::coverage::Range;

use crate::{coverage::FileCoverage, text::markup};

const LEGEND: &str = "<p class=\"legend\"><mark class=\"missed\">never ran</mark> \
    <mark class=\"untaken\">branch never taken</mark> \
    <span><kbd>n</kbd> and <kbd>p</kbd> go to the next and the previous gap</span></p>\n";

/// A later one is drawn over an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    None,
    Untaken,
    Missed,
}

struct Line<'a> {
    text: &'a str,
    /// One for each UTF-16 unit.
    marks: Vec<Mark>,
    note: Option<&'static str>,
}

pub(super) fn listing(source: &str, file: &FileCoverage) -> String {
    let counts = file.lines();
    let mut out = format!("{LEGEND}<div class=\"panel\"><table class=\"source\">\n");
    for (number, line) in (1..).zip(marked_lines(source, file)) {
        let count = counts.get(&number);
        let worst = line.marks.iter().max().copied().unwrap_or(Mark::None);
        let class = match count {
            Some(0) => "gap low",
            None if worst == Mark::Missed => "gap low",
            _ if worst != Mark::None || line.note.is_some() => "gap medium",
            Some(_) => "high",
            None => "",
        };
        let count = count.map(|count| format!("{count}×")).unwrap_or_default();
        let note = line.note.map(|note| format!(r#"<span class="note">{note}</span>"#));
        let _ = writeln!(
            out,
            "<tr id=\"L{number}\" class=\"{class}\"><td><a href=\"#L{number}\">{number}</a></td>\
             <td>{count}</td><td>{}{}</td></tr>",
            code(&line),
            note.unwrap_or_default(),
        );
    }
    out + "</table></div>"
}

fn marked_lines<'a>(source: &'a str, file: &FileCoverage) -> Vec<Line<'a>> {
    let line = |text: &'a str| Line {
        text,
        marks: vec![Mark::None; text.encode_utf16().count()],
        note: None,
    };
    let mut lines: Vec<_> = source.lines().map(line).collect();
    for (range, _) in file.statements().filter(|(_, count)| *count == 0) {
        paint(&mut lines, range, Mark::Missed);
    }
    for (function, _) in file.functions().filter(|(_, count)| *count == 0) {
        paint(&mut lines, &function.declaration, Mark::Missed);
    }
    for (branch, counts) in file.branches().filter(|(_, counts)| counts.iter().any(|n| *n > 0)) {
        for (index, arm) in branch.arms.iter().enumerate().filter(|(index, _)| counts[*index] == 0)
        {
            // The arms of an `if` have no text of their own: there may be no `else` at all.
            if branch.kind != "if" {
                paint(&mut lines, arm, Mark::Untaken);
            } else if let Some(line) = line_at(&mut lines, branch.range.start.line) {
                line.note = Some(if index == 0 { "never true" } else { "never false" });
            }
        }
    }
    lines
}

fn line_at<'a, 'text>(lines: &'a mut [Line<'text>], number: u32) -> Option<&'a mut Line<'text>> {
    lines.get_mut((number as usize).checked_sub(1)?)
}

fn paint(lines: &mut [Line], range: &Range, mark: Mark) {
    for number in range.start.line..=range.end.line {
        let Some(line) = line_at(lines, number) else { return };
        let indentation = line.text.chars().take_while(|each| each.is_whitespace()).count();
        let start =
            if number == range.start.line { range.start.column as usize } else { indentation };
        let end = if number == range.end.line { range.end.column as usize } else { usize::MAX };
        for unit in line.marks.iter_mut().take(end).skip(start) {
            *unit = mark.max(*unit);
        }
    }
}

fn code(line: &Line) -> String {
    let mut column = 0;
    let marked = line.text.chars().map(|character| {
        let mark = line.marks[column];
        column += character.len_utf16();
        (character, mark)
    });
    let mut out = String::new();
    for run in marked.collect::<Vec<_>>().chunk_by(|a, b| a.1 == b.1) {
        let text = markup(&run.iter().map(|(character, _)| character).collect::<String>());
        let _ = match run[0].1 {
            Mark::None => write!(out, "{text}"),
            Mark::Untaken => write!(out, r#"<mark class="untaken">{text}</mark>"#),
            Mark::Missed => write!(out, r#"<mark class="missed">{text}</mark>"#),
        };
    }
    out
}
