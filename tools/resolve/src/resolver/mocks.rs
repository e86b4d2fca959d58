//! Finds the manual mocks in `__mocks__` folders.

use std::collections::{BTreeMap, VecDeque};

use argus_core::{config::ProjectConfig, names, pattern::PathPatterns};

use super::options::config_path;
use crate::{
    Entry, SourceTree,
    file_system::locate,
    tree::{find_entry, name_of, path_of},
};

const FOLDER: &str = "__mocks__";
/// These mark an app's native projects, which are large and hold no mocks.
const NATIVE_PROJECT_FILES: [&str; 3] = ["Podfile", "settings.gradle", "settings.gradle.kts"];

/// Mocks by the package that they stand for. As in Jest, every `__mocks__` folder under the
/// roots counts. The shallowest wins.
pub fn package_mocks(
    tree: &dyn SourceTree,
    config: &ProjectConfig,
    ignored: &PathPatterns,
) -> BTreeMap<String, String> {
    let mut mocks = BTreeMap::new();
    let roots = config.discovery.roots.iter();
    let roots = roots.filter_map(|root| locate(tree, &config_path(tree, config, root), true));
    let mut folders: VecDeque<_> = roots.map(|(path, _)| path).collect();
    while let Some(folder) = folders.pop_front() {
        let listing = tree.list(&folder);
        if NATIVE_PROJECT_FILES.iter().any(|file| find_entry(&listing, file).is_some()) {
            continue;
        }
        for (file, entry) in listing.iter() {
            let path = format!("{folder}/{file}");
            if *entry == Entry::Folder {
                let is_searched = file != "node_modules" && !file.starts_with('.');
                folders.extend(is_searched.then_some(path));
                continue;
            }
            let name = name_of(tree, &path);
            let rooted = format!("/{name}");
            if let Some((_, inside)) = rooted.split_once(&format!("/{FOLDER}/"))
                && let Some((package, extension)) = inside.rsplit_once('.')
                && config.resolve.module_file_extensions.iter().any(|known| known == extension)
                && !ignored.is_match(&name)
            {
                mocks.entry(package.into()).or_insert(name);
            }
        }
    }
    mocks
}

/// The mock beside the module. As under Jest, one with another extension does not count.
pub(super) fn adjacent_mock(tree: &dyn SourceTree, module: &str) -> Option<String> {
    let mock = names::join(&names::join(names::parent(module), FOLDER), module.rsplit('/').next()?);
    (locate(tree, &path_of(tree, &mock), true)?.1 == Entry::File).then_some(mock)
}
