//! Reads of a build system's declared inputs. These have names and content, and no times or modes.

use std::io;

use argus_core::operation::Look;
use argus_resolve::{Entry, SourceTree, locate};
use base64::{Engine, prelude::BASE64_STANDARD};
use nix::{errno::Errno, libc};
use serde_json::{Value, json};

pub(super) fn look(tree: &dyn SourceTree, path: &str, look: &Look) -> io::Result<Value> {
    let follow = !matches!(look, Look::Link | Look::Stat { follow: false, .. });
    let Some((real, entry)) = locate(tree, path, follow) else {
        let mut above = path.match_indices('/').filter_map(|(i, _)| locate(tree, &path[..i], true));
        let is_under_file = above.any(|(_, entry)| entry == Entry::File);
        return Err(if is_under_file { Errno::ENOTDIR } else { Errno::ENOENT }.into());
    };
    Ok(match (look, &entry) {
        (Look::Access { mode }, _) if mode & libc::W_OK != 0 => return Err(Errno::EROFS.into()),
        (Look::Access { mode }, Entry::File) if mode & libc::X_OK != 0 => {
            return Err(io::Error::other(format!("the mode of {path}")));
        }
        (Look::Access { .. } | Look::Uname, _) => Value::Null,
        (Look::Bytes { length: 0, .. }, _) => "".into(),
        (&Look::Bytes { start, length }, Entry::File) => {
            let bytes = tree.read(&real)?;
            let index = |at| usize::try_from(at).unwrap_or(usize::MAX).min(bytes.len());
            BASE64_STANDARD.encode(&bytes[index(start)..index(start.saturating_add(length))]).into()
        }
        (Look::Text, Entry::File) => String::from_utf8_lossy(&tree.read(&real)?).into(),
        (Look::Bytes { .. } | Look::Text, _) => return Err(Errno::EISDIR.into()),
        (Look::Link, Entry::Link(target)) => json!(target),
        (Look::Link, _) => return Err(Errno::EINVAL.into()),
        (Look::List, Entry::Folder) => {
            tree.list(&real).iter().map(|(name, entry)| json!([name, kind(entry)])).collect()
        }
        (Look::List, _) => return Err(Errno::ENOTDIR.into()),
        (Look::RealPath, _) => real.into(),
        // A test that uses the size asks again.
        (Look::Stat { used: None, .. }, Entry::File) if !tree.has_content(&real) => {
            json!({ "kind": "File", "size": 0 })
        }
        (Look::Stat { .. }, Entry::File) => {
            json!({ "kind": "File", "size": tree.read(&real)?.len() })
        }
        (Look::Stat { .. }, _) => json!({ "kind": kind(&entry) }),
    })
}

fn kind(entry: &Entry) -> &'static str {
    match entry {
        Entry::File => "File",
        Entry::Folder => "Directory",
        Entry::Link(_) => "SymbolicLink",
    }
}
