//! A file that passed is not run again, until anything that it depends on changes.

use std::{
    fs::{self, File},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use argus_core::digest::Digest;
use argus_e2e::{Project, Run, binary, vms};

const TEST: &str = "test('one', () => expect(require('./value')).toBe(1));";

fn project_with(files: &[(&str, &str)]) -> Project {
    let base = [("a.test.js", TEST), ("value.js", "module.exports = 1;")];
    Project::with_files(&[&base, files].concat())
}

/// The names of the files whose result came from the cache.
pub(crate) fn cached(run: &Run) -> Vec<String> {
    let report = run.json();
    let files = report["testResults"].as_array().unwrap().iter();
    let cached = files.filter(|file| file["argus"]["cached"].as_bool().unwrap());
    cached.map(|file| file["name"].as_str().unwrap().rsplit('/').next().unwrap().into()).collect()
}

/// Runs twice, and checks that the second run is served from the cache.
#[track_caller]
fn warm(project: &Project) {
    project.argus(&[]).exits(0);
    assert!(cached(project.argus(&["--json"]).exits(0)).contains(&"a.test.js".to_owned()));
}

#[test]
fn only_the_affected_files_run_again_and_all_are_reported() {
    let project = project_with(&[("b.test.js", "test('two', () => console.log('hello'));")]);
    assert!(cached(project.argus(&["--json"]).exits(0)).is_empty());
    project.argus(&["--junit", "junit.xml"]).exits(0).says("cached").says("hello").says("2 passed");
    assert_eq!(project.read("junit.xml").matches("<testcase").count(), 2);

    project.write("value.js", "module.exports = 2 - 1;");
    assert_eq!(cached(project.argus(&["--json"]).exits(0)), ["b.test.js"]);
    for flag in ["--rerun", "--no-cache", "--release", "--coverage", "--timeout=9999", "-t=o"] {
        assert!(cached(project.argus(&["--json", flag]).exits(0)).is_empty(), "{flag}");
    }
}

#[test]
fn an_edit_that_keeps_size_and_modification_time_is_seen() {
    let project = project_with(&[]);
    warm(&project);
    let modified = fs::metadata(project.path("value.js")).unwrap().modified().unwrap();
    project.write("value.js", "module.exports = 2;");
    File::open(project.path("value.js")).unwrap().set_modified(modified).unwrap();
    project.argus(&[]).exits(1);
    // A failure is never cached.
    assert!(cached(project.argus(&["--json"]).exits(1)).is_empty());
}

#[test]
fn whatever_changes_an_import_is_seen() {
    let project = project_with(&[
        ("value.js", "module.exports = require('./near') * require('pkg') * require('@/alias');"),
        ("near/index.js", "module.exports = 1;"),
        ("two.js", "module.exports = 2;"),
        ("node_modules/pkg/package.json", r#"{"version": "1.0.0", "main": "one.js"}"#),
        ("node_modules/pkg/one.js", "module.exports = 1;"),
        ("node_modules/pkg/two.js", "module.exports = 2;"),
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/alias": ["./near"]}}}"#),
    ]);
    for (name, text) in [
        ("near.js", "module.exports = 2;"),
        ("__mocks__/pkg.js", "module.exports = 2;"),
        ("node_modules/pkg/one.js", "module.exports = 3;"),
        ("node_modules/pkg/package.json", r#"{"version": "2.0.0", "main": "two.js"}"#),
        ("tsconfig.json", r#"{"compilerOptions": {"paths": {"@/alias": ["./two"]}}}"#),
        ("jest.config.json", r#"{"moduleNameMapper": {"^pkg$": "<rootDir>/two.js"}}"#),
    ] {
        warm(&project);
        let before = fs::read(project.path(name));
        project.write(name, text);
        assert_eq!(project.argus(&[]).code, Some(1), "a stale pass after writing {name}");
        match before {
            Ok(bytes) => project.write(name, bytes),
            Err(_) => fs::remove_file(project.path(name)).unwrap(),
        }
    }
    warm(&project);
    fs::remove_file(project.path("near/index.js")).unwrap();
    project.argus(&[]).exits(1).says("./near");
}

#[test]
fn a_mock_beside_a_module_and_an_import_that_starts_to_resolve_are_seen() {
    let test = "jest.mock('./value'); test('one', () => {
        expect(require('./value')).toBe(1);
        expect(() => require('./optional')).toThrow();
    });";
    let project = project_with(&[("a.test.js", test)]);
    for name in ["__mocks__/value.js", "optional.js"] {
        warm(&project);
        project.write(name, "module.exports = 2;");
        project.argus(&[]).exits(1);
        fs::remove_file(project.path(name)).unwrap();
    }
}

#[test]
fn a_setup_file_that_comes_to_resolve_elsewhere_is_seen() {
    let project = Project::with_files(&[
        ("jest.config.json", r#"{"setupFiles": ["kit"]}"#),
        ("node_modules/kit/package.json", r#"{"main": "one.js"}"#),
        ("node_modules/kit/one.js", "globalThis.value = 1;"),
        ("node_modules/kit/two.js", "globalThis.value = 2;"),
        ("a.test.js", "test('t', () => expect(value).toBe(1));"),
    ]);
    project.argus(&[]).exits(0);
    project.write("node_modules/kit/package.json", r#"{"main": "two.js"}"#);
    project.argus(&[]).exits(1);
}

#[test]
fn config_and_setup_files_are_seen() {
    let project = project_with(&[
        ("jest.config.js", "module.exports = { globals: require('./g'), setupFiles: ['./s.js'] };"),
        ("g.js", "module.exports = { A: 1 };"),
        ("s.js", "globalThis.B = 1;"),
        ("value.js", "module.exports = A * B;"),
    ]);
    for name in ["g.js", "s.js"] {
        warm(&project);
        project.edit(name, "1", "2");
        project.argus(&[]).exits(1);
        project.edit(name, "2", "1");
    }
}

#[test]
fn stored_snapshots_are_seen() {
    let project = project_with(&[("a.test.js", "test('s', () => expect(7).toMatchSnapshot());")]);
    let snapshot = "__snapshots__/a.test.js.snap";
    project.argus(&[]).exits(0);
    fs::remove_file(project.path(snapshot)).unwrap();
    project.argus(&["--ci"]).exits(1);
    project.argus(&[]).exits(0);
    warm(&project);
    project.edit(snapshot, "`7`", "`8`");
    project.argus(&[]).exits(1);
}

#[test]
fn only_the_variables_that_a_file_reads_count() {
    let project = project_with(&[
        ("value.js", "module.exports = process.env.BREAK_A ? 2 : 1;"),
        (
            "b.test.js",
            "test('b', () => expect(Object.keys(process.env)).not.toContain('BREAK_B'));",
        ),
        ("c.test.js", "test('c', () => expect('BREAK_C' in process.env).toBe(false));"),
    ]);
    let with = |name| Run::of(project.command(binary("argus")).arg("--json").env(name, "1"));
    warm(&project);
    assert_eq!(cached(with("UNREAD").exits(0)), ["a.test.js", "c.test.js"]);
    for name in ["BREAK_A", "BREAK_B", "BREAK_C"] {
        warm(&project);
        assert_eq!(with(name).exits(1).json()["numFailedTests"], 1, "{name}");
    }
}

#[test]
fn the_seed_counts_when_it_is_read_or_orders_the_tests() {
    let project =
        project_with(&[("b.test.js", "test('b', () => expect(jest.getSeed()).toBe(1));")]);
    project.argus(&["--seed=1"]).exits(0);
    assert_eq!(cached(project.argus(&["--json", "--seed=1"]).exits(0)).len(), 2);
    assert_eq!(cached(project.argus(&["--json", "--seed=2"]).exits(1)), ["a.test.js"]);
    project.argus(&["--randomize", "--seed=1"]).exits(0);
    assert!(cached(project.argus(&["--json", "--randomize", "--seed=2"]).exits(1)).is_empty());
}

#[test]
fn another_vm_or_another_argus_starts_afresh() {
    let project = project_with(&[]);
    let (vm, argus) = (project.path("hermes"), project.path("argus"));
    // Bytes after the end of a program change its identity and not its behaviour.
    let install = |from: &std::path::Path, to: &std::path::Path, suffix: &str| {
        let script = r#"cp "$1" "$2" && printf "$3" >> "$2""#;
        Run::of(project.command("sh").args(["-c", script, "sh"]).args([from, to]).arg(suffix))
            .exits(0);
    };
    let cached_count = || {
        cached(Run::of(project.command(&argus).arg("--json").arg("--hermes").arg(&vm)).exits(0))
            .len()
    };
    install(&vms()[0].path, &vm, "1");
    install(&binary("argus"), &argus, "1");
    assert_eq!([cached_count(), cached_count()], [0, 1]);
    install(&vms()[0].path, &vm, "2");
    assert_eq!([cached_count(), cached_count()], [0, 1]);
    install(&binary("argus"), &argus, "2");
    assert_eq!(cached_count(), 0);
}

#[test]
fn a_flaky_pass_is_not_kept() {
    let test = "jest.retryTimes(1); let n = 0; test('flaky', () => expect(n++).toBe(1));";
    let project = project_with(&[("a.test.js", test)]);
    project.argus(&[]).exits(0).says("flaky");
    assert!(cached(project.argus(&["--json"]).exits(0)).is_empty());
}

#[test]
fn a_failure_under_rerun_withdraws_the_pass() {
    let project = project_with(&[("value.js", "module.exports = Math.random() < 0.5 ? 1 : 2;")]);
    let reach = |code| (0..64).find(|_| project.argus(&["--rerun"]).code == Some(code)).unwrap();
    reach(0);
    reach(1);
    assert!(cached(&project.argus(&["--json"])).is_empty());
}

#[test]
fn the_cache_stays_within_its_limit() {
    let project = project_with(&[]);
    for round in 0..6 {
        let padding = round.to_string().repeat(1_000_000);
        project.write("value.js", format!("globalThis.padding = '{padding}'; module.exports = 1;"));
        project.argus(&["--cacheLimit", "4"]).exits(0);
    }
    let size: u64 = project.cache_entries().iter().map(|it| it.metadata().unwrap().len()).sum();
    assert!((1..=4 << 20).contains(&size), "{size} bytes");

    project.argus(&["--clearCache"]).exits(0);
    assert!(project.cache_entries().is_empty());
}

#[test]
fn the_cache_is_private_and_holds_no_secret_and_serves_another_machine() {
    let config = "process.loadEnvFile(); require('fs').appendFileSync('../runs', 'x');
        exports.globals = { token: process.env.TOKEN };";
    let test = "test('one', () => expect(token + process.env.KEY).toHaveLength(31));";
    let project = project_with(&[
        ("jest.config.js", config),
        (".env", "KEY=secret-of-a-file\nUNUSED=secret-of-nobody"),
        ("a.test.js", test),
    ]);
    let store = project.cache_directory().join("argus-store");
    project.write("../cache/argus-store/0/of-an-earlier-release", "secret-of-old");
    let run_on = |machine: &str| {
        let mut argus = project.command(binary("argus"));
        argus.env("TOKEN", "secret-of-shell").env("XDG_STATE_HOME", project.path(machine));
        let is_cached = !cached(Run::of(argus.arg("--json")).exits(0)).is_empty();
        (is_cached, project.read("../runs").len())
    };
    // An answer is only kept once the config is too old to have changed unseen.
    for _ in 0..4 {
        run_on("../one");
    }
    let warm = run_on("../one");
    assert_eq!(run_on("../one"), (true, warm.1));
    assert_eq!(run_on("../two"), (true, warm.1 + 1));

    let is_private =
        |path: &Path| path.metadata().unwrap().permissions().mode().is_multiple_of(0o100);
    assert!(is_private(&store) && is_private(&project.path("../one/argus/cache-key")));
    let hashes = ["secret-of-shell", "secret-of-a-file"].map(Digest::of);
    for path in project.cache_entries() {
        let bytes = fs::read(&path).unwrap();
        let holds = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
        assert!(!holds(b"secret-of-") && !hashes.iter().any(|hash| holds(hash.as_ref())));
        assert!(is_private(&path), "{}", path.display());
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_reported_and_changes_no_verdict() {
    let project = Project::with_files(&[("a.test.js", "test('a', () => {});"), ("a-file", "")]);

    let run = project.argus(&["--cacheDirectory", "a-file/cache"]);

    run.exits(0).says("warning: cannot write the cache in ").says("a-file/cache: Not a directory");
    project.argus(&[]).exits(0).never_says("cannot write");
}
