use argus_core::{result::Location, snapshot::InlineWrite};
use argus_transform::{TransformError, write_inline_snapshots};

fn write(source: &str, values: &[(u32, u32, &str)]) -> Result<String, TransformError> {
    let write = |&(line, column, value): &(u32, u32, &str)| InlineWrite {
        location: Location { path: "a.ts".into(), line, column },
        value: value.into(),
    };
    write_inline_snapshots("a.ts", source, &values.iter().map(write).collect::<Vec<_>>())
}

#[test]
fn the_snapshot_is_added_or_replaced() {
    for (before, after) in [
        ("()", "(`1`)"),
        ("(`old`)", "(`1`)"),
        ("('old', /* kept */)", "(`1`, /* kept */)"),
        ("({ a: any })", "({ a: any }, `1`)"),
        ("({ a: `b` }, `old`,)", "({ a: `b` }, `1`,)"),
    ] {
        let written = write(&format!("x.toMatchInlineSnapshot{before};"), &[(1, 3, "1")]);
        assert_eq!(written.unwrap(), format!("x.toMatchInlineSnapshot{after};"));
    }
}

#[test]
fn text_stays_text() {
    let written = write("'😀'.toMatchInlineSnapshot()", &[(1, 6, "`${a}\\\r")]);
    assert_eq!(written.unwrap(), r"'😀'.toMatchInlineSnapshot(`\`\${a}\\\r`)");
}

#[test]
fn lines_follow_the_files_indentation_and_endings() {
    let source = "\u{feff}{\r\n\tx.toMatchInlineSnapshot();\r\n\ty.toMatchInlineSnapshot();\r\n}";
    let expected = "\u{feff}{\r\n\tx.toMatchInlineSnapshot(`\r\n\t\t[\r\n\r\n\t\t  1,\r\n\t`);\r\n\
                    \ty.toMatchInlineSnapshot(`2`);\r\n}";
    assert_eq!(write(source, &[(3, 4, "2"), (2, 4, "\n[\n\n  1,\n")]).unwrap(), expected);
}

#[test]
fn one_call_takes_one_value() {
    let source = "x.toMatchInlineSnapshot()";
    assert_eq!(write(source, &[(1, 3, "1"), (1, 3, "1")]).unwrap(), "x.toMatchInlineSnapshot(`1`)");
    assert!(write(source, &[(1, 3, "1"), (1, 3, "2")]).unwrap_err().message.contains("several"));
}

#[test]
fn other_code_is_never_overwritten() {
    for source in [
        "x.somethingElse(`a`)",
        "x.toMatchInlineSnapshot(`${a}`)",
        "x.toMatchInlineSnapshot({}, expected)",
        "x.toThrowErrorMatchingInlineSnapshot(expected)",
    ] {
        assert_eq!(write(source, &[(1, 3, "1")]).unwrap_err().position, Some((1, 3)), "{source}");
    }
}
