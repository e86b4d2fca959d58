//! Seeded random numbers, `--repeat`, `--isolate-tests`, and the mark of a flaky file.

use std::collections::BTreeSet;

use argus_e2e::{Project, Run, TestVm, binary, vms};

pub(crate) const DICE: &str = "test('is steady', () => {});
    test('is lucky', () => expect(Math.random()).toBeLessThan(0.7));";

pub(crate) const CART: &str = "const cart = [];
    let isOpen = false;
    beforeEach(() => { isOpen = true; });
    test('has its hook', () => expect(isOpen).toBe(true));
    test('puts a pear in', () => { cart.push('pear'); });
    test('draws a number', () => { Math.random(); });
    test('puts a plum in', () => { cart.push('plum'); });
    test('counts two', () => expect(cart).toHaveLength(2));";

/// Runs the command that a report has printed after `lead`, as a person would paste it.
pub(crate) fn replay(project: &Project, run: &Run, lead: &str) -> Run {
    let output = run.output();
    let command = output.split(lead).nth(1).expect(&output).lines().next().unwrap();
    let script = format!("argus() {{ \"$ARGUS\" \"$@\"; }}; {command}");
    Run::of(project.command("sh").env("ARGUS", binary("argus")).args(["-c", &script]))
}

/// What the tests have logged between angle brackets.
fn draws(project: &Project, vm: &TestVm, arguments: &[&str]) -> Vec<String> {
    let output = project.argus_on(vm, &[&["-i"], arguments].concat()).exits(0).output();
    output.split('<').skip(1).filter_map(|it| Some(it.split_once('>')?.0.to_owned())).collect()
}

