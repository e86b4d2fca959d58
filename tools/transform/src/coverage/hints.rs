//! `/* istanbul ignore next */` and its like.

use std::collections::{BTreeMap, HashMap, HashSet};

use argus_core::config::CoverageProvider;
use swc_core::common::{BytePos, Span, comments::SingleThreadedComments};

use crate::{
    CoverageComments,
    source::{Source, narrow},
};

const V8_NAMES: [&str; 3] = ["c8", "v8", "node:coverage"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ignore {
    Next,
    If,
    Else,
}

/// By the position of the code that each comment stands before.
pub(super) struct Hints(HashMap<BytePos, Ignore>);

impl Hints {
    /// `None` if the whole file is to be ignored.
    pub(super) fn find(
        comments: &SingleThreadedComments,
        source: &Source,
        provider: CoverageProvider,
    ) -> Option<Self> {
        let (leading, trailing) = comments.borrow_all();
        let all = leading.values().chain(trailing.values()).flatten();
        let by_start: BTreeMap<_, _> = all.map(|comment| (comment.span.lo, comment)).collect();
        let mut hints = HashMap::new();
        for comment in by_start.values() {
            let ignore = match subject(&comment.text, provider) {
                Some("file") => return None,
                Some("next") => Ignore::Next,
                Some("if") => Ignore::If,
                Some("else") => Ignore::Else,
                _ => continue,
            };
            let mut position = comment.span.hi;
            while let Some(offset) = source.offset(position) {
                let rest = &source.text[offset..];
                position = position + BytePos(narrow(rest.len() - rest.trim_start().len()));
                if let Some(next) = by_start.get(&position) {
                    position = next.span.hi;
                    continue;
                }
                hints.insert(position, ignore);
                // An expression's position is inside its parentheses.
                if !rest.trim_start().starts_with('(') {
                    break;
                }
                position = position + BytePos(1);
            }
        }
        Some(Self(hints))
    }

    pub(super) fn at(&self, span: Span) -> Option<Ignore> {
        self.0.get(&span.lo).copied()
    }

    pub(super) fn ignores(&self, span: Span) -> bool {
        self.at(span) == Some(Ignore::Next)
    }
}

fn subject(comment: &str, provider: CoverageProvider) -> Option<&str> {
    let mut words = comment.split_whitespace();
    let name = words.next()?;
    let is_heeded = match provider {
        CoverageProvider::Babel => name == "istanbul",
        CoverageProvider::V8 => false,
        CoverageProvider::Vitest => name == "istanbul" || V8_NAMES.contains(&name),
    };
    if !is_heeded || words.next()? != "ignore" {
        return None;
    }
    words.next()?.split(|c: char| !c.is_alphanumeric()).next()
}

/// The lines, from 1, that `/* v8 ignore next 2 */`, `start` and `stop` leave out under that provider.
pub(super) fn ignored_lines(comments: CoverageComments) -> HashSet<usize> {
    let mut ignored = HashSet::new();
    if comments.provider != CoverageProvider::V8 {
        return ignored;
    }
    let mut is_within = false;
    for (line, number) in comments.original.lines().zip(1..) {
        let hint = V8_NAMES.iter().find_map(|name| line.split_once(&format!("/* {name} ")));
        let (before, rest) = hint.unwrap_or_default();
        match rest.split_whitespace().collect::<Vec<_>>()[..] {
            // After code, it means its own line.
            ["ignore", "next", ..] if before.contains(char::is_alphanumeric) => {
                ignored.extend([number]);
            }
            ["ignore", "next", count, ..] => {
                ignored.extend(number..=number + count.parse::<u16>().map_or(1, usize::from));
            }
            ["ignore", "start", ..] | ["disable", ..] => is_within = true,
            ["ignore", "stop", ..] | ["enable", ..] => is_within = false,
            _ => {}
        }
        ignored.extend(is_within.then_some(number));
    }
    ignored
}
