//! Tests get the globals that the entry has really installed, and no others.

use argus_e2e::{Project, vms};

use super::{app, test_of};

const RANDOM: (&str, &str) = (
    "node_modules/random/index.js",
    "globalThis.crypto ??= { getRandomValues: (bytes) => globalThis.__turboModuleProxy('Random').fill(bytes) };",
);
const SALT: &str = "exports.salt = () => crypto.getRandomValues(new Uint8Array(4));";
/// It knows one encoding.
const DECODER: (&str, &str) = (
    "node_modules/decoder/index.js",
    "this.TextDecoder = class {
       constructor(label = 'utf-8') { if (label !== 'utf-8') throw new RangeError(label); }
       decode(bytes) { return String.fromCharCode(...bytes); }
     };",
);
const READ: (&str, &str) = (
    "src/text.js",
    "exports.read = (label) => new TextDecoder(label).decode(Uint8Array.of(104, 105));",
);

#[test]
fn a_test_gets_the_apps_own_implementation_though_it_mocks_the_polyfill() {
    let project = app(&[
        DECODER,
        READ,
        (
            "node_modules/buffer/index.js",
            "exports.Buffer = class { static from() { return 'own'; } };",
        ),
        ("src/bytes.js", "exports.all = () => [Buffer, Buffer.from('a'), Buffer.byteLength];"),
        ("index.js", "import 'decoder'; global.Buffer = require('buffer').Buffer;"),
        (
            "a.test.js",
            "jest.mock('decoder', () => ({}));
             test('t', () => {
               expect(require('./src/text').read()).toBe('hi');
               expect(() => require('./src/text').read('utf-16le')).toThrow(RangeError);
               const { Buffer } = jest.requireActual('./node_modules/buffer');
               expect(require('./src/bytes').all()).toEqual([Buffer, 'own', undefined]);
             });",
        ),
    ]);
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0);
        project.argus_on(&project.stock_form_of(vm), &["--rerun"]).exits(0);
    }
    project.write("index.js", "global.Buffer = require('buffer').Buffer;");
    project.argus(&[]).exits(1).says("TextDecoder");
}

#[test]
fn a_polyfill_in_the_entry_comes_without_the_rest_of_the_entry() {
    let project = app(&[
        ("src/copy.js", "export default (value) => ({ ...value, isCopy: true });"),
        (
            "index.js",
            "import copy from './src/copy';
             import './src/screens';
             global.structuredClone = (value) => copy(value);
             Array.prototype.toSorted = function () { return [...this].sort(); };
             process.nextTick = (callback) => callback();
             process.env.NODE_ENV = 'changed';
             global.isStarted = true;",
        ),
        ("src/screens.js", "global.hasScreens = true;"),
        (
            "src/use.js",
            "exports.all = () => { let ran; process.nextTick(() => (ran = true)); return [structuredClone({}), [2, 1].toSorted(), ran]; };",
        ),
        (
            "a.test.js",
            &test_of(
                "expect(require('./src/use').all()).toEqual([{ isCopy: true }, [1, 2], true]);
                 expect([global.isStarted, global.hasScreens, process.env.NODE_ENV]).toEqual([undefined, undefined, 'test']);",
            ),
        ),
    ]);
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0);
    }
}

#[test]
fn nodes_stands_in_for_a_polyfill_that_needs_native_code() {
    let project = app(&[
        RANDOM,
        ("index.js", "import 'random';"),
        ("src/salt.js", SALT),
        ("src/id.js", "exports.id = () => crypto.randomUUID();"),
        ("salt.test.js", &test_of("expect(require('./src/salt').salt()).toHaveLength(4);")),
        ("id.test.js", &test_of("require('./src/id').id();")),
    ]);
    project.argus(&[]).exits(1).says("PASS salt.test.js").says("FAIL id.test.js");
}

#[test]
fn a_polyfill_that_a_release_build_has_not_installed_in_time_is_absent() {
    let project = app(&[
        RANDOM,
        ("src/app.js", "crypto.getRandomValues(new Uint8Array(1));"),
        ("a.test.js", &test_of("require('./src/app');")),
    ]);
    for entry in [
        "if (typeof document !== 'undefined') require('random');",
        "exports.neverCalled = () => { require('random'); };",
        "if (__DEV__) require('random');",
        "import './src/app'; import 'random';",
    ] {
        project.write("index.js", entry);
        project.argus(&[]).exits(1).says("crypto");
    }
    project.write("setup.js", "globalThis.crypto = require('crypto');");
    let run = project.argus(&["--setupFiles", "./setup.js"]);
    run.exits(1).says("The app crashes as it starts").says("index.js > src/app.js");
    run.never_says("a.test.js counts as the app");
    project.write("index.js", "import 'random'; import './src/app';");
    project.argus(&[]).exits(0);
}