#[test]
fn numbers_follow_from_the_seed_and_the_files_name() {
    let test = "const show = (value) => console.log(`<${value}>`);
        show(globalThis.fromSetup);
        test('first', () => { show(Math.random()); show(require('crypto').randomBytes(8).toString('hex')); });
        test('second', () => { show(Math.random()); show(crypto.randomUUID()); });";
    let project = Project::with_files(&[
        ("package.json", r#"{"jest": {"setupFiles": ["./setup.js"]}}"#),
        ("setup.js", "require('noisy'); globalThis.fromSetup = require('noisy').draw();"),
        (
            "node_modules/noisy/index.js",
            "exports.id = Math.random(); exports.draw = () => Math.random();",
        ),
        ("a.test.js", test),
        ("b.test.js", test),
    ]);
    let first = draws(&project, &vms()[0], &["--seed=7"]);
    assert_eq!(first.iter().collect::<BTreeSet<_>>().len(), 10, "{first:?}");
    for vm in vms() {
        assert_eq!(draws(&project, vm, &["--seed=7", "--rerun"]), first, "on {}", vm.engine);
        assert_eq!(draws(&project, vm, &["--seed=7", "--rerun", "--no-sharing"]), first);
        assert_eq!(draws(&project, vm, &["--seed=7", "b.test", "-t", "second"])[1..], first[8..]);
        assert!(draws(&project, vm, &["--seed=8"]).iter().all(|it| !first.contains(it)));
        assert_ne!(draws(&project, vm, &["--rerun"]), draws(&project, vm, &["--rerun"]));
        project.argus_on(vm, &[]).exits(0).says("2 cached");
    }
}

#[test]
fn a_failure_prints_a_command_only_if_the_seed_had_a_part_in_it() {
    let project = Project::with_files(&[
        (
            "it's random.test.js",
            "test('t', () => { throw new Error(`drew <${Math.random()}>`); });",
        ),
        ("plain.test.js", "test('t', () => { throw new Error('always'); });"),
    ]);
    let drawn = |run: &Run| run.output().split("drew <0").nth(1).unwrap()[..10].to_owned();
    for vm in vms() {
        let run =
            project.argus_on(vm, &["random", "--timeout", "99999", "--junit", "j.xml", "--bail"]);
        run.exits(1).says("--timeout=99999").never_says("--bail");
        assert!(project.read("j.xml").contains("--seed="));
        assert_eq!(drawn(replay(&project, &run, "To repeat this failure: ").exits(1)), drawn(&run));
        project.argus_on(vm, &["plain"]).exits(1).never_says("--seed");
    }
}

#[test]
fn repeat_counts_the_failures_of_each_test_and_gives_one_that_repeats() {
    let project =
        Project::with_files(&[("dice.test.js", DICE), ("calm.test.js", "test('t', () => {});")]);
    for vm in vms() {
        let run = project.argus_on(vm, &["--repeat", "40", "--seed=120"]);
        run.exits(1).says("FAIL dice.test.js").says("(flaky)").says("1 failed, 2 passed");
        let output = run.output();
        let count: u32 = output
            .split("It failed in ")
            .nth(1)
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap();
        let fails = |seed: &i32| {
            project.argus_on(vm, &["dice", &format!("--seed={seed}")]).output().contains("FAIL")
        };
        assert_eq!((120..160).filter(fails).count(), count as usize);
        replay(&project, &run, "runs, first in: ").exits(1).says("is lucky");
        let calm = project.argus_on(vm, &["calm", "--repeat=5", "--isolate-tests"]);
        calm.exits(0).never_says("flaky").says("each file 5 times and each test alone");
        project.argus_on(vm, &["calm"]).exits(0).never_says("Trials:");
    }
    project.argus(&["--repeat=0"]).exits(2).says("1 or more");
}

#[test]
fn repeat_finds_a_file_that_does_not_always_load() {
    let test = "if (Math.random() < 0.3) throw new Error('unlucky'); test('t', () => {});";
    let project = Project::with_files(&[("a.test.js", test)]);
    let run = project.argus(&["--repeat=30", "--seed=1"]);
    replay(&project, run.exits(2).says("unlucky").says("flaky"), "runs, first in: ").exits(2);
}

#[test]
fn isolation_names_the_fewest_tests_that_change_a_verdict() {
    let victim = "let isBroken = false;
        test('is harmless', () => {});
        test('breaks it', () => { isBroken = true; });
        test('needs it whole', () => expect(isBroken).toBe(false));";
    let project = Project::with_files(&[
        ("cart.test.js", CART),
        ("victim.test.js", victim),
        (
            "sound.test.js",
            "test.each([1, 1])('same name', () => {}); test.skip('s', () => {}); test.todo('t');",
        ),
    ]);
    for vm in vms() {
        project.argus_on(vm, &["cart"]).exits(0);
        let report = project.argus_on(vm, &["--isolate-tests", "--json"]).exits(1).json();
        let messages = |file: usize, test: usize| {
            report["testResults"][file]["assertionResults"][test]["failureMessages"].to_string()
        };
        assert!(
            messages(0, 4)
                .contains(r#"passes only after:\n  • puts a pear in\n  • puts a plum in""#)
        );
        assert!(messages(2, 2).contains(r#"passes alone, and fails only after:\n  • breaks it""#));
        assert_eq!(report["numFailedTests"], 2);
        let run = project.argus_on(vm, &["cart", "--isolate-tests"]);
        replay(&project, &run, "To repeat this failure: ").exits(1).says("• puts a pear in");
        // The file as a whole passes, and did not become flaky.
        project.argus_on(vm, &["cart"]).exits(0).says("cached").never_says("flaky");
    }
}

#[test]
fn a_file_that_passes_and_fails_on_the_same_inputs_is_flaky_in_every_report() {
    let project = Project::with_files(&[("dice.test.js", DICE)]);
    let passes = |seed: &i32| {
        project.argus(&["--no-cache", &format!("--seed={seed}")]).output().contains("PASS")
    };
    let [lucky, unlucky] = [true, false]
        .map(|it| format!("--seed={}", (0..99).find(|seed| passes(seed) == it).unwrap()));

    project.argus(&[&unlucky]).exits(1).never_says("flaky");
    let run =
        project.argus(&[&lucky, "--junit=j.xml", "--outputFile=r.json", "--annotations=github"]);
    run.exits(0).says("(flaky)").says("(1 flaky)").says("title=Flaky");
    assert!(project.read("j.xml").contains("This file is flaky"));
    assert!(project.read("r.json").contains(r#""flaky":true"#));
    // Such a pass is never reused.
    project.argus(&[&lucky]).exits(0).says("(flaky)").never_says("cached");

    project.edit("dice.test.js", "0.7", "1");
    project.argus(&[]).exits(0).never_says("flaky");
}

#[test]
fn both_flags_work_with_testing_library() {
    let test = "import { fireEvent, render, screen } from '@testing-library/react-native';
        import { Text } from 'react-native';
        let presses = 0;
        const Counter = () => <Text onPress={() => presses++}>{`${presses} presses`}</Text>;
        test('is pressed', async () => { await render(<Counter />); await fireEvent.press(screen.getByText('0 presses')); });
        test('shows one', async () => { await render(<Counter />); screen.getByText('1 presses'); });";
    let random = "import { render, screen } from '@testing-library/react-native';
        import { Text } from 'react-native';
        test('shows a digit', async () => { await render(<Text>{Math.ceil(Math.random() * 12)}</Text>); screen.getByText(/^.$/); });";
    let project = Project::fixture("react-native-app").with_packages();
    project.write("src/Counter.test.tsx", test);
    project.write("src/Digit.test.tsx", random);
    for vm in vms() {
        project.argus_on(vm, &["Counter", "--isolate-tests"]).exits(1).says("• is pressed");
        let run = project.argus_on(vm, &["Digit", "--repeat=20", "--seed=1"]);
        replay(&project, run.exits(1).says("(flaky)"), "runs, first in: ")
            .exits(1)
            .says("Unable to find");
    }
}

#[test]
fn a_file_under_jest_is_said_to_run_once() {
    let project = crate::babel::with_tools(&[
        ("a.test.js", "test('t', () => {});"),
        ("argus.config.json", r#"{"nodeTests": ["a.test.js"]}"#),
    ]);
    project
        .argus(&["--repeat=3", "--explain"])
        .exits(0)
        .says("do nothing for a file that needs Node")
        .says("needs Jest: ");
}
