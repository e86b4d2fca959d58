//! The files that a test may read, by the paths at which it sees them.

use std::collections::VecDeque;

use argus_core::names::{self, VIRTUAL_ROOT};
use serde::{Deserialize, Serialize};

use crate::{
    resolve::locate,
    tree::{Entry, SourceTree, name_of, path_of},
};

pub(crate) struct Workspace<'a> {
    pub(crate) tree: &'a dyn SourceTree,
}

/// `Folder` in `framework-js/src/host/workspace.ts`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Folder {
    /// Its path with links followed, as tests see it.
    pub(crate) real_path: String,
    pub(crate) entries: Vec<FolderEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FolderEntry {
    pub(crate) name: String,
    pub(crate) is_folder: bool,
    /// Where a link leads, as tests see it.
    pub(crate) target: Option<String>,
}

impl<'a> Workspace<'a> {
    pub(crate) fn new(tree: &'a dyn SourceTree) -> Self {
        Self { tree }
    }

    /// The root, and the folders above it up to the top of its repository or monorepo.
    fn roots(&self) -> Vec<String> {
        let has = |folder: &str, name| self.tree.entry(folder, name).is_some();
        let mut folders = vec![self.tree.root().to_owned()];
        let mut within_workspace = 1;
        let mut folder = self.tree.root();
        while !has(folder, ".git") && !names::parent(folder).is_empty() {
            folder = names::parent(folder);
            folders.push(folder.into());
            if has(folder, "package.json") || has(folder, ".git") {
                within_workspace = folders.len();
            }
        }
        folders.truncate(within_workspace);
        folders
    }

    fn contains(&self, real: &str) -> bool {
        let is_under = |folder: &str| !names::relative(folder, real).starts_with("..");
        is_under(self.tree.root()) || self.roots().iter().any(|folder| is_under(folder))
    }

    /// The tree's path for one that a test gave. It is `None` outside the workspace.
    pub(crate) fn real_path(&self, path: &str) -> Option<String> {
        let path = format!("/{}", names::join("", path));
        if let Some(rest) = path.strip_prefix(VIRTUAL_ROOT)
            && (rest.is_empty() || rest.starts_with('/'))
        {
            return Some(path_of(self.tree, rest));
        }
        if self.contains(&path) {
            return Some(path);
        }
        // Tests see every folder above the root as `/`, so the one that holds most of the path is
        // meant. The nearest wins a tie.
        let existing_segments = |folder: &String| {
            let ends = path.match_indices('/').skip(1).map(|(end, _)| end).chain([path.len()]);
            let exists = |end: &usize| locate(self.tree, &[folder, &path[..*end]].concat(), true);
            ends.take_while(|end| exists(end).is_some()).count()
        };
        let above = self.roots().into_iter().skip(1).rev();
        let best = above.max_by_key(existing_segments)?;
        (existing_segments(&best) > 0).then(|| best + path.trim_end_matches('/'))
    }

    /// What stands at a path that a test gave, with its links followed.
    fn find(&self, path: &str) -> Result<Option<(String, Entry)>, String> {
        let outside = || {
            format!(
                "{path} is outside the workspace, and Argus lets tests read only what is inside. \
                 Move the file into the project, or list this test file in `nodeTests`."
            )
        };
        match locate(self.tree, &self.real_path(path).ok_or_else(outside)?, true) {
            Some((real, _)) if !self.contains(&real) => Err(outside()),
            found => Ok(found),
        }
    }

    pub(crate) fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let Some((real, Entry::File)) = self.find(path)? else { return Ok(None) };
        self.tree.read(&real).map(Some).map_err(|error| format!("Cannot read {path}: {error}"))
    }

    pub(crate) fn list(&self, path: &str) -> Result<Option<Folder>, String> {
        let Some((real, Entry::Folder)) = self.find(path)? else { return Ok(None) };
        let listing = self.tree.list(&real);
        let entries = listing.iter().filter_map(|(name, entry)| {
            let (target, entry) = match entry {
                Entry::Link(_) => {
                    let (target, entry) = locate(self.tree, &format!("{real}/{name}"), true)?;
                    (Some(self.seen_path(&target)), entry)
                }
                other => (None, other.clone()),
            };
            Some(FolderEntry { name: name.clone(), is_folder: entry == Entry::Folder, target })
        });
        Ok(Some(Folder { real_path: self.seen_path(&real), entries: entries.collect() }))
    }

    /// The path at which tests see a path of the tree.
    fn seen_path(&self, real: &str) -> String {
        let folded = names::join(VIRTUAL_ROOT, &name_of(self.tree, real));
        format!("/{}", folded.trim_start_matches("../"))
    }

    /// What is under a folder of the tree, nearest first, by its path from that folder. Packages,
    /// hidden folders and links to folders are not entered.
    pub(crate) fn walk(&self, top: &str) -> impl Iterator<Item = (String, Entry)> {
        let mut pending = VecDeque::from([String::new()]);
        let list_next = move || {
            let folder = pending.pop_front()?;
            let mut found = Vec::new();
            for (name, entry) in self.tree.list(&format!("/{}", names::join(top, &folder))).iter() {
                let path = names::join(&folder, name);
                if *entry == Entry::Folder && name != "node_modules" && !name.starts_with('.') {
                    pending.push_back(path.clone());
                }
                let followed = locate(self.tree, &format!("{top}/{path}"), true);
                found.extend(followed.map(|(_, entry)| (path, entry)));
            }
            Some(found)
        };
        std::iter::from_fn(list_next).flatten()
    }
}
