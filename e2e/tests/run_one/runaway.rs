//! Each file of `fixtures/runaway` ends, and its result names the test that ran away.

use std::time::Duration;

use argus_core::{
    options::{Limits, RunOptions},
    result::{Outcome, TestStatus},
};
use argus_e2e::{Project, TestVm, vms};

use super::program::{Program, ROOMY, assert_says};

const RUNNING: &str = r#"while running the test "runs away""#;
const SMALL: Limits = Limits { memory_bytes: 96 << 20, ..ROOMY };

fn link(vm: &TestVm, cases: &[&str]) -> Program {
    let files: Vec<_> = cases.iter().map(|case| format!("{case}.test.js")).collect();
    let files: Vec<_> = files.iter().map(String::as_str).collect();
    Program::link(Project::fixture("runaway"), vm, &files)
}

fn run(program: &Program, case: &str, limits: Limits) -> argus_core::result::FileResult {
    program.run_with(&format!("{case}.test.js"), &RunOptions::default(), limits)
}

#[test]
fn what_never_yields_is_killed_at_the_time_limit() {
    let cases = ["endless-loop", "endless-microtasks", "backtracking"];
    let limits = Limits { wall_clock: Duration::from_millis(1500), ..ROOMY };
    for vm in vms() {
        let program = link(vm, &cases);
        for case in cases {
            let result = run(&program, case, limits);

            assert_eq!(result.outcome, Outcome::Timeout, "{case} on {}", vm.engine);
            assert_says(&result, RUNNING);
        }
    }
}

#[test]
fn the_limit_of_one_step_spares_a_long_file_and_stops_a_stuck_one() {
    // Together the steps take longer than the limit, and each is far within it.
    let long = "for (let i = 0; i < 45; i++) test('step ' + i, () => {
        for (const end = Date.now() + 100; Date.now() < end; );
    });";
    let stuck = r#"test('runs away', () => { for (let i = 0; ; i++) if (i % 1e6 === 0) console.log('__ARGUS_NOTE__:{"doing":"x"}'); });"#;
    let limits = Limits { one_step: Duration::from_secs(3), ..ROOMY };
    for vm in vms() {
        let project = Project::with_files(&[("long.test.js", long), ("stuck.test.js", stuck)]);
        let program = Program::link(project, vm, &["long.test.js", "stuck.test.js"]);

        assert_eq!(run(&program, "long", limits).outcome, Outcome::Passed);
        let result = run(&program, "stuck", limits);
        assert_eq!(result.outcome, Outcome::Timeout);
        assert_says(&result, &format!("no progress for 3000 ms {RUNNING}"));
    }
}

#[test]
fn a_hang_among_concurrent_tests_names_only_those_that_are_running() {
    let source = "test.concurrent('waits', () => new Promise(() => {}));
        for (let i = 0; i < 50; i++) test.concurrent('ends ' + i, async () => {});
        test.concurrent('hangs', async () => { for (;;); });";
    let project = Project::with_files(&[("a.test.js", source)]);
    let run = project.argus(&["--timeout", "1500"]);
    run.exits(2).says(r#"running the concurrent tests "waits", "#).says(r#""hangs"."#);
    run.never_says(r#""ends 40""#);
}

#[test]
fn what_only_grows_is_stopped_at_its_limit() {
    let cases = [("heap", "96 MiB"), ("strings", "96 MiB"), ("log-flood", "output limit")];
    for vm in vms() {
        let program = link(vm, &cases.map(|(case, _)| case));
        for (case, limit) in cases {
            let result = run(&program, case, SMALL);

            assert_eq!(result.outcome, Outcome::InfrastructureFailure, "{case} on {}", vm.engine);
            assert_says(&result, RUNNING);
            assert_says(&result, limit);
            assert!(result.logs.iter().map(|log| log.text.len()).sum::<usize>() < 5 << 20);
        }
    }
}

#[test]
fn what_the_runner_can_catch_fails_only_its_own_test() {
    let cases = [
        ("recursion", "Maximum call stack size exceeded"),
        ("typed-arrays", "RangeError"),
        ("quit", "'quit' doesn't exist"),
        ("process-exit", "process.exit(0)"),
        ("unhandled-rejection", "nobody listens"),
        ("endless-timers", "Exceeded timeout of 5000 ms"),
    ];
    for vm in vms() {
        let program = link(vm, &cases.map(|(case, _)| case));
        for (case, message) in cases {
            let result = run(&program, case, SMALL);

            let statuses: Vec<_> = result.tests.iter().map(|test| test.status).collect();
            let expected = [TestStatus::Passed, TestStatus::Failed, TestStatus::Passed];
            assert_eq!(statuses, expected, "{case} on {}: {:?}", vm.engine, result.errors);
            assert_says(&result, message);
        }
    }
}

#[test]
fn a_leftover_timer_fails_nothing() {
    for vm in vms() {
        let program = link(vm, &["leftover-timer"]);
        assert_eq!(run(&program, "leftover-timer", ROOMY).outcome, Outcome::Passed);
    }
}

#[test]
fn the_other_files_still_finish() {
    let project = Project::fixture("runaway");
    let files = ["heap.test.js", "leftover-timer.test.js", "quit.test.js"];

    let run = project.argus(&[&files[..], &["--memory-limit", "96", "--json"]].concat());

    run.exits(2).says("ran out of memory");
    assert_eq!(run.json()["numPassedTests"], 3);
}
