//! `argus compare`, against real Jest.

use argus_e2e::{Project, Run, binary, vms};

fn with_jest() -> Project {
    let project = Project::fixture("engine-differences");
    project.write("package.json", r#"{"devDependencies": {"jest": "29.7.0"}}"#);
    project.with_packages()
}

#[test]
fn finds_the_planted_differences_and_nothing_else() {
    let project = with_jest();
    for vm in vms() {
        let run = project.argus(&["compare", "--json", "--hermes", vm.path.to_str().unwrap()]);
        let comparison = run.exits(1).json();
        assert_eq!(comparison["same"], 4);
        let differences = comparison["differences"].as_array().unwrap();
        assert_eq!(differences.len(), 2, "{comparison:#}");
        for (found, (title, cause)) in
            differences.iter().zip([("are sorted", "toSorted"), ("may have slashes", "ISO 8601")])
        {
            assert!(found["test"].as_str().unwrap().ends_with(title), "{found}");
            assert!(found["cause"].as_str().unwrap().contains(cause), "{found}");
            assert!(found["jest"] == "passed" && found["argus"] == "failed", "{found}");
        }
    }
}

#[test]
fn agreement_exits_0_and_a_saved_report_stands_in_for_jest() {
    let project = with_jest();
    project.write("same.test.js", "test('new', () => expect(1).toMatchSnapshot());");
    project.argus(&["compare", "same"]).exits(0).says("0 different, 1 the same");
    assert!(!project.path("__snapshots__").exists());
    project.write("flag.js", "test('global', () => expect(FLAG).toBe(1));");
    let options = ["compare", "--globals", r#"{"FLAG": 1}"#, "--testMatch", "**/flag.js"];
    project.argus(&options).exits(0).says("0 different, 1 the same");

    project.jest(&["--json", "--outputFile=jest.json"]).exits(1);
    std::fs::remove_dir_all(project.path("node_modules/jest")).unwrap();
    project.argus(&["compare"]).exits(2).says("Jest is not installed");
    let run = project.argus(&["compare", "--jestReport", "jest.json"]);
    run.exits(1).says("2 different, 5 the same").says("Likely cause");
    project.argus(&["compare", "--jestReport", "package.json"]).exits(2).says("not Jest's JSON");
}

#[test]
fn one_cause_in_many_files_is_given_once_and_tests_are_counted_apart() {
    let project = with_jest();
    project.write("setup.js", "if (globalThis.HermesInternal) throw new Error('not this engine');");
    for name in ["a", "b", "c"] {
        project.write(&format!("many/{name}.test.js"), "test('x', () => {}); test('y', () => {});");
    }

    let run = project.argus(&["compare", "many", "--setupFiles", "./setup.js"]);

    run.exits(1).says("One cause in 3 files, for 6 tests");
    run.says("Tests: 6 different, 0 the same").says("Files: 3 different, 0 the same");
    assert_eq!(run.output().matches("not this engine").count(), 1, "{}", run.output());
}

#[test]
fn it_says_which_differences_babel_removes() {
    let project = with_jest();
    let plugin = "module.exports = () => ({ visitor: { NumericLiteral({ node }) {
        if (node.value === 41) Object.assign(node, { value: 42, extra: undefined });
    } } });";
    project.write("plugin.js", plugin);
    project.write(".babelrc", r#"{"plugins": ["./plugin.js"]}"#);
    // The condition keeps the test away from the plugin, until --babel overrides it.
    project.write("argus.config.json", r#"{"babelPlugins": {"./plugin.js": "nowhere"}}"#);
    let tests = "test('compiled', () => expect(41).toBe(42));
        test('engine', () => expect(typeof HermesInternal).toBe('undefined'));";
    project.write("plugged.test.js", tests);

    let mut merged = project.command("sh");
    let run = Run::of(merged.args(["-c", "\"$0\" compare plugged 2>&1"]).arg(binary("argus")));

    run.exits(1).says("--babel removes 1 of the 2 differences.\n  ● plugged.test.js: compiled\n");
    let (before, _) = run.stdout.split_once("again, with --babel").unwrap();
    assert!(before.contains("Tests: 2 different"), "{before}");
}

#[test]
fn a_flaky_file_is_not_put_down_to_babel() {
    let project = with_jest();
    project.write(".babelrc", r#"{"comments": false}"#);
    let test = "const fs = require('fs');
        test('fails once on Hermes', () => {
          const isFirst = typeof HermesInternal === 'object' && !fs.existsSync('seen');
          if (isFirst) fs.writeFileSync('seen', '');
          expect(isFirst).toBe(false);
        });";
    project.write("lucky.test.js", test);
    let run = project.argus(&["compare", "lucky"]);
    run.exits(1).says("lucky.test.js agreed in a further run").never_says("--babel");
}

#[test]
fn a_hint_keeps_its_lines() {
    let project = with_jest();
    project.write("src/bytes.js", "module.exports = () => Buffer.from('a');");
    project.write("bytes.test.js", "test('t', () => { require('./src/bytes')(); });");

    let run = project.argus(&["compare", "bytes"]);

    run.exits(1).never_says("\\n");
    let (_, hint) = run.stdout.split_once("Likely cause: ").unwrap();
    assert!(hint.lines().nth(1).unwrap().starts_with("      "), "{hint}");
}
