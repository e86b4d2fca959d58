use std::{fs, path::Path};

use argus_core::{coverage::Point, result::Outcome};
use serde_json::{Value, json};

use super::*;
use crate::{samples, terminal::Palette};

const SOURCE: &str = "function f(a) {\n  if (a) return '<b>';\n\n  g('😀'); h();\n  i();\n}\n";

fn range(line: u32, start: u32, end: u32) -> Range {
    Range { start: Point { line, column: start }, end: Point { line, column: end } }
}

/// Five statements, one function and one branch of two arms.
fn map() -> CoverageMap {
    let statements =
        vec![range(2, 2, 22), range(2, 9, 22), range(4, 2, 10), range(4, 11, 15), range(5, 2, 6)];
    let function =
        FunctionSite { name: "f".into(), declaration: range(1, 9, 10), body: range(1, 14, 15) };
    let branch =
        BranchSite { kind: "if".into(), range: statements[0], arms: vec![statements[0]; 2] };
    CoverageMap { statements, functions: vec![function], branches: vec![branch] }
}

fn counted(name: &str, counters: &[u64]) -> FileResult {
    let mut result = samples::file("a.test.ts", Outcome::Passed, Vec::new());
    result.coverage.insert(name.into(), counters.into());
    result
}

/// `src/a.ts` ran twice and returned early, `lib/b.ts` is untested, and `c.ts` was never loaded.
fn coverage() -> Coverage {
    let result = counted("src/a.ts", &[1, 1, 0, 0, 0, 1, 1, 0]);
    let maps = CoverageMaps {
        loadable: [("src/a.ts".into(), map()), ("c.ts".into(), map())].into(),
        required: [("lib/b.ts".into(), map())].into(),
        only: None,
    };
    Coverage::of(&[result.clone(), result], maps).unwrap()
}

fn misses(config: &Value) -> Vec<String> {
    Thresholds::new(config.as_object(), Path::new("/app")).unwrap().misses(&coverage())
}

#[test]
fn lcov_sums_the_results() {
    let expected = "TN:\nSF:src/a.ts\nFN:1,f\nFNF:1\nFNH:1\nFNDA:2,f\nDA:2,2\nDA:4,0\nDA:5,0\nLF:3\n\
                    LH:1\nBRDA:2,0,0,2\nBRDA:2,0,1,0\nBRF:2\nBRH:1\nend_of_record\n";
    let lcov = coverage().lcov();
    assert!(lcov.starts_with("TN:\nSF:lib/b.ts\n") && lcov.ends_with(expected), "{lcov}");
    assert!(!lcov.contains("c.ts"));
}

#[test]
fn the_table_rounds_down_and_joins_missed_lines() {
    assert_eq!(
        table::table(&coverage(), Palette::PLAIN),
        "
----------|---------|----------|---------|---------|------------------
File      | % Stmts | % Branch | % Funcs | % Lines | Uncovered Line #s
----------|---------|----------|---------|---------|------------------
All files |      20 |       25 |      50 |   16.66 |
 lib/     |       0 |        0 |       0 |       0 |
  b.ts    |       0 |        0 |       0 |       0 | 2-5
 src/     |      40 |       50 |     100 |   33.33 |
  a.ts    |      40 |       50 |     100 |   33.33 | 4-5
----------|---------|----------|---------|---------|------------------
"
    );
}

#[test]
fn istanbul_json_splits_the_counters_by_kind() {
    let file = &coverage().istanbul(Path::new("/app"))["/app/src/a.ts"];
    assert_eq!(file["s"], json!({ "0": 2, "1": 2, "2": 0, "3": 0, "4": 0 }));
    assert_eq!((&file["f"], &file["b"]), (&json!({ "0": 2 }), &json!({ "0": [2, 0] })));
    assert_eq!(file["statementMap"]["4"]["start"], json!({ "line": 5, "column": 2 }));
}

#[test]
fn counters_of_another_version_are_refused() {
    let maps =
        CoverageMaps { loadable: [("a.ts".into(), map())].into(), ..CoverageMaps::default() };
    let error = Coverage::of(&[counted("a.ts", &[1, 1])], maps).unwrap_err();
    assert!(error.to_string().contains("different versions of a.ts"));
}

#[test]
fn thresholds_take_percentages_and_counts() {
    assert!(misses(&json!({ "global": { "statements": 20, "lines": -5 } })).is_empty());
    assert_eq!(
        misses(&json!({ "global": { "statements": 20.5, "lines": -4 } })),
        [
            "Coverage threshold for \"global\" not met: \
             20% of statements are covered, and 20.5% must be",
            "Coverage threshold for \"global\" not met: \
             5 lines are uncovered, and at most 4 may be",
        ]
    );
}

#[test]
fn a_path_or_a_glob_takes_its_files_out_of_the_global_figure() {
    for key in ["./lib/", "/app/lib", "./lib/*.ts"] {
        assert!(misses(&json!({ "global": { "functions": 100 }, key: {} })).is_empty(), "{key}");
    }
    let each = misses(&json!({ "./**/*.ts": { "functions": 50 } }));
    assert!(each.len() == 1 && each[0].contains("\"lib/b.ts\" not met"), "{each:?}");
    assert!(misses(&json!({ "./gone/": { "lines": 1 } }))[0].contains("matches no file"));
}

#[test]
fn a_misspelt_threshold_is_refused() {
    let config = json!({ "global": { "line": 80 } });
    let error = Thresholds::new(config.as_object(), Path::new("")).err().unwrap();
    assert!(error.to_string().contains("\"line\" is not one of"));
}

#[test]
fn html_marks_gaps_escapes_source_and_stays_in_its_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let (root, report) = (scratch.path().join("app"), scratch.path().join("report"));
    fs::create_dir(&root).unwrap();
    fs::write(scratch.path().join("a #<i>.ts"), SOURCE.replace('\n', "\r\n")).unwrap();
    let mut result = counted("../a #<i>.ts", &[2, 1, 1, 0, 0, 1, 2, 0]);
    result.coverage_maps.insert("../a #<i>.ts".into(), map());

    html::write(&Coverage::of(&[result], CoverageMaps::default()).unwrap(), &root, &report)
        .unwrap();

    let index = fs::read_to_string(report.join("index.html")).unwrap();
    assert!(
        index.contains(r#"<a href="__/a%20%23%3Ci%3E.ts.html">a #&lt;i&gt;.ts</a>"#),
        "{index}"
    );
    let page = fs::read_to_string(report.join("__/a #<i>.ts.html")).unwrap();
    assert!(page.contains(r#"'&lt;b&gt;';<span class="note">never false</span>"#), "{page}");
    assert!(page.contains(r#"  g('😀'); <mark class="missed">h();</mark></td>"#), "{page}");
}
