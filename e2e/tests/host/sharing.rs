//! Files are forked from a parent that has run the setup files, and cannot tell.

use std::collections::BTreeSet;

use argus_e2e::{Project, Run, TestVm, hosts};

const CONFIG: (&str, &str) = ("jest.config.json", r#"{"setupFilesAfterEnv": ["./setup.js"]}"#);
/// Each process that runs the setup file logs another time.
const ANNOUNCE: &str = "console.log('setup 0.' + Date.now());";

fn with_tests(files: &[(&str, &str)], test: &str) -> Project {
    let project = Project::with_files(&[&[CONFIG], files].concat());
    for name in ["a", "b", "c", "d"] {
        project.write(&format!("{name}.test.js"), test.replace("NAME", name));
    }
    project
}

fn run(project: &Project, vm: &TestVm, more: &[&str]) -> Run {
    project.argus_on(vm, &[&["--rerun", "--runInBand"], more].concat())
}

/// The different lines of the output that hold `start`.
fn distinct(run: &Run, start: &str) -> usize {
    let output = run.output();
    output.lines().filter(|line| line.contains(start)).collect::<BTreeSet<_>>().len()
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn the_setup_runs_once_and_every_file_gets_its_logs_and_its_own_random_numbers() {
    let test = "test('t', () => console.log('drew ' + Math.random()));";
    let project = with_tests(&[("setup.js", ANNOUNCE)], test);
    for vm in hosts() {
        let shared = run(&project, vm, &[]);
        assert_eq!(shared.exits(0).output().matches("setup 0.").count(), 4);
        assert_eq!((distinct(&shared, "setup 0."), distinct(&shared, "drew 0.")), (1, 4));
        assert_eq!(distinct(run(&project, vm, &["--no-sharing"]).exits(0), "setup 0."), 4);
    }
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn nothing_that_one_file_does_reaches_the_next() {
    let setup = format!("{ANNOUNCE} require('store'); globalThis.spy = jest.fn();");
    let test = "const store = require('store');
        test('finds nothing, and leaves all it can', () => {
          expect([store.count(), store.left, globalThis.left, [].left, process.env.LEFT]).toEqual([1, , , , ,]);
          expect(spy).not.toHaveBeenCalled();
          expect(typeof argusHost).toBe('undefined');
          store.left = globalThis.left = Array.prototype.left = process.env.LEFT = 'NAME';
          spy();
          jest.doMock('store', () => null);
          jest.useFakeTimers();
        });";
    let store = "let count = 0; exports.count = () => ++count;";
    let project = with_tests(&[("setup.js", &setup), ("node_modules/store/index.js", store)], test);
    for vm in hosts() {
        assert_eq!(distinct(run(&project, vm, &[]).exits(0).says("4 passed"), "setup 0."), 1);
    }
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn a_setup_that_looks_at_its_test_file_runs_for_each() {
    let setup = "globalThis.seen = expect.getState().testPath;";
    let test = "test('t', () => expect(seen).toBe(__filename));";
    let project = with_tests(&[("setup.js", setup)], test);
    for vm in hosts() {
        run(&project, vm, &[]).exits(0).says("4 passed");
    }
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn a_package_of_the_setup_has_the_role_that_each_file_gives_it() {
    let project = with_tests(
        &[
            ("setup.js", "require('bytes');"),
            ("node_modules/bytes/index.js", "module.exports = typeof Buffer;"),
            ("app.js", "module.exports = require('bytes');"),
        ],
        "test('t', () => expect(require('bytes')).toBe('function'));",
    );
    for name in ["b", "d"] {
        let test = "test('t', () => expect(require('./app')).toBe('undefined'));";
        project.write(&format!("{name}.test.js"), test);
    }
    for vm in hosts() {
        run(&project, vm, &[]).exits(0).says("4 passed");
    }
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn what_the_setup_read_is_an_input_of_every_file() {
    let setup = "globalThis.text = require('fs').readFileSync('a.txt', 'utf8');";
    let test = "test('t', () => expect(text).toBe('a'));";
    for vm in hosts() {
        let project = with_tests(&[("setup.js", setup), ("a.txt", "a")], test);
        run(&project, vm, &[]).exits(0);
        project.write("a.txt", "b");
        project.argus_on(vm, &["--runInBand"]).exits(1).says("4 failed");
    }
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn a_setup_that_writes_runs_for_each_file() {
    let setup =
        "globalThis.own = require('fs').mkdtempSync(require('os').tmpdir() + '/argus-test-');";
    let test = "test('t', () => { const fs = require('fs');
        expect(fs.readdirSync(own)).toEqual([]); fs.rmdirSync(own); });";
    let project = with_tests(&[("setup.js", setup)], test);
    for vm in hosts() {
        run(&project, vm, &[]).exits(0).says("4 passed");
    }
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn each_clock_goes_on_from_where_the_setup_stopped() {
    let test = "test('t', () => { const start = Date.now();
        console.log('age ' + Math.floor((start - setUpAt) / 1500));
        while (Date.now() - start < 600); });";
    let project = with_tests(&[("setup.js", "globalThis.setUpAt = Date.now();")], test);
    for vm in hosts() {
        assert_eq!(run(&project, vm, &[]).exits(0).output().matches("age 0").count(), 4);
    }
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn a_setup_that_fails_or_hangs_fails_every_file() {
    for (setup, message) in
        [("throw new Error('no setup');", "no setup"), ("for (;;);", "time limit")]
    {
        let project = with_tests(&[("setup.js", setup)], "test('t', () => {});");
        for vm in hosts() {
            let report = run(&project, vm, &["--json", "--timeout=500"]).exits(2).json();
            for file in report["testResults"].as_array().unwrap() {
                assert!(file["message"].as_str().unwrap().contains(message), "{file}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn a_child_that_runs_away_has_the_outcome_that_it_has_on_a_stock_vm() {
    let project = Project::fixture("runaway");
    let outcomes = |vm: &TestVm| {
        let report = run(&project, vm, &["--json", "--timeout=4000", "--memory-limit=96"]).json();
        let files = report["testResults"].as_array().unwrap().iter();
        // A busy machine may reach the time limit before the limit of memory or output.
        let outcome = |file: &serde_json::Value| {
            file["argus"]["outcome"].to_string().replace("timeout", "infrastructure-failure")
        };
        files.map(|file| (file["name"].to_string(), outcome(file))).collect::<BTreeSet<_>>()
    };
    for vm in hosts() {
        assert_eq!(outcomes(vm), outcomes(&project.stock_form_of(vm)));
    }
}

#[test]
#[cfg_attr(not(has_host), ignore = "needs Argus's host: run scripts/build-v1")]
fn the_host_has_the_globals_of_a_stock_vm() {
    let test = "test('t', () => console.log('globals ' + Reflect.ownKeys(globalThis).map(String).sort()));";
    let project = Project::with_files(&[("a.test.js", test)]);
    let globals = |vm: &TestVm| {
        let output = run(&project, vm, &[]).exits(0).output();
        output.lines().find(|line| line.contains("globals ")).unwrap().to_owned()
    };
    for vm in hosts() {
        assert_eq!(globals(vm), globals(&project.stock_form_of(vm)));
    }
}
