//! What all the targets are worked out from, and how they are named.

use std::collections::BTreeMap;

use argus_config::Checkout;
use argus_core::names;
use argus_files::read_text;

use crate::{
    bazel::{layout::Layout, packages::Packages, rule::Rule},
    error::Error,
    setup::Setup,
};

/// Starts the name of every target that `argus sync` writes.
pub(super) const PREFIX: &str = "hermes_";

pub(super) struct Context<'a> {
    pub(super) setup: &'a Setup,
    pub(super) checkout: &'a Checkout,
    pub(super) layout: &'a Layout,
    pub(super) packages: Packages<'a>,
    /// The value of `--config`, which Jest must be given too.
    pub(super) config_flag: Option<&'a str>,
}

impl Context<'_> {
    pub(super) fn is_ignored(&self, name: &str) -> bool {
        self.checkout.ignores(&self.layout.root.join(name))
    }
}

/// The rules of each Bazel package.
pub(super) type Rules = BTreeMap<String, Vec<Rule>>;

/// The label of a target, as a BUILD file in `from` writes it.
pub(super) fn label(from: &str, package: &str, name: &str) -> String {
    if from == package { format!(":{name}") } else { format!("//{package}:{name}") }
}

/// The name and the text of a package's BUILD file. A new one is empty.
pub(super) fn build_source(layout: &Layout, package: &str) -> Result<(String, String), Error> {
    let Some(name) = layout.build_file(package) else {
        return Ok((names::join(package, "BUILD.bazel"), String::new()));
    };
    let source = read_text(&layout.root.join(&name))?;
    Ok((name, source))
}
