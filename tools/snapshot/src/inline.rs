//! Writes inline snapshots, and only to the very text that ran.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use argus_core::{
    digest::Digest,
    names,
    result::{FileResult, Location},
    snapshot::InlineWrite,
};
use argus_files::write_user_file;

use crate::{
    SnapshotError,
    files::{read_exactly, split_mark},
};

/// From a file's name, its source and the values for its matcher calls, to its new source.
pub type InlineWriter = dyn Fn(&str, &str, &[InlineWrite]) -> Result<String, String> + Sync;

/// New inline snapshots, by the place of their call.
type Values = BTreeMap<Location, String>;

/// The sources of one run. Several test files may reach the same call through a helper.
pub(crate) struct Sources<'a> {
    root: &'a Path,
    write_inline: &'a InlineWriter,
    /// Calls that must keep their snapshot: a test matched it, or two tests want different ones.
    kept: BTreeSet<Location>,
    edited: BTreeMap<String, EditedSource>,
}

/// Every result of a run gives positions in the source as it was before the run's first edit.
#[derive(Clone)]
struct EditedSource {
    original: String,
    current: String,
    values: Values,
}

impl<'a> Sources<'a> {
    pub(crate) fn new(root: &'a Path, write_inline: &'a InlineWriter) -> Self {
        Self { root, write_inline, kept: BTreeSet::new(), edited: BTreeMap::new() }
    }

    pub(crate) fn write(&mut self, results: &[FileResult]) -> Result<(), SnapshotError> {
        let mut sources = BTreeMap::new();
        for (location, value) in self.agreed_values(results)? {
            if !sources.contains_key(&location.path) {
                sources.insert(location.path.clone(), self.open(&location.path, results)?);
            }
            let source = sources.get_mut(&location.path).expect("it was just opened");
            source.values.insert(location, value);
        }
        sources.into_iter().try_for_each(|(name, source)| self.save(name, source))
    }

    /// Fails when a call ran with different values, and undoes an earlier write to that call.
    fn agreed_values(&mut self, results: &[FileResult]) -> Result<Values, SnapshotError> {
        let mut values = Values::new();
        let mut disputed = BTreeSet::new();
        for location in results.iter().flat_map(|result| &result.snapshots.matched_calls) {
            if self.written(location).is_some() {
                disputed.insert(location);
            }
            self.kept.insert(location.clone());
        }
        for write in results.iter().flat_map(|result| &result.snapshots.inline_writes) {
            let InlineWrite { location, value } = write;
            let earlier = values.get(location).or_else(|| self.written(location));
            if self.kept.contains(location) || earlier.is_some_and(|earlier| earlier != value) {
                disputed.insert(location);
            }
            values.insert(location.clone(), value.clone());
        }
        for &location in &disputed {
            self.kept.insert(location.clone());
            if self.written(location).is_some() {
                let mut source = self.edited[&location.path].clone();
                source.values.remove(location);
                self.save(location.path.clone(), source)?;
            }
        }
        let Some(Location { path, line, .. }) = disputed.first() else { return Ok(values) };
        let problem =
            format!("the call on line {line} ran with different values; use toMatchSnapshot there");
        Err(SnapshotError::Inline { name: path.clone(), problem })
    }

    fn written(&self, location: &Location) -> Option<&String> {
        self.edited.get(&location.path)?.values.get(location)
    }

    /// Fails unless each result that writes to this source ran the text that it has.
    fn open(&self, name: &str, results: &[FileResult]) -> Result<EditedSource, SnapshotError> {
        if !names::is_first_party(name) {
            let problem = "the call is in a package, not in the project".into();
            return Err(SnapshotError::Inline { name: name.into(), problem });
        }
        let source = if let Some(source) = self.edited.get(name) {
            source.clone()
        } else {
            let text = read_exactly(&self.root.join(name))?;
            EditedSource { original: text.clone(), current: text, values: Values::new() }
        };
        let digest = Digest::of(split_mark(&source.original).1);
        for FileResult { snapshots, .. } in results {
            let writes_here = snapshots.inline_writes.iter().any(|it| it.location.path == name);
            if writes_here && snapshots.source_digests.get(name) != Some(&digest) {
                return Err(SnapshotError::Changed { name: name.into() });
            }
        }
        Ok(source)
    }

    fn save(&mut self, name: String, mut source: EditedSource) -> Result<(), SnapshotError> {
        let values = source.values.clone().into_iter();
        let writes: Vec<_> =
            values.map(|(location, value)| InlineWrite { location, value }).collect();
        let (mark, original) = split_mark(&source.original);
        let text = match (self.write_inline)(&name, original, &writes) {
            Ok(text) => [mark, &text].concat(),
            Err(problem) => return Err(SnapshotError::Inline { name, problem }),
        };
        // This comes last, because an editor may also save while the source is being parsed.
        let path = self.root.join(&name);
        if read_exactly(&path)? != source.current {
            return Err(SnapshotError::Changed { name });
        }
        write_user_file(&path, &text)?;
        source.current = text;
        self.edited.insert(name, source);
        Ok(())
    }
}
