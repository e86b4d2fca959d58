//! A project's config as a build system keeps it, and what tells that it is out of date.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use argus_core::{
    app::App, config::ProjectConfig, digest::Digest, format::Format, names, ports::ToolInputs,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Detours, paths, plan::Plan};

/// A change to one of these stands for a change to the installed packages.
pub const LOCK_FILES: [&str; 5] =
    ["package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SavedConfig {
    #[serde(flatten)]
    pub config: ProjectConfig,
    #[serde(flatten)]
    pub extras: Extras,
}

impl Format for SavedConfig {
    const NAME: &'static str = ProjectConfig::NAME;
    const VERSION: u32 = ProjectConfig::VERSION;
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Extras {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot_resolver: Option<String>,
    /// Why all the project's files run under Jest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs_jest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    /// Present if the project has a resolver that no rules describe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detours: Option<Detours>,
    /// What tests must know of the app, by paths from the project's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app: Option<App>,
    /// The files that the config was worked out from, by their paths from the project's folder.
    /// Each has its [`fingerprint`], or none if it was looked for and not found.
    pub saved_from: BTreeMap<String, Option<String>>,
    /// In place of the lock file, the packages that it was worked out from, by the same paths. Each
    /// has its version, or none if it was looked for and not found.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub saved_with: BTreeMap<String, Option<String>>,
    /// Where `argus sync` was given a `--config`, from the project's folder, and its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config_flag: Option<(String, String)>,
}

impl Extras {
    pub const KEYS: [&str; 8] = [
        "app",
        "configFlag",
        "detours",
        "snapshotResolver",
        "needsJest",
        "plan",
        "savedFrom",
        "savedWith",
    ];
}

/// The files that anyone who clones the project and installs its packages has.
#[derive(Clone)]
pub struct Checkout {
    pub root: PathBuf,
    /// The files and folders that git ignores, as absolute paths.
    pub ignored: BTreeSet<PathBuf>,
}

impl Checkout {
    /// Also true of a link to an ignored file. An installed package does not count as ignored.
    pub fn ignores(&self, path: &Path) -> bool {
        let is_ignored = |path: &Path| {
            names::is_first_party(&paths::name(&self.root, path))
                && path.ancestors().any(|above| self.ignored.contains(above))
        };
        is_ignored(path) || path.canonicalize().is_ok_and(|real| is_ignored(&real))
    }
}

/// It is the same however git or an editor ends the lines.
pub fn fingerprint(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    Digest::of(text.trim_start_matches('\u{feff}')).to_string()
}

/// A `package.json` without the versions that it asks for, so that a bump leaves it as it is.
pub fn without_ranges(manifest: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(manifest);
    let mut manifest: Map<_, _> = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    let sections =
        ["dependencies", "devDependencies", "optionalDependencies", "resolutions", "overrides"];
    for (_, section) in manifest.iter_mut().filter(|(key, _)| sections.contains(&key.as_str())) {
        let ranges = section.as_object_mut().into_iter().flat_map(Map::values_mut);
        ranges.for_each(|range| *range = "*".into());
    }
    Some(Value::from(manifest).to_string())
}

/// It may have been taken of the file, or of the file [`without_ranges`].
pub fn is_unchanged(bytes: &[u8], before: &str) -> bool {
    fingerprint(bytes) == before
        || without_ranges(bytes).is_some_and(|text| fingerprint(text.as_bytes()) == before)
}

/// The nearest folder with a lock file.
pub fn install_folder(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| LOCK_FILES.iter().any(|name| above.join(name).exists()))
}

/// The project's own files among `inputs`, and its lock file, by their paths from `folder`.
pub(crate) fn origins(
    root: &Path,
    folder: &Path,
    inputs: &ToolInputs,
) -> BTreeMap<String, Option<String>> {
    let root = install_folder(root).unwrap_or(root);
    let lock_files: Vec<_> = LOCK_FILES.iter().map(|name| root.join(name)).collect();
    let missing = inputs.files.iter().filter(|path| !path.exists());
    let read = inputs.read_files.iter().chain(lock_files.iter().filter(|path| path.exists()));
    let is_own =
        |path: &&PathBuf| path.starts_with(root) && names::is_first_party(&paths::name(root, path));
    let describe = |path: &PathBuf| {
        (paths::name(folder, path), fs::read(path).ok().as_deref().map(fingerprint))
    };
    missing.chain(read).filter(is_own).map(describe).collect()
}
