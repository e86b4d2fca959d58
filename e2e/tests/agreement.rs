//! What two languages, or Argus and Jest, must both know is the same in each.

use std::{collections::BTreeSet, fs};

use argus_core::{glob::Globs, roles::NODE_GLOBALS};
use argus_e2e::{Project, Run, repository};
use serde_json::{Value, json};

fn framework_source(name: &str) -> String {
    fs::read_to_string(repository().join("framework-js/src").join(name)).unwrap()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn the_compiler_and_the_framework_know_the_same_globals_of_node() {
    let source = framework_source("node/globals.ts");
    let table = between(&source, "export const NODE_GLOBALS = {", "\n};");
    // The first text in each call names a module, and the others name globals.
    let calls = table.split("...").skip(1);
    let mut provided: BTreeSet<_> =
        calls.flat_map(|call| call.split('\'').skip(3).step_by(2)).collect();
    provided.extend(["WebAssembly", "fetch", "process"]);
    assert_eq!(provided, NODE_GLOBALS.iter().copied().collect());
}

#[test]
fn the_list_of_nodes_modules_names_each_one_that_the_bundler_finds() {
    let source = framework_source("node/module.ts");
    let listed: Vec<_> = between(&source, "builtinModules = `", "`").split_whitespace().collect();
    for entry in fs::read_dir(repository().join("framework-js/src/node")).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(".ts") else { continue };
        let is_private = name == "globals" || name.starts_with('_');
        assert_eq!(listed.contains(&name), !is_private, "{name}");
    }
}

#[test]
fn globs_match_what_they_match_in_jest() {
    let lists: &[&[&str]] = &[
        &["**/*.js"],
        &["src/**"],
        &["src/*"],
        &["src/**/*.{ts,tsx}"],
        &["**/__tests__/**/*.[jt]s?(x)"],
        &["**/?(*.)+(spec|test).[jt]s?(x)"],
        &["**/*.@(test|spec).*"],
        &["src/!(a).ts"],
        &["src/**/!(*.test).ts"],
        &["src/[a-c].ts"],
        &["src/[^a].ts"],
        &["src/[!a].ts"],
        &["**/*(?<!.(d|test)).(?:ts|js)"],
        &["**/*(?<=.spec).jsx"],
        &["src/(?!deep|__tests__)*/*"],
        &["src/(?=a)*.ts"],
        &["src/?.ts"],
        &["{src,lib}/**/index.*"],
        &["**/*(a|b).ts"],
        &["!**/*.d.ts"],
        &["src/**", "!**/__tests__/**"],
        &["src/**", "!src/deep/**", "src/deep/index.tsx"],
    ];
    let names: Vec<_> = "a.js .hidden/a.js lib/index.js lib/test.js src/a.ts src/b.ts src/ab.ts \
        src/a.d.ts src/a.test.ts src/.a.ts src/deep/index.tsx src/deep/c.spec.jsx src/deep/c.ts \
        src/__tests__/a.js src/__tests__/deep/b.tsx src/(tabs)/[id].tsx src/é.ts"
        .split_whitespace()
        .collect();
    let script = "const [lists, names] = JSON.parse(process.argv[1]);
        const { globsToMatcher } = require('jest-util');
        console.log(JSON.stringify(lists.map((list) => names.filter(globsToMatcher(list)))));";
    let project = Project::fixture("jest-parity").with_packages();
    let mut node = project.command("node");
    let in_jest = Run::of(node.args(["--eval", script, &json!([lists, names]).to_string()])).json();

    for (index, list) in lists.iter().enumerate() {
        let list: Vec<_> = list.iter().map(ToString::to_string).collect();
        let globs = Globs::new(&list, "").unwrap();
        let matched: Vec<_> = names.iter().filter(|name| globs.is_match(name)).collect();
        assert_eq!(json!(matched), in_jest[index], "{list:?}");
    }
}

const BRANCHES: &str = "export class Basket {
  items = [];
  add(item, count = 1) {
    if (count <= 0) return;
    else if (count > 9) throw new Error('too many');
    this.items.push({ price: item?.price ?? 0, count });
  }
  get isEmpty() { return this.items.length === 0; }
}
export const label = ({ kind = 'plain' }) => {
  switch (kind) {
    case 'plain':
    case 'simple': return 'a';
    default: return (kind && kind.length) || 'b';
  }
};
export async function total(basket) {
  return basket.items.reduce((sum, item) => sum + (item.count > 1 ? item.price * 2 : item.price), 0);
}
export function unused() {}";

#[test]
fn each_measure_of_coverage_is_jests() {
    let project = Project::fixture("jest-parity").with_packages();
    project.write("src/basket.js", BRANCHES);
    project.write(
        "tests/basket.test.js",
        "import { Basket, label, total } from '../src/basket';
         test('t', async () => {
           const basket = new Basket();
           basket.add({ price: 2 });
           basket.add(null, 0);
           expect([label({}), await total(basket)]).toEqual(['a', 2]);
         });",
    );
    let flags = ["basket.test", "--coverage", "--coverageReporters=json-summary"];
    let measured = || {
        let summary = project.read("coverage/coverage-summary.json");
        fs::remove_dir_all(project.path("coverage")).unwrap();
        let summary: Value = serde_json::from_str(&summary).unwrap();
        let mut files = summary.as_object().unwrap().iter();
        let (_, file) = files.find(|(name, _)| name.ends_with("src/basket.js")).unwrap();
        ["statements", "branches", "functions", "lines"].map(|measure| {
            (measure, file[measure]["covered"].clone(), file[measure]["total"].clone())
        })
    };
    project.jest(&flags).exits(0);
    let in_jest = measured();
    project.argus(&flags).exits(0);
    assert_eq!(measured(), in_jest);
}
