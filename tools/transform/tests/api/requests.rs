use crate::module;

/// One line for each request: its kind, its specifier, and `later` if it is deferred.
fn requests(name: &str, source: &str) -> Vec<String> {
    let line = |request: &argus_transform::Request| {
        let later = if request.deferred { " later" } else { "" };
        format!("{:?} {}{later}", request.kind, request.specifier)
    };
    module(name, source).imports.requests.iter().map(line).collect()
}

#[test]
fn every_way_to_load_is_found() {
    let source = "import 'a'; export * from 'b'; export { x } from 'c'; import d = require('d');
        d(require(`e`), module.require('f'), require(x ? 'g' : 'h' + 'i'), jest.requireActual('j'));
        () => [require('k'), import('a')];";
    let expected = ["a", "b", "c", "d", "e", "f", "g later", "hi later", "j", "k later"];
    let mut found = requests("a.ts", source);
    found.retain(|request| !request.contains("@swc/helpers"));
    assert_eq!(found, expected.map(|name| format!("Load {name}")));
}

#[test]
fn a_constant_is_spelled_out_and_a_branch_may_not_run() {
    let source = "const where = './a'; require(where); let other = './b'; require(other);
        if (x) require('c'); x && require('d'); try { require('e') } catch { require('f') }";
    let expected =
        ["Load ./a", "Prefix ", "Load c later", "Load d later", "Load e", "Load f later"];
    assert_eq!(requests("a.js", source), expected);
}

#[test]
fn a_mock_with_a_factory_needs_only_the_name() {
    let source = "import { jest as j } from '@jest/globals';
        j.mock('a').mock('b', () => 1).unmock('c'); require.resolve('d'); j.requireMock('e');
        vi.mock(import('f'), (original) => original());";
    let expected =
        ["Load @jest/globals", "Name c", "Name b", "Mock a", "Name d", "Mock e", "Mock f"];
    let (mut found, mut expected) = (requests("a.js", source), expected.to_vec());
    found.sort();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn types_load_nothing() {
    let typescript = "import type A from 'a'; import { B } from 'b'; let x: A | B;";
    assert_eq!(requests("a.ts", typescript), [""; 0]);
    let flow = "import typeof A from 'a'; import { type B } from 'b'; import { unused } from 'c';";
    assert_eq!(requests("a.js", flow), ["Load c"]);
}

#[test]
fn a_computed_specifier_gives_its_prefix() {
    let source = "require(`./locales/${name}.json`); require('dayjs/' + 'plugin/' + name);
        require.context('./routes'); require(name); mock('./not-a-request');";
    let expected = ["Prefix ./locales/", "Prefix dayjs/plugin/", "Prefix ./routes/", "Prefix "];
    assert_eq!(requests("a.js", source), expected);
}

#[test]
fn only_handing_require_on_counts_as_computed() {
    assert_eq!(requests("a.js", "factory(require, exports);"), ["Prefix "]);
    let harmless = "typeof require; require.main === module; (function (require) { require(x); });";
    assert_eq!(requests("a.js", harmless), [""; 0]);
}

#[test]
fn helpers_and_runtimes_are_requested() {
    let expected = ["Load react/jsx-runtime", "Load @swc/helpers/_/_native_async"];
    assert_eq!(requests("a.js", "export default async () => <A />;"), expected);
    assert_eq!(requests("a.js", "export enum E { A }")[0], "Load flow-enums-runtime");
}
