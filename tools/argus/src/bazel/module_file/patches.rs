//! Finds the patches that `patch-package` would apply.

use std::path::Path;

use argus_core::names;
use argus_files::read_bytes;
use ignore::WalkBuilder;
use serde_json::Value;

use super::paths::{label_of, text_of};
use crate::error::Error;

/// Their labels, in the order to apply them. `folder` has the lock file.
pub(super) fn labels(root: &Path, folder: &str) -> Result<Vec<String>, Error> {
    let manifest = text_of(root, &names::join(folder, "package.json"))?;
    let patches = names::join(folder, &patch_folder(&manifest).unwrap_or("patches".into()));
    let top = root.join(&patches);
    let mut found = Vec::new();
    for entry in WalkBuilder::new(&top).standard_filters(false).follow_links(true).build().flatten()
    {
        let name = names::relative(&top.to_string_lossy(), &entry.path().to_string_lossy());
        let Some(order) = order_of(&name).filter(|_| entry.path().is_file()) else { continue };
        // The patches of pnpm and Yarn share the folder, and have paths inside the package.
        if String::from_utf8_lossy(&read_bytes(entry.path())?).contains(" b/node_modules/") {
            found.push((order, label_of(root, folder, &names::join(&patches, &name))));
        }
    }
    found.sort();
    Ok(found.into_iter().map(|(_, label)| label).collect())
}

/// The `--patch-dir` of the script that runs it.
fn patch_folder(manifest: &str) -> Option<String> {
    let manifest: Value = serde_json::from_str(manifest).ok()?;
    let scripts = manifest["scripts"].as_object()?;
    let first = ["postinstall", "prepare"].into_iter().filter_map(|name| scripts.get(name));
    let script =
        first.chain(scripts.values()).find_map(|it| it.as_str()?.split_once("patch-package"))?;
    let flags = script.1.split(['&', ';', '|']).next()?;
    let mut words = flags.split_once("--patch-dir")?.1.split([' ', '=', '"', '\'']);
    words.find(|it| !it.is_empty()).map(String::from)
}

/// The package and the place in its sequence, from a name such as `@a+b+1.0.0+002+why.patch`.
fn order_of(name: &str) -> Option<(String, u64)> {
    let stem = name.strip_suffix(".patch")?;
    let parts: Vec<_> = stem.strip_suffix(".dev").unwrap_or(stem).split('+').collect();
    let is_version = |part: &&str| {
        let pieces = part.splitn(3, '.');
        pieces.filter(|it| it.starts_with(|first: char| first.is_ascii_digit())).count() == 3
    };
    let version = parts.iter().skip(1).position(is_version)? + 1;
    let number = match parts[version + 1..] {
        [] => 0,
        [number] | [number, _] => number
            .split(|it: char| !it.is_ascii_digit())
            .next()?
            .parse()
            .ok()
            .filter(|it| *it > 0)?,
        _ => return None,
    };
    Some((parts[..version].join("+"), number))
}
