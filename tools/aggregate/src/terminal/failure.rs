//! One failure: its message, the code around it, the stack and the hint.

use std::fmt::Write;

use argus_core::{
    names,
    result::{Excerpt, Failure, FileResult, Location, Outcome, StackFrame, TestResult},
};
use console::measure_text_width;

use super::{Palette, Tone};
use crate::text;

/// A longer line, as in generated code, is cut to the part around the failure.
const WIDEST_CODE: usize = 200;

/// "cart › adds".
pub(crate) fn test_title(test: &TestResult) -> String {
    let titles = test.ancestors.iter().chain([&test.title]);
    titles.map(|title| text::one_line(title)).collect::<Vec<_>>().join(" › ")
}

/// What the errors outside a file's tests are filed under.
pub(crate) fn file_error_title(file: &FileResult) -> &'static str {
    match file.outcome {
        Outcome::Passed | Outcome::Failed => "Error outside a test",
        Outcome::Timeout => "Test file timed out",
        Outcome::ProtocolFailure => "Test file gave no valid result",
        Outcome::InfrastructureFailure => "Test file failed to run",
    }
}

/// The first line that says something, without colour.
pub fn headline(failure: &Failure) -> String {
    let message = text::plain(&failure.message);
    text::one_line(message.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or(""))
}

/// As JavaScript would print it: the message, then the stack. The hint comes last.
pub(crate) fn compact(failure: &Failure) -> String {
    let mut out = text::plain(&failure.message);
    for frame in &failure.stack {
        let _ = write!(out, "\n    {}", stack_line(frame, Palette::PLAIN));
    }
    if let Some(hint) = &failure.hint {
        let _ = write!(out, "\n\nHint: {}", text::plain(hint));
    }
    out
}

/// Every part, each followed by an empty line.
pub(crate) fn full(failure: &Failure, palette: Palette) -> String {
    let message = failure.message.trim_end();
    // A matcher's message explains itself.
    let of_matcher =
        message.strip_prefix("Error: ").filter(|rest| text::plain(rest).starts_with("expect"));
    let mut out = text::block(of_matcher.unwrap_or(message), palette.colour) + "\n\n";
    if let Some(excerpt) = &failure.excerpt {
        out += &code_frame(excerpt, palette);
        out.push('\n');
    }
    for frame in &failure.stack {
        let _ = writeln!(out, "  {}", stack_line(frame, palette));
    }
    if !failure.stack.is_empty() {
        out.push('\n');
    }
    if let Some(hint) = &failure.hint {
        let _ = writeln!(out, "{} {}\n", palette.paint(Tone::Caution, "Hint:"), text::plain(hint));
    }
    out
}

/// One line for a test whose failure was given `elsewhere`, with how `own_file` came to it.
pub(crate) fn repeated(
    title: &str,
    failure: &Failure,
    elsewhere: &str,
    own_file: &str,
    palette: Palette,
) -> String {
    let own = failure.stack.iter().filter_map(StackFrame::location).find(|it| it.path == own_file);
    let at = own.map(|location| format!(", at {}", place(location))).unwrap_or_default();
    let title = palette.paint(Tone::Bad, format!("● {title}"));
    format!("{title}: the same cause as {}{at}", text::one_line(elsewhere))
}

pub(crate) fn place(location: &Location) -> String {
    format!("{}:{}:{}", text::one_line(&location.path), location.line, location.column)
}

fn stack_line(frame: &StackFrame, palette: Palette) -> String {
    let dim = |text: &str| palette.paint(Tone::Dim, text);
    match frame {
        StackFrame::Raw(raw) => dim(&format!("at {}", text::one_line(raw))),
        StackFrame::Source { function, location } => {
            let tone = if names::is_first_party(&location.path) { Tone::Place } else { Tone::Dim };
            let place = palette.paint(tone, place(location));
            match function {
                Some(name) => dim(&format!("at {} (", text::one_line(name))) + &place + &dim(")"),
                None => dim("at ") + &place,
            }
        }
    }
}

fn code_frame(excerpt: &Excerpt, palette: Palette) -> String {
    let numbered = || (u64::from(excerpt.first_line)..).zip(&excerpt.lines);
    let width = numbered().last().map_or(1, |(number, _)| number.to_string().len());
    let column = excerpt.location.column.saturating_sub(1) as usize;
    let start = if column < WIDEST_CODE { 0 } else { column - WIDEST_CODE / 2 };
    let mut out = String::new();
    for (number, line) in numbered() {
        let gutter = palette.paint(Tone::Dim, format!("{number:>width$} |"));
        let code = window(line, start, start + WIDEST_CODE);
        let code = if code.is_empty() { code } else { format!(" {code}") };
        if number != u64::from(excerpt.location.line) {
            let _ = writeln!(out, "  {gutter}{code}");
            continue;
        }
        let _ = writeln!(out, "{} {gutter}{code}", palette.paint(Tone::Bad, ">"));
        let _ = writeln!(
            out,
            "  {} {:padding$}{}",
            palette.paint(Tone::Dim, format!("{:width$} |", "")),
            "",
            palette.paint(Tone::Bad, "^"),
            padding = measure_text_width(&window(line, start, column)),
        );
    }
    out
}

/// The part of a line between two UTF-16 columns, ready to show.
fn window(line: &str, start: usize, end: usize) -> String {
    let units: Vec<_> = line.trim_end_matches('\r').encode_utf16().take(end).skip(start).collect();
    text::one_line(&String::from_utf16_lossy(&units).replace('\t', "  "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(line: &str, column: u32) -> String {
        let location = Location { path: "a.ts".into(), line: 1, column };
        code_frame(&Excerpt { location, first_line: 1, lines: vec![line.into()] }, Palette::PLAIN)
    }

    #[test]
    fn the_caret_stands_under_its_character_after_wide_text() {
        assert_eq!(frame("\t'日😀'.x", 8), "> 1 |   '日😀'.x\n    |          ^\n");
    }

    #[test]
    fn a_long_line_is_cut_around_the_caret() {
        let shown = frame(&format!("{0}!{0}", "x".repeat(5000)), 5001);
        let lines: Vec<_> = shown.lines().collect();
        assert!(lines[0].len() < 300);
        assert_eq!(lines[0].find('!'), lines[1].find('^'));
    }
}
