//! What all the targets are worked out from, and how they are named.

use std::collections::BTreeMap;

use crate::bazel::{
    layout::Layout, packages::Packages, rule::Rule, settings::Honoured, tracked::Run,
};

/// Starts the name of every target that `argus sync` writes.
pub(in crate::bazel) const PREFIX: &str = "hermes_";

pub(super) struct Context<'a> {
    pub(super) layout: &'a Layout,
    pub(super) packages: &'a Packages<'a>,
    pub(super) run: &'a Run,
    pub(super) settings: Honoured,
}

/// The rules of each Bazel package.
pub(super) type Rules = BTreeMap<String, Vec<Rule>>;

/// The label of a target, as a BUILD file in `from` writes it.
pub(super) fn label(from: &str, package: &str, name: &str) -> String {
    if from == package { format!(":{name}") } else { format!("//{package}:{name}") }
}
