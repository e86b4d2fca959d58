//! Rewrites a glob as a regular expression.

use std::mem;

use crate::pattern::escape;

const IN_SEGMENT: &str = "[^/]*";

#[derive(Default)]
pub(super) struct Translation {
    pub(super) expression: String,
    /// A match holds one text of each list.
    pub(super) required: Vec<Vec<String>>,
}

/// What the start of a glob means.
enum Token<'a> {
    Literal(&'a str),
    Expression(String),
    /// One of these globs, repeated as the quantifier says.
    Choice(Vec<&'a str>, &'a str),
}

pub(super) fn translate(glob: &str) -> Translation {
    let mut result = Translation::default();
    let mut literal = String::new();
    let mut rest = glob;
    while !rest.is_empty() {
        let before = &glob[..glob.len() - rest.len()];
        let (token, tail) = next_token(rest, before.is_empty() || before.ends_with('/'));
        rest = tail;
        match token {
            Token::Literal(text) => {
                result.expression.push_str(&escape(text));
                literal.push_str(text);
                continue;
            }
            Token::Expression(expression) => result.expression.push_str(&expression),
            Token::Choice(options, quantifier) => {
                result.expression.extend([&any_of(&options), quantifier]);
                let is_word = |option: &&str| option.chars().all(char::is_alphanumeric);
                if matches!(quantifier, "" | "+") && options.iter().all(is_word) {
                    result.required.push(options.into_iter().map(String::from).collect());
                }
            }
        }
        result.require(mem::take(&mut literal));
    }
    result.require(literal);
    result
}

impl Translation {
    fn require(&mut self, literal: String) {
        if literal.len() > 2 {
            self.required.push(vec![literal]);
        }
    }
}

fn any_of(globs: &[&str]) -> String {
    let options: Vec<_> = globs.iter().map(|glob| translate(glob).expression).collect();
    format!("(?:{})", options.join("|"))
}

fn next_token(glob: &str, starts_segment: bool) -> (Token<'_>, &str) {
    let expression = |text: &str| Token::Expression(text.into());
    let (first, rest) = split_first(glob);
    if let Some(found) = extglob(first, rest) {
        return found;
    }
    match first {
        "\\" if !rest.is_empty() => {
            let (escaped, rest) = split_first(rest);
            Some((Token::Literal(escaped), rest))
        }
        "*" if starts_segment && rest == "*" => Some((expression(".*"), "")),
        "*" if starts_segment && rest.starts_with("*/") => {
            Some((expression("(?:.*/)?"), &rest[2..]))
        }
        "*" => Some((expression(IN_SEGMENT), rest)),
        "?" => Some((expression("[^/]"), rest)),
        "[" => class(rest),
        "{" => braces(rest),
        "(" => group(rest),
        _ => None,
    }
    .unwrap_or((Token::Literal(first), rest))
}

fn split_first(text: &str) -> (&str, &str) {
    text.split_at(text.chars().next().map_or(0, char::len_utf8))
}

fn extglob<'a>(operator: &'a str, rest: &'a str) -> Option<(Token<'a>, &'a str)> {
    let inside = rest.strip_prefix('(').filter(|inside| !inside.starts_with('?'))?;
    let (options, rest) = enclosed(inside, ')', '|')?;
    let token = match operator {
        "@" => Token::Choice(options, ""),
        "?" | "*" | "+" => Token::Choice(options, operator),
        "!" => Token::Expression(negation(&options, rest)),
        _ => return None,
    };
    Some((token, rest))
}

/// Micromatch refuses whatever starts with an option, unless the option can be tied to the end.
fn negation(options: &[&str], rest: &str) -> String {
    let refused = any_of(options);
    let holds = |character| options.iter().any(|option| option.contains(character));
    let is_extension = rest.strip_prefix('.').is_some_and(|tail| !tail.contains(['\\', '/', '.']));
    if holds('*') && is_extension {
        format!("(?!{refused}{}){IN_SEGMENT}", translate(rest).expression)
    } else if holds('/') {
        format!("(?!{refused}$).*")
    } else if rest.is_empty() {
        format!("(?!{refused}$){IN_SEGMENT}")
    } else {
        format!("(?!{refused}){IN_SEGMENT}")
    }
}

/// Plain parentheses are a regular expression's group or lookaround, and may take its `?` or `+`.
fn group(rest: &str) -> Option<(Token<'_>, &str)> {
    if let Some(kind) = ["?=", "?!", "?<=", "?<!"].iter().find(|kind| rest.starts_with(**kind)) {
        let (options, rest) = enclosed(&rest[kind.len()..], ')', '|')?;
        return Some((Token::Expression(format!("({kind}{})", any_of(&options))), rest));
    }
    let (options, rest) = enclosed(rest.strip_prefix("?:").unwrap_or(rest), ')', '|')?;
    let (quantifier, rest) = match split_first(rest) {
        (quantifier @ ("?" | "+"), tail) if !tail.starts_with('(') => (quantifier, tail),
        _ => ("", rest),
    };
    Some((Token::Choice(options, quantifier), rest))
}

fn braces(rest: &str) -> Option<(Token<'_>, &str)> {
    let (options, rest) = enclosed(rest, '}', ',')?;
    let token = match options[..] {
        [only] => {
            let (low, high) = only.split_once("..")?;
            Token::Expression(format!("[{}-{}]", escape(low), escape(high)))
        }
        _ => Token::Choice(options, ""),
    };
    Some((token, rest))
}

/// A class of plain characters also matches itself, brackets and all: `[id].tsx`.
fn class(rest: &str) -> Option<(Token<'_>, &str)> {
    let (members, rest) = rest.split_once(']').filter(|(members, _)| !members.is_empty())?;
    let expression = match members.strip_prefix('^') {
        Some(refused) => format!("[^/{refused}]"),
        None if members.contains('-') => format!("[{members}]"),
        None => format!(r"(?:[{members}]|\[{}\])", escape(members)),
    };
    Some((Token::Expression(expression), rest))
}

/// Splits the text before `close` at each `separator` that is not nested. `None` if never closed.
fn enclosed(text: &str, close: char, separator: char) -> Option<(Vec<&str>, &str)> {
    let (mut options, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            _ if depth == 0 && (character == close || character == separator) => {
                options.push(&text[start..index]);
                start = index + 1;
                if character == close {
                    return Some((options, &text[start..]));
                }
            }
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}
