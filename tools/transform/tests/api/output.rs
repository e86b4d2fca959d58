use argus_core::{config::SyntaxConfig, engine::EngineKind};
use argus_transform::{Options, transform};

use crate::{module, options};

fn code(source: &str, options: &Options) -> String {
    transform("a.tsx", source, options).unwrap().code
}

#[test]
fn a_file_as_people_save_it_gives_the_same_code() {
    let clean = "const a = `x\ny`;\nexport default <b c=\"d\ne\">f\ng</b>;\n";
    let saved =
        format!("\u{feff}#!/usr/bin/env node\n{clean}//# sourceURL=x").replace('\n', "\r\n");
    assert_eq!(module("a.js", &saved).code, module("a.js", clean).code);
}

#[test]
fn only_es_modules_become_strict() {
    assert!(code("export {};", &options()).starts_with("\"use strict\""));
    assert!(!code("module.exports = 1;", &options()).contains("strict"));
    let syntax = SyntaxConfig { sloppy_modules: true, ..SyntaxConfig::default() };
    let sloppy = code("export default this;", &Options { syntax: &syntax, ..options() });
    assert!(!sloppy.contains("strict") && sloppy.contains("= this"), "{sloppy}");
}

#[test]
fn classes_stay_native_on_v1() {
    let source = "class A { b = 1; }";
    assert!(code(source, &Options { engine: EngineKind::V1, ..options() }).contains("b = 1"));
    assert!(!code(source, &options()).contains("class A"));
}

#[test]
fn assigned_fields_are_set_once_and_bare_ones_never() {
    let syntax = SyntaxConfig { assign_class_fields: true, ..SyntaxConfig::default() };
    let source = "class A { bare?: 1; set = 2; constructor(public given: 3) {} }";
    let code = code(source, &Options { syntax: &syntax, ..options() });
    let count = |text| code.matches(text).count();
    assert_eq!([count("bare"), count("this.set"), count("this.given")], [0, 1, 1], "{code}");
}

#[test]
fn the_jsx_runtime_follows_the_config() {
    let classic = SyntaxConfig { classic_jsx: true, ..SyntaxConfig::default() };
    let source = "import React from 'react'; <a />;";
    let output = code(source, &Options { syntax: &classic, ..options() });
    assert!(output.contains("_react.default.createElement("), "{output}");
    let other = SyntaxConfig { jsx_import_source: Some("wind".into()), ..SyntaxConfig::default() };
    assert!(code(source, &Options { syntax: &other, ..options() }).contains("wind/jsx-runtime"));
}

#[test]
fn flow_enums_are_made_by_their_runtime() {
    let code = |source| module("a.js", source).code.replace('\n', "");
    assert!(code("enum E { A, B }").contains(r#".Mirrored(["A","B"])"#));
    assert!(code("enum E { A = 'a' }").contains("({A: 'a'})"));
    assert!(code("enum E of symbol { A }").contains(r#"({A: Symbol("A")})"#));
    assert!(code("export default enum E { A }").contains("exports.default = _default"));
}
