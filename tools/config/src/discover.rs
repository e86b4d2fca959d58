//! Finds a project's test files, its snapshot files, and the files whose coverage it asks for.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
};

use argus_core::{
    config::{DiscoveryConfig, ProjectConfig},
    names,
    pattern::PathPatterns,
    selection::{Covered, Tests, name_of},
    snapshot::SNAPSHOT_FOLDER,
};
use argus_files::FileError;
use rayon::prelude::*;

use crate::{
    ConfigError,
    paths::{self, real_folder},
};

const NEVER_ENTERED: [&str; 5] = ["node_modules", ".git", ".hg", ".sl", "buck-out"];

/// Folders that a native build fills with thousands of files, and the file beside them that says so.
const NATIVE_OUTPUTS: [(&[&str], &[&str]); 2] = [
    (&["Pods", "build"], &["Podfile"]),
    (&["build", ".gradle", ".cxx"], &["build.gradle", "build.gradle.kts"]),
];

/// The names that one search of a project finds, each list sorted.
#[derive(Debug, Default)]
pub struct Discovered {
    pub tests: Vec<String>,
    /// The files with a snapshot file's extension, whatever they hold, wherever a test could be.
    pub snapshots: Vec<String>,
}

pub fn discover(root: &Path, config: &ProjectConfig) -> Result<Discovered, ConfigError> {
    let tests = Tests::new(config)?;
    let patterns = &config.discovery.test_path_ignore_patterns;
    let ignored = PathPatterns::in_project(patterns, config)?;
    let is_test =
        |name: &str| is_module(config, name) && tests.includes(name) && !ignored.is_match(name);
    let is_snapshot = |name: &str| extension_of(name) == Some("snap");
    let found = find(root, config, patterns, |name| is_snapshot(name) || is_test(name))?;
    let mut discovered = Discovered::default();
    for (name, matched_name) in found {
        if !is_snapshot(&matched_name) {
            discovered.tests.push(name);
        } else if is_under_roots(config, &name) {
            // An update may delete these, so a link must not lead it into somebody else's folder.
            discovered.snapshots.push(name);
        }
    }
    Ok(discovered)
}

/// Those of `names` that stand where a test could.
pub fn searched_among<'n>(
    config: &ProjectConfig,
    names: impl IntoIterator<Item = &'n String>,
) -> Result<Vec<&'n String>, ConfigError> {
    let DiscoveryConfig { test_path_ignore_patterns, module_path_ignore_patterns, .. } =
        &config.discovery;
    let ignored = [&**test_path_ignore_patterns, module_path_ignore_patterns].concat();
    let ignored = PathPatterns::in_project(&ignored, config)?;
    let is_searched = |name: &&String| is_under_roots(config, name) && !ignored.is_match(name);
    Ok(names.into_iter().filter(is_searched).collect())
}

/// Those of `names` that [`discover`] would find.
pub fn tests_among(config: &ProjectConfig, names: &[String]) -> Result<Vec<String>, ConfigError> {
    let tests = Tests::new(config)?;
    let named_so = names.iter().filter(|name| is_module(config, name) && tests.includes(name));
    Ok(searched_among(config, named_so)?.into_iter().cloned().collect())
}

/// Those of `names` that [`discover_covered`] would find.
pub fn covered_among(config: &ProjectConfig, names: &[String]) -> Result<Vec<String>, ConfigError> {
    if config.coverage.collect_coverage_from.is_empty() {
        return Ok(Vec::new());
    }
    let covered = Covered::new(config)?;
    let hidden = PathPatterns::in_project(&config.discovery.module_path_ignore_patterns, config)?;
    let is_covered = |name: &&String| {
        is_module(config, name)
            && is_under_roots(config, name)
            && covered.includes(name)
            && !hidden.is_match(name)
    };
    Ok(names.iter().filter(is_covered).cloned().collect())
}

/// The source files that `collectCoverageFrom` selects, whether or not a test loads them.
pub fn discover_covered(root: &Path, config: &ProjectConfig) -> Result<Vec<String>, ConfigError> {
    if config.coverage.collect_coverage_from.is_empty() {
        return Ok(Vec::new());
    }
    let covered = Covered::new(config)?;
    let ignored = &config.coverage.coverage_path_ignore_patterns;
    let is_covered = |name: &str| is_module(config, name) && covered.includes(name);
    Ok(find(root, config, ignored, is_covered)?.into_keys().collect())
}

fn is_under_roots(config: &ProjectConfig, name: &str) -> bool {
    let is_under =
        |root: &String| !names::relative(&name_of(config, root), name).starts_with("../");
    config.discovery.roots.iter().any(is_under)
}

fn is_module(config: &ProjectConfig, name: &str) -> bool {
    let extensions = &config.resolve.module_file_extensions;
    extension_of(name).is_some_and(|end| extensions.iter().any(|known| known == end))
}

fn extension_of(name: &str) -> Option<&str> {
    name.rsplit_once('.').map(|(_, end)| end)
}

