//! What an import resolves to, on the disk layouts that package managers and people make.

mod custom_resolver;
mod metro;
mod search_paths;

use std::os::unix::fs::symlink;

use argus_e2e::Project;

/// A test file that passes only if each specifier's `where` export is as given.
fn expecting(cases: &[(&str, &str)]) -> String {
    let case = |(specifier, place): &(&str, &str)| {
        format!("test('{specifier}', () => expect(require('{specifier}').where).toBe('{place}'));")
    };
    cases.iter().map(case).collect::<Vec<_>>().join("\n")
}

fn write_places(project: &Project, names: &[&str]) {
    for name in names {
        project.write(name, format!("exports.where = '{name}';"));
    }
}

#[test]
fn packages_resolve_by_exports_conditions_and_main() {
    let project = Project::with_files(&[
        (
            "node_modules/dual/package.json",
            r#"{"exports": {".": {"import": "./esm.js", "require": "./cjs.js"}, "./in/*": "./lib/*.js"}}"#,
        ),
        ("node_modules/esm-only/package.json", r#"{"exports": {"import": "./esm.js"}}"#),
        ("node_modules/plain/package.json", "\u{feff}{\"main\": \"lib\"}\r\n"),
        ("package.json", r##"{"imports": {"#own": "./src/own.js"}}"##),
    ]);
    let cases = [
        ("dual", "node_modules/dual/cjs.js"),
        ("dual/in/a", "node_modules/dual/lib/a.js"),
        ("esm-only", "node_modules/esm-only/esm.js"),
        ("plain", "node_modules/plain/lib/index.js"),
        ("./src/app-events", "node_modules/events/index.js"),
        ("#own", "src/own.js"),
        ("./src/typed.js", "src/typed.ts"),
    ];
    write_places(&project, &cases.map(|(_, place)| place));
    write_places(&project, &["node_modules/dual/esm.js"]);
    // A test itself would get Node's `events`.
    project.write("src/app-events.js", "module.exports = require('events');");
    project.write("a.test.js", expecting(&cases));
    project.argus(&[]).exits(0).says("7 passed");

    project.write("a.test.js", expecting(&[("dual/esm.js", "node_modules/dual/esm.js")]));
    project
        .argus(&[])
        .exits(1)
        .says("Cannot find module 'dual/esm.js' from 'a.test.js'")
        .says("is not exported");
}

#[test]
fn a_pnpm_link_and_a_workspace_link_lead_to_one_real_module() {
    let store = "node_modules/.pnpm";
    let project = Project::with_files(&[
        (
            &format!("{store}/outer@1/node_modules/outer/index.js"),
            "exports.where = require('inner').where;",
        ),
        (
            "b.test.js",
            "test('same', () => expect(require('@own/ui')).toBe(require('./packages/ui')));",
        ),
    ]);
    let inner = format!("{store}/inner@2/node_modules/inner/index.js");
    write_places(&project, &[&inner, "packages/ui/index.js", "node_modules/@own/other.js"]);
    let link = |target: &str, name: &str| symlink(target, project.path(name)).unwrap();
    link(".pnpm/outer@1/node_modules/outer", "node_modules/outer");
    link("../../inner@2/node_modules/inner", &format!("{store}/outer@1/node_modules/inner"));
    link("../../packages/ui", "node_modules/@own/ui");
    link("loop", "loop");
    project
        .write("a.test.js", expecting(&[("outer", &inner), ("@own/ui", "packages/ui/index.js")]));
    project.argus(&[]).exits(0).says("3 passed");

    project.write("a.test.js", expecting(&[("inner", &inner), ("./loop/x", "")]));
    project.argus(&[]).exits(1).says("Cannot find module 'inner'").says("module './loop/x'");
}

#[test]
fn tsconfig_paths_hold_however_the_file_was_saved() {
    let project = Project::with_files(&[
        ("tsconfig.json", "\u{feff}// Ours\r\n{\"extends\": \"./base.json\", /* none */ }\r\n"),
        ("base.json", r#"{"compilerOptions": {"paths": {"~/*": ["./one/*",],},}}"#),
        ("a.test.ts", &expecting(&[("~/a", "one/a.ts")])),
    ]);
    write_places(&project, &["one/a.ts", "two/a.ts"]);
    project.argus(&[]).exits(0);

    project.edit("base.json", "one", "two");
    project.argus(&[]).exits(1).says("two/a.ts");

    project.write("base.json", "{ nonsense");
    project.argus(&[]).exits(1).says("base.json");
}

#[test]
fn odd_paths_and_odd_bytes_give_the_same_result_as_clean_ones() {
    let project = Project::with_files(&[
        (
            "app/[id]/(tabs)/café #1.ts",
            "\u{feff}#!/usr/bin/env node\r\nexport const n = 1;\r\n//# sourceURL=x.js",
        ),
        ("app/data.json", "\u{feff}{\"__proto__\": \"own\", \"text\": \"\u{2028}\"}\r\n"),
        (
            "app/[id]/ä b.test.ts",
            "import { n } from './(tabs)/café #1';\r\nimport data from '../data.json';\r\n\
             test('reads', () => expect([n, Object.keys(data)]).toEqual([1, ['__proto__', 'text']]));\r\n\
             test('fails', () => expect('é').toBe(n));\r\n",
        ),
    ]);
    project.argus(&[]).exits(1).says("1 failed, 1 passed").says("app/[id]/ä b.test.ts:4:33");
}

#[test]
fn a_module_that_cannot_be_read_fails_only_the_files_that_load_it() {
    let project = Project::with_files(&[
        ("broken.ts", "export const a = 1;\nexport const b = ;\n"),
        ("broken.json", "{\n  \"a\": }"),
        ("style.css", ".a { color: red }"),
        ("lazy.test.js", "test('never loads it', () => { if (false) require('./broken'); });"),
        ("syntax.test.js", "require('./broken.ts');"),
        ("json.test.js", "require('./broken.json');"),
        ("css.test.js", "require('./style.css');"),
        ("latin.test.js", "require('./latin');"),
    ]);
    project.write("latin.js", b"// caf\xe9\n");
    project
        .argus(&[])
        .exits(2)
        .says("4 failed, 1 passed")
        .says("broken.ts:2:18")
        .says("export const b = ;")
        .says("broken.json:2:8")
        .says("map it to a stub with moduleNameMapper")
        .says("latin.js is not UTF-8 text");
}

#[test]
fn a_missing_setup_file_stops_the_run() {
    let project = Project::with_files(&[
        ("package.json", r#"{"jest": {"setupFiles": ["./gone.js"]}}"#),
        ("a.test.js", "test('a', () => {});"),
    ]);
    project.argus(&[]).exits(2).says("setupFiles").says("gone.js");
}

#[test]
fn a_manifest_that_does_not_parse_is_named() {
    let project = Project::with_files(&[
        ("package.json", r#"{"jest": {"moduleNameMapper": {"^alias$": "broken"}}}"#),
        ("node_modules/broken/package.json", r#"{"main": "#),
        ("lib/package.json", "{,}"),
    ]);
    write_places(&project, &["node_modules/broken/index.js", "lib/index.js"]);
    let broken = "node_modules/broken/package.json";
    for (specifier, manifest) in
        [("broken", broken), ("alias", broken), ("./lib", "lib/package.json")]
    {
        project.write("a.test.js", expecting(&[(specifier, "")]));
        project.argus(&[]).exits(1).says(&format!("{manifest} is not valid JSON"));
    }
}
