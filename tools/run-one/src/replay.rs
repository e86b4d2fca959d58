//! Runs a file again until the host has answered all that it asks.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use argus_core::{
    coverage::CoverageMap,
    ports::{Answerer, Job},
    request::Request,
    result::{Failure, FileResult},
};

use crate::runner::Runner;

/// A file that still has new requests after this many is taken to ask without end.
const MAX_RUNS: usize = 200;
const MAX_REQUESTS: usize = 50_000;

pub struct Replayed {
    /// Of the last run, which is the only one that counts.
    pub result: FileResult,
    /// All that any of the runs asked. It is empty for a file that asks without end.
    pub requests: BTreeSet<Request>,
    /// The maps of the instrumented modules that the last run could reach.
    pub coverage_maps: BTreeMap<String, CoverageMap>,
}

/// A run that lacked an answer is discarded whatever its verdict, since a test may have caught the
/// error that stood in for the answer.
pub fn run_with_answers(runner: &Runner<'_>, answerer: &dyn Answerer, job: &Job<'_>) -> Replayed {
    let mut bundle = Cow::Borrowed(job.bundle);
    let mut requests = BTreeSet::new();
    let mut misses: Vec<Vec<Request>> = Vec::new();
    loop {
        let mut result = runner.run(&Job { bundle: &bundle, ..*job });
        let unanswered = std::mem::take(&mut result.inputs_read.unanswered);
        requests.extend(result.inputs_read.requests.iter().chain(&unanswered).cloned());
        let Some(example) = unanswered.last().cloned().filter(|_| !job.cancel.is_cancelled())
        else {
            return Replayed { result, requests, coverage_maps: bundle.coverage.clone() };
        };
        misses.push(unanswered);
        let outcome = if misses.len() == MAX_RUNS || requests.len() > MAX_REQUESTS {
            Err(format!(
                "This file asks for modules or files without end. After {} runs it still asked \
                 for something new: {example}.\n\
                 Argus runs a file again for each answer, so a name must be the same on every \
                 run. Look for one made from the time or from a random number, or for an endless loop.",
                misses.len()
            ))
        } else {
            answerer
                .answer(bundle.to_mut(), &misses)
                .map_err(|why| format!("Cannot get {example}: {why}"))
        };
        if let Err(why) = outcome {
            result.errors = vec![Failure::from_message(why)];
            result.inputs_read.requests.clear();
            return Replayed { result, requests: BTreeSet::new(), coverage_maps: BTreeMap::new() };
        }
    }
}
