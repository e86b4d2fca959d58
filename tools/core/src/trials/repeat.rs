//! `--repeat`: the same file with one seed after another.

use std::collections::BTreeMap;

use super::plan::Trials;
use crate::{
    options::RunOptions,
    result::{Failure, FileResult, Outcome, TestResult, TestStatus},
};

/// A test's full name, and how many earlier ones have that name too. A shuffle moves its place.
type Identity = (String, usize);

/// The first failure of something, and how often it failed in all.
struct Tally<T> {
    first: T,
    seed: i32,
    count: u32,
}

#[derive(Default)]
struct Findings {
    runs: u32,
    failed_runs: u32,
    tests: BTreeMap<Identity, Tally<TestResult>>,
    /// What went wrong outside any test.
    errors: Option<Tally<(Outcome, Vec<Failure>)>>,
}

pub(super) fn add_findings(trials: &Trials<'_>, result: &mut FileResult) {
    let (mut findings, mut seed) = (Findings::default(), trials.options.seed);
    findings.add(result, seed);
    while findings.runs < trials.runs && !trials.cancel.is_cancelled() {
        seed = seed.wrapping_add(1);
        findings.add(&(trials.run)(&RunOptions { seed, ..trials.options.clone() }), seed);
    }

    let Findings { runs, failed_runs, tests, errors } = findings;
    if failed_runs == 0 {
        return;
    }
    let summary = |count: u32, seed: i32| {
        let command = trials.command_with(seed, None);
        format!("It failed in {count} of {runs} runs, first in: {command}")
    };
    let identities = identities_of(result);
    for (identity, Tally { mut first, seed, count }) in tests {
        first.failures.push(Failure::from_message(summary(count, seed)));
        match identities.iter().position(|it| *it == identity) {
            Some(place) => result.tests[place] = first,
            None => result.tests.push(first),
        }
    }
    if let Some(Tally { first: (outcome, mut errors), seed, count }) = errors {
        result.outcome = outcome;
        // As an error of its own, this would read like a cause that files share.
        let hints: Vec<_> =
            errors[0].hint.take().into_iter().chain([summary(count, seed)]).collect();
        errors[0].hint = Some(hints.join("\n"));
        result.errors = errors;
    }
    result.fail();
    // Each failure has its own command.
    result.replay = None;
    result.flaky =
        (failed_runs < runs).then(|| format!("it failed in {failed_runs} of {runs} runs"));
}

impl Findings {
    fn add(&mut self, result: &FileResult, seed: i32) {
        self.runs += 1;
        self.failed_runs += u32::from(result.outcome != Outcome::Passed);
        for (identity, test) in identities_of(result).into_iter().zip(&result.tests) {
            if test.status == TestStatus::Failed {
                let tally = || Tally { first: test.clone(), seed, count: 0 };
                self.tests.entry(identity).or_insert_with(tally).count += 1;
            }
        }
        if !result.errors.is_empty() {
            let first = (result.outcome, result.errors.clone());
            self.errors.get_or_insert(Tally { first, seed, count: 0 }).count += 1;
        }
    }
}

fn identities_of(result: &FileResult) -> Vec<Identity> {
    let mut counts = BTreeMap::new();
    let identity_of = |test: &TestResult| {
        let count = counts.entry(test.full_name()).and_modify(|it| *it += 1).or_insert(0);
        (test.full_name(), *count)
    };
    result.tests.iter().map(identity_of).collect()
}
