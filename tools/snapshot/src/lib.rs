//! Snapshot files in the format of Jest and Vitest: reading them, and applying what a run wrote.

mod entries;
mod error;
mod files;
mod inline;
mod order;
mod parse;
mod print;
mod update;

pub use error::SnapshotError;
pub use files::{is_obsolete_file, read, remove_file, snapshot_name, test_name};
pub use inline::InlineWriter;
pub use update::Updater;
