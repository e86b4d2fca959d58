//! The app's `process`, `module` and built-ins are the device's, while tooling has Node's.

use argus_core::roles::NODE_GLOBALS;
use argus_e2e::{Project, vms};

fn pinned_to_0_86(files: &[(&str, &str)]) -> Project {
    let project = Project::with_files(files);
    project.write("node_modules/react-native/package.json", r#"{"version": "0.86.3"}"#);
    project.write("node_modules/react-native/sdks/.hermesv1version", "hermes-v250829098.0.17");
    project
}

#[test]
fn each_missing_member_fails_the_app_with_a_hint() {
    let uses = [
        ("process.nextTick", "process.nextTick(() => {})"),
        ("process.cwd", "global.process.cwd()"),
        ("process.stdout", "process.stdout.write('')"),
        ("process.versions", "process.versions.node"),
        ("__dirname", "__dirname + '/a'"),
        ("__filename", "({ __filename })"),
        ("require.resolve", "require.resolve('kit')"),
        ("module.require", "module.require('kit')"),
        ("AbortSignal.timeout", "AbortSignal.timeout(1)"),
        ("Intl.PluralRules", "new Intl.PluralRules('en')"),
        ("process.hrtime", "require('kit')()"),
    ];
    let functions = uses.map(|(_, code)| format!("() => {code},\n")).concat();
    let project = Project::with_files(&[
        ("node_modules/kit/index.js", "module.exports = () => process.hrtime();"),
        ("src/app.js", &format!("module.exports = [\n{functions}];")),
        ("app.test.js", "require('./src/app').forEach((run) => test('t', () => void run()));"),
        ("tool.test.js", "test('t', () => { process.getgroups(); });"),
    ]);
    for vm in vms() {
        let run = project.argus_on(vm, &[]);
        run.exits(1).says("12 failed").never_says("tool.test.js counts as the app");
        for (name, _) in uses {
            run.says(&format!("A device has no `{name}`"));
        }
    }
}

#[test]
fn a_member_can_be_a_polyfill() {
    let app = "module.exports = () => [process.nextTick, process.browser, process.cwd, AbortSignal.timeout(1).aborted];";
    let test = "test('t', () => expect(require('./src/app')()).toEqual([expect.any(Function), true, undefined, false]));";
    let project = Project::with_files(&[
        ("argus.config.json", r#"{"polyfills": ["process.nextTick", "AbortSignal.timeout"]}"#),
        ("index.js", "process.browser = true;"),
        ("src/app.js", app),
        ("a.test.js", test),
    ]);
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0);
    }

    project.write("index.js", "global.process = { env: {}, browser: true };");
    project.edit("a.test.js", "test(", "process.env.NODE_ENV.trim(); process.cwd(); test(");
    project.argus(&[]).exits(0);
}

#[test]
fn the_apps_process_follows_what_a_test_does_on_purpose() {
    for vm in vms() {
        let run = Project::fixture("device-process").argus_on(vm, &[]);
        run.exits(0).says("9 passed");
    }
}

#[test]
fn reacts_act_still_finds_its_timers() {
    let act = "exports.wait = (done) => module['requ' + 'ire'].call(module, 'timers').setImmediate(done);";
    let project = Project::with_files(&[
        ("node_modules/react/index.js", act),
        ("index.js", "module.exports = require('react');"),
        (
            "a.test.js",
            "test('t', (done) => { jest.useFakeTimers(); require('./index').wait(done); });",
        ),
    ]);
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0);
    }
}

#[test]
fn a_tool_gets_the_built_ins_that_the_app_lacks() {
    let uses = "module.exports = [
        () => new FinalizationRegistry(String).unregister({}),
        () => [2, 1].toSorted().toReversed(),
        () => Object.keys(Object.groupBy([1], String)),
        () => Array.fromAsync([Promise.resolve(1)], (item) => item + 1),
    ];
    module.exports.own = () => ({ name: 'own', toSorted() { return this.name; } }).toSorted();";
    let test = "const [tool, app] = [require('tool'), require('./src/app')];
        test('tool', async () => {
            expect(await Promise.all(tool.map((run) => run()))).toEqual([false, [2, 1], ['1'], [2]]);
            expect([tool.own(), app.own()]).toEqual(['own', 'own']);
        });
        test('app', () => app.forEach((run) => expect(run).toThrow(/not a function|doesn't exist/)));";
    let project = pinned_to_0_86(&[
        ("node_modules/tool/index.js", uses),
        ("node_modules/library/index.js", uses),
        ("src/app.js", "module.exports = require('library');"),
        ("a.test.js", test),
    ]);
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0).says("2 passed");
    }
}

#[test]
fn each_of_nodes_globals_can_be_a_polyfill_whichever_loads_first() {
    // Node lacks these two. They go with a device's `XMLHttpRequest`.
    let is_nodes = |name: &&&str| !["Document", "XMLHttpRequestUpload"].contains(name);
    let globals: Vec<_> = NODE_GLOBALS.iter().filter(is_nodes).collect();
    let names = serde_json::to_string(&globals).unwrap();
    let project = Project::with_files(&[
        ("argus.config.json", &format!(r#"{{"polyfills": {names}}}"#)),
        (
            "src/text.js",
            "exports.read = () => new TextDecoder().decode(new TextEncoder().encode('é'));",
        ),
    ]);
    let globals = globals.iter().map(|name| format!("globalThis.{name}"));
    let modules = ["fs", "http", "stream", "url", "zlib"].map(|name| format!("require('{name}')"));
    for (index, first) in globals.chain(modules).enumerate() {
        let test = format!(
            "test('t', () => {{
                expect({first}).toBeDefined();
                expect({names}.filter((name) => globalThis[name] === undefined)).toEqual([]);
                expect(require('./src/text').read()).toBe('é');
                expect(new EventTarget().dispatchEvent(new Event('e'))).toBe(true);
            }});"
        );
        project.write(&format!("{index}.test.js"), test);
    }
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0);
    }
}

#[test]
fn a_polyfill_that_loads_lazily_does_not_take_nodes_global_for_the_engines() {
    let clone = "module.exports = typeof structuredClone === 'function'
        ? (value) => structuredClone(value) : () => 'own';";
    let test = "let isLoading = false, value;
        Object.defineProperty(globalThis, 'structuredClone', { configurable: true, get() {
            if (!isLoading) { isLoading = true; value = require('clone'); }
            return value;
        } });
        test('t', () => expect(structuredClone({})).toBe('own'));";
    let project =
        Project::with_files(&[("node_modules/clone/index.js", clone), ("a.test.js", test)]);
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0);
    }
}
