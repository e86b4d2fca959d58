use std::thread;

use argus_transform::{Options, transform};

use crate::{error, options};

#[test]
fn a_syntax_error_has_its_line_and_utf16_column() {
    assert_eq!(error("a.ts", "\u{feff}let a;\r\n'😀' + ;").position, Some((2, 8)));
}

#[test]
fn an_error_in_flow_is_not_blamed_on_the_first_annotation() {
    assert_eq!(error("a.js", "let a: number = 1;\nlet b = ;").position, Some((2, 9)));
}

#[test]
fn what_lowering_would_hide_or_get_wrong_is_refused() {
    for (source, message) in [
        ("let a; const a = 1;", "'a' has already been declared"),
        ("class A { accessor b = 1; }", "accessor"),
        ("async () => ({ a: await 1, m() { return super.m; } })", "Compute the value before"),
    ] {
        assert!(error("a.ts", source).message.contains(message), "{source}");
    }
    assert!(
        error("a.js", "// @flow\nx = match (y) { [] => 1 };").message.contains("array patterns")
    );
}

#[test]
fn a_bad_input_map_is_named() {
    let error = transform("a.js", "", &Options { input_map: Some("{"), ..options() }).unwrap_err();
    assert!(error.message.contains("source map"));
}

#[test]
fn a_huge_file_is_refused() {
    assert!(error("a.js", &" ".repeat((32 << 20) + 1)).message.contains("32 MiB"));
}

#[test]
fn deep_nesting_is_refused_and_never_overflows_a_small_stack() {
    let shapes = [
        ("[", "", "]"),
        ("!", "a", ""),
        ("a => ", "a", ""),
        ("a ? b : ", "c", ""),
        ("if (a) b; else ", "c", ""),
        ("function f() {", "", "}"),
        ("<a>", "", "</a>"),
        ("`${", "a", "}`"),
        ("", "a", ".b()"),
        // Text that looks like the end of something, or like the start of a comment.
        ("[`]`, ", "a", "]"),
        ("[`/*`, ", "a", "]"),
        ("[/[/*\\]]/, ", "a", "]"),
        ("<a>);", "", "</a>"),
        ("if (a) b, c; /**/ else ", "d", ""),
        ("export namespace a {", "", "}"),
    ];
    let check = move || {
        for (open, middle, close) in shapes {
            let nest = |depth| format!("{}{middle}{}", open.repeat(depth), close.repeat(depth));
            assert!(transform("a.tsx", &nest(300), &options()).is_ok(), "{open}");
            for depth in [2_000, 200_000] {
                assert!(error("a.tsx", &nest(depth)).message.contains("1000 levels"), "{open}");
            }
        }
        let groups = format!("{}a{}", "(?:".repeat(50_000), ")".repeat(50_000));
        for source in [format!("/(?<a>{groups})/"), format!("/a/d; RegExp('{groups}', 'u')")] {
            assert!(error("a.js", &source).message.contains("1000 levels"));
        }
        let names: Vec<_> = (0..20_000).map(|index| format!("a as b{index}")).collect();
        let aliases = format!("let a; export {{ {} }};", names.join(", "));
        assert!(transform("a.js", &aliases, &options()).is_ok());
        let generics = format!("type A = {}C{}", "A<B, ".repeat(5_000), ">".repeat(5_000));
        assert!(error("a.ts", &generics).message.contains("1000 levels"));
        assert!(transform("a.js", &format!("{}a", "a + ".repeat(9_000)), &options()).is_ok());
    };
    thread::Builder::new().stack_size(256 << 10).spawn(check).unwrap().join().unwrap();
}
