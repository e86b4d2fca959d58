//! The project's own Jest, Babel and transformers decide what its config and its code mean.

use argus_e2e::{Project, Run, binary, repository, vms};

/// A project with the packages of a fixture, and none of its files.
pub(crate) fn with_packages_of(fixture: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with_files(files);
    for name in ["package.json", "package-lock.json"] {
        let manifest = repository().join("fixtures").join(fixture).join(name);
        project.write(name, std::fs::read(manifest).unwrap());
    }
    let project = project.with_packages();
    project.write("package.json", "{}");
    project
}

pub(crate) fn with_tools(files: &[(&str, &str)]) -> Project {
    with_packages_of("jest-parity", files)
}

pub(crate) fn without_node(project: &Project, arguments: &[&str]) -> Run {
    let mut command = project.command(binary("argus"));
    Run::of(command.env("PATH", "").arg("--hermes").arg(&vms()[0].path).args(arguments))
}

/// Replaces the string `'plain'` with its option `to`.
const REPLACE: &str = "module.exports = (_, { to }) => ({ visitor: { StringLiteral({ node }) {
    if (node.value === 'plain') Object.assign(node, { value: to, extra: undefined });
} } })";
pub(crate) const PLAIN: &str = "module.exports = 'plain';";

#[test]
fn each_file_gets_the_plugins_that_babel_gives_it() {
    let config = "module.exports = (api) => ({
        plugins: [['./replace', { to: api.caller((caller) => caller.name) }]],
        env: { production: { plugins: ['absent'] } },
        overrides: [
            { test: (file) => file?.includes('special'), plugins: [['./replace', { to: 'override' }]] },
        ],
    })";
    let test = "test('t', () => expect([
        require('./own'), require('./special'), require('./deep/er/file'),
        require('transformed'), require('ignored'),
    ]).toEqual(['babel-jest', 'override', 'nested', 'babel-jest', 'pl' + 'ain']));";
    let project = with_tools(&[
        ("jest.config.json", r#"{"transformIgnorePatterns": ["/node_modules/(?!transformed)"]}"#),
        ("babel.config.js", config),
        ("replace.js", REPLACE),
        ("own.js", PLAIN),
        ("special.js", PLAIN),
        ("deep/er/file.js", PLAIN),
        ("a.test.js", test),
    ]);
    for package in ["transformed", "ignored"] {
        project.write(&format!("node_modules/{package}/index.js"), PLAIN);
    }
    project.argus(&[]).exits(1).says("nested");
    project.write("deep/.babelrc", "{ plugins: [['../replace', { to: 'nested' }]] }");
    project.argus(&[]).exits(0);
    project.edit("deep/.babelrc", "'nested'", "'edited'");
    project.argus(&[]).exits(1).says("edited");
}

#[test]
fn a_nested_config_counts_without_one_at_the_top() {
    let project = with_tools(&[
        ("replace.js", REPLACE),
        ("src/value.js", PLAIN),
        ("a.test.js", "test('t', () => expect(require('./src/value')).toBe('nested'));"),
    ]);
    project.argus(&[]).exits(1);
    project.write("src/.babelrc", "{ plugins: [['../replace', { to: 'nested' }]] }");
    project.argus(&[]).exits(0);
}

#[test]
fn only_a_file_that_a_plugin_can_change_needs_node() {
    let plugin = "module.exports = ({ types }) => ({ visitor: {
        TaggedTemplateExpression: (path) => void path.replaceWith(types.numericLiteral(1)),
    } })";
    let preset =
        "module.exports = () => ({ presets: ['@babel/typescript'], plugins: [require('./tag')] })";
    let project = with_tools(&[
        ("babel.config.js", "module.exports = { presets: ['./preset'] }"),
        ("preset.js", preset),
        ("tag.js", plugin),
        ("a.test.ts", "test('t', () => expect(2 as number).toBe(1));"),
    ]);
    project.unshare_packages();
    project.argus(&[]).exits(1);
    project.edit("a.test.ts", "2 as", "1 as");
    without_node(&project, &[]).exits(0);
    without_node(&project, &["--babel"]).exits(2).says("`node` did not start");

    project.edit("a.test.ts", "1 as", "tag`x` as");
    without_node(&project, &[]).exits(2).says("`node` did not start");
    project.argus(&[]).exits(0);
    without_node(&project, &["--rerun"]).exits(0);

    project.write("argus.config.json", r#"{"babelPlugins": {"./tag": false, "tga": true}}"#);
    let run = project.argus(&[]);
    run.exits(1).says("tag").says("`tga` in `babelPlugins`").never_says("`./tag` in");
}

