//! Further runs of a file, which show whether its verdicts rest on chance or on each other.

mod isolate;
mod repeat;

use crate::{
    options::RunOptions,
    ports::Cancel,
    result::{FileResult, Outcome},
};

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

impl Trials<'_> {
    /// The result of the first run, with all that the further ones find.
    pub fn after(&self, mut first: FileResult) -> FileResult {
        if first.needs_node.is_some() {
            return first;
        }
        first.replay = self.replay(&first, self.options.seed);
        let mut result = first.clone();
        if self.runs > 1 {
            repeat::add_findings(self, &mut result);
        }
        if self.isolates_tests {
            isolate::add_findings(self, &first, &mut result);
        }
        result
    }

    fn replay(&self, result: &FileResult, seed: i32) -> Option<String> {
        let read = &result.inputs_read;
        // A VM that was killed cannot say what it used.
        let may_depend_on_seed = self.options.randomize
            || read.seed
            || read.chance
            || result.outcome == Outcome::Timeout;
        (result.outcome != Outcome::Passed && may_depend_on_seed).then(|| (self.command)(seed))
    }
}

/// A file that had passed has failed, once one of its tests has.
fn fail(result: &mut FileResult) {
    if result.outcome == Outcome::Passed {
        result.outcome = Outcome::Failed;
    }
}
