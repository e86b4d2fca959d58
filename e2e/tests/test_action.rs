//! `argus-test` under the variables and signals of Bazel's test contract.

use std::{
    fs,
    os::unix::process::CommandExt,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use argus_e2e::{Project, Run, binary, vms};

const ENDLESS: &str = "test('never ends', () => { for (;;); });";

fn linked(test: &str) -> Project {
    let project = Project::with_files(&[("a.test.js", test), ("tmp/.keep", "")]);
    std::os::unix::fs::symlink(&vms()[0].path, project.path("hermes")).unwrap();
    for line in [
        "argus-provision --runtime-output runtime",
        "argus-bundle link --root . --runtime runtime --engine legacy --prelude-output p.js \
         --map-output p.json --test a.test.js --bundle-output a.json",
        "argus-bundle compile --hermes ./hermes --source p.js --output p.hbc",
    ] {
        let mut words = line.split_whitespace();
        Run::of(project.command(binary(words.next().unwrap())).args(words)).exits(0);
    }
    project
}

fn action(project: &Project) -> Command {
    let mut command = project.command(binary("argus-test"));
    command
        .args("--hermes ./hermes --prelude p.hbc --prelude-map p.json --bundle a.json".split(' '));
    command.envs([
        ("XML_OUTPUT_FILE", "test.xml"),
        ("TEST_PREMATURE_EXIT_FILE", "premature"),
        ("TEST_INFRASTRUCTURE_FAILURE_FILE", "infrastructure"),
        ("TEST_TMPDIR", "tmp"),
        ("TMPDIR", "absent"),
    ]);
    command
}

#[track_caller]
fn assert_reported_error(project: &Project, text: &str) {
    let xml = project.read("test.xml");
    assert!(xml.contains("<error") && xml.contains(text), "{xml}");
    assert!(!project.path("premature").exists());
}

#[test]
fn variables_are_defaults_that_flags_override() {
    let project = linked(
        "test('seed', () => expect(jest.getSeed()).toBe(3));
         test('FAILS', () => { throw new Error('red'); });
         test('last', () => {});",
    );
    let run = |arguments: &[&str]| {
        let variables = [
            ("TESTBRIDGE_TEST_ONLY", "seed"),
            ("TEST_RANDOM_SEED", "3"),
            ("TESTBRIDGE_TEST_RUNNER_FAIL_FAST", "1"),
        ];
        Run::of(action(&project).envs(variables).args(arguments))
    };

    run(&[]).exits(0).says("2 skipped, 1 passed");
    run(&["-t", "."]).exits(1).says("1 failed, 1 skipped, 1 passed");
    assert!(!project.path("infrastructure").exists() && !project.path("premature").exists());
    run(&["--total-shards=2", "--shard-index=2"]).exits(2).says("--shard-index");
}

#[test]
fn a_fault_of_the_harness_is_named_and_still_reported() {
    let project = linked("test('passes', () => {});");
    Run::of(action(&project).arg("--engine=v1")).exits(2);
    assert_reported_error(&project, "correct the toolchain");

    project.write("p.hbc", "cut off");
    Run::of(&mut action(&project)).exits(2);
    assert_reported_error(&project, "p.hbc");
    let note = project.read("infrastructure");
    assert!(note.starts_with("argus-test\np.hbc") && note.lines().count() == 2, "{note}");
}

#[test]
fn the_vm_is_stopped_before_the_deadline() {
    let project = linked(ENDLESS);
    Run::of(action(&project).env("TEST_TIMEOUT", "3")).exits(2);
    assert_reported_error(&project, "never ends");
    assert!(!project.path("infrastructure").exists());
}

#[test]
fn a_signal_never_passes_and_only_sigkill_prevents_the_report() {
    let project = linked(ENDLESS);
    let signalled = |signal: &str| {
        let mut child = action(&project).process_group(0).stdout(Stdio::null()).spawn().unwrap();
        while !project.path("premature").exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(20));
        }
        let kill = format!("kill -{signal} -{}", child.id());
        Run::of(Command::new("sh").args(["-c", &kill])).exits(0);
        child.wait().unwrap().code()
    };

    assert_eq!(signalled("TERM"), Some(2));
    assert_reported_error(&project, "a.test.js");
    assert_eq!(fs::read_dir(project.path("tmp")).unwrap().count(), 1);

    assert_eq!(signalled("KILL"), None);
    assert!(project.path("premature").exists());
}

#[test]
fn the_trials_work_as_arguments_of_a_test() {
    let run = |project: &Project, flags: &[&str]| {
        Run::of(action(project).env("TEST_TARGET", "//app:dice").args(flags))
    };
    let project = linked(crate::trials::DICE);
    let lead = "first in: bazel test //app:dice --test_arg=";
    let output = run(&project, &["--repeat=40"]).exits(1).says("(flaky)").output();
    let seed = output.split(lead).nth(1).unwrap().lines().next().unwrap();
    run(&project, &[seed]).exits(1).says("is lucky");

    let project = linked(crate::trials::CART);
    run(&project, &[]).exits(0);
    run(&project, &["--isolate-tests"]).exits(1).says("• puts a pear in");
}
