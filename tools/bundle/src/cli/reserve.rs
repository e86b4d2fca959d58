//! The project's own files that a bundle carries in case its test asks for them.
//!
//! A test action has the packages and the `data` of its suite, but not the suite's sources: every
//! edit would then rerun every test. So only a bundle whose own code computes a specifier carries
//! sources, and only those under the folder that the specifier is known to start with.

use std::collections::BTreeMap;

use argus_core::names;

use crate::{
    declared_tree::DeclaredTree,
    graph::Graph,
    javascript::bytes_as_text,
    tree::{SourceTree, name_of, path_of},
};

/// By name, with one character for each byte.
pub(super) fn reserve_of(
    graph: &Graph<'_>,
    tree: &DeclaredTree,
    test: &str,
) -> BTreeMap<String, String> {
    let folders = open_folders(graph, tree, test);
    if folders.is_empty() {
        return BTreeMap::new();
    }
    let steers_resolution = |name: &str| {
        let file = name.rsplit('/').next().unwrap_or(name);
        file == "package.json" || file.starts_with("tsconfig")
    };
    let is_wanted = |name: &&String| {
        let is_under = |folder: &String| !names::relative(folder, name).starts_with("../");
        names::is_first_party(name) && (folders.iter().any(is_under) || steers_resolution(name))
    };
    let read =
        |name: &String| Some((name.clone(), bytes_as_text(&tree.read(&path_of(tree, name)).ok()?)));
    tree.file_names().filter(is_wanted).filter_map(read).collect()
}

/// The names of the folders into which a computed specifier of the project's own may point.
fn open_folders(graph: &Graph<'_>, tree: &DeclaredTree, test: &str) -> Vec<String> {
    let modules = graph.modules();
    let entries = graph.shared_entries().chain([test]).map(|name| modules.index_of(name));
    let mut folders = Vec::new();
    for index in modules.closure(entries, |_| true) {
        let node = &modules[index];
        if !names::is_first_party(&node.name) || crate::framework::path_of(&node.name).is_some() {
            continue;
        }
        for prefix in graph.code(node).module.computed_prefixes() {
            let start = prefix.rsplit_once('/').map(|(folder, _)| format!("{folder}/"));
            let folder = start.and_then(|start| graph.crawler.resolver.folder(&node.name, &start));
            folders.push(folder.map_or_else(String::new, |folder| name_of(tree, &folder)));
        }
    }
    folders
}
