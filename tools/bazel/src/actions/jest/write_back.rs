//! Jest writes snapshots into the copy in which it runs. This takes them to the workspace.

use std::{collections::BTreeMap, fs, path::Path};

use argus_core::{digest::Digest, names, result::FileResult};
use argus_files::{read_bytes, write_user_file};
use argus_snapshot::{remove_file, snapshot_name};

use crate::{declared_tree::DeclaredTree, error::ActionError};

/// Ends `__snapshots__`, and the folders of matchers that keep images or whole files.
const FOLDER_ENDING: &str = "snapshots__";

/// The project's own files in a copy, before Jest runs.
pub(super) struct Originals<'a> {
    copy: &'a Path,
    test: &'a str,
    digests: BTreeMap<String, Option<Digest>>,
}

impl<'a> Originals<'a> {
    pub(super) fn of(copy: &'a Path, tree: &DeclaredTree, test: &'a str) -> Self {
        let own = tree.file_names().filter(|name| names::is_first_party(name)).cloned();
        let describe = |name: String| (name.clone(), digest_of(copy, &name));
        Self { copy, test, digests: own.chain([snapshot_name(test)]).map(describe).collect() }
    }

    pub(super) fn write_back(
        mut self,
        workspace: &Path,
        result: &FileResult,
    ) -> Result<(), ActionError> {
        let (copy, snapshot) = (self.copy, snapshot_name(self.test));
        if result.snapshots.added + result.snapshots.updated == 0 {
            self.digests.retain(|name, _| *name == snapshot);
        } else {
            let folders = list(copy, names::parent(self.test));
            let folders = folders.iter().filter(|folder| folder.ends_with(FOLDER_ENDING));
            for name in folders.flat_map(|folder| list(copy, folder)) {
                self.digests.entry(name).or_default();
            }
        }
        for (name, before) in self.digests {
            let after = digest_of(copy, &name);
            if after == before || (after.is_none() && name != snapshot) {
                continue;
            }
            let present = digest_of(workspace, &name);
            if present != before && present != after {
                return Err(ActionError::WriteBack(name));
            }
            if after.is_some() {
                write_user_file(&workspace.join(&name), read_bytes(&copy.join(&name))?)?;
            } else {
                remove_file(workspace, &name)?;
            }
        }
        Ok(())
    }
}

fn digest_of(root: &Path, name: &str) -> Option<Digest> {
    fs::read(root.join(name)).ok().map(Digest::of)
}

fn list(root: &Path, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    entries.map(|entry| names::join(folder, &entry.file_name().to_string_lossy())).collect()
}
