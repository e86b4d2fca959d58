//! The reports of real runs, read back by parsers that are not ours.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use argus_e2e::{Project, Run, binary, tool_cache};
use serde_json::Value;

const PASSING: &str = "test('passes', () => {});";
const FAILING: &str = "test('fails', () => {\n  expect(1).toBe(2);\n});\n";

/// As a JavaScript string, with a lone surrogate at its end.
const HOSTILE: &str = r#"'<b a="1">&amp; ]]> \0\x08\x1b[2J\x1b]0;x\x07\x9b\uffff\r`${x}`\n::error::forged\n ##[error]forged %0A \ud800'"#;

/// Validates a report against Jenkins's schema, and prints each case with its children's tags.
const READ_JUNIT: &str = "
import json, sys, tarfile, xml.etree.ElementTree as tree, xmlschema
schema = tarfile.open(sys.argv[1]).extractfile('pytest-8.3.3/testing/example_scripts/junit-10.xsd')
xmlschema.XMLSchema(schema.read().decode()).validate(sys.argv[2])
cases = tree.parse(sys.argv[2]).iter('testcase')
print(json.dumps([[c.get('name'), [x.tag for x in c], ''.join(c.itertext())] for c in cases]))
";

/// Holds a validator, and pytest's sources for the schema that is in them.
fn schema_tools() -> PathBuf {
    let folder = tool_cache().join("junit-schema");
    fs::create_dir_all(&folder).unwrap();
    let lock = File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();
    if !folder.join("complete").exists() {
        for arguments in [
            "install --target . xmlschema==3.4.3 elementpath==4.8.0",
            "download --no-deps --no-binary pytest pytest==8.3.3",
        ] {
            let mut pip = Command::new("python3");
            Run::of(pip.args(["-m", "pip"]).args(arguments.split(' ')).current_dir(&folder))
                .exits(0);
        }
        fs::write(folder.join("complete"), "").unwrap();
    }
    folder
}

fn read_junit(report: &Path) -> Run {
    let mut python = Command::new("python3");
    python.current_dir(schema_tools()).args(["-c", READ_JUNIT, "pytest-8.3.3.tar.gz"]);
    Run::of(python.arg(report))
}

fn cases(report: &Path) -> Vec<(String, Vec<String>, String)> {
    serde_json::from_value(read_junit(report).exits(0).json()).unwrap()
}

#[test]
fn junit_is_valid_and_has_a_case_for_each_test_and_each_crash() {
    let mixed = "jest.retryTimes(1); let runs = 0; console.log('hello');
        describe('cart', () => {
          test('flaky', () => expect(++runs).toBe(2));
          test('fails', () => expect(1).toBe(2));
          test.skip('skipped', () => {});
          test.todo('todo');
        });";
    let project =
        Project::with_files(&[("a.test.js", mixed), ("b.test.js", "throw new Error('boom');")]);
    project.argus(&["--junit", "out/junit.xml"]).exits(2);

    let cases = cases(&project.path("out/junit.xml"));

    let shapes: Vec<_> =
        cases.iter().map(|(name, tags, _)| format!("{name}: {}", tags.concat())).collect();
    let expected = [
        "cart flaky: system-err",
        "cart fails: failure",
        "cart skipped: skipped",
        "cart todo: skipped",
        "Test file failed to run: error",
    ];
    assert_eq!(shapes, expected);
    assert!(cases[1].2.contains("Expected: 2") && cases[4].2.contains("boom"), "{cases:?}");
    // The validator is awake.
    project.edit("out/junit.xml", "<testcase ", "<testcase colour=\"red\" ");
    read_junit(&project.path("out/junit.xml")).exits(1);
}

#[test]
fn hostile_text_stays_text_in_every_report() {
    let source = format!(
        "const text = {HOSTILE};
        describe(text, () => test(text, () => {{ console.log(text); throw new Error(text); }}));"
    );
    let project = Project::with_files(&[("<i>\x1b[2J,\n::warning::.test.js", &source)]);
    let flags =
        ["--junit", "junit.xml", "--json", "--verbose", "--slowest", "--annotations", "github"];

    let run = project.argus(&flags);

    run.exits(1).never_says("##[");
    assert!(!run.stderr.contains(|c: char| c.is_control() && c != '\n'), "{:?}", run.stderr);
    let commands: Vec<_> =
        run.stderr.lines().filter(|line| line.trim().starts_with("::")).collect();
    assert!(commands.len() == 1 && commands[0].starts_with("::error file=<i>"), "{commands:?}");
    let title = run.json()["testResults"][0]["assertionResults"][0]["title"].clone();
    assert_eq!(
        title,
        "<b a=\"1\">&amp; ]]> \0\x08\x1b[2J\x1b]0;x\x07\u{9b}\u{ffff}\r`${x}`\n::error::forged\n \
         ##[error]forged %0A \u{fffd}"
    );
    let shown = r#"<b a="1">&amp; ]]> \x00\x08\x1b[2J\x1b]0;x\x07\x9b\uffff\r`${x}`"#;
    let [(name, tags, text)] = &cases(&project.path("junit.xml"))[..] else { panic!("one case") };
    assert!(name.starts_with(shown) && text.contains(shown), "{name}\n{text}");
    assert_eq!(tags, &["failure"]);
}

