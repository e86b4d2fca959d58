//! The files that a package manager copies from a folder.

use std::fs;

use argus_core::names;
use argus_files::FileError;
use ignore::gitignore::GitignoreBuilder;
use serde_json::Value;

use crate::{error::LockError, folder::Folder};

/// With `is_packed`, only those that `files` in the manifest, or else `.npmignore`, would publish.
pub fn copied_files(folder: &mut Folder, is_packed: bool) -> Result<Vec<String>, LockError> {
    let mut lines = Vec::new();
    if is_packed {
        let manifest: Value = folder.json("package.json")?;
        if let Some(patterns) = manifest["files"].as_array() {
            lines.push("*".to_owned());
            for pattern in patterns.iter().filter_map(Value::as_str) {
                let (sign, pattern) =
                    pattern.strip_prefix('!').map_or(("!", pattern), |it| ("", it));
                let pattern = names::join("", pattern);
                lines.extend([
                    format!("{sign}/{pattern}"),
                    format!("{sign}/{}", names::join(&pattern, "**")),
                ]);
            }
        } else {
            lines.extend(folder.text_if_any(".npmignore")?.lines().map(String::from));
        }
        let always =
            ["package.json", "README*", "LICEN[CS]E*"].into_iter().chain(manifest["main"].as_str());
        lines.extend(always.map(|it| format!("!/{}", names::join("", it))));
    }
    let mut builder = GitignoreBuilder::new("");
    let built = lines
        .iter()
        .try_for_each(|it| builder.add_line(None, it).map(drop))
        .and_then(|()| builder.build());
    let left_out = built.map_err(|error| folder.invalid("package.json", &error))?;

    let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
    while let Some(inside) = pending.pop() {
        let path = folder.root.join(&inside);
        for entry in
            fs::read_dir(&path).map_err(|source| FileError::Read { path, source })?.flatten()
        {
            let name = names::join(&inside, &entry.file_name().to_string_lossy());
            if entry.file_type().is_ok_and(|it| it.is_dir()) {
                pending.extend(
                    (entry.file_name() != "node_modules" && entry.file_name() != ".git")
                        .then_some(name),
                );
            } else if entry.path().is_file()
                && !left_out.matched_path_or_any_parents(&name, false).is_ignore()
            {
                files.push(name);
            }
        }
        folder.listed.push(inside);
    }
    files.sort();
    Ok(files)
}
