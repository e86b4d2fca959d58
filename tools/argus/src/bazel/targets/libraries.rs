//! A library for each Bazel package, with what its own files import.

use std::collections::{BTreeMap, BTreeSet};

use argus_core::names;

use super::context::{Rules, label};
use crate::bazel::{
    layout::Layout,
    needs::Needs,
    rule::{Rule, Value},
};

pub(in crate::bazel) const LIBRARY: &str = "hermes_sources";
pub(super) const TOOLS: &str = "hermes_tools";
/// A snapshot is an input of its own test alone.
const SOURCES: &str = r#"package_files(exclude = ["**/__snapshots__/**"])"#;

/// By Bazel package.
pub(super) struct Libraries(BTreeMap<String, Needs>);

impl Libraries {
    pub(super) fn new(packages: impl IntoIterator<Item = String>) -> Self {
        Self(packages.into_iter().map(|package| (package, Needs::default())).collect())
    }

    pub(super) fn add(&mut self, package: &str, needs: &Needs) {
        self.declare(needs);
        self.0.entry(package.into()).or_default().extend(needs);
    }

    /// Makes sure that the libraries which something needs exist.
    pub(super) fn declare(&mut self, needs: &Needs) {
        for package in &needs.libraries {
            self.0.entry(package.clone()).or_default();
        }
    }

    fn reached_from<'a>(
        &'a self,
        starts: impl IntoIterator<Item = &'a String>,
    ) -> BTreeSet<&'a String> {
        let mut found = BTreeSet::new();
        let mut pending: Vec<_> = starts.into_iter().collect();
        while let Some(package) = pending.pop() {
            if found.insert(package) {
                pending.extend(&self.0[package].libraries);
            }
        }
        found
    }

    /// Packages may import each other, and targets may not. Such an edge is left to the suites.
    fn closes_cycle(&self, package: &String, dependency: &String) -> bool {
        self.reached_from([dependency]).contains(package)
    }

    /// The labels that give a target in `from` these needs, and all that they lead to.
    pub(super) fn labels(&self, from: &str, needs: &Needs) -> BTreeSet<String> {
        let mut libraries: BTreeSet<_> = needs.libraries.iter().collect();
        for package in self.reached_from(&needs.libraries) {
            let dependencies = self.0[package].libraries.iter().filter(|it| *it != package);
            libraries.extend(dependencies.filter(|it| self.closes_cycle(package, it)));
        }
        let libraries = libraries.into_iter().map(|package| label(from, package, LIBRARY));
        libraries.chain(needs.packages.iter().map(|package| package.label.clone())).collect()
    }

    pub(super) fn all_labels(&self, from: &str) -> BTreeSet<String> {
        self.0.keys().map(|package| label(from, package, LIBRARY)).collect()
    }

    pub(super) fn rules(&self) -> Rules {
        let mut rules = Rules::new();
        for (package, needs) in &self.0 {
            let libraries = needs.libraries.iter().filter(|it| !self.closes_cycle(package, it));
            let mut deps: BTreeSet<_> = libraries.map(|it| label(package, it, LIBRARY)).collect();
            deps.extend(needs.packages.iter().map(|it| it.label.clone()));
            let attributes = vec![
                ("srcs", Value::Initial(SOURCES)),
                visible_everywhere(),
                ("deps", Value::List(deps)),
            ];
            rules.insert(
                package.clone(),
                vec![Rule { kind: "argus_library", name: LIBRARY.into(), attributes }],
            );
        }
        rules
    }
}

/// Gives the Babel of other packages these files, without the rest of their libraries.
pub(super) fn declare_tools<'a>(
    layout: &Layout,
    files: impl Iterator<Item = &'a String>,
    rules: &mut Rules,
) {
    let mut by_package = BTreeMap::<_, BTreeSet<_>>::new();
    for file in files {
        let package = layout.package_of(file);
        by_package.entry(package).or_default().insert(names::relative(package, file));
    }
    for (package, files) in by_package {
        let attributes = vec![("data", Value::List(files)), visible_everywhere()];
        let rule = Rule { kind: "argus_library", name: TOOLS.into(), attributes };
        rules.entry(package.into()).or_default().push(rule);
    }
}

pub(super) fn visible_everywhere() -> (&'static str, Value) {
    ("visibility", Value::List(["//:__subpackages__".to_owned()].into()))
}
