//! The results of files that passed, kept until anything that they depend on changes.
//!
//! What is known before a run goes in the key. What the run turned out to read (environment
//! variables, the seed, the host's answers) is checked against the entry.

use std::{collections::BTreeMap, path::Path};

use argus_bundle::DiskGraph;
use argus_core::{
    digest::Digest,
    result::{FileResult, InputsRead, Outcome, TestResult},
};
use argus_files::{FileError, Stamp, Store, read_bytes};
use serde::{Deserialize, Serialize};

pub(crate) struct ResultCache<'a> {
    pub(crate) store: &'a Store,
    pub(crate) graph: &'a DiskGraph<'a>,
    pub(crate) env: &'a BTreeMap<String, String>,
    pub(crate) seed: i32,
}

#[derive(Serialize, Deserialize)]
struct Entry<R> {
    /// A digest, so that no secret reaches the disk.
    surroundings: Digest,
    result: R,
}

impl ResultCache<'_> {
    pub(crate) fn get(&self, key: Digest) -> Option<FileResult> {
        let entry: Entry<FileResult> = serde_json::from_slice(&self.store.get_bytes(key)?).ok()?;
        (entry.surroundings == self.surroundings(&entry.result.inputs_read)?)
            .then_some(FileResult { cached: true, ..entry.result })
    }

    /// Keeps a clean pass, or the finding that the file needs Node, which spares it a VM next time.
    /// Any other result withdraws the pass that `--rerun` has just disproved.
    pub(crate) fn record(&self, key: Digest, result: &FileResult) {
        if (is_repeatable(result) || result.needs_node.is_some())
            && let Some(surroundings) = self.surroundings(&result.inputs_read)
        {
            let entry = Entry { surroundings, result };
            self.store.put_bytes(key, &serde_json::to_vec(&entry).expect("results are JSON"));
        } else {
            self.store.remove(key);
        }
    }

    /// `None` when the answer to one of the requests is not at hand.
    fn surroundings(&self, read: &InputsRead) -> Option<Digest> {
        let values: Vec<_> = read.env_keys.iter().map(|key| self.env.get(key)).collect();
        Some(Digest::of_json(&(
            self.graph.answers_digest(&read.requests)?,
            values,
            // The VM itself reads this one.
            self.env.get("TZ"),
            read.whole_env.then_some(self.env),
            read.seed.then_some(self.seed),
        )))
    }
}

fn is_repeatable(result: &FileResult) -> bool {
    result.outcome == Outcome::Passed
        && !has_written_snapshots(result)
        && !result.tests.iter().any(TestResult::is_flaky)
}

pub(crate) fn has_written_snapshots(FileResult { snapshots, .. }: &FileResult) -> bool {
    snapshots.added + snapshots.updated > 0 || !snapshots.removed.is_empty()
}

/// The digest of a large file, which is read again only when its stamp changes.
pub(crate) fn content_digest(store: &Store, path: &Path) -> Result<Digest, FileError> {
    let key = Stamp::of(path).map(|stamp| Digest::of_json(&("content", path.to_str(), stamp)));
    if let Some(digest) = key.and_then(|key| store.get(key)) {
        return Ok(digest);
    }
    let digest = Digest::of(read_bytes(path)?);
    if let Some(key) = key {
        store.put(key, &digest);
    }
    Ok(digest)
}
