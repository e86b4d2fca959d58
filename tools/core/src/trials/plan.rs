//! Which further runs are wanted, and how one is made.

use crate::{options::RunOptions, ports::Cancel, result::FileResult};

pub struct Trials<'a> {
    /// How often the file runs in all, each time with the next seed.
    pub runs: u32,
    /// Whether each test also runs alone.
    pub isolates_tests: bool,
    /// Those of the first run.
    pub options: &'a RunOptions,
    /// Runs the file again.
    pub run: &'a dyn Fn(&RunOptions) -> FileResult,
    /// The command that runs the file with these flags.
    pub command: &'a dyn Fn(Vec<String>) -> String,
    pub cancel: &'a Cancel,
}

impl Trials<'_> {
    pub(super) fn command_with(&self, seed: i32, flag: Option<&str>) -> String {
        (self.command)([format!("--seed={seed}")].into_iter().chain(flag.map(Into::into)).collect())
    }
}