#[test]
fn a_polyfill_that_a_later_screen_imports_holds_from_that_import() {
    let project = app(&[
        RANDOM,
        ("src/salt.js", &format!("import 'random'; {SALT}")),
        ("src/other.js", SALT),
        ("real.test.js", &test_of("require('./src/salt').salt();")),
        (
            "mocked.test.js",
            &test_of("jest.doMock('random', () => ({})); require('./src/salt').salt();"),
        ),
        ("other.test.js", &test_of("require('./src/other').salt();")),
    ]);
    let check = || {
        let run = project.argus(&[]);
        run.exits(1)
            .says("PASS real.test.js")
            .says("PASS mocked.test.js")
            .says("FAIL other.test.js");
    };
    check();
    project.write(
        "index.js",
        "global.screens = [() => require('./src/salt'), () => require('./src/other')];",
    );
    check();
}

#[test]
fn an_intl_class_has_the_data_that_start_up_gave_it() {
    let class = "Intl.ListFormat = class { static data = []; format() { return Intl.ListFormat.data.join(); } };";
    let data = |name| format!("Intl.ListFormat.data.push('{name}');");
    let project = app(&[
        ("node_modules/lists/polyfill.js", class),
        ("node_modules/lists/en.js", &data("en")),
        ("node_modules/lists/de.js", &data("de")),
        ("node_modules/lists/fr.js", &data("fr")),
        ("index.js", "import 'lists/polyfill'; import 'lists/en'; import 'lists/de';"),
        ("src/list.js", "exports.list = () => new Intl.ListFormat('de').format();"),
        (
            "a.test.js",
            &test_of(
                "jest.useFakeTimers(); jest.useFakeTimers(); expect(require('./src/list').list()).toBe('en,de');",
            ),
        ),
    ]);
    project.argus(&[]).exits(0);
}