#[test]
fn an_edit_to_a_setup_file_needs_no_node_and_one_to_a_preset_does() {
    let config = "module.exports = { preset: './preset.js', setupFiles: ['./setup'] }";
    let project = with_tools(&[
        ("jest.config.js", config),
        ("preset.js", "module.exports = { globals: { fromPreset: 1 } }"),
        ("setup.js", "globalThis.fromSetup = 2;"),
        ("a.test.js", "test('t', () => expect(fromSetup).toBe(fromPreset));"),
    ]);
    project.unshare_packages();
    project.argus(&[]).exits(1);
    project.edit("setup.js", "2", "1");
    without_node(&project, &[]).exits(0);

    project.edit("preset.js", "1", "3");
    project.argus(&[]).exits(1).says("Expected: 3");
}

#[test]
fn a_file_that_swc_cannot_parse_goes_to_babel() {
    // swc knows nothing of `a |> b(%)`, and this plugin visits no node.
    let plugin = "module.exports = () => ({
        parserOverride: (code, options, parse) => parse(code.replace('2 |> half(%)', 'half(2)'), options),
    })";
    let project = with_tools(&[
        (".babelrc", "{ plugins: ['./pipe'] }"),
        ("pipe.js", plugin),
        ("a.test.js", "const half = (n) => n / 2;\ntest('t', () => expect(2 |> half(%)).toBe(1));"),
    ]);
    project.argus(&[]).exits(0);
    project.edit("a.test.js", "2 |>", "3 |>");
    project.argus(&[]).exits(2).says("a.test.js: ").says("(2:26)").never_says("argus-piece");
}

#[test]
fn babel_hoists_mocks_and_counts_coverage_as_swc_does() {
    let source = "export function sign(n: number, zero = 0) {
        if (n > zero) return n?.valueOf() && 'up';
        return n < zero ? 'down' : 'flat';
    }
    export const unused = () => require('./name');";
    let test = "import { sign } from './sign';
        import name from './name';
        jest.mock('./name', () => 'mocked');
        test('t', () => expect([sign(1), name]).toEqual(['up', 'mocked']));";
    let project = with_tools(&[
        (".babelrc", "{ presets: ['@babel/env', '@babel/typescript'] }"),
        ("sign.ts", source),
        ("name.ts", "export default 'real';"),
        ("a.test.ts", test),
    ]);
    let summary = |flags: &[&str]| {
        let coverage = ["--coverage", "--coverageReporters=json-summary"];
        project.argus(&[&coverage, flags].concat()).exits(0);
        project.read("coverage/coverage-summary.json")
    };
    let with_swc = summary(&[]);
    assert!(with_swc.contains("sign.ts"), "{with_swc}");
    assert_eq!(summary(&["--babel"]), with_swc);
}

#[test]
fn a_plugin_of_the_projects_own_runs_whatever_its_name_and_its_way() {
    let config = "const named = (name, from) => () => ({ name, visitor: { StringLiteral({ node }) {
            if (node.value === from) Object.assign(node, { value: 'new', extra: undefined });
        } } });
        const plugins = {
            syntax: named('syntax-x', 'old'),
            covered: named('transform-classes', 'old'),
            keyed: named('expo-router', 'old'),
            istanbul: named('istanbul', 'old'),
            resolver: named('module-resolver', 'old'),
            parser: () => ({ parserOverride: (code, it, parse) => parse(code.replace('old', 'new'), it) }),
        };
        exports.overrides = Object.entries(plugins).map(([name, it]) => ({ test: `./${name}.test.js`, plugins: [it] }));";
    let project = with_tools(&[("babel.config.js", config)]);
    for name in ["syntax", "covered", "keyed", "istanbul", "resolver", "parser"] {
        project.write(&format!("{name}.test.js"), "test('t', () => expect('old').toBe('new'));");
    }
    project.argus(&[]).exits(0).says("6 passed");
}

