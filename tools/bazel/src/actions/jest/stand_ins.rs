//! Marks the packages that are installed and not declared. A test that took one for absent, as a
//! guarded `require` does, could pass where `argus` fails it.

use std::{
    collections::BTreeSet,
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
    /// Each line of `lists` is the path of a package.
    pub(super) fn write(root: &'a Path, lists: &[PathBuf]) -> Result<Self, FileError> {
        let mut names = BTreeSet::new();
        for list in lists {
            names.extend(read_text(list)?.lines().map(String::from));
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
