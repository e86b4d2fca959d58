//! The monorepo and its edits. `$W` is a workspace with a config, and `$N` a number.

use Edit::{Install, Remove, Set, Shell, Write};

pub(super) enum Edit {
    Write(&'static str, &'static str),
    Remove(&'static str),
    /// A key of a JSON file. `null` removes it.
    Set(&'static str, &'static [&'static str], &'static str),
    Shell(&'static str),
    Install,
}

/// Under `argus`, the tests pass after `prepare`, fail after `harm`, and pass after `mend`.
pub(super) struct Story {
    pub(super) name: &'static str,
    pub(super) prepare: &'static [Edit],
    pub(super) harm: &'static [Edit],
    pub(super) mend: &'static [Edit],
    /// What `sync` may refuse.
    pub(super) refusal: Option<&'static str>,
}

const CONFIG: &str = r#"{"roots": ["<rootDir>", "<rootDir>/../mocks"], "globals": {"LIMIT": 1}}"#;

pub(super) const FILES: [(&str, &str); 15] = [
    (
        "package.json",
        r#"{"private": true, "workspaces": ["packages/*"],
            "dependencies": {"is-number": "7.0.0", "isarray": "2.0.5", "ms": "2.1.3"}}"#,
    ),
    (".gitignore", "node_modules\ntools.tar\nlcov-report\nlcov.info\ncoverage-final.json\n"),
    ("packages/a/package.json", r#"{"name": "a", "version": "1.0.0"}"#),
    ("packages/a/jest.config.json", CONFIG),
    ("packages/a/first.test.js", "test('a', () => expect(require('lib')).toBe(1));"),
    // Only an import that fails reads these.
    ("packages/a/tsconfig.json", r#"{"extends": "base/tsconfig.json"}"#),
    ("packages/base/package.json", r#"{"name": "base", "version": "1.0.0"}"#),
    ("packages/base/tsconfig.json", "{}"),
    ("packages/b/package.json", r#"{"name": "b", "version": "1.0.0"}"#),
    ("packages/b/jest.config.json", CONFIG),
    ("packages/b/first.test.js", "test('b', () => expect(require('is-number')(1)).toBe(true));"),
    ("packages/lib/package.json", r#"{"name": "lib", "version": "1.0.0"}"#),
    ("packages/lib/index.js", "module.exports = 1;"),
    ("packages/mocks/package.json", r#"{"name": "mocks", "version": "1.0.0"}"#),
    ("packages/texts/package.json", r#"{"name": "texts", "version": "1.0.0"}"#),
];

const TEST: &str = "$W/t$N.test.js";
const OWN_CONFIG: &str = "$W/jest.config.json";
const PASSES: &str = "test('t$N', () => {});";
const FAILS: &str = "test('t$N', () => { throw new Error('no'); });";

const PATCH: &str = "mkdir -p patches; file=node_modules/isarray/index.js
    printf 'diff --git a/%s b/%s\\n--- a/%s\\n+++ b/%s\\n' $file $file $file $file >patches/isarray+2.0.5.patch
    cp $file before; echo 'module.exports = () => 0;' >>$file
    diff -u before $file | tail -n +3 >>patches/isarray+2.0.5.patch; rm before";

const fn story(
    name: &'static str,
    prepare: &'static [Edit],
    harm: &'static [Edit],
    mend: &'static [Edit],
) -> Story {
    Story { name, prepare, harm, mend, refusal: None }
}

pub(super) const STORIES: [Story; 21] = [
    story(
        "a source",
        &[
            Write("packages/lib/s$N.js", "module.exports = 1;"),
            Write(TEST, "test('t$N', () => expect(require('lib/s$N')).toBe(1));"),
        ],
        &[Write("packages/lib/s$N.js", "module.exports = 2;")],
        &[Write("packages/lib/s$N.js", "module.exports = require('ms')(1).length - 2;")],
    ),
    story("a new test", &[], &[Write(TEST, FAILS)], &[Write(TEST, PASSES)]),
    story(
        "a test in a native folder",
        &[],
        &[Write("$W/android/t$N.test.js", FAILS)],
        &[Remove("$W/android/t$N.test.js"), Write("$W/coverage/t$N.test.js", PASSES)],
    ),
    story(
        "a test in a new Bazel package",
        &[],
        &[Write("$W/p$N/BUILD.bazel", ""), Write("$W/p$N/t.test.js", FAILS)],
        &[Remove("$W/p$N/t.test.js")],
    ),
    story(
        "a guarded import from a native folder",
        &[Write(TEST, "test('t$N', () => expect(() => require('./ios/s$N')).toThrow());")],
        &[Write("$W/ios/s$N.js", "")],
        &[Remove("$W/ios/s$N.js")],
    ),
    story(
        "a guarded import of another workspace",
        &[Write(TEST, "test('t$N', () => expect(() => require('../texts/s$N')).toThrow());")],
        &[Write("packages/texts/s$N.js", "")],
        &[Remove("packages/texts/s$N.js")],
    ),
    story(
        "a guarded import of an installed package",
        &[Write(TEST, PASSES)],
        &[Write(TEST, "test('t$N', () => expect(() => require('isarray')).toThrow());")],
        &[Write(TEST, PASSES)],
    ),
    story(
        "a guarded import of a package that arrives",
        &[Write(TEST, "test('t$N', () => expect(() => require('is-buffer')).toThrow());")],
        &[Set("package.json", &["dependencies", "is-buffer"], r#""2.0.5""#), Install],
        &[Set("package.json", &["dependencies", "is-buffer"], "null"), Install],
    ),
    story(
        "a computed import",
        &[Write(TEST, "test('t$N', () => expect(() => require(['texts', 'c$N'].join('/'))).toThrow());")],
        &[Write("packages/texts/c$N.js", "")],
        &[Remove("packages/texts/c$N.js")],
    ),
    story(
        "a manual mock",
        &[Write(TEST, "test('t$N', () => expect(require('ms')('1s')).toBe(1000));")],
        &[Write("packages/mocks/__mocks__/ms.js", "module.exports = () => '1ms';")],
        &[Remove("packages/mocks/__mocks__")],
    ),
    story(
        "a listed folder",
        &[Write(
            TEST,
            "const fs = require('fs');
             const names = fs.readdirSync(__dirname + '/..');
             test('t$N', () => names.forEach((it) => expect(fs.existsSync(`${__dirname}/../${it}/l$N`)).toBe(false)));",
        )],
        &[Write("packages/texts/l$N", "")],
        &[Remove("packages/texts/l$N")],
    ),
    story(
        "a config",
        &[Write(TEST, "test('t$N', () => expect(LIMIT).toBe(1));")],
        &[Set(OWN_CONFIG, &["globals", "LIMIT"], "2")],
        &[Set(OWN_CONFIG, &["globals", "LIMIT"], "1")],
    ),
    story(
        "a memory limit",
        &[Write(TEST, "test('t$N', () => { Array.from({ length: 40 }, () => new Array(1e6).fill(1)); });")],
        &[Set("$W/package.json", &["argus", "memoryLimit"], "128")],
        &[Set("$W/package.json", &["argus"], "null")],
    ),
    story(
        "a coverage threshold",
        &[Write("$W/unused$N.js", "exports.unused = () => 1;")],
        &[
            Set(OWN_CONFIG, &["collectCoverage"], "true"),
            Set(OWN_CONFIG, &["collectCoverageFrom"], r#"["unused$N.js"]"#),
            Set(OWN_CONFIG, &["coverageThreshold"], r#"{"global": {"functions": 100}}"#),
        ],
        &[
            Set(OWN_CONFIG, &["collectCoverage"], "null"),
            Set(OWN_CONFIG, &["collectCoverageFrom"], "null"),
        ],
    ),
    Story {
        refusal: Some("globalSetup"),
        ..story(
            "a global hook",
            &[Write("$W/guard$N.js", "module.exports = () => { throw new Error('stale'); };")],
            &[Set(OWN_CONFIG, &["globalSetup"], r#""./guard$N.js""#)],
            &[Set(OWN_CONFIG, &["globalSetup"], "null")],
        )
    },
    story(
        "a new workspace",
        &[],
        &[
            Write("packages/n$N/package.json", r#"{"name": "n$N", "version": "1.0.0"}"#),
            Write("packages/n$N/jest.config.json", r#"{"testMatch": ["**/*.check.js"]}"#),
            Write("packages/n$N/t.check.js", FAILS),
            Install,
        ],
        &[Remove("packages/n$N"), Install],
    ),
    story(
        "a config for a workspace that had none",
        &[Write("packages/texts/t$N.check.js", FAILS)],
        &[Write("packages/texts/jest.config.json", r#"{"testMatch": ["**/t$N.check.js"]}"#)],
        &[Remove("packages/texts/jest.config.json")],
    ),
    story(
        "a patch",
        &[Write(TEST, "test('t$N', () => expect(require('isarray')([])).toBe(true));")],
        &[Shell(PATCH)],
        &[Shell("git apply --reverse patches/*; rm -r patches")],
    ),
    story(
        "a bump",
        &[Write(TEST, "test('t$N', () => expect(require('is-number/package.json').version).toBe('7.0.0'));")],
        &[Set("package.json", &["dependencies", "is-number"], r#""6.0.0""#), Install],
        &[Set("package.json", &["dependencies", "is-number"], r#""7.0.0""#), Install],
    ),
    story(
        "a snapshot",
        &[
            Write(TEST, "test('t$N', () => expect(1).toMatchSnapshot());"),
            Write("$W/__snapshots__/t$N.test.js.snap", SNAPSHOT),
        ],
        &[Write(TEST, "test('t$N', () => expect(2).toMatchSnapshot());")],
        &[Write(TEST, "test('t$N', () => expect(3 - 2).toMatchSnapshot());")],
    ),
    story(
        "a snapshot without its test",
        &[],
        &[Write("$W/old$N/__snapshots__/t.test.js.snap", SNAPSHOT)],
        &[Remove("$W/old$N")],
    ),
];

const SNAPSHOT: &str =
    "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`t$N 1`] = `1`;\n";
