//! Further runs of a file, which show whether its verdicts rest on chance or on each other.

mod isolate;
mod plan;
mod repeat;

pub use self::plan::Trials;
use crate::result::{FileResult, Outcome};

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
        (result.outcome != Outcome::Passed && may_depend_on_seed)
            .then(|| self.command_with(seed, None))
    }
}