/// A file is matched by the path that leads to it, and named by its real path, as the bundler names
/// it. Each link's target is entered once, which ends every loop. Folders are left out where one
/// of `unwanted` matches all within them. Gives the name that matched, by each file's own name.
fn find(
    root: &Path,
    config: &ProjectConfig,
    unwanted: &[String],
    is_wanted: impl Fn(&str) -> bool + Sync,
) -> Result<BTreeMap<String, String>, ConfigError> {
    let hidden = &config.discovery.module_path_ignore_patterns;
    let (hidden_files, hidden_folders) =
        (PathPatterns::in_project(hidden, config)?, folder_patterns(hidden, config)?);
    let unwanted_folders = folder_patterns(unwanted, config)?;
    let is_selected = |name: &str| is_wanted(name) && !hidden_files.is_match(name);
    // A project may ignore this folder's name, and still keeps its snapshots there.
    let is_entered = |name: &str| {
        let (folder, is_for_snapshots) = (format!("{name}/"), name.ends_with(SNAPSHOT_FOLDER));
        !hidden_folders.is_match(&folder)
            && (is_for_snapshots || !unwanted_folders.is_match(&folder))
    };

    let mut folders = Vec::new();
    for folder in &config.discovery.roots {
        let name = name_of(config, folder);
        folders.push((name.clone(), real_folder(&root.join(name), "roots")?));
    }
    let (mut followed, mut found) = (BTreeSet::new(), BTreeMap::new());
    while !folders.is_empty() {
        let search = |(name, real): &Folder| search(root, name, real, is_selected, is_entered);
        let level: Result<Vec<_>, _> = folders.par_iter().map(search).collect();
        folders.clear();
        for contents in level? {
            found.extend(contents.files);
            folders.extend(contents.folders);
            let linked = contents.linked_folders.into_iter();
            folders.extend(linked.filter(|(_, target)| followed.insert(target.clone())));
        }
    }
    Ok(found)
}

/// A pattern that matches a folder matches all within it, unless it looks at what follows.
fn folder_patterns(
    patterns: &[String],
    config: &ProjectConfig,
) -> Result<PathPatterns, ConfigError> {
    let is_prefix =
        |pattern: &&String| !["$", "(?", r"\b", r"\B"].iter().any(|s| pattern.contains(s));
    let prefixes: Vec<_> = patterns.iter().filter(is_prefix).cloned().collect();
    Ok(PathPatterns::in_project(&prefixes, config)?)
}

/// The name that leads to a folder, and its real path.
type Folder = (String, PathBuf);

#[derive(Default)]
struct Contents {
    /// Each file's own name, and the name that led to it.
    files: Vec<(String, String)>,
    folders: Vec<Folder>,
    linked_folders: Vec<Folder>,
}

/// What is wanted of one folder's own entries.
fn search(
    root: &Path,
    folder: &str,
    real: &Path,
    is_selected: impl Fn(&str) -> bool,
    is_entered: impl Fn(&str) -> bool,
) -> Result<Contents, FileError> {
    let mut contents = Contents::default();
    let entries = list(real)?;
    for (file_name, kind) in &entries {
        let name = names::join(folder, file_name);
        if kind.is_file() {
            if is_selected(&name) {
                contents.files.push((paths::name(root, &real.join(file_name)), name));
            }
            continue;
        }
        if is_output(file_name, *kind, &entries) || !is_entered(&name) {
            continue;
        }
        if kind.is_dir() {
            contents.folders.push((name, real.join(file_name)));
        } else if let Ok(target) = fs::canonicalize(real.join(file_name)) {
            let leads_up = real.starts_with(&target) || root.starts_with(&target);
            if target.is_file() && is_selected(&name) {
                contents.files.push((paths::name(root, &target), name));
            } else if target.is_dir() && !leads_up {
                contents.linked_folders.push((name, target));
            }
        }
    }
    Ok(contents)
}

/// A folder that has vanished or is closed to this user holds no tests.
fn list(folder: &Path) -> Result<Vec<(String, fs::FileType)>, FileError> {
    let read = || -> io::Result<Vec<_>> {
        let describe = |entry: fs::DirEntry| {
            Ok((entry.file_name().to_string_lossy().into_owned(), entry.file_type()?))
        };
        fs::read_dir(folder)?.map(|entry| describe(entry?)).collect()
    };
    match read() {
        Ok(mut entries) => {
            entries.sort_by(|(left, _), (right, _)| left.cmp(right));
            Ok(entries)
        }
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied
            ) =>
        {
            Ok(Vec::new())
        }
        Err(source) => Err(FileError::Read { path: folder.into(), source }),
    }
}

/// Whether an entry holds what a tool wrote. Bazel's links lead to copies of the tests.
fn is_output(name: &str, kind: fs::FileType, siblings: &[(String, fs::FileType)]) -> bool {
    let is_beside = |markers: &[&str]| siblings.iter().any(|(name, _)| markers.contains(&&**name));
    NEVER_ENTERED.contains(&name)
        || (kind.is_symlink() && name.starts_with("bazel-"))
        || NATIVE_OUTPUTS.iter().any(|(names, markers)| names.contains(&name) && is_beside(markers))
}
