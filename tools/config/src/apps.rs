//! The apps that hold a project's code: the project itself, or those of its workspace that use it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use argus_core::{config::ProjectConfig, metro::AppConfig, pattern::ROOT_DIR};
use argus_files::{Store, package_folders, read_text};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    ConfigError, NodeMetro, metro,
    options::Options,
    paths::{self, Portable},
    reader::Reader,
};

/// Only an app has one of these, or a Metro config.
const APP_FILES: [&str; 4] = ["app.json", "app.config.js", "app.config.ts", "app.config.json"];

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Manifest {
    name: String,
    dependencies: BTreeMap<String, Value>,
    peer_dependencies: BTreeMap<String, Value>,
    dev_dependencies: BTreeMap<String, Value>,
}

impl Manifest {
    /// One that cannot be read is reported by whatever needs it.
    fn of(folder: &Path) -> Self {
        let text = read_text(&folder.join("package.json")).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    fn needs(&self, name: &str) -> bool {
        [&self.dependencies, &self.peer_dependencies, &self.dev_dependencies]
            .iter()
            .any(|names| names.contains_key(name))
    }
}

/// Fills in the config's `apps`, and gives the Metro of each.
pub(crate) fn take(
    reader: &mut Reader,
    options: &mut Options,
    folder: &Path,
    config: &mut ProjectConfig,
) -> Result<Vec<Option<Arc<NodeMetro>>>, ConfigError> {
    let written = options.list("entry")?;
    if config.platform() == "web" {
        return Ok(Vec::new());
    }
    let own = paths::working_folder(folder);
    let entry = |entry: &String| {
        let top = entry.split('/').next().unwrap_or_default();
        let is_package = entry.contains('/') && top != ROOT_DIR && !folder.join(top).exists();
        let path = paths::absolute(folder, entry);
        if is_package { entry.clone() } else { Portable(own).path(&path.to_string_lossy()) }
    };
    let mut entries = written.map(|entries| entries.iter().map(entry).collect());
    let mut folders = if entries.is_some() || is_app(own) { Vec::new() } else { apps_using(own) };
    if folders.is_empty() {
        folders.push(own.into());
        // A library that needs its user's Jest runs in tests, and never on a device.
        if entries.is_none()
            && !is_app(own)
            && Manifest::of(own).peer_dependencies.contains_key("jest")
        {
            entries = Some(Vec::new());
            config.roles.tooling.push("**".into());
        }
    }
    let mut metros = Vec::new();
    for app in folders {
        let (metro, in_node) = metro::load(reader, &app, is_expo(&app), Path::new("node"));
        let (folder, entries) = (paths::name(&reader.root, &app), entries.clone());
        config.apps.push(AppConfig { folder, is_user: app != own, entries, metro });
        metros.push(in_node.map(Arc::new));
    }
    Ok(metros)
}

/// Reads the Metro config of a saved app again, in a copy of the project at `root`.
pub fn reload_metro(
    root: &Path,
    app: &mut AppConfig,
    node: &Path,
    store: &Store,
) -> Option<NodeMetro> {
    let (mut reader, folder) = (Reader::new(store, root, "Metro", None), root.join(&app.folder));
    let in_node;
    (app.metro, in_node) = metro::load(&mut reader, &folder, is_expo(&folder), node);
    in_node
}

fn is_expo(folder: &Path) -> bool {
    let starts_as_app = is_app(folder) || folder.join("index.js").is_file();
    starts_as_app && Manifest::of(folder).dependencies.contains_key("expo")
}

fn is_app(folder: &Path) -> bool {
    metro::config_file(folder).is_some() || APP_FILES.iter().any(|name| folder.join(name).is_file())
}

/// The apps of the library's workspace that depend on it, directly or not.
fn apps_using(library: &Path) -> Vec<PathBuf> {
    let with_packages = |root: &Path| {
        let packages = package_folders(root);
        packages.iter().any(|it| it == library).then(|| [packages, vec![root.into()]].concat())
    };
    let folders = library.ancestors().skip(1).find_map(with_packages).unwrap_or_default();
    let mut others: Vec<_> = folders.into_iter().map(|it| (Manifest::of(&it), it)).collect();
    let mut users: Vec<_> = others.extract_if(.., |(_, folder)| folder == library).collect();
    let mut next = 0;
    while let Some((Manifest { name, .. }, _)) = users.get(next) {
        let found: Vec<_> = others.extract_if(.., |(manifest, _)| manifest.needs(name)).collect();
        users.extend(found);
        next += 1;
    }
    let such_that = |test: &dyn Fn(&Path) -> bool| -> Vec<_> {
        users.iter().skip(1).map(|(_, folder)| folder.clone()).filter(|it| test(it)).collect()
    };
    let apps = such_that(&is_app);
    if apps.is_empty() { such_that(&|it| it.join("index.js").is_file()) } else { apps }
}
