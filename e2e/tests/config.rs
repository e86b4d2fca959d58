//! Configs that take the project's own tools: Node, TypeScript and Babel.

use argus_e2e::{Project, Run, binary, repository, vms};

/// A project with the packages of the parity fixture, and none of its files.
fn with_tools(files: &[(&str, &str)]) -> Project {
    let project = Project::with_files(files);
    for name in ["package.json", "package-lock.json"] {
        project.write(
            name,
            std::fs::read(repository().join("fixtures/jest-parity").join(name)).unwrap(),
        );
    }
    let project = project.with_packages();
    project.write("package.json", "{}");
    project
}

fn without_node(project: &Project, arguments: &[&str]) -> Run {
    let mut command = project.command(binary("argus"));
    Run::of(command.env("PATH", "").arg("--hermes").arg(&vms()[0].path).args(arguments))
}

#[test]
fn only_a_config_in_javascript_needs_node() {
    let project = Project::with_files(&[
        ("jest.config.js", "module.exports = { globals: { ANSWER: 42 } }"),
        ("a.test.js", "test('global', () => expect(ANSWER).toBe(42))"),
    ]);
    without_node(&project, &[]).exits(2).says("reading jest.config.js needs Node");
    without_node(&project, &["-c", r#"{"globals": {"ANSWER": 41}}"#]).exits(1);

    project.write("portable.json", &project.argus(&["--showConfig"]).exits(0).stdout);
    without_node(&project, &["-c", "portable.json"]).exits(0);
}

#[test]
fn a_config_follows_the_variables_that_it_reads() {
    let config = "require('fs').appendFileSync('runs', 'x');
        process.env.GREETING = 'hello';
        module.exports = { globals: { ANSWER: process.env.ANSWER } }";
    let test =
        "test('reads', () => expect([ANSWER, process.env.GREETING]).toEqual(['42', 'hello']))";
    let project = Project::with_files(&[("jest.config.js", config), ("a.test.js", test)]);
    let run = |answer, other| {
        Run::of(project.command(binary("argus")).envs([("ANSWER", answer), ("OTHER", other)]))
    };
    run("42", "a").exits(0);
    run("41", "a").exits(1);
    let runs = project.read("runs");
    run("41", "b").exits(1);
    assert_eq!(project.read("runs"), runs);
}

#[test]
fn a_transformer_of_the_projects_own_serves_text_and_binary_files() {
    let transformer = "exports.process = (text, file) => ({
        code: `module.exports = ${JSON.stringify([require('path').basename(file), text])}`,
    })";
    let test = "test('text', () => expect(require('./a.txt')).toEqual(['a.txt', 'it\\'s']));
        test('binary', () => expect(require('./b.png')[0]).toBe('b.png'));";
    let project = Project::with_files(&[
        ("jest.config.json", r#"{"transform": {"\\.(txt|png)$": "<rootDir>/files.js"}}"#),
        ("files.js", transformer),
        ("a.txt", "it's"),
        ("a.test.js", test),
    ]);
    project.write("b.png", b"\x89PNG");
    project.argus(&[]).exits(0);
    project.write("a.txt", "other");
    project.argus(&[]).exits(1);
}

#[test]
fn a_test_behind_a_link_runs_once_and_imports_from_where_it_really_is() {
    let test = "test('imports', () => expect(require('../value')).toBe(1))";
    let project = Project::with_files(&[
        ("../shared [é]/tests/a.test.js", test),
        ("../shared [é]/value.js", "module.exports = 1"),
    ]);
    for (target, link) in [("../shared [é]/tests", "linked"), ("linked", "twice"), (".", "loop")] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(project.argus(&["--json"]).exits(0).json()["numPassedTests"], 1);
    project.write("../shared [é]/value.js", "module.exports = 2");
    project.argus(&[]).exits(1);
}

#[test]
fn a_config_in_typescript_may_import_another() {
    let config = "import type { Config } from 'jest';
        import { Answer } from './answer';
        export default { globals: { ANSWER: Answer.Right } } satisfies Config;";
    let project = with_tools(&[
        ("jest.config.ts", config),
        ("answer.ts", "export enum Answer { Right = 42 }"),
        ("a.test.js", "test('global', () => expect(ANSWER).toBe(42))"),
    ]);
    project.argus(&[]).exits(0);
    project.edit("answer.ts", "42", "41");
    project.argus(&[]).exits(1);
}

#[test]
fn plugins_and_macros_run_in_babel_and_never_go_stale() {
    let plugin = "module.exports = ({ types }) => ({ visitor: { Identifier(path) {
        if (path.node.name === '__BUILD__') path.replaceWith(types.stringLiteral('one'));
    } } })";
    let macro_source =
        "module.exports = require('babel-plugin-macros').createMacro(({ references, babel }) => {
        const text = require('fs').readFileSync(__dirname + '/motto.txt', 'utf8');
        for (const use of references.default) use.replaceWith(babel.types.stringLiteral(text));
    })";
    let test = "import motto from './motto.macro';\n\n\n\
        const same = <T,>(value: T): T => value;\n\
        test('macro', () => expect(same(motto)).toBe('fresh'));\n\
        test('plugin', () => expect(__BUILD__).toBe('one'));\n";
    let project = with_tools(&[
        (
            "babel.config.js",
            "module.exports = { presets: ['@babel/typescript'], plugins: ['macros', './build'] }",
        ),
        ("build.js", plugin),
        ("motto.macro.js", macro_source),
        ("motto.txt", "fresh"),
        ("a.test.ts", test),
    ]);
    project.unshare_packages();
    project.argus(&[]).exits(0);
    without_node(&project, &["--rerun"]).exits(0);
    project.argus(&["--showConfig"]).exits(0).says("`babel-plugin-macros` runs in Node");

    project.write("motto.txt", "stale");
    project.argus(&[]).exits(1).says("a.test.ts:5");
    project.write("motto.txt", "fresh");
    project.argus(&[]).exits(0);
    project.edit("build.js", "'one'", "'two'");
    project.argus(&[]).exits(1).says("a.test.ts:6");
    project.edit("build.js", "path.replaceWith", "path.absent");
    project.argus(&[]).exits(2).says("path.absent is not a function");
}

