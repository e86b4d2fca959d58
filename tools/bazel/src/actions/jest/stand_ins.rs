//! Marks the packages and files that exist and are not declared. A test that took one for absent, as
//! a guarded `require` or a listing does, could pass where `argus` fails it.

use std::{
    collections::BTreeSet,
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use argus_core::result::Failure;
use argus_files::{FileError, read_text, write_atomic};
use serde_json::json;

const SCRIPT: &str = include_str!("stand-in.cjs");
const MANIFEST: &str = r#"{"exports": {".": "./index.js", "./*": "./index.js"}}"#;
/// What the script leaves in its folder.
const MARK: &str = "loaded";

pub(super) struct StandIns<'a> {
    root: &'a Path,
    names: BTreeSet<String>,
}

impl<'a> StandIns<'a> {
    /// Each line of `lists` is the path of a package or a file.
    pub(super) fn write(root: &'a Path, lists: &[PathBuf]) -> Result<Self, FileError> {
        let mut names = BTreeSet::new();
        for list in lists {
            names.extend(read_text(list)?.lines().map(String::from));
        }
        for name in names.iter().filter(|name| !name.contains("node_modules/")) {
            // A link to itself is listed, and cannot be read.
            let path = root.join(name);
            if path.symlink_metadata().is_err() {
                let folder = path.parent().unwrap_or(root);
                let linked = fs::create_dir_all(folder).and_then(|()| symlink(&path, &path));
                linked.map_err(|source| FileError::Write { path, source })?;
            }
        }
        // TypeScript reads every folder of `@types`, and nothing runs one.
        names.retain(|name| {
            name.rsplit_once("node_modules/").is_some_and(|(owner, package)| {
                !package.starts_with("@types/")
                    && root.join(owner).exists()
                    && root.join(name).symlink_metadata().is_err()
            })
        });
        for name in &names {
            let script = SCRIPT.replace("'MESSAGE'", &json!(message(name)).to_string());
            write_atomic(&root.join(name).join("index.js"), script)?;
            write_atomic(&root.join(name).join("package.json"), MANIFEST)?;
        }
        Ok(Self { root, names })
    }

    pub(super) fn loaded(&self) -> Vec<Failure> {
        let marked = self.names.iter().filter(|name| self.root.join(name).join(MARK).exists());
        marked.map(|name| Failure::from_message(message(name))).collect()
    }
}

fn message(name: &str) -> String {
    format!(
        "{name} is installed, and no dependency of the suite provides it. Run `argus sync`, or \
         add the package to `deps`."
    )
}