#[test]
fn a_trigger_holds_only_for_the_releases_that_were_checked() {
    let project = with_tools(&[
        (".babelrc", "{ plugins: [['./wrapper', { to: 'changed' }]] }"),
        ("wrapper.js", "module.exports = require('babel-plugin-lodash');"),
        ("a.test.js", "test('t', () => expect('plain').toBe('pl' + 'ain'));"),
    ]);
    project.write("node_modules/babel-plugin-lodash/index.js", REPLACE);
    for (version, code) in [("3.3.4", 0), ("3.3.10", 0), ("3.4.0", 1), ("3.3.3", 1)] {
        let manifest = format!(r#"{{"name": "babel-plugin-lodash", "version": "{version}"}}"#);
        project.write("node_modules/babel-plugin-lodash/package.json", manifest);
        project.argus(&[]).exits(code);
    }
}

#[test]
fn an_import_that_babel_leaves_is_rejected_as_under_jest() {
    let config =
        "{ presets: ['@babel/typescript'], plugins: ['@babel/transform-modules-commonjs'] }";
    let project = with_tools(&[
        (".babelrc", config),
        ("value.js", PLAIN),
        ("a.test.js", "test('t', () => import('./value'));"),
    ]);
    project.jest(&[]).exits(1).says("--experimental-vm-modules");
    for flags in [&[][..], &["--babel"]] {
        project.argus(flags).exits(1).says("--experimental-vm-modules");
    }
    Run::of(project.command(binary("argus")).env("NODE_OPTIONS", "--experimental-vm-modules"))
        .exits(0);
    project.edit(".babelrc", "plugins: [", "plugins: ['@babel/transform-dynamic-import', ");
    project.argus(&[]).exits(0);
}

#[test]
fn the_provider_says_which_comments_leave_code_out_of_coverage() {
    let source = "/* istanbul ignore next */
        export function a() { return 1; }
        /* v8 ignore next */
        export function b() { return 1; }
        /* c8 ignore start */
        export function c() {
            return 1;
        }
        /* c8 ignore stop */
        export function d() { return 1; } /* v8 ignore next */
        export function e() { return 1; }";
    let project = with_tools(&[
        (".babelrc", "{ presets: ['@babel/env'] }"),
        ("unused.js", source),
        ("a.test.js", "test('t', () => void require('./unused'));"),
    ]);
    for (provider, expected) in [("babel", "bcde"), ("v8", "ae")] {
        for flags in [&[][..], &["--babel"]] {
            let coverage = ["--coverage", "--coverageProvider", provider];
            project.argus(&[&coverage, flags].concat()).exits(0).never_says("ignored");
            let report = project.read("coverage/lcov.info");
            let missed: String =
                report.lines().filter_map(|it| it.strip_prefix("FNDA:0,")).collect();
            assert_eq!(missed, expected, "{provider} {flags:?}");
        }
    }
}

#[test]
fn a_type_error_fails_the_file_where_ts_jest_checks_types() {
    let manifest = r#"{"jest": {"preset": "ts-jest"}, "devDependencies":
        {"jest": "29.7.0", "ts-jest": "29.2.5", "typescript": "5.6.3"}}"#;
    // Babel would move `all` up with the mock, to where `first` is not set yet.
    let test =
        "import { count } from './count'; declare const test: Function, jest: any, require: any;
        const first = [1].slice(); const all = { first };
        jest.mock('./all', () => all, { virtual: true });
        test('t', () => { const n: number = count; require('./all').first.length; });";
    let project = Project::with_files(&[
        ("package.json", manifest),
        ("tsconfig.json", r#"{"compilerOptions": {"types": [], "lib": ["es5"]}}"#),
        ("count.ts", "export const count = 1;"),
        ("a.test.ts", test),
    ])
    .with_packages();
    project.argus(&[]).exits(0);
    project.write("count.ts", "export const count = 'one';");
    project.argus(&[]).exits(2).says("TS2322");
    project.write("yarn.lock", "");
    project.argus(&["init", "--bazel"]).exits(2).says("`ts-jest` checks types");
}

#[test]
fn a_transformer_of_code_runs_unless_it_is_only_babel_jest() {
    let wrapper = "module.exports = require('babel-jest').createTransformer({ presets: ['@babel/typescript'] })";
    let project = with_tools(&[
        ("jest.config.json", r#"{"transform": {"\\.ts$": "./wrapper.js"}, "globals": {"N": 2}}"#),
        ("wrapper.js", wrapper),
        ("a.test.ts", "test('t', () => expect(2 as number).toBe(1));"),
    ]);
    project.unshare_packages();
    project.argus(&[]).exits(1);
    project.edit("a.test.ts", "2 as", "1 as");
    without_node(&project, &[]).exits(0);

    let rewriting =
        "const inner = require('babel-jest').createTransformer({ presets: ['@babel/typescript'] });
        exports.process = (text, file, options) =>
            inner.process(text.replace('1 as', options.config.globals.N + ' as'), file, options);";
    project.write("wrapper.js", rewriting);
    project.argus(&[]).exits(1).says("Received: 2").says("a.test.ts:1");
}

#[test]
fn jest_completes_the_config_and_what_it_refuses_is_refused() {
    let project = with_tools(&[
        ("jest.config.json", r#"{"projects": ["<rootDir>/packages/{a,b}"]}"#),
        (
            "packages/a/jest.config.json",
            r#"{"preset": "../../shared/jest-preset.js", "setupFiles": ["./two"]}"#,
        ),
        ("packages/a/two.js", "globalThis.order += 2;"),
        ("packages/a/a.test.js", "test('t', () => expect(order).toBe('12'));"),
        ("shared/jest-preset.js", "exports.setupFiles = [require.resolve('./one')];"),
        ("shared/one.js", "globalThis.order = '1';"),
    ]);
    project.argus(&[]).exits(0).never_says("refuses");
    project.edit(
        "packages/a/jest.config.json",
        r#""preset""#,
        r#""testSequencer": "absent", "preset""#,
    );
    project.argus(&[]).exits(2).says("packages/a/jest.config.json").says("absent");
}

#[test]
fn expos_decorators_and_the_react_compiler_run() {
    let test = "const cache = Array(9).fill(Symbol.for('react.memo_cache_sentinel'));
        jest.doMock('react/compiler-runtime', () => ({ c: () => cache }));
        test('a component is memoized', () => {
            const { Label } = require('./Label');
            expect(Label({ text: 'a' })).toBe(Label({ text: 'a' }));
        });
        test('a field decorator gets the initializer', () => {
            const next = (target, key, { initializer }) => ({ get: () => initializer() + 1 });
            class Box { @next size = 41; }
            expect(new Box().size).toBe(42);
        });";
    let project = with_packages_of(
        "expo-app",
        &[
            (
                ".babelrc",
                "{ presets: ['expo/internal/babel-preset'], plugins: ['react-compiler'] }",
            ),
            ("Label.jsx", "export function Label({ text }) { return <b>{text}</b>; }"),
            ("a.test.js", test),
        ],
    );
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0).says("2 passed");
    }
    project.write("argus.config.json", r#"{"babelPlugins": {"react-compiler": false}}"#);
    project.argus(&[]).exits(1).says("1 failed, 1 passed");
}

#[test]
fn a_plugin_is_found_where_pnpm_hoists_it() {
    let project = with_tools(&[
        (".babelrc", "{ plugins: [['replace', { to: 'hoisted' }]] }"),
        ("a.test.js", "test('t', () => expect('plain').toBe('hoisted'));"),
    ]);
    project.argus(&[]).exits(2).says("babel-plugin-replace");
    project.write("node_modules/.pnpm/node_modules/babel-plugin-replace/index.js", REPLACE);
    project.argus(&[]).exits(0);
}

#[test]
fn a_line_separator_reaches_a_transformer() {
    let project = Project::with_files(&[
        ("jest.config.json", r#"{"transform": {"\\.txt$": "<rootDir>/length.js"}}"#),
        ("length.js", "exports.process = (text) => ({ code: `module.exports = ${text.length}` })"),
        ("a.txt", "a\u{2028}b\u{2029}"),
        ("a.test.js", "test('t', () => expect(require('./a.txt')).toBe(4));"),
    ]);
    project.argus(&[]).exits(0);
}

#[test]
fn every_way_to_look_at_a_variable_makes_it_an_input() {
    let package = "module.exports = [
        () => Object.prototype.hasOwnProperty.call(process.env, 'SHOP'),
        () => 'SHOP' in process.env,
        () => Object.keys(process.env).includes('SHOP'),
        () => Object.getOwnPropertyDescriptor(process.env, 'MODE').value === 'on',
        () => ({ ...process.env }).MODE === 'on',
    ];";
    let project = Project::with_files(&[
        ("node_modules/ways/index.js", package),
        ("a.test.js", "test('t', () => expect(IS_ON).toBe(false));"),
    ]);
    for way in 0..5 {
        let config = format!("exports.globals = {{ IS_ON: require('ways')[{way}]() }};");
        project.write("jest.config.js", config);
        let run = |variables: &[(&str, &str)]| {
            Run::of(project.command(binary("argus")).envs(variables.iter().copied()))
        };
        // An answer is only kept once the config is too old to have changed unseen.
        for _ in 0..2 {
            run(&[("MODE", "off")]).exits(0);
        }
        run(if way < 3 { &[("MODE", "off"), ("SHOP", "")] } else { &[("MODE", "on")] }).exits(1);
    }
}

#[test]
fn the_haste_flag_chooses_the_platform() {
    let project = Project::with_files(&[
        ("name.js", "module.exports = 'plain';"),
        ("name.android.js", "module.exports = 'android';"),
        ("a.test.js", "test('t', () => expect(require('./name')).toBe('plain'));"),
    ]);
    project.argus(&[]).exits(0);
    project.argus(&["--haste", r#"{"defaultPlatform": "android"}"#]).exits(1).says("android");
}

#[test]
fn clearing_the_cache_forgets_the_config_wherever_the_cache_is() {
    let config = "require('fs').appendFileSync('../runs', 'x');
        exports.cacheDirectory = '<rootDir>/../elsewhere';";
    let project = Project::with_files(&[("jest.config.js", config)]);
    let evaluates = |flag: &str| {
        let before = std::fs::read(project.path("../runs")).unwrap_or_default();
        Run::of(
            project
                .command(binary("argus"))
                .env_remove("ARGUS_CACHE_DIRECTORY")
                .env("ARGUS_HOME", project.path("../home"))
                .arg(flag),
        )
        .exits(0);
        project.read("../runs").len() > before.len()
    };
    // An answer is only kept once the config is too old to have changed unseen.
    assert!((0..5).any(|_| !evaluates("--showConfig")));
    evaluates("--clearCache");
    assert!(evaluates("--showConfig"));
}

#[test]
fn an_import_that_babel_has_kept_is_loaded() {
    let plugin = "module.exports = () => ({ visitor: { CallExpression(path) {
        if (path.node.callee.name === 'trace') path.remove();
    } } })";
    let project = with_tools(&[
        ("babel.config.js", "module.exports = { plugins: ['./plugin.js'] };"),
        ("plugin.js", plugin),
        ("tracer.js", "throw new Error('the tracer is broken');"),
        ("a.test.ts", "import { trace } from './tracer'; trace(); test('t', () => {});"),
    ]);
    project.argus(&[]).exits(2).says("the tracer is broken");
}
