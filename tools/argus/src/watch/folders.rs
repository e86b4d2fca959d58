//! The folders that are watched. Each is watched singly, to stay out of most of `node_modules`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::Sender,
};

use argus_core::{names, pattern::PathPatterns};
use ignore::WalkBuilder;
use notify::{ErrorKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::Event;
use crate::{error::Error, suite::Suite};

pub(super) struct Folders {
    watcher: RecommendedWatcher,
    watched: BTreeSet<PathBuf>,
    root: String,
    ignored: PathPatterns,
}

impl Folders {
    pub(super) fn new(events: Sender<Event>) -> Result<Self, Error> {
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                events.send(Event::Changed(event.map(|it| it.paths).unwrap_or_default())).ok();
            }
        })?;
        Ok(Self {
            watcher,
            watched: BTreeSet::new(),
            root: String::new(),
            ignored: PathPatterns::default(),
        })
    }

    /// Watches wherever a test or an import may appear or change. Returns whether any folder is
    /// new, for then a change in it may have been missed.
    pub(super) fn follow(&mut self, suite: &Suite) -> Result<bool, Error> {
        let workspace = &suite.setup.workspace;
        self.root = workspace.root.to_string_lossy().into_owned();
        self.ignored =
            PathPatterns::under(&self.root, &workspace.settings.watch_path_ignore_patterns, "")?;

        let cache = suite.setup.cache_directory.join("argus-store");
        let walk = WalkBuilder::new(&workspace.root)
            .filter_entry(move |entry| {
                entry.file_type().is_some_and(|kind| kind.is_dir())
                    && entry.file_name() != "node_modules"
                    && entry.path() != cache
            })
            .build();
        let mut wanted: BTreeSet<_> = walk.flatten().map(ignore::DirEntry::into_path).collect();
        wanted.extend(
            suite.projects.values().flat_map(|project| project.graph.watched_folders().to_vec()),
        );
        wanted.extend(
            workspace.config_files.iter().filter_map(|file| file.parent().map(Path::to_owned)),
        );

        let mut has_grown = false;
        for folder in &wanted - &self.watched {
            match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => has_grown |= self.watched.insert(folder),
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    return Err(error.into());
                }
                // It is gone or unreadable, and its parent will tell when that changes.
                Err(_) => {}
            }
        }
        Ok(has_grown)
    }

    /// Takes in an event's paths, and says whether they may matter.
    pub(super) fn notice(&mut self, paths: &[PathBuf]) -> bool {
        // A folder that is removed or moved loses its watch, though another may take its name.
        for path in paths {
            if self.watched.contains(path) {
                self.watched.retain(|folder| !folder.starts_with(path));
            }
        }
        let name = |path: &PathBuf| names::relative(&self.root, &path.to_string_lossy());
        paths.is_empty() || paths.iter().any(|path| !self.ignored.is_match(&name(path)))
    }
}
