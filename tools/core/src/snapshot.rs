//! Snapshots, as they go into the VM and come out of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::result::Location;

/// The entries of a snapshot file, by key.
pub type Entries = BTreeMap<String, String>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum UpdateMode {
    /// `--ci`: a missing snapshot fails.
    #[default]
    None,
    /// Missing snapshots are written.
    New,
    /// `-u`: missing and differing snapshots are written, and obsolete ones removed.
    All,
}

/// What one run of one file found and asks to have written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct SnapshotReport {
    pub matched: u32,
    pub unmatched: u32,
    pub added: u32,
    pub updated: u32,
    /// Stored keys that no test asked for, though every test that could have was run.
    pub obsolete: Vec<String>,
    /// The obsolete keys that the host has since taken out of the file.
    pub removed: Vec<String>,
    /// Entries to add to the snapshot file or replace in it.
    pub writes: Entries,
    pub inline_writes: Vec<InlineWrite>,
}

/// A value for the inline snapshot of the matcher call at `location`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InlineWrite {
    pub location: Location,
    pub value: String,
}
