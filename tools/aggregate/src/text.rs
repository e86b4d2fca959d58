//! Keeps the text of tests as text: nothing in it may act on a terminal, a parser or a CI service.

use std::{cmp::Reverse, collections::BTreeMap, fmt::Write};

const RESET: &str = "\x1b[0m";
/// Has no width, so a reader sees the text as it was while a CI service sees no command.
const SEPARATOR: char = '\u{200b}';

/// For a name or a path: one line, with every control character spelled out.
pub fn one_line(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => safe.push_str("\\n"),
            '\t' => safe.push_str("\\t"),
            _ => push_visible(&mut safe, character),
        }
    }
    safe
}

/// For a message or a log: its lines, without colour.
pub fn plain(text: &str) -> String {
    block(text, false)
}

/// Keeps lines, tabs and, if asked, colours. Spells out every other control character.
pub(crate) fn block(text: &str, keep_colour: bool) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut coloured = false;
    let mut rest = text;
    while let Some(character) = rest.chars().next() {
        if let Some(parameters) = style_parameters(rest) {
            let length = "\x1b[m".len() + parameters.len();
            if keep_colour && !conceals(parameters) {
                safe.push_str(&rest[..length]);
                coloured = true;
            }
            rest = &rest[length..];
            continue;
        }
        rest = &rest[character.len_utf8()..];
        match character {
            '\r' if rest.starts_with('\n') => {}
            '\n' | '\t' => safe.push(character),
            _ => push_visible(&mut safe, character),
        }
    }
    if coloured {
        safe.push_str(RESET);
    }
    safe
}

/// The parameters of the colour or style code that `text` starts with.
fn style_parameters(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("\x1b[")?;
    let end = rest.find(|character: char| !character.is_ascii_digit() && character != ';')?;
    rest[end..].starts_with('m').then(|| &rest[..end])
}

fn conceals(parameters: &str) -> bool {
    parameters.split(';').any(|parameter| parameter.parse() == Ok(8_u8))
}

fn push_visible(safe: &mut String, character: char) {
    match character {
        '\r' => safe.push_str("\\r"),
        // Line separators, overrides of the writing direction, and what XML cannot hold.
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        }
        _ if character.is_control() => {
            let _ = write!(safe, "\\x{:02x}", u32::from(character));
        }
        _ => safe.push(character),
    }
}

/// Breaks up what GitHub Actions, Azure Pipelines and `TeamCity` would obey in a log.
pub(crate) fn without_ci_commands(text: &str) -> String {
    let lines = text.split_inclusive('\n').map(|line| {
        if line.trim_start().starts_with("::") {
            line.replacen("::", &format!(":{SEPARATOR}:"), 1)
        } else {
            line.to_owned()
        }
    });
    ["[", "vso[", "teamcity["].iter().fold(lines.collect(), |text: String, command| {
        text.replace(&format!("##{command}"), &format!("##{SEPARATOR}{command}"))
    })
}

/// For the content or a quoted attribute of an HTML or XML element.
pub(crate) fn markup(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\t' => safe.push('\t'),
            _ => push_visible(&mut safe, character),
        }
    }
    safe
}

pub(crate) fn indent(text: &str, width: usize) -> String {
    let mut indented = String::with_capacity(text.len());
    for line in text.lines() {
        let width = if line.is_empty() { 0 } else { width };
        let _ = writeln!(indented, "{:width$}{line}", "");
    }
    indented
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// In the order in which a report lists them: the largest group first.
pub fn grouped<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, values)| Reverse(values.len()));
    groups
}

/// A line for each of the first `most`, and one that counts the rest.
pub fn list(lines: &[String], most: usize, margin: usize) -> String {
    let rest = (lines.len() > most).then(|| format!("and {} more", lines.len() - most));
    let shown: Vec<_> = lines.iter().take(most).cloned().chain(rest).collect();
    indent(&shown.join("\n"), margin)
}

pub(crate) fn duration(milliseconds: u64) -> String {
    if milliseconds < 1000 {
        format!("{milliseconds} ms")
    } else {
        format!("{}.{:02} s", milliseconds / 1000, milliseconds % 1000 / 10)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::samples::{hostile_text, seeded};

    #[test]
    fn only_colour_survives_among_terminal_codes() {
        let text = "\x1b[31mred\x1b[2J\x1b]0;title\x07\x1b[8m\rover\r\n";
        assert_eq!(block(text, true), "\x1b[31mred\\x1b[2J\\x1b]0;title\\x07\\rover\n\x1b[0m");
        assert_eq!(plain(text), "red\\x1b[2J\\x1b]0;title\\x07\\rover\n");
        assert_eq!(one_line("a\nb\x1b[31m\u{202e}"), "a\\nb\\x1b[31m\\u202e");
    }

    #[test]
    fn ordinary_text_is_unchanged() {
        let text = "std::vector ## [x] naïve 日本語 👩‍💻 \\n";
        assert_eq!(without_ci_commands(&plain(&one_line(text))), text);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn nothing_can_act(text in hostile_text()) {
            prop_assert!(!one_line(&text).contains(char::is_control));
            let forbidden = ['<', '>', '"', '\0', '\u{ffff}'];
            prop_assert!(!markup(&text).contains(forbidden));
            let shown = without_ci_commands(&plain(&text));
            prop_assert!(shown.chars().all(|c| !c.is_control() || c == '\n' || c == '\t'));
            prop_assert!(!shown.lines().any(|line| line.trim_start().starts_with("::")));
            prop_assert!(!shown.contains("##[") && !shown.contains("##vso["));
            prop_assert_eq!(plain(&block(&text, true)), plain(&text));
        }
    }
}
