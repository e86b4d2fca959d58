//! `--isolate-tests`: each test alone, and then with the fewest others that change its verdict.

use super::plan::Trials;
use crate::{
    options::RunOptions,
    result::{Failure, FileResult, TestStatus},
};

/// Tests are known by their places in `whole`, the result of the file with all of them.
pub(super) fn add_findings(trials: &Trials<'_>, whole: &FileResult, result: &mut FileResult) {
    let has_run = |place: &usize| {
        matches!(whole.tests[*place].status, TestStatus::Passed | TestStatus::Failed)
    };
    let places: Vec<_> = (0..whole.tests.len()).filter(has_run).collect();
    for (position, &place) in places.iter().enumerate() {
        if places.len() == 1 || trials.cancel.is_cancelled() {
            return;
        }
        let has_passed = whole.tests[place].status == TestStatus::Passed;
        let failures_after = |others: &[usize]| failures_of(trials, place, others);
        let alone = failures_after(&[]);
        if alone.is_empty() == has_passed {
            continue;
        }
        let restores_verdict = |others: &[usize]| failures_after(others).is_empty() == has_passed;
        let (with_others, by_itself) =
            if has_passed { ("passes", "fails") } else { ("fails", "passes") };
        let message = if let Some(others) = fewest(&places[..position], restores_verdict) {
            let line = |&other: &usize| format!("\n  • {}", whole.tests[other].full_name());
            let names: String = others.iter().map(line).collect();
            format!("This test {by_itself} alone, and {with_others} only after:{names}")
        } else {
            result.flaky = Some("a test changed its verdict from run to run".into());
            format!(
                "This test {with_others} in the whole file and {by_itself} alone. The tests \
                     before it do not explain that."
            )
        };
        let test = &mut result.tests[place];
        test.status = TestStatus::Failed;
        test.failures.push(Failure::from_message(message));
        test.failures.extend(alone);
        result.replay = Some(trials.command_with(trials.options.seed, Some("--isolate-tests")));
        result.fail();
    }
}

/// Of the test at `place`, when only `others` run with it. It is empty for a pass.
fn failures_of(trials: &Trials<'_>, place: usize, others: &[usize]) -> Vec<Failure> {
    let only = Some([others, &[place]].concat());
    let result = (trials.run)(&RunOptions { only, fail_fast: false, ..trials.options.clone() });
    match result.tests.into_iter().nth(place) {
        Some(test) if result.needs_node.is_none() => test.failures,
        _ if result.errors.is_empty() => vec![Failure::from_message("The test was not defined.")],
        _ => result.errors,
    }
}

/// Some of `earlier` that are enough, of which none can be spared. `None` if not even all are.
fn fewest(earlier: &[usize], is_enough: impl Fn(&[usize]) -> bool) -> Option<Vec<usize>> {
    if earlier.is_empty() || !is_enough(earlier) {
        return None;
    }
    let (mut needed, mut candidates) = (Vec::new(), earlier);
    while !candidates.is_empty() && (needed.is_empty() || !is_enough(&needed)) {
        // The shortest start that is enough ends with a test that is needed.
        let shorter: Vec<_> = (1..candidates.len()).collect();
        let last = shorter
            .partition_point(|&length| !is_enough(&[&candidates[..length], &needed].concat()));
        needed.insert(0, candidates[last]);
        candidates = &candidates[..last];
    }
    // That search favours early tests, and one later test may do for several of them.
    let single = earlier.iter().find(|&&it| needed.len() > 1 && is_enough(&[it]));
    Some(single.map_or(needed, |&it| vec![it]))
}

#[cfg(test)]
mod tests {
    use super::*;

    const EARLIER: [usize; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

    #[test]
    fn finds_just_the_tests_that_are_needed() {
        for needed in [&[0][..], &[7], &[2, 5], &[0, 1, 7]] {
            let found = fewest(&EARLIER, |run| needed.iter().all(|it| run.contains(it)));
            assert_eq!(found.as_deref(), Some(needed));
        }
        assert_eq!(fewest(&EARLIER, |_| false), None);
    }

    #[test]
    fn prefers_one_late_test_to_two_early_ones() {
        let is_enough = |run: &[usize]| run.contains(&6) || run.contains(&0) && run.contains(&1);
        assert_eq!(fewest(&EARLIER, is_enough), Some(vec![6]));
    }
}
