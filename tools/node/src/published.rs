//! Compiled code that outlasts its checkout. File stamps and private entries hold on one machine,
//! so a pool also publishes what its replies rest on by content, for a fresh checkout to adopt.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use argus_core::digest::Digest;
use argus_files::Store;
use serde::{Deserialize, Serialize};

use crate::{
    inputs::{Inputs, KEPT_SIDE_BY_SIDE, names_in, variable, variable_names},
    protocol::Note,
};

/// The names of replies in the store, by the digests of their requests.
pub(crate) type Replies = BTreeMap<Digest, Digest>;

#[derive(Serialize, Deserialize)]
struct Record {
    /// That of the generation that published it.
    identity: Digest,
    /// A path in the checkout is relative to that.
    notes: Vec<Note>,
    /// What was looked for in the folders above the checkout, and is in none of them.
    missing_above: Vec<PathBuf>,
    /// Of all that the notes find. It is concealed, since a variable may hold a secret.
    found: Digest,
    replies: Replies,
}

pub(crate) struct Shelf<'a> {
    store: &'a Store,
    key: Digest,
    /// The outermost folder around the project that has a `package.json`.
    checkout: &'a Path,
    /// The variables that the project's config sets.
    env: &'a BTreeMap<String, String>,
}

impl<'a> Shelf<'a> {
    /// `topic` holds no path of this machine.
    pub(crate) fn new(
        store: &'a Store,
        folder: &'a Path,
        topic: Digest,
        env: &'a BTreeMap<String, String>,
    ) -> Self {
        let manifest = |folder: &Path| folder.join("package.json");
        let checkout =
            folder.ancestors().filter(|it| manifest(it).is_file()).last().unwrap_or(folder);
        // Babel reads the manifest in any case, and here it keeps projects apart.
        let project =
            (folder.strip_prefix(checkout).ok(), fs::read(manifest(folder)).ok().map(Digest::of));
        let key =
            Digest::of_json(&("published", topic, project.0.map(Path::to_string_lossy), project.1));
        Self { store, key, checkout, env }
    }

    pub(crate) fn publish(&self, identity: Digest, inputs: &Inputs, replies: &Replies) {
        let Some(all) = inputs.notes() else { return };
        let (mut notes, mut missing_above) = (Vec::new(), Vec::new());
        for note in all {
            match path_of(&note) {
                // The folders on the way to the checkout are there wherever it is.
                Some(path)
                    if self.checkout.parent().is_some_and(|it| it.starts_with(path))
                        && !matches!(note, Note::Listing(_)) => {}
                Some(path) if self.is_missing_above(path) => {
                    missing_above.extend(path.file_name().map(PathBuf::from));
                }
                _ => notes.push(with_path(note, |path| self.relative(path))),
            }
        }
        let found = self.find(&notes);
        // What was read just now is what Node read, if the stamps still hold after it.
        if inputs.are_current(self.checkout) {
            let mut records =
                vec![Record { identity, notes, missing_above, found, replies: replies.clone() }];
            let others = self.records().into_iter().filter(|it| it.identity != identity);
            records.extend(others.take(KEPT_SIDE_BY_SIDE - 1));
            self.store.put(self.key, &records);
        }
    }

    /// The replies of a record that holds here, and what they rest on.
    pub(crate) fn adopt(&self) -> Option<(Inputs, Replies)> {
        self.records().into_iter().find_map(
            |Record { notes, missing_above, found, replies, .. }| {
                let above = self.checkout.ancestors().skip(1);
                let above: Vec<_> =
                    above.flat_map(|it| missing_above.iter().map(|name| it.join(name))).collect();
                // The stamps are taken first, so that a change during the check is noticed later.
                let (mut inputs, started) = (Inputs::default(), SystemTime::now());
                let here = notes.iter().map(|note| {
                    with_path(note.clone(), |it| self.checkout.join(it).components().collect())
                });
                for note in here.chain(above.iter().cloned().map(Note::Presence)) {
                    inputs.record(&note, started);
                }
                let holds = !above.iter().any(|path| path.exists()) && self.find(&notes) == found;
                holds.then_some((inputs, replies))
            },
        )
    }

    fn records(&self) -> Vec<Record> {
        self.store.get(self.key).unwrap_or_default()
    }

    fn is_missing_above(&self, path: &Path) -> bool {
        let mut above = self.checkout.ancestors().skip(1);
        above.clone().any(|folder| path.parent() == Some(folder))
            && path.file_name().is_some_and(|name| above.all(|folder| !folder.join(name).exists()))
    }

    fn relative(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.checkout).unwrap_or(path).into()
    }

    fn find(&self, notes: &[Note]) -> Digest {
        let find_one = |note: &Note| {
            let path = &self.checkout.join(path_of(note).unwrap_or(Path::new("")));
            match note {
                Note::File(_) => fs::read(path).ok().map(Digest::of),
                Note::Presence(_) => {
                    fs::metadata(path).ok().map(|it| Digest::of([u8::from(it.is_dir())]))
                }
                Note::Listing(_) => path.is_dir().then(|| names_in(path)),
                Note::RealPath(_) => {
                    let real = self.relative(&path.canonicalize().ok()?);
                    Some(Digest::of(real.as_os_str().as_encoded_bytes()))
                }
                Note::Variable(name) => variable(name),
                Note::VariablePresence(name) => variable(name).map(|_| Digest::default()),
                Note::VariableNames(()) => Some(variable_names()),
                Note::Assigned(..) | Note::Untracked(_) => None,
            }
        };
        let found: Vec<_> = notes.iter().map(find_one).collect();
        self.store.conceal("inputs", &(found, self.env))
    }
}

fn path_of(note: &Note) -> Option<&Path> {
    match note {
        Note::File(path) | Note::Presence(path) | Note::Listing(path) | Note::RealPath(path) => {
            Some(path)
        }
        _ => None,
    }
}

fn with_path(mut note: Note, change: impl Fn(&Path) -> PathBuf) -> Note {
    if let Note::File(path) | Note::Presence(path) | Note::Listing(path) | Note::RealPath(path) =
        &mut note
    {
        *path = change(path);
    }
    note
}