#[test]
fn a_library_has_what_every_app_that_uses_it_has() {
    let manifest = |name| format!(r#"{{"name": "{name}", "dependencies": {{"core": "1"}}}}"#);
    let project = Project::with_files(&[
        ("package.json", r#"{"workspaces": ["core", "phone", "watch"]}"#),
        DECODER,
        ("core/package.json", r#"{"name": "core", "main": "src/text.js"}"#),
        ("core/src/text.js", READ.1),
        (
            "core/a.test.js",
            &test_of(
                "expect(require('./src/text').read()).toBe('hi'); expect(require('./src/copy')).toBe('own');",
            ),
        ),
        ("phone/package.json", &manifest("phone")),
        ("phone/index.js", "import 'decoder'; import '../core';"),
        ("phone/metro.config.js", "exports.resolver = { blockList: /core.node_modules/ };"),
        ("node_modules/copy/index.js", "module.exports = 'shared';"),
        ("core/node_modules/copy/index.js", "module.exports = 'own';"),
        ("core/src/copy.js", "module.exports = require('copy');"),
    ]);
    project.argus(&["core/a.test.js", "--rootDir", "core"]).exits(0);
    project.write("watch/package.json", manifest("watch"));
    project.write("watch/app.json", "{}");
    project.write("watch/index.js", "import '../core';");
    project.argus(&["core/a.test.js", "--rootDir", "core"]).exits(1).says("TextDecoder");
}

#[test]
fn start_up_runs_again_only_for_what_it_loaded() {
    let project = app(&[
        DECODER,
        READ,
        ("index.js", "import 'decoder'; global.screens = [() => require('./src/text')];"),
        ("a.test.js", &test_of("require('./src/text').read();")),
    ]);
    // The VM is the only program that start-up needs, and each start of it leaves a line.
    let hermes = vms()[0].path.display();
    let log = project.path("starts.log");
    project
        .write("vm", format!("#!/bin/sh\necho \"$*\" >>{}\nexec {hermes} \"$@\"", log.display()));
    std::fs::set_permissions(
        project.path("vm"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let runs_after = |file: &str| {
        project.write(file, project.read(file) + "\nvoid 0;");
        project.write("starts.log", "");
        project.argus(&["--hermes", "./vm"]).exits(0);
        project
            .read("starts.log")
            .lines()
            .filter(|line| line.contains("prelude") && !line.contains("emit-binary"))
            .count()
    };
    runs_after("a.test.js");
    assert_eq!(runs_after("src/text.js"), 1);
    assert_eq!(runs_after("index.js"), 1, "the test is cached");
}

#[test]
fn a_missing_global_waits_for_the_use_where_metro_inlines_the_require() {
    let metro = |inlines: bool| {
        format!(
            "exports.transformer = {{ getTransformOptions: () => ({{ transform: {{ inlineRequires: {inlines} }} }}) }};"
        )
    };
    let project = app(&[
        ("metro.config.js", &metro(true)),
        ("index.js", "globalThis.later = () => require('./src/shop');"),
        (
            "src/shop.js",
            "import { find, chat } from 'search'; export const all = { find: () => find(), chat: () => chat() };",
        ),
        ("node_modules/search/chat.js", "exports.Chat = class extends TransformStream {};"),
        ("find.test.js", &test_of("expect(require('./src/shop').all.find()).toBe(1);")),
        ("chat.test.js", &test_of("require('./src/shop').all.chat();")),
    ]);
    let search = |start: &str| {
        let rest = "exports.find = () => 1; exports.chat = () => new chat.Chat();";
        project.write("node_modules/search/index.js", format!("{start} {rest}"));
    };
    let lazy = "var chat = require('./chat');";
    search(lazy);
    for vm in vms() {
        project.argus_on(vm, &["find"]).exits(0);
        project.argus_on(vm, &["chat"]).exits(1).says("A device has no `TransformStream`");
    }
    let eager = [
        "require('./chat');",
        "var chat = exports.all = require('./chat');",
        "var chat = require('./chat'); chat = {};",
        "var chat = require('./chat'); chat.Chat;",
        "var chat = require('./chat'); if (chat) exports.hasChat = true;",
    ];
    for start in eager {
        search(start);
        // The app uses the package late too, so the error comes in the call.
        project.argus(&["find"]).exits(1).says("TransformStream");
    }
    search(lazy);
    project.write("metro.config.js", metro(false));
    project.argus(&["find"]).exits(1).says("TransformStream");
}

#[test]
fn a_run_says_that_start_up_stopped_at_a_module_that_no_test_loads() {
    let project = app(&[DECODER, READ, ("a.test.js", &test_of("require('./src/text').read();"))]);
    for stop in ["require('./absent');", "new TransformStream();"] {
        project.write("index.js", format!("{stop} require('decoder');"));
        project.argus(&[]).exits(1).says("start-up stops in index.js");
    }
    project.write("index.js", "require('decoder');");
    project.argus(&[]).exits(0).never_says("start-up stops");
}

#[test]
fn the_methods_that_start_up_replaces_in_typed_arrays_come_together() {
    let mend = "const shared = Object.getPrototypeOf(Uint8Array).prototype;
        const names = ['subarray', 'slice'];
        if (names.some((name) => shared[name].isMended)) throw new Error('twice');
        names.forEach((name) => {
          const own = shared[name];
          shared[name] = function (...given) { return Object.setPrototypeOf(own.apply(this, given), Object.getPrototypeOf(this)); };
          shared[name].isMended = true;
        });";
    let test = "const own = Object.create(Uint8Array.prototype);
        const bytes = Object.setPrototypeOf(new Uint8Array(2), own);
        for (const part of [bytes.subarray(1), bytes.slice(1)]) expect(Object.getPrototypeOf(part) === own).toBe(true);";
    let project = app(&[
        ("node_modules/mend/index.js", mend),
        ("index.js", "require('mend');"),
        ("a.test.js", &test_of(test)),
        ("b.test.js", &test_of(&format!("require('mend'); {test}"))),
    ]);
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0);
    }
    project.write("index.js", "");
    project.argus(&["a.test"]).exits(1);
}

#[test]
fn nodes_module_stands_in_for_a_package_that_depends_on_native_code() {
    let project = app(&[
        (
            "metro.config.js",
            "exports.resolver = { extraNodeModules: { crypto: __dirname + '/node_modules/hashes' } };",
        ),
        ("node_modules/hashes/index.js", "require('random');"),
        ("node_modules/random/index.js", "throw new Error('no native module');"),
        ("node_modules/random/ios/Random.m", ""),
        ("index.js", "globalThis.later = () => require('./src/hash');"),
        ("src/hash.js", "exports.hash = require('crypto').createHash('md5');"),
        ("a.test.js", &test_of("require('./src/hash');")),
    ]);
    project.argus(&[]).exits(0);
    project.write("node_modules/hashes/index.js", "exports.randomBytes = () => require('random');");
    project.argus(&[]).exits(1).says("undefined is not a function");
}

#[test]
fn a_test_library_is_the_apps_only_if_an_entry_reaches_it() {
    let project = app(&[
        ("node_modules/msw/index.js", "new BroadcastChannel('mocks').close();"),
        ("shared/index.js", "require('./handlers');"),
        ("shared/handlers.js", "require('msw');"),
        ("index.js", ""),
        ("a.test.js", &test_of("require('./shared');")),
    ]);
    project.argus(&[]).exits(0);
    project.write("index.js", "globalThis.later = () => require('./shared');");
    project.argus(&[]).exits(1).says("BroadcastChannel");
}

#[test]
fn a_library_that_needs_its_users_jest_is_tooling() {
    let project =
        app(&[("index.js", "require('console');"), ("a.test.js", &test_of("require('./index');"))]);
    project.argus(&[]).exits(1).says("cannot be built");
    project.edit("package.json", "{", r#"{"peerDependencies": {"jest": "*"}, "#);
    project.argus(&[]).exits(0);
    project.write("argus.config.json", r#"{"entry": ["index.js"]}"#);
    project.argus(&[]).exits(1).says("cannot be built");
}
