use argus_core::coverage::{CoverageMap, Range};
use argus_transform::{Options, transform};

use crate::options;

fn map(source: &str) -> Option<CoverageMap> {
    transform("a.ts", source, &Options { coverage: true, ..options() }).unwrap().coverage
}

/// For a source of one line.
fn texts<'a>(source: &'a str, ranges: &[Range]) -> Vec<&'a str> {
    ranges.iter().map(|it| &source[it.start.column as usize..it.end.column as usize]).collect()
}

#[test]
fn statements_are_istanbuls() {
    let source = "'use strict'; import a from 'a'; type T = 1; let b, c = () => 1; \
                  class D { e = 2; } f: for (;;) break f; export default 3;";
    let expected = ["() => 1", "1", "2", "f: for (;;) break f;", "for (;;) break f;", "break f;"];
    assert_eq!(texts(source, &map(source).unwrap().statements), expected);
}

#[test]
fn functions_have_istanbuls_names() {
    let source =
        "function a(): void; function a() {} class B { constructor() {} get c() {} } () => {};";
    let names: Vec<_> = map(source).unwrap().functions.into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["a", "(anonymous_1)", "(anonymous_2)", "(anonymous_3)"]);
}

#[test]
fn branches_list_their_arms() {
    let source =
        "(a = 1) => b ? c && (d || e) : f; switch (g) { case 1: default: } if (h) i; else j;";
    let branches = map(source).unwrap().branches;
    let found: Vec<_> = branches
        .iter()
        .map(|it| format!("{} {}", it.kind, texts(source, &it.arms).join("|")))
        .collect();
    let expected = [
        "default-arg 1",
        "cond-expr c && (d || e)|f",
        "binary-expr c|d|e",
        "switch case 1:|default:",
        "if if (h) i; else j;|j;",
    ];
    assert_eq!(found, expected);
}

#[test]
fn comments_exclude_code() {
    let source = "/* istanbul ignore next */ export function a() { b; } \
                  /* istanbul ignore else: why */ if (c) d; else e; f || /* istanbul ignore next */ (g);";
    let found = map(source).unwrap();
    assert!(found.functions.is_empty());
    assert_eq!(found.statements.len(), 3);
    assert_eq!(found.branches.iter().map(|it| it.arms.len()).collect::<Vec<_>>(), [1, 1]);
    assert_eq!(map("a;\n// istanbul ignore file"), None);
}

#[test]
fn the_counters_exist_before_anything_is_loaded() {
    let options = Options { coverage: true, ..options() };
    let code = transform("a.js", "import 'b'; export async function c() { d ? e : f; }", &options);
    let code = code.unwrap().code;
    let counters = code.find(r#"var _coverage = globalThis.__argusCoverage("a.js", 4);"#);
    assert!(counters.unwrap() < code.find(r#"require("b")"#).unwrap(), "{code}");
}
