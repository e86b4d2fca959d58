//! A pass depends on the functions that it ran, and on all that it could observe of the others.

use argus_e2e::{Project, vms};

use crate::result_cache::cached;

const SHOP: &str = "
export function tax(net) {
  return net * 2;
}
export const label = (price, sign = '$') => sign + price;
export class Till {
  get total() { return 3; }
  async ring(prices) { return prices.map((price) => price + 1); }
}
export function fail() { throw new Error('no'); }
export function log() { console.log('rung'); }
";

const TESTS: [(&str, &str); 8] = [
    ("tax", "expect(shop.tax(1)).toBeGreaterThan(0)"),
    ("label", "expect(shop.label(1)).toContain('1')"),
    ("total", "expect(new shop.Till().total).toBeGreaterThan(0)"),
    ("ring", "expect(await new shop.Till().ring([1])).toHaveLength(1)"),
    ("idle", "expect(await new shop.Till().ring([])).toEqual([])"),
    ("shape", "expect([shop.tax.name, shop.tax.length]).toEqual(['tax', 1])"),
    (
        "stack",
        "try { shop.fail(); } catch (error) { expect(error.stack).toContain('shop.js:10'); }",
    ),
    ("log", "shop.log()"),
];

/// These two hold positions in the module, which any edit can move.
const POSITIONAL: [&str; 2] = ["log", "stack"];

fn shop() -> Project {
    let project = Project::with_files(&[("shop.js", SHOP)]);
    for (name, body) in TESTS {
        let text = format!("import * as shop from './shop'; test('t', async () => {{ {body} }});");
        project.write(&format!("{name}.test.js"), text);
    }
    project
}

fn ran(run: &argus_e2e::Run) -> Vec<&'static str> {
    let cached = cached(run);
    let names = TESTS.iter().map(|(name, _)| *name);
    let mut ran: Vec<_> =
        names.filter(|name| !cached.contains(&format!("{name}.test.js"))).collect();
    ran.sort_unstable();
    ran
}

#[test]
fn an_edit_inside_a_function_reruns_the_files_that_ran_it() {
    let edits: [(&str, &str, &[&str]); 6] = [
        ("net * 2", "[net].map((it) => it * 3)[0]", &["tax"]),
        ("sign + price", "price + sign", &["label"]),
        ("return 3", "return 4", &["total"]),
        ("price + 1", "price + 2", &["ring"]),
        ("prices.map", "prices.slice().map", &["idle", "ring"]),
        ("export class", "/* A comment. */ export class", &[]),
    ];
    for vm in vms() {
        let project = shop();
        project.argus_on(vm, &[]).exits(0);
        for (from, to, expected) in edits {
            project.edit("shop.js", from, to);
            let mut expected = [expected, &POSITIONAL].concat();
            expected.sort_unstable();
            assert_eq!(
                ran(project.argus_on(vm, &["--json"]).exits(0)),
                expected,
                "{to} on {}",
                vm.engine
            );
        }
    }
}

#[test]
fn what_shows_of_a_function_that_did_not_run_counts() {
    let edits = [
        ("tax(net)", "tax(net, rate)", "shape.test.js"),
        ("function tax(net) {", "const tax = function other(net) {", "shape.test.js"),
        ("  return net * 2;", "\n  return net * 2;", "stack.test.js"),
        ("net * 2", "net *", "label.test.js"),
        ("export class", "throw new Error('top'); export class", "label.test.js"),
    ];
    for vm in vms() {
        for (from, to, file) in edits {
            let project = shop();
            project.argus_on(vm, &[]).exits(0);
            project.edit("shop.js", from, to);
            project.argus_on(vm, &[file]).never_says("cached").says("FAIL");
        }
    }
}

#[test]
fn a_function_that_only_hermes_refuses_fails_the_files_that_load_it() {
    for vm in vms() {
        let project = shop();
        project.argus_on(vm, &[]).exits(0);
        project.edit("shop.js", "net * 2", "/[z-a]/");
        project.argus_on(vm, &["label", "--explain"]).exits(2).says("Hermes refuses shop.js");
    }
}

#[test]
fn a_function_that_a_shared_setup_ran_counts_for_every_file() {
    for vm in vms() {
        let project = shop();
        project.write("package.json", r#"{"jest": {"setupFiles": ["./setup.js"]}}"#);
        project.write("setup.js", "require('./shop').tax(1);");
        project.argus_on(vm, &["-i"]).exits(0);
        project.edit("shop.js", "net * 2", "net * 3");
        assert_eq!(ran(project.argus_on(vm, &["-i", "--json"]).exits(0)).len(), TESTS.len());
    }
}

#[test]
fn coverage_is_that_of_a_fresh_run() {
    let project = shop();
    let lcov = |arguments: &[&str]| {
        let run = project.argus(
            &[&["--json", "--coverage", "--coverageReporters=lcovonly"], arguments].concat(),
        );
        (ran(run.exits(0)), project.read("coverage/lcov.info"))
    };
    lcov(&[]);

    project.edit("shop.js", "sign + price", "\n\nprice + sign");
    project.edit("stack.test.js", ":10", ":12");
    let (ran, reused) = lcov(&[]);
    assert_eq!(ran, ["label", "log", "stack"]);
    assert_eq!(reused, lcov(&["--rerun"]).1);

    project.edit("shop.js", "return 3", "if (this.isOpen) return 4; return 3");
    assert_eq!(lcov(&[]).1, lcov(&["--rerun"]).1);
}

#[test]
fn a_function_whose_source_hermes_keeps_counts_though_it_did_not_run() {
    let project = Project::with_files(&[
        ("shown.js", "exports.shown = function () { 'show source'; return 'one'; };"),
        (
            "a.test.js",
            "test('t', () => expect(`${require('./shown').shown}`).not.toContain('two'));",
        ),
    ]);
    project.argus(&[]).exits(0);
    project.edit("shown.js", "one", "two");
    project.argus(&[]).exits(1);
}
