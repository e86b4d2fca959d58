//! A project whose files run on both engines, in the package `shop`.

use argus_e2e::{Project, bazel::Server, repository};

const CONFIG: &str = "module.exports = {
  collectCoverageFrom: ['src/*.js'],
  projects: [
    { displayName: 'other', globals: { PROJECT: 'other' }, testMatch: ['**/*.other.js', '**/both.*.js'] },
    { displayName: 'own', globals: { PROJECT: 'own' }, testMatch: ['**/*.test.js'],
      globalSetup: './up.js', globalTeardown: './down.js' },
  ],
};";

/// The first two lines have sites that only one of the tests reaches.
const PRICE: &str = "\
exports.price = (n) => { if (n > 1) return n > 5 ? 'many' : 'some'; return 'one'; };
exports.names = [() => 1, function named(a = 2) { return a || (() => 3)(); }];
exports.unused = () => 0;
";

const FILES: [(&str, &str); 15] = [
    ("own.config.js", CONFIG),
    ("argus.config.json", r#"{"nodeTests": ["**/*.node.test.js"]}"#),
    ("up.js", "module.exports = () => { process.env.PORT = '80'; };"),
    ("down.js", "module.exports = () => { if (process.env.LEAK) throw new Error('a leak'); };"),
    ("src/price.js", PRICE),
    ("src/port.js", "exports.port = (given = process.env.PORT) => given || 'none';"),
    ("src/untested.js", "exports.f = () => 1;"),
    ("src/torn.js", "const = 1;"),
    (
        "price.test.js",
        "const { names, price } = require('./src/price');
         test('on Hermes', () => expect([price(1), names[0]()]).toEqual(['one', 1]));",
    ),
    (
        "both.node.test.js",
        "const { names, price } = require('./src/price');
         test('its project', () => expect([PROJECT, price(9), names[1]()]).toEqual(['own', 'many', 2]));
         test('its hook', () => expect(require('./src/port').port()).toBe('80'));",
    ),
    (
        "red/slow.js",
        "test('quick', () => {});
         test('slow', () => new Promise((resolve) => setTimeout(resolve, 500)));",
    ),
    ("red/guarded.js", "test('t', () => { try { require('jest-junit/utils/x'); } catch {} });"),
    ("red/texts/10:00.txt", "bad"),
    (
        "red/listing.js",
        "const fs = require('fs'), folder = __dirname + '/texts/';
         test('t', () => fs.readdirSync(folder).forEach((it) => fs.readFileSync(folder + it)));",
    ),
    (
        "red/label.js",
        "test('t', () => { expect('a').toMatchSnapshot(); expect('b').toMatchInlineSnapshot(); });",
    ),
];

const BUILD: &str = r#"
load("@rules_argus//rules:defs.bzl", "argus_coverage_test", "argus_jest_test", "argus_library", "argus_project", "argus_test")

argus_library(name = "sources", srcs = glob(["src/p*.js"]), data = ["own.config.js", "package.json", "up.js", "down.js"])
argus_library(name = "untested", srcs = ["src/torn.js", "src/untested.js"])
argus_project(name = "project", config = "saved.json", npm = "@shop", test_args = ["--memory-limit=512"])
argus_test(name = "hermes", srcs = ["price.test.js"], project = ":project", deps = [":sources"])

[
    argus_jest_test(
        name = name,
        srcs = srcs,
        args = ["--config=own.config.js", "--testTimeout=" + timeout],
        project = ":project",
        deps = [":sources", "@shop//:jest"],
    )
    for name, srcs, timeout in [
        ("jest", ["both.node.test.js"], "60000"),
        ("red", ["red/guarded.js", "red/listing.js"], "60000"),
        ("slow", ["red/slow.js"], "400"),
        ("label", ["red/label.js"], "60000"),
    ]
]
[
    argus_coverage_test(
        name = name,
        always = always,
        folder = "shop",
        suites = [":hermes", ":jest"],
        thresholds = json.encode(thresholds),
        deps = [":untested"],
    )
    for name, always, thresholds in [
        ("met", False, {"./src/price.js": {"functions": 60}}),
        ("missed", False, {"global": {"lines": 100}}),
        ("always", True, {"global": {"functions": 100}, "./src/u*.js": {"lines": 1}}),
    ]
]
"#;

const FLAGS: [&str; 3] = ["--config=own.config.js", "--selectProjects", "own"];

pub(crate) fn both_engines_are_full_citizens(server: &Server, module: &Project) {
    let alone = install(module);
    each_file_has_its_verdict_and_its_report(server);
    only_the_update_target_writes(server, module);
    coverage_is_the_standalone_one(server, &alone);
    thresholds_are_a_gate(server, &alone);
}

/// Gives the same project outside the module, for `argus`.
fn install(module: &Project) -> Project {
    let pinned =
        |name| std::fs::read_to_string(repository().join("fixtures/mixed-suite").join(name));
    let manifests = ["package.json", "package-lock.json"].map(|name| (name, pinned(name).unwrap()));
    let mut files = Vec::from(FILES);
    files.extend(manifests.iter().map(|(name, text)| (*name, text.as_str())));
    let alone = Project::with_files(&files).with_packages();
    let saved = alone.argus(&["--showConfig", FLAGS[0]]).exits(0).json()[1].to_string();
    files.extend([("saved.json", saved.as_str()), ("BUILD.bazel", BUILD)]);
    for (name, text) in files {
        module.write(&format!("shop/{name}"), text);
    }
    let tag =
        "npm.lock(name = 'shop', lockfile = '//shop:package-lock.json')\nuse_repo(npm, 'shop')\n";
    module.write("MODULE.bazel", module.read("MODULE.bazel") + tag);
    alone
}

fn each_file_has_its_verdict_and_its_report(server: &Server) {
    let run = server.test(&["//shop:jest", "//shop:red", "//shop:slow", "//shop:missed"]);
    run.exits(3)
        .says("2 tests pass")
        .says("node_modules/jest-junit is installed")
        .says("10:00.txt");
    assert!(run.executed("ArgusMeasure").is_empty());
    let xml = |test: &str| server.read(&format!("testlogs/shop/{test}/test.xml"));
    assert!(xml("jest/both.node.test.js").contains("its hook"));
    assert!(xml("slow/red/slow.js").contains("Exceeded timeout of 400 ms"));

    server.test(&["//shop:slow", "--test_filter=quick"]).exits(0);
    server.test(&["//shop:jest", "--test_env=LEAK=1"]).exits(3).says("a leak");
}

fn only_the_update_target_writes(server: &Server, module: &Project) {
    let (test, snapshot) = ("shop/red/label.js", "shop/red/__snapshots__/label.js.snap");
    let update = "//shop:label_update_snapshots";
    server.test(&["//shop:label", "--test_arg=-u"]).exits(3).says(update).never_says("written");

    server.run("run", &[update]).exits(0);
    assert!(module.read(test).contains("toMatchInlineSnapshot(`\"b\"`)"));
    assert!(module.read(snapshot).contains("exports[`t 1`] = `\"a\"`;"));

    module.edit(test, "expect('a').toMatchSnapshot();", "");
    server.test(&["//shop:label"]).exits(3).says("Obsolete snapshots fail the run");
    server.run("run", &[update]).exits(0);
    assert!(!module.path(snapshot).exists());
}

fn coverage_is_the_standalone_one(server: &Server, alone: &Project) {
    let targets = ["--combined_report=lcov", "//shop:hermes", "//shop:jest", "//shop:met"];
    server.run("coverage", &targets).exits(0).says("src/torn.js, which does not compile");
    alone.argus(&[&["--coverage"], &FLAGS[..]].concat()).exits(0);
    let standalone = alone.read("coverage/lcov.info").replace("SF:", "SF:shop/");
    assert_eq!(server.read("out/_coverage/_coverage_report.dat"), standalone);
    assert!(standalone.contains("SF:shop/src/untested.js"));
}

fn thresholds_are_a_gate(server: &Server, alone: &Project) {
    server.run("coverage", &["//shop:missed"]).exits(3).says("of lines are covered");

    let thresholds =
        r#"--coverageThreshold={"global": {"functions": 100}, "./src/u*.js": {"lines": 1}}"#;
    let standalone = alone.argus(&[&["--coverage", thresholds], &FLAGS[..]].concat());
    let misses = |text: String| -> Vec<_> {
        text.lines().filter(|line| line.contains("not met")).map(String::from).collect()
    };
    let expected = misses(standalone.exits(1).output());
    assert_eq!(expected.len(), 2);
    assert_eq!(misses(server.test(&["//shop:always"]).exits(3).output()), expected);
}
