//! Snapshot files in the format of Jest and Vitest: reading them, and applying what a run wrote.

mod error;
mod files;
mod order;
mod parse;
mod print;
mod update;

pub use error::SnapshotError;
pub use files::{obsolete_files, read, remove_file, snapshot_name};
pub use update::{InlineWriter, Updater};
