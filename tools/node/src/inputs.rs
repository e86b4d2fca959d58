//! The files and variables that Node read, and whether they are still the same.

use std::{
    collections::BTreeMap,
    env, fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use argus_core::{digest::Digest, ports::ToolInputs};
use argus_files::{Base, Stamp};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{process::SHELL_VARIABLES, protocol::Note};

/// Replies are kept for this many sets of variables, such as those of a terminal and an editor.
pub(crate) const KEPT_SIDE_BY_SIDE: usize = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Inputs {
    files: FxHashMap<String, State>,
    listings: BTreeMap<String, Listing>,
    /// Where each path led, through its links.
    real_paths: BTreeMap<String, Option<String>>,
    variables: BTreeMap<String, Option<Digest>>,
    variable_presence: BTreeMap<String, bool>,
    /// Of the names of all variables, if they were listed.
    variable_names: Option<Digest>,
    is_untracked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum State {
    Missing,
    /// With its inode, which tells when a link leads to another folder.
    Folder(u64),
    /// Only its presence was asked about.
    File,
    Stamped(Option<Stamp>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Listing {
    stamp: Option<Stamp>,
    /// Saving a file may change its folder's stamp, and leave the names as they were.
    names: Option<Digest>,
}

impl Inputs {
    /// `started` is when the process that made the notes started.
    pub(crate) fn record(&mut self, note: &Note, started: SystemTime) {
        match note {
            Note::File(path) => self.record_file(path, Some(started)),
            Note::Presence(path) => self.record_file(path, None),
            Note::Listing(path) => match (Stamp::of(path), fs::metadata(path)) {
                (stamp, Ok(found)) => {
                    // Node may have listed what was there before the change.
                    let is_settled = !changed_since(&found, started);
                    let listing = Listing {
                        stamp: stamp.filter(|_| is_settled),
                        names: is_settled.then(|| names_in(path)),
                    };
                    self.listings.entry(text(path)).or_insert(listing);
                }
                (_, Err(_)) => self.record_file(path, None),
            },
            Note::RealPath(path) => {
                self.real_paths.entry(text(path)).or_insert_with(|| real_path(path));
            }
            Note::Variable(name) => self.add_variable(name.clone(), variable(name)),
            Note::VariablePresence(name) => {
                self.variable_presence.insert(name.clone(), variable(name).is_some());
            }
            Note::VariableNames(()) => self.variable_names = Some(variable_names()),
            Note::Untracked(_) => self.is_untracked = true,
            Note::Assigned(..) => {}
        }
    }

    /// `read_after` is absent when the content was not read.
    fn record_file(&mut self, mut path: &Path, read_after: Option<SystemTime>) {
        let stamp = read_after.and_then(|_| Stamp::of(path));
        let state = match (fs::metadata(path), read_after) {
            (Err(_), _) => State::Missing,
            (Ok(found), _) if found.is_dir() => State::Folder(found.ino()),
            (Ok(_), None) => State::File,
            // Node may have read what was there before the change.
            (Ok(found), Some(time)) if changed_since(&found, time) => State::Stamped(None),
            (Ok(_), Some(_)) => State::Stamped(stamp),
        };
        // One missing folder stands for all that was looked for in it.
        while let Some(parent) = path.parent().filter(|it| state == State::Missing && !it.exists())
        {
            path = parent;
        }
        self.add_file(text(path), state);
    }

    /// The first sight stands, so that a later change is noticed, unless the second saw more.
    fn add_file(&mut self, path: String, state: State) {
        let recorded = self.files.entry(path).or_insert(state);
        if *recorded == State::File && matches!(state, State::Stamped(_)) {
            *recorded = state;
        }
    }

    /// Two runs at once may see different values, and then no one value stands for both.
    fn add_variable(&mut self, name: String, value: Option<Digest>) {
        let earlier = self.variables.insert(name, value);
        self.is_untracked |= earlier.is_some_and(|earlier| earlier != value);
    }

    pub(crate) fn extend(&mut self, other: Self) {
        #[expect(clippy::iter_over_hash_type, reason = "each path is added on its own")]
        for (path, state) in other.files {
            self.add_file(path, state);
        }
        self.listings.extend(other.listings);
        self.real_paths.extend(other.real_paths);
        for (name, value) in other.variables {
            self.add_variable(name, value);
        }
        self.variable_presence.extend(other.variable_presence);
        self.variable_names = self.variable_names.or(other.variable_names);
        self.is_untracked |= other.is_untracked;
    }

    /// Most of the paths are below `folder`.
    pub(crate) fn are_current(&self, folder: &Path) -> bool {
        self.change(folder).is_none()
    }

    /// Whether only the variables differ, which another terminal may have as they were.
    pub(crate) fn may_hold_elsewhere(&self, folder: &Path) -> bool {
        !self.is_untracked
            && self.changed_variable().is_some()
            && self.changed_path(folder).is_none()
    }

    /// One thing that is no longer as it was, as a clause.
    pub(crate) fn change(&self, folder: &Path) -> Option<String> {
        if self.is_untracked {
            return Some("they run a program, or use the network, the clock or chance".into());
        }
        self.changed_variable().or_else(|| Some(format!("{} changed", self.changed_path(folder)?)))
    }

    fn changed_variable(&self) -> Option<String> {
        let by_value = self.variables.iter().find(|(name, was)| variable(name) != **was);
        let by_presence =
            || self.variable_presence.iter().find(|(name, was)| variable(name).is_some() != **was);
        let name = by_value.map(|it| it.0).or_else(|| by_presence().map(|it| it.0));
        let are_names_new = self.variable_names.is_some_and(|digest| variable_names() != digest);
        name.map(|name| format!("the variable {name} changed"))
            .or_else(|| are_names_new.then(|| "the list of all variables changed".into()))
    }

    /// It starts no parallel work. A thread that waited for that would take other jobs meanwhile,
    /// and one that asked Node would wait for ever for a lock that this thread holds.
    fn changed_path(&self, folder: &Path) -> Option<&String> {
        let base = &Base::open(folder);
        let files = self.files.iter().filter(|(path, state)| !state.holds_for(base, path));
        let listings = self.listings.iter().filter(|(path, it)| !it.holds_for(base, path));
        let links =
            self.real_paths.iter().filter(|(path, real)| real_path(Path::new(path)) != **real);
        files.map(|it| it.0).chain(listings.map(|it| it.0)).chain(links.map(|it| it.0)).next()
    }

    /// Notes that say the same as those that were recorded, in a fixed order. `None` if the code did
    /// something that cannot be checked.
    pub(crate) fn notes(&self) -> Option<Vec<Note>> {
        let of_file = |(path, state): (&String, &State)| match state {
            State::Stamped(_) => Note::File(path.into()),
            _ => Note::Presence(path.into()),
        };
        let mut notes: Vec<_> = self.files.iter().map(of_file).collect();
        notes.extend(self.listings.keys().map(|path| Note::Listing(path.into())));
        notes.extend(self.real_paths.keys().map(|path| Note::RealPath(path.into())));
        notes.extend(self.variables.keys().cloned().map(Note::Variable));
        notes.extend(self.variable_presence.keys().cloned().map(Note::VariablePresence));
        notes.extend(self.variable_names.map(|_| Note::VariableNames(())));
        notes.sort();
        (!self.is_untracked).then_some(notes)
    }

    pub fn paths(&self) -> ToolInputs {
        let mut sorted: Vec<_> = self.files.iter().collect();
        sorted.sort_unstable_by_key(|(path, _)| *path);
        let files = sorted.iter().copied().filter(|(_, state)| !matches!(state, State::Folder(_)));
        let links = self.real_paths.iter().filter(|(path, real)| real.as_ref() != Some(path));
        let files = files.map(|(path, _)| path).chain(links.map(|(path, _)| path));
        let read = sorted.iter().copied().filter(|(_, state)| matches!(state, State::Stamped(_)));
        ToolInputs {
            read_files: read.map(|(path, _)| path.into()).collect(),
            files: files.map(PathBuf::from).collect(),
            listed_folders: self.listings.keys().map(PathBuf::from).collect(),
        }
    }
}

impl State {
    fn holds_for(self, base: &Base, path: &str) -> bool {
        match (self, base.find(path)) {
            (_, None) => self == Self::Missing,
            (Self::Missing, Some(_)) => false,
            (Self::Folder(inode), Some(found)) => found.is_folder && found.inode == inode,
            (Self::File, Some(found)) => !found.is_folder,
            (Self::Stamped(stamp), Some(found)) => stamp.is_some() && stamp == found.stamp,
        }
    }
}

impl Listing {
    fn holds_for(self, base: &Base, folder: &str) -> bool {
        base.is_current(self.stamp, folder) || self.names == Some(names_in(Path::new(folder)))
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn real_path(path: &Path) -> Option<String> {
    fs::canonicalize(path).ok().as_deref().map(text)
}

pub(crate) fn names_in(folder: &Path) -> Digest {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let describe = |entry: fs::DirEntry| {
        let kind = entry.file_type().ok().map(|kind| (kind.is_dir(), kind.is_symlink()));
        (entry.file_name().to_string_lossy().into_owned(), kind)
    };
    Digest::of_json(&entries.map(describe).collect::<BTreeMap<_, _>>())
}

pub(crate) fn variable(name: &str) -> Option<Digest> {
    let value = env::var_os(name).filter(|_| !SHELL_VARIABLES.contains(&name))?;
    Some(Digest::of(value.as_encoded_bytes()))
}

pub(crate) fn variable_names() -> Digest {
    let names = env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
    let mut names: Vec<_> = names.filter(|name| !SHELL_VARIABLES.contains(&&**name)).collect();
    names.sort();
    Digest::of_json(&names)
}

fn changed_since(metadata: &fs::Metadata, time: SystemTime) -> bool {
    let seconds = metadata.ctime().try_into().unwrap_or_default();
    let changed = Duration::new(seconds, metadata.ctime_nsec().try_into().unwrap_or_default());
    SystemTime::UNIX_EPOCH + changed >= time
}
