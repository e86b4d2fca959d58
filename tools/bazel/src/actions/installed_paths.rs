//! A saved config names files where pnpm installed them. The rules name the folders of its store
//! without their peers, and these functions find the files there.

use argus_resolve::tree::{SourceTree, path_of};
use serde_json::Value;

use argus_resolve::locate;

const PNPM_STORE: &str = "node_modules/.pnpm/";

/// Corrects each path in a part of a config. `tree` must declare the packages that the part names.
pub(super) fn follow_layout(value: &mut Value, tree: &dyn SourceTree) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| follow_layout(item, tree)),
        Value::Object(entries) => entries.values_mut().for_each(|it| follow_layout(it, tree)),
        Value::String(text) => *text = in_layout(text, tree),
        _ => {}
    }
}

/// The same for one text, which need not be a path.
pub(super) fn in_layout(text: &str, tree: &dyn SourceTree) -> String {
    let exists = |name: &str| locate(tree, &path_of(tree, name), true).is_some();
    without_peers(text, exists).unwrap_or_else(|| text.to_owned())
}

/// pnpm ends the name of a package's folder with a hash of its peers, and the rules do not.
fn without_peers(text: &str, exists: impl Fn(&str) -> bool) -> Option<String> {
    let (before, after) = text.split_once(PNPM_STORE)?;
    let (folder, inside) = after.split_once("/node_modules")?;
    let (at, _) = folder.match_indices('@').find(|(at, _)| *at > 0)?;
    let plain = &folder[..at + folder[at..].find('_')?];
    let is_moved = !exists(&[PNPM_STORE, folder].concat());
    is_moved.then(|| format!("{before}{PNPM_STORE}{plain}/node_modules{inside}"))
}