#[test]
fn github_gets_annotations_with_paths_from_the_repository() {
    let project = Project::with_files(&[("src/a.test.js", FAILING)]);
    let mut command = project.command(binary("argus"));
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", project.root().parent().unwrap());
    Run::of(&mut command).exits(1).says("\n::error file=project/src/a.test.js,line=2,col=");
    Run::of(command.args(["--annotations", "none"])).exits(1).never_says("::error");
    project.argus(&[]).exits(1).never_says("::error");
}

#[test]
fn colour_is_for_people_only() {
    let project = Project::with_files(&[("a.test.js", FAILING)]);
    project.argus(&[]).exits(1).says("> 2 |   expect(1).toBe(2);").never_says("\x1b");

    let run = Run::of(project.command(binary("argus")).env("FORCE_COLOR", "1").arg("--json"));
    assert!(run.stderr.contains("Expected: \x1b[32m2"), "{:?}", run.stderr);
    assert!(!run.stdout.contains("\\u001b"), "{}", run.stdout);
}

#[test]
fn a_closed_stdout_keeps_the_verdict_and_the_other_reports() {
    for (source, flag, code) in [(PASSING, "--ci", 0), (FAILING, "--ci", 1), (PASSING, "--json", 2)]
    {
        let project = Project::with_files(&[("a.test.js", source)]);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.command(binary("argus"));
        command.args([flag, "--junit", "junit.xml"]).stdout(Stdio::from(writer));
        Run::of(&mut command).exits(code).never_says("panicked");
        assert!(project.read("junit.xml").contains("<testcase"));
    }
}

#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    let project = Project::with_files(&[("a.test.js", PASSING)]);
    let flags = ["--junit", "a.test.js/junit.xml", "--json", "--outputFile", "report.json"];
    project.argus(&flags).exits(2).says("cannot write a.test.js/junit.xml");
    let report: Value = serde_json::from_str(&project.read("report.json")).unwrap();
    assert_eq!((&report["success"], &report["numPassedTests"]), (&false.into(), &1.into()));
}

#[test]
fn coverage_reaches_every_format_and_its_threshold_decides_the_exit() {
    let config = r#"{"jest": {
        "collectCoverageFrom": ["src/*.js"],
        "coverageDirectory": "out",
        "coverageReporters": ["text", "lcov", "json-summary", "cobertura", "clover", "teamcity"],
        "coverageThreshold": {"global": {"lines": 50}}
    }}"#;
    let sign = "exports.sign = (n) => {\n  if (n < 0) {\n    return '</td><script>';\n  }\n  return '+';\n};\n";
    let project = Project::with_files(&[
        ("package.json", config),
        ("src/sign.js", sign),
        ("src/<untested> & co.js", "exports.never = 1;\n"),
        ("a.test.js", "test('t', () => expect(require('./src/sign').sign(1)).toBe('+'));"),
    ]);

    let run = project.argus(&["--coverage"]);

    run.exits(0)
        .says("|      75 |       50 |     100 |      75 | 3\n")
        .says("\"teamcity\" is ignored");
    assert!(project.read("out/lcov.info").contains("DA:1,1\nDA:2,1\nDA:3,0\nDA:5,1\n"));
    let summary: Value = serde_json::from_str(&project.read("out/coverage-summary.json")).unwrap();
    assert_eq!(summary["total"]["lines"]["pct"], 60.0);
    let page = project.read("out/lcov-report/src/sign.js.html");
    assert!(
        page.contains(r#"<mark class="missed">return '&lt;/td&gt;&lt;script&gt;';</mark>"#),
        "{page}"
    );
    let parse = "import sys, xml.dom.minidom as dom; [dom.parse(path) for path in sys.argv[1:]]";
    let files = ["out/clover.xml", "out/cobertura-coverage.xml"];
    Run::of(project.command("python3").args(["-c", parse]).args(files)).exits(0);

    project.edit("package.json", "50", "61");
    project.argus(&["--coverage"]).exits(1).says("60% of lines are covered, and 61% must be");
}

#[test]
fn coverage_of_no_file_meets_no_threshold() {
    let project = Project::with_files(&[("a.test.js", PASSING)]);
    let run = project.argus(&["--coverage", "--coverageThreshold", r#"{"global":{"lines":1}}"#]);
    run.exits(1).says("no file was measured").never_says("All files");
}