#[test]
fn a_package_swaps_its_files_for_node_only_in_an_app() {
    let manifest = r#"{
        "browser": {"./bytes.js": "./web.js", "./name.js": "./web.js", "./extra.js": false},
        "react-native": {"./name.js": "./app.js"}}"#;
    let index = "module.exports = [require('./bytes'), require('./name'), require('./extra')];";
    let source = "test('t', () => expect(require('./app')).toEqual(['web', 'app', {}]));";
    let project = Project::with_files(&[
        ("package.json", "{}"),
        ("node_modules/ids/package.json", manifest),
        ("node_modules/ids/index.js", index),
        ("app.js", "module.exports = require('ids');"),
        ("node_modules/ids/bytes.js", "module.exports = 'for Node';"),
        ("a.test.js", source),
    ]);
    for name in ["web", "app", "name", "extra"] {
        project
            .write(&format!("node_modules/ids/{name}.js"), format!("module.exports = '{name}';"));
    }
    project.argus(&[]).says("for Node").says("1 failed");
    let app = r#"{"haste": {"defaultPlatform": "ios", "platforms": ["ios", "native"]}}"#;
    project.argus(&["-c", app]).exits(0).says("1 passed");
}

#[test]
fn fake_timers_are_of_the_kind_that_the_projects_jest_gives() {
    let test = "const kind = () => (jest.isMockFunction(setTimeout) ? 'legacy' : 'modern');
        const kinds = [kind()];
        for (const given of [undefined, 'legacy', 'modern']) {
            jest.useFakeTimers(given);
            kinds.push(kind());
        }
        test('kinds', () => expect(kinds.join(' ')).toBe(EXPECTED));";
    for (version, timers, expected) in [
        (26, "fake", "legacy legacy legacy modern"),
        (26, "modern", "modern legacy legacy modern"),
        (27, "fake", "modern modern legacy modern"),
        (27, "legacy", "legacy modern legacy modern"),
        (29, "fake", "modern modern modern modern"),
    ] {
        let manifest = serde_json::json!({
            "devDependencies": { "jest": format!("^{version}.0.0") },
            "jest": { "timers": timers, "globals": { "EXPECTED": expected } },
        });
        let files = [("package.json", &*manifest.to_string()), ("a.test.js", test)];
        Project::with_files(&files).argus(&[]).exits(0).says("1 passed");
    }
}

#[test]
fn to_throw_compares_errors_as_the_projects_jest_does() {
    let test = "class Refusal extends Error {}
        const throwing = (error) => () => { throw error; };
        const caused = (cause) => Object.assign(new Error('no'), { cause });
        test('class', () => expect(throwing(new Error('no'))).toThrow(new Refusal('no')));
        test('class, later', () => expect(Promise.reject(new Error('no'))).rejects.toThrow(new Refusal('no')));
        test('class, negated', () => expect(throwing(new Error('no'))).not.toThrow(new Refusal('no')));
        test('plain cause', () => expect(throwing(caused('text'))).toThrow(new Error('no')));
        test('same cause', () => expect(throwing(caused(new Error('a')))).toThrow(caused(new Error('a'))));
        test('other cause', () => expect(throwing(caused(new Error('a')))).toThrow(caused(new Error('b'))));
        test('other message', () => expect(throwing(new Error('no'))).toThrow(new Error('yes')));";
    for (version, passing) in [
        (29, &["class", "class, later", "plain cause", "same cause"][..]),
        (30, &["class, negated", "same cause"]),
    ] {
        let manifest = format!(r#"{{"devDependencies": {{"jest": "^{version}.0.0"}}}}"#);
        let project = Project::with_files(&[("package.json", &manifest), ("a.test.js", test)]);
        let report = project.argus(&["--json"]).exits(1).json();
        let tests = report["testResults"][0]["assertionResults"].as_array().unwrap();
        let passed = tests.iter().filter(|test| test["status"] == "passed");
        let titles: Vec<_> = passed.map(|test| test["title"].as_str().unwrap()).collect();
        assert_eq!(titles, passing, "Jest {version}");
    }
}

#[test]
fn a_flag_replaces_a_list_and_chooses_the_exit_code_of_a_failure() {
    let project = Project::with_files(&[
        ("jest.config.json", r#"{"setupFiles": ["./old.js"], "testFailureExitCode": 7}"#),
        ("old.js", "globalThis.old = true;"),
        ("new.js", ""),
        ("a.test.js", "test('t', () => expect(globalThis.old).toBe(true));"),
    ]);
    project.argus(&[]).exits(0).never_says("ignored");
    project.argus(&["--setupFiles", "./new.js"]).exits(7);
    project.argus(&["--testFailureExitCode=0", "--setupFiles", "./new.js"]).exits(0).says("FAIL");
    project.write("new.js", "throw new Error('no verdict');");
    project.argus(&["--testFailureExitCode=0", "--setupFiles", "./new.js"]).exits(2);
}
