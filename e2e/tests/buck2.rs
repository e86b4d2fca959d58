//! The Buck2 rules, evaluated by Buck2's Starlark interpreter. Each command that they emit really
//! runs, in a folder that holds only its declared inputs and with none of Bazel's variables.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use argus_e2e::{Project, Run, binary, repository, tool_cache, vms};
use serde::Deserialize;
use tempfile::TempDir;

const TARGETS: &str = r#"
in_package("tools")
argus_toolchain(
    name = "argus",
    bundle = "argus-bundle",
    engine = "legacy",
    hermes = "hermes",
    runtime = "runtime",
    test = "argus-test",
)

in_package("tax")
argus_library(name = "tax", srcs = ["tax.ts"], package_name = "@shop/tax")

in_package("cart", files = ["__snapshots__/green.test.ts.snap"])
argus_library(name = "cart", srcs = ["cart.ts"], packages = {"ten": "ten.tgz"}, deps = ["//tax:tax"])
argus_test(
    name = "tests",
    srcs = ["green.test.ts", "[id] é,$a.test.ts", "undeclared.test.ts"],
    config = "argus.json",
    deps = [":cart"],
    env = {"PRICE": "50"},
)

plan_tests("//cart:tests")
"#;

const SOURCES: [(&str, &str); 10] = [
    ("BUCK", TARGETS),
    ("tax/tax.ts", "export const withTax = (cents: number) => cents * 1.2;"),
    ("tax/hidden.ts", "export {};"),
    ("package/index.js", "module.exports = 10;"),
    (
        "cart/cart.ts",
        "import { withTax } from '@shop/tax/tax'; import ten from 'ten';
         export const total = (cents: number) => withTax(cents) + ten;",
    ),
    ("cart/argus.json", r#"{"format":"argus-config","version":1,"runtime":{"globals":{"N":2}}}"#),
    (
        "cart/green.test.ts",
        "import { total } from './cart';
         test('total', () => expect(total(N * Number(process.env.PRICE))).toMatchSnapshot());",
    ),
    (
        "cart/__snapshots__/green.test.ts.snap",
        "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`total 1`] = `130`;\n",
    ),
    ("cart/[id] é,$a.test.ts", "test('FAILS', () => expect(1).toBe(2));"),
    ("cart/undeclared.test.ts", "import '../tax/hidden'; test('t', () => {});"),
];

#[derive(Deserialize)]
struct Plan {
    actions: Vec<Action>,
    tests: Vec<Spawn>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Action {
    Write { path: String, text: String },
    Run(Spawn),
}

#[derive(Deserialize)]
struct Spawn {
    argv: Vec<String>,
    inputs: Vec<String>,
    outputs: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
}

fn interpreter() -> PathBuf {
    let target = tool_cache().join("buck2-analysis");
    let mut cargo = Command::new("cargo");
    cargo.current_dir(repository().join("e2e/buck2"));
    Run::of(cargo.args(["build", "--locked", "--target-dir"]).arg(&target)).exits(0);
    target.join("debug/buck2-analysis")
}

fn link(original: &Path, path: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    if !path.exists() {
        symlink(original, path).unwrap();
    }
}

fn execute(project: &Project, spawn: &Spawn) -> Run {
    let sandbox = TempDir::new().unwrap();
    for input in &spawn.inputs {
        link(&project.path(input), &sandbox.path().join(input));
    }
    let mut command = Command::new(sandbox.path().join(&spawn.argv[0]));
    command.args(&spawn.argv[1..]).current_dir(&sandbox).env_clear().envs(&spawn.env);
    let run = Run::of(&mut command);
    for output in &spawn.outputs {
        run.exits(0);
        project.write(output, fs::read(sandbox.path().join(output)).unwrap());
    }
    run
}

#[test]
fn the_commands_of_the_rules_give_true_verdicts() {
    let project = Project::with_files(&SOURCES);
    for tool in ["argus-bundle", "argus-test"] {
        link(&binary(tool), &project.path("tools").join(tool));
    }
    link(&vms()[0].path, &project.path("tools/hermes"));
    Run::of(project.command("tar").args(["-czf", "cart/ten.tgz", "package"])).exits(0);
    let mut provision = project.command(binary("argus-provision"));
    Run::of(provision.args(["--runtime-output", "tools/runtime"])).exits(0);

    let files = ["e2e/buck2/host.star", "rules/buck2/defs.bzl"].map(|it| repository().join(it));
    let analysis = Run::of(project.command(interpreter()).args(files).arg("BUCK"));
    let plan: Plan = serde_json::from_value(analysis.exits(0).json()).unwrap();
    for action in &plan.actions {
        match action {
            Action::Write { path, text } => project.write(path, text),
            Action::Run(spawn) => drop(execute(&project, spawn)),
        }
    }

    let [green, red, undeclared] = &plan.tests[..] else { panic!("expected a test for each file") };
    execute(&project, green).exits(0).says("1 passed");
    execute(&project, red).exits(1).says("cart/[id] é,$a.test.ts:1:");
    execute(&project, undeclared).exits(2).says("'../tax/hidden' from 'cart/undeclared.test.ts'");
}
