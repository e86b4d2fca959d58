//! `/* istanbul ignore next */` and its like.

use std::collections::{BTreeMap, HashMap};

use swc_core::common::{BytePos, Span, comments::SingleThreadedComments};

use crate::source::{Source, narrow};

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
    pub(super) fn find(comments: &SingleThreadedComments, source: &Source) -> Option<Self> {
        let (leading, trailing) = comments.borrow_all();
        let all = leading.values().chain(trailing.values()).flatten();
        let by_start: BTreeMap<_, _> = all.map(|comment| (comment.span.lo, comment)).collect();
        let mut hints = HashMap::new();
        for comment in by_start.values() {
            let ignore = match subject(&comment.text) {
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

fn subject(comment: &str) -> Option<&str> {
    let mut words = comment.split_whitespace();
    if !matches!(words.next()?, "istanbul" | "c8" | "v8") || words.next()? != "ignore" {
        return None;
    }
    words.next()?.split(|c: char| !c.is_alphanumeric()).next()
}
