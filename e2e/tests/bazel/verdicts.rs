//! What a user is told when a test does not pass.

use argus_e2e::{Project, Run, bazel::Server, binary};

fn junit(server: &Server, file: &str) -> String {
    server.read(&format!("testlogs/failing/tests/{file}.test.ts/test.xml"))
}

fn assert_undeclared_imports_failed(server: &Server) {
    for (file, specifier, fix) in [
        ("undeclared-file", "../cart/label", "that library to `deps`"),
        ("undeclared-package", "is-odd", "`@npm//:is-odd`"),
    ] {
        let log = server.read(&format!("testlogs/failing/tests/{file}.test.ts/test.log"));
        for text in [&format!("failing/{file}.test.ts"), specifier, fix] {
            assert!(log.contains(text), "expected {text:?} in:\n{log}");
        }
        assert!(junit(server, file).contains("<error"));
    }
}

pub(crate) fn failures_and_crashes_are_told_apart(server: &Server) {
    let endless = "//failing:tests/endless.test.ts";
    server.test(&["--test_timeout=4", endless]).exits(3).says("`size` or `timeout`");
    let memory = "--test_arg=--memory-limit=128";
    let run = server.test(&[memory, "--", "//failing:tests", &format!("-{endless}")]);
    run.exits(3).says("4 fail locally").says("tax/tax.ts:5:").says("failing/red.test.ts:8:");

    let red = junit(server, "red");
    assert_eq!(red.matches("<testcase").count(), 2, "{red}");
    assert!(red.contains("<failure") && !red.contains("<error"), "{red}");
    for (file, running) in [("crash", "exhausts the heap"), ("endless", "never ends")] {
        let xml = junit(server, file);
        assert!(xml.contains("<error") && xml.contains(running), "{xml}");
    }
    assert_undeclared_imports_failed(server);
}

pub(crate) fn all_logs_merge_into_one_report(server: &Server, project: &Project) {
    let aggregate = |folder: &str| {
        let mut command = project.command(binary("argus-aggregate"));
        Run::of(command.args(["--json", "--junit", "all.xml"]).arg(server.output(folder)))
    };
    assert_eq!(aggregate("testlogs/cart").exits(0).json()["numPassedTests"], 3);

    let report = aggregate("testlogs").exits(2).json();
    // Eleven passing targets, one of them in two shards, and five failing ones.
    assert_eq!(report["numTotalTestSuites"], 17);
    assert_eq!(report["numFailedTestSuites"], 5);
    assert!(project.read("all.xml").contains("FAILS inside a library"));
}

pub(crate) fn an_undeclared_import_fails_without_a_sandbox(server: &Server) {
    for file in ["file", "package"] {
        let bundle =
            format!("bin/failing/tests.linked/bundles/failing/undeclared-{file}.test.ts.json");
        std::fs::remove_file(server.output(&bundle)).unwrap();
    }
    let run = server.test(&[
        "--spawn_strategy=local",
        "//failing:tests/undeclared-file.test.ts",
        "//failing:tests/undeclared-package.test.ts",
    ]);
    run.exits(3).says("2 fail locally");
    assert!(run.spawns.iter().any(|it| it.mnemonic == "ArgusLink" && it.runner == "local"));
    assert_undeclared_imports_failed(server);
}

pub(crate) fn odd_names_stay_text(server: &Server, project: &Project, letter: char) {
    let names = [&format!("(tabs)/@[id] {letter}"), "-it's \"$(exit 7)\" `exit 7` %{commands}"];
    for name in names {
        project
            .write(&format!("odd/{name}.test.js"), "test('t', () => expect(1).toMatchSnapshot());");
    }
    project.write(
        "odd/BUILD.bazel",
        "load('@rules_argus//rules:defs.bzl', 'argus_test')\n\
         argus_test(name = 'tests', srcs = glob(['**/*.test.js']))",
    );
    server.run("run", &["//odd:tests_update_snapshots"]).exits(0);
    for name in names {
        let (folder, file) = name.split_once('/').unwrap_or((".", name));
        let snapshot = project.read(&format!("odd/{folder}/__snapshots__/{file}.test.js.snap"));
        assert!(snapshot.contains("`1`"));
    }
    server.test(&["//odd:tests"]).exits(0).says("2 tests pass");
}

pub(crate) fn trials_are_arguments_of_a_test(server: &Server, project: &Project) {
    project.write("trials/dice.test.js", crate::trials::DICE);
    project.write("trials/cart.test.js", crate::trials::CART);
    project.write(
        "trials/BUILD.bazel",
        "load('@rules_argus//rules:defs.bzl', 'argus_test')\n\
         argus_test(name = 'tests', srcs = glob(['*.test.js']))",
    );
    let (dice, cart) = ("//trials:tests/dice.test.js", "//trials:tests/cart.test.js");

    let output = server
        .test(&[dice, "--test_arg=--repeat=40"])
        .exits(3)
        .says("(flaky)")
        .says("each file 40 times")
        .output();
    let command = output.split("first in: bazel test ").nth(1).unwrap().lines().next().unwrap();
    server.test(&command.split(' ').collect::<Vec<_>>()).exits(3).says("is lucky");

    server.test(&[cart]).exits(0);
    server.test(&[cart, "--test_arg=--isolate-tests"]).exits(3).says("puts a pear in");
}

/// The part of `rules_js`'s contract that the rules read.
const JS_RULES: &str = r#"
JsInfo = provider(fields = ["transitive_sources", "npm_sources"])

def _impl(ctx):
    below = [dep[JsInfo].transitive_sources for dep in ctx.attr.deps]
    return [
        DefaultInfo(files = depset(ctx.files.srcs)),
        JsInfo(transitive_sources = depset(ctx.files.srcs, transitive = below), npm_sources = depset()),
    ]

js_library = rule(_impl, attrs = {"srcs": attr.label_list(allow_files = True), "deps": attr.label_list()})
"#;

pub(crate) fn a_target_of_rules_js_brings_what_it_depends_on(server: &Server, project: &Project) {
    project.write("js/rules.bzl", JS_RULES);
    project.write("js/a.js", "module.exports = require('./b');");
    project.write("js/b.js", "module.exports = 'b';");
    project.write("js/a.test.js", "test('t', () => expect(require('./a')).toBe('b'));");
    project.write(
        "js/BUILD.bazel",
        "load('@rules_argus//rules:defs.bzl', 'argus_test')\n\
         load(':rules.bzl', 'js_library')\n\
         js_library(name = 'b', srcs = ['b.js'])\n\
         js_library(name = 'a', srcs = ['a.js'], deps = [':b'])\n\
         argus_test(name = 'tests', srcs = ['a.test.js'], deps = [':a'], tags = ['manual'])",
    );
    server.test(&["//js:tests/a.test.js"]).exits(3).says("'./b'");

    let tag = "js = use_extension('@rules_argus//rules:extensions.bzl', 'js')\n\
               js.rules_js(providers = '//js:rules.bzl')\n";
    project.write("MODULE.bazel", project.read("MODULE.bazel") + tag);
    server.test(&["//js:tests/a.test.js"]).exits(0);
}
