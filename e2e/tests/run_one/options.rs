//! The options that choose a file's tests and their order.

use argus_core::{
    options::{RunOptions, Shard},
    result::{FileResult, Outcome, TestResult, TestStatus},
};

use super::program::{Program, ROOMY, TEST_FILE, assert_says};

const SOURCE: &str = "
describe('cart', () => {
  afterAll(() => console.log('closed'));
  test('adds', () => console.log('adds'));
  test('breaks', () => { console.log('breaks'); throw new Error('broken'); });
  test('clears', () => console.log('clears'));
});
describe('tax', () => {
  beforeAll(() => console.log('opened'));
  test('adds', () => console.log('adds'));
  test('rounds', () => console.log('rounds'));
});";

fn run(program: &Program, options: &RunOptions) -> FileResult {
    program.run_with(TEST_FILE, options, ROOMY)
}

fn names_run(result: &FileResult) -> Vec<String> {
    let tests = result.tests.iter().filter(|test| test.status != TestStatus::Skipped);
    tests.map(TestResult::full_name).collect()
}

fn logs(result: &FileResult) -> Vec<&str> {
    result.logs.iter().map(|log| log.text.as_str()).collect()
}

#[test]
fn a_name_pattern_skips_the_other_tests_and_their_hooks() {
    let program = Program::on_default_vm(SOURCE);
    let matching = |pattern: &str| {
        let test_name_pattern = Some(pattern.to_owned());
        run(&program, &RunOptions { test_name_pattern, ..RunOptions::default() })
    };

    let result = matching("^CART (a|c)");

    assert_eq!(names_run(&result), ["cart adds", "cart clears"]);
    assert_eq!(logs(&result), ["adds", "clears", "closed"]);
    assert_eq!((result.outcome, result.tests.len()), (Outcome::Passed, 5));
    assert_eq!(matching("(").outcome, Outcome::InfrastructureFailure);
    assert_says(&matching("("), "RegExp");
}

#[test]
fn shards_report_every_test_once() {
    let program = Program::on_default_vm(SOURCE);
    let shard = |index| {
        let shard = Some(Shard { index, total: 7 });
        run(&program, &RunOptions { shard, ..RunOptions::default() })
    };

    let shards: Vec<_> = (0..7).map(shard).collect();

    let reported = shards.iter().flat_map(|shard| &shard.tests).map(TestResult::full_name);
    assert_eq!(reported.collect::<Vec<_>>(), names_run(&program.run()));
    assert_eq!(shards[6].outcome, Outcome::Passed, "a shard may be empty");
}

#[test]
fn failing_fast_skips_the_rest_but_closes_what_is_open() {
    let program = Program::on_default_vm(SOURCE);

    let result = run(&program, &RunOptions { fail_fast: true, ..RunOptions::default() });

    assert_eq!(names_run(&result), ["cart adds", "cart breaks"]);
    assert_eq!(logs(&result), ["adds", "breaks", "closed"]);
    assert_eq!(result.outcome, Outcome::Failed);
}

#[test]
fn a_seed_decides_the_order() {
    let program = Program::on_default_vm(SOURCE);
    let order = |seed| {
        names_run(&run(&program, &RunOptions { randomize: true, seed, ..RunOptions::default() }))
    };

    assert_eq!(order(-7), order(-7));
    assert!((0..5).any(|seed| order(seed) != order(-7)));
    let mut shuffled = order(3);
    shuffled.sort();
    assert_eq!(shuffled, names_run(&program.run()));
}

#[test]
fn a_pass_on_retry_keeps_the_earlier_failure() {
    let program = Program::on_default_vm(
        "jest.retryTimes(3, { retryImmediately: true, waitBeforeRetry: 60_000 });
         const start = Date.now();
         test('waits', () => expect(Date.now() - start).toBeGreaterThanOrEqual(60_000));",
    );

    let result = program.run();

    assert!(result.tests[0].is_flaky());
    assert_eq!((result.outcome, result.tests[0].retried_failures.len()), (Outcome::Passed, 1));
}
