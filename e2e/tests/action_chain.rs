//! The four action binaries, chained by hand, give the report and the exit code of `argus`.

use argus_e2e::{Project, Run, binary};
use serde_json::Value;

const SCRIPT: &str = r#"
set -eu
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
argus-provision --output "$out/vm.json" --runtime-output "$out/runtime"
engine=$(sed 's/.*"engine":"\([a-z0-9]*\)".*/\1/' "$out/vm.json")

bundles=()
for test in "$@"; do bundles+=(--test "$test" --bundle-output "$out/$test.bundle"); done
argus-bundle link --root . --runtime "$out/runtime" --engine "$engine" \
  --prelude-output "$out/prelude.js" --map-output "$out/prelude.map" "${bundles[@]}"
argus-bundle compile --vm "$out/vm.json" --source "$out/prelude.js" --output "$out/prelude.hbc"

results=()
for test in "$@"; do
  argus-run-one --vm "$out/vm.json" --prelude "$out/prelude.hbc" --prelude-map "$out/prelude.map" \
    --bundle "$out/$test.bundle" --output "$out/$test.json"
  results+=("$out/$test.json")
done
argus-aggregate --json "${results[@]}"
"#;

fn chain(project: &Project, script: &str, tests: &[&str]) -> Run {
    let folders = [binary("argus").parent().unwrap().to_owned()];
    let inherited = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&inherited)));
    let mut bash = project.command("bash");
    Run::of(bash.env("PATH", path.unwrap()).args(["-c", script, "chain"]).args(tests))
}

/// Everything but times, and the root that only `argus` knows.
fn comparable(project: &Project, run: &Run) -> (Option<i32>, String, Value) {
    fn drop_times(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(drop_times),
            Value::Object(fields) => {
                fields.retain(|key, _| !key.ends_with("Time") && !key.starts_with("duration"));
                fields.values_mut().for_each(drop_times);
            }
            _ => {}
        }
    }
    let root = format!("{}/", project.root().display());
    let mut json = serde_json::from_str(&run.stdout.replace(&root, "")).expect(&run.stderr);
    drop_times(&mut json);
    let lines = run.stderr.lines().filter(|line| !line.starts_with("Time:"));
    let untimed = lines.map(|line| match line.rsplit_once(" (") {
        Some((start, end)) if end.ends_with(" s)") || end.ends_with(" ms)") => start,
        _ => line,
    });
    (run.code, untimed.collect::<Vec<_>>().join("\n"), json)
}

#[test]
fn the_chain_and_the_command_agree() {
    let project = Project::with_files(&[
        ("a.test.ts", "import { n } from './n';\ntest('logs', () => console.log(n as number));"),
        ("b.test.ts", "import { n } from './n';\ntest('fails', () => expect([n]).toEqual([2]));"),
        ("c.test.ts", "import './missing';\ntest('never runs', () => {});"),
        ("n.ts", "export const n = 1;"),
    ]);
    // The first run may download the VM, and would name another source than the second.
    project.argus(&["a.test.ts"]).exits(0);

    let tests = ["a.test.ts", "b.test.ts", "c.test.ts"];
    for (code, tests) in [(0, &tests[..1]), (1, &tests[..2]), (2, &tests[..])] {
        let chained = chain(&project, SCRIPT, tests);
        let direct = project.argus(&[&["--json", "--ci", "--rerun"], tests].concat());
        assert_eq!(comparable(&project, chained.exits(code)), comparable(&project, &direct));
    }
}

#[test]
fn a_sealed_program_does_not_pass_without_its_live_environment() {
    let vetoes = "module.exports = class extends require('jest-environment-node') {
        handleTestEvent() { throw Error('vetoed'); } };";
    let project = Project::with_files(&[
        ("jest.config.json", r#"{"testEnvironment": "./environment.js"}"#),
        ("environment.js", vetoes),
        ("a.test.js", "test('t', () => {});"),
    ]);
    project.write("saved.json", &project.argus(&["--showConfig"]).exits(0).stdout);

    let script = SCRIPT.replace("link ", "link --config saved.json ");

    chain(&project, &script, &["a.test.js"]).exits(2).says("runs for each file");
}
