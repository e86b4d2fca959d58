//! The files and variables that Node read, and whether they are still the same.

use std::{
    collections::BTreeMap,
    env, fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use argus_core::digest::Digest;
use argus_files::Stamp;
use serde::{Deserialize, Serialize};

use super::process::Note;

/// A shell changes these between two commands.
const SHELL_VARIABLES: [&str; 4] = ["_", "OLDPWD", "PWD", "SHLVL"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inputs {
    files: BTreeMap<String, State>,
    /// Digests, so that the cache holds no secret that was only read.
    variables: BTreeMap<String, Option<Digest>>,
    is_untracked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum State {
    Missing,
    /// Only its presence was asked about.
    Folder,
    Stamped(Option<Stamp>),
}

impl Inputs {
    /// `started` is when the process that made the notes started.
    pub(crate) fn record(&mut self, note: &Note, started: SystemTime) {
        match note {
            Note::File(path) | Note::Listing(path) => {
                let name = path.to_string_lossy().into_owned();
                let state = match fs::metadata(path) {
                    Err(_) => State::Missing,
                    Ok(found) if found.is_dir() && matches!(note, Note::File(_)) => State::Folder,
                    // Node may have read what was there before the change.
                    Ok(found) if changed_since(&found, started) => State::Stamped(None),
                    Ok(found) => State::Stamped(Stamp::from_metadata(&found)),
                };
                let recorded = self.files.entry(name).or_insert(state);
                if *recorded == State::Folder {
                    *recorded = state;
                }
            }
            Note::Variable(name) if !SHELL_VARIABLES.contains(&name.as_str()) => {
                self.variables.insert(name.clone(), variable(name));
            }
            Note::Untracked(_) => self.is_untracked = true,
            Note::Variable(_) | Note::Assigned(..) => {}
        }
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.variables.extend(other.variables);
        self.is_untracked |= other.is_untracked;
    }

    pub(crate) fn are_current(&self) -> bool {
        let is_same = |(path, state): (&String, &State)| match state {
            State::Missing => !Path::new(path).exists(),
            State::Folder => Path::new(path).is_dir(),
            State::Stamped(stamp) => Stamp::is_current(*stamp, Path::new(path)),
        };
        !self.is_untracked
            && self.variables.iter().all(|(name, digest)| variable(name) == *digest)
            && self.files.iter().all(is_same)
    }

    /// The files outside packages, present or looked for.
    pub(crate) fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let is_own = |(path, state): &(&String, &State)| {
            **state != State::Folder && !path.contains("/node_modules/")
        };
        self.files.iter().filter(is_own).map(|(path, _)| path.into())
    }
}

fn variable(name: &str) -> Option<Digest> {
    env::var_os(name).map(|value| Digest::of(value.as_encoded_bytes()))
}

fn changed_since(metadata: &fs::Metadata, time: SystemTime) -> bool {
    let seconds = metadata.ctime().try_into().unwrap_or_default();
    let changed = Duration::new(seconds, metadata.ctime_nsec().try_into().unwrap_or_default());
    SystemTime::UNIX_EPOCH + changed >= time
}
