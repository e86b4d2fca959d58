//! What `console` puts in a file's logs.

use argus_core::{result::Outcome, transcript::MAX_LOG_ENTRIES};
use argus_e2e::vms;

use super::program::Program;

#[test]
fn values_are_formatted_as_in_node() {
    let cases = [
        ("'%s has %d%% %j', 'it', '5', { a: 1 }, 'more'", r#"it has 5% {"a":1} more"#),
        (
            "{ a: [1, 'two', -0], 'b-c': { d: { e: {} } } }",
            "{ a: [ 1, 'two', -0 ], 'b-c': { d: { e: [Object] } } }",
        ),
        ("new Map([[1, new Set([2n])]])", "Map(1) { 1 => Set(1) { 2n } }"),
        (
            "new (class Box { size = 1; })(), function named() {}",
            "Box { size: 1 } [Function: named]",
        ),
        (
            "{ get secret() { throw 1; } }, new Date(0), /a/g",
            "{ secret: [Getter] } 1970-01-01T00:00:00.000Z /a/g",
        ),
        ("(() => { const a: any = {}; return (a.self = a); })()", "{ self: [Circular] }"),
        (r#"["it's", 'a\n"b"']"#, r#"[ "it's", 'a\n"b"' ]"#),
    ];
    let calls = cases.map(|(arguments, _)| format!("console.warn({arguments});")).join("\n");
    for vm in vms() {
        let result = Program::of(&format!("test('logs', () => {{ {calls} }});"), vm).run();

        let logged: Vec<_> = result.logs.iter().map(|log| log.text.as_str()).collect();
        assert_eq!(logged, cases.map(|(_, text)| text));
        assert!(result.logs.iter().all(|log| log.kind == "warn"));
    }
}

#[test]
fn logs_past_the_limit_are_cut_and_the_file_still_passes() {
    let source = "test('logs', () => { for (let i = 0; i < 10_005; i++) console.log('line'); });";

    let result = Program::on_default_vm(source).run();

    assert_eq!((result.outcome, result.logs.len()), (Outcome::Passed, MAX_LOG_ENTRIES + 1));
    assert!(result.logs[MAX_LOG_ENTRIES].text.contains("cut 5"));
}
