use argus_transform::{Module, Options, transform};

use crate::{module, options};

fn map_json(mappings: &str) -> String {
    format!(r#"{{"version":3,"sources":["a"],"names":[],"mappings":"{mappings}"}}"#)
}

/// The line and column, from 0, of the last byte of `generated`.
#[track_caller]
fn origin(module: &Module, generated: &str) -> (u32, u32) {
    let before = &module.code[..module.code.find(generated).unwrap() + generated.len() - 1];
    let line = before.matches('\n').count().try_into().unwrap();
    let column = before.rsplit('\n').next().unwrap().len().try_into().unwrap();
    let map = sourcemap::decode_slice(map_json(&module.mappings).as_bytes()).unwrap();
    map.lookup_token(line, column).unwrap().get_src()
}

#[test]
fn a_call_maps_to_its_name_as_on_node() {
    let source = "import { f } from 'f';\nexpect(1)\n  .toBe(2);\n  f(3);\nthrow new Error(4);";
    let module = module("a.ts", source);
    assert_eq!(origin(&module, "toBe("), (2, 3));
    assert_eq!(origin(&module, ".f)("), (3, 2));
    assert_eq!(origin(&module, "Error("), (4, 6));
}

#[test]
fn generated_columns_count_bytes_and_original_ones_utf16() {
    let module = module("a.js", "`a\nb`; x('é😀😀😀', one(), two());");
    assert_eq!(origin(&module, "one("), (1, 17));
    assert_eq!(origin(&module, "two("), (1, 24));
}

#[test]
fn an_input_map_leads_back_to_the_original() {
    // The second line came from line 10, column 4.
    let map = map_json(";AAUI");
    let options = Options { input_map: Some(&map), coverage: true, ..options() };
    let module = transform("a.js", "added();\nkept();", &options).unwrap();
    assert_eq!(origin(&module, "kept("), (10, 4));
    let statements = module.coverage.unwrap().statements;
    assert_eq!(statements.iter().map(|it| it.start.line).collect::<Vec<_>>(), [11]);
}
