//! The files of a module, by path and by label.

use std::path::Path;

use argus_core::names;
use argus_files::read_text;

use crate::error::Error;

pub(in crate::bazel) const MODULE_FILE: &str = "MODULE.bazel";

/// A file that is missing is empty.
pub(super) fn text_of(root: &Path, name: &str) -> Result<String, Error> {
    match read_text(&root.join(name)) {
        Err(error) if error.is_not_found() => Ok(String::new()),
        text => Ok(text?),
    }
}

/// The label of a file. The lock file's `folder` is a Bazel package, or is about to become one.
pub(super) fn label_of(root: &Path, folder: &str, name: &str) -> String {
    let is_package = |above: &&str| {
        *above == folder
            || ["BUILD.bazel", "BUILD"].iter().any(|it| root.join(above).join(it).is_file())
    };
    let package = Path::new(name).ancestors().skip(1).filter_map(Path::to_str).find(is_package);
    let package = package.unwrap_or_default();
    format!("//{package}:{}", names::relative(package, name))
}
