//! The imports of a graph as plain data, for writing BUILD files.

use std::collections::BTreeMap;

use argus_core::names;

use super::disk_graph::DiskGraph;
use crate::{
    graph::{Record, is_polyfill},
    links::Need,
};

pub struct Outline {
    /// The modules of the project, of its packages and of Argus, by name.
    pub modules: BTreeMap<String, ModuleOutline>,
    /// The setup files and the serializers.
    pub harness: Vec<String>,
    /// The app's files that were searched for polyfills, with only those imports.
    pub start_up: BTreeMap<String, ModuleOutline>,
}

pub struct ModuleOutline {
    pub imports: Vec<Import>,
    /// Whether it computes a specifier or reads files.
    pub may_ask: bool,
    /// Whether one of the project's tools compiles it.
    pub is_from_node: bool,
}

pub struct Import {
    pub specifier: String,
    /// The module, or its manual mock.
    pub target: String,
    /// False when only the module's identity matters, as when a factory replaces it.
    pub needs_code: bool,
}

impl DiskGraph<'_> {
    pub fn outline(&self) -> Outline {
        let nodes = self.graph.modules();
        let modules =
            nodes.iter().map(|node| (node.name.clone(), outline_of(&node.record, |_| true)));
        let searched = self.graph.polyfills.searched.iter().cloned().collect();
        let records = self.graph.crawler.peek(&searched);
        let start_up = records.iter().map(|record| outline_of(record, is_polyfill));
        Outline {
            modules: modules.collect(),
            harness: self.graph.harness.names().map(String::from).collect(),
            start_up: searched.into_iter().zip(start_up).collect(),
        }
    }
}

fn outline_of(record: &Record, is_wanted: impl Fn(&str) -> bool) -> ModuleOutline {
    let mut imports = Vec::new();
    for link in record.links.iter().filter(|link| is_wanted(link.written())) {
        for target in link.target.iter().chain(&link.mock).filter(|it| !names::is_internal(it)) {
            imports.push(Import {
                specifier: link.written().into(),
                target: target.clone(),
                needs_code: link.need > Need::Name,
            });
        }
    }
    ModuleOutline { imports, may_ask: record.may_ask, is_from_node: record.is_from_node }
}
