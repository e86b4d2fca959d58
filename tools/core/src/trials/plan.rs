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
    /// The command that runs the file once, with this seed.
    pub command: &'a dyn Fn(i32) -> String,
    pub cancel: &'a Cancel,
}
