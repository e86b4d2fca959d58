//! A call of a rule, as `argus sync` wants it, in buildifier's style.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
pub(super) enum Value {
    Text(String),
    List(BTreeSet<String>),
    Dict(BTreeMap<String, String>),
    Flag(bool),
    /// An expression that is written when the rule is new. People may change it afterwards.
    Initial(&'static str),
    /// An attribute that an earlier release wrote, and that must go.
    Absent,
}

pub(super) struct Rule {
    pub(super) kind: &'static str,
    pub(super) name: String,
    /// In the order to write them.
    pub(super) attributes: Vec<(&'static str, Value)>,
}

pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

impl Value {
    /// Whether the attribute can be left out.
    pub(super) fn is_default(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Dict(entries) => entries.is_empty(),
            Self::Flag(is_set) => !is_set,
            Self::Initial(_) => false,
            Self::Absent => true,
        }
    }

    /// `kept` holds further lines for a list or a dict, each with its comma and its comment.
    pub(super) fn text(&self, kept: &[String]) -> String {
        let block = |open, items: Vec<String>, close| {
            let lines = items.iter().map(|item| format!("{item},")).chain(kept.iter().cloned());
            let lines: Vec<_> = lines.map(|line| format!("        {line}\n")).collect();
            format!("{open}\n{}    {close}", lines.concat())
        };
        match self {
            Self::Text(text) => quote(text),
            Self::List(items) => {
                let mut items: Vec<_> = items.iter().collect();
                items.sort_by_key(|item| label_order(item));
                match items[..] {
                    [only] if kept.is_empty() => format!("[{}]", quote(only)),
                    _ => block('[', items.into_iter().map(|item| quote(item)).collect(), ']'),
                }
            }
            Self::Dict(entries) => {
                let entry =
                    |(key, value): (&String, &String)| format!("{}: {}", quote(key), quote(value));
                block('{', entries.iter().map(entry).collect(), '}')
            }
            Self::Flag(is_set) => if *is_set { "True" } else { "False" }.to_owned(),
            Self::Initial(code) => (*code).to_owned(),
            Self::Absent => "None".to_owned(),
        }
    }
}

/// Files come first, then the labels of this package, of this repository and of others.
fn label_order(label: &str) -> (usize, Vec<&str>) {
    let group =
        [":", "//", "@"].iter().position(|start| label.starts_with(start)).map_or(0, |it| it + 1);
    (group, label.split(['.', ':']).collect())
}

impl Rule {
    pub(super) fn text(&self) -> String {
        let written = self.attributes.iter().filter(|(_, value)| !value.is_default());
        let lines: Vec<_> =
            written.map(|(name, value)| format!("    {name} = {},\n", value.text(&[]))).collect();
        format!("{}(\n    name = {},\n{})\n", self.kind, quote(&self.name), lines.concat())
    }
}
