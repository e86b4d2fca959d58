//! Generated module graphs must do under Argus what they do as native ES modules on Node.
//!
//! `SEMANTICS_SEEDS=first..last` runs other seeds. `SEMANTICS_KEEP=dir` keeps the project there.

mod generator;
mod templates;

use std::{fmt::Write, ops::Range, process::Command};

use argus_e2e::{Project, Run, vms};

use self::generator::Generator;

const OBSERVE: &str = "
module.exports = async function observe(load) {
  const trace = [];
  const closures = [];
  globalThis.log = (...values) => void trace.push(JSON.stringify(values));
  globalThis.later = (closure) => void closures.push(closure);
  log(await (await load()).run0());
  for (const closure of closures.slice()) log(closure());
  return trace;
};";

const ON_NODE: &str = "
const [first, last] = process.argv.slice(2).map(Number);
(async () => {
  for (let seed = first; seed < last; seed++) {
    const trace = await require('./observe.js')(() => import(`./${seed}/m0.mjs`));
    require('fs').writeFileSync(`${seed}/trace.json`, JSON.stringify(trace));
  }
})();";

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("SEMANTICS_SEEDS") else { return 0..16 };
    let (first, last) = range.split_once("..").expect("SEMANTICS_SEEDS is first..last");
    first.parse().unwrap()..last.parse().unwrap()
}

fn test_of(title: &str, program: u64, trace: u64) -> String {
    format!(
        "test('{title}', async () => {{\n  \
           const trace = await require('./observe.js')(() => import('./{program}/m0.mjs'));\n  \
           expect(trace).toEqual(require('./{trace}/trace.json'));\n}});\n"
    )
}

#[test]
fn generated_programs_behave_as_on_node() {
    let seeds = seeds();
    let project = Project::with_files(&[("observe.js", OBSERVE), ("on-node.js", ON_NODE)]);
    let mut tests = String::new();
    for seed in seeds.clone() {
        for (name, text) in Generator::new(seed).graph() {
            project.write(&format!("{seed}/{name}"), text);
        }
        write!(tests, "{}", test_of(&format!("seed {seed}"), seed, seed)).unwrap();
    }
    project.write("graphs.test.js", tests);
    project.write("control.test.js", test_of("another trace", seeds.start, seeds.start + 1));
    let bounds = [seeds.start.to_string(), seeds.end.to_string()];
    let node = Run::of(project.command("node").arg("on-node.js").args(bounds));
    if let Ok(copy) = std::env::var("SEMANTICS_KEEP") {
        Run::of(Command::new("cp").arg("-R").arg(project.root()).arg(copy)).exits(0);
    }
    node.exits(0);

    for vm in vms() {
        // Counting must not change what the code does.
        for flags in [&["--json"][..], &["--json", "--coverage"]] {
            let run = project.argus_on(vm, flags);
            let report = run.json();
            let label = format!("{} {flags:?}:\n{}", vm.engine, run.stderr);
            assert_eq!(report["numPassedTests"], seeds.end - seeds.start, "{label}");
            assert_eq!(report["numFailedTests"], 1, "{label}");
        }
    }
}
