//! With `--release`, tests run the project's own app modules as they ship.

use argus_e2e::vms;

use super::{app, test_of};
use crate::babel::with_tools;

const MODE: &str = "export const mode = __DEV__ ? 'development' : process.env.NODE_ENV;";
const SET_UP: (&str, &str) = ("set-up.js", "globalThis.__DEV__ = true; globalThis.loaded = [];");
const FLAGS: [&str; 3] = ["--release", "--setupFiles", "./set-up.js"];
const CART: &str = "import { rate } from './tax';
    const { fee } = require('./fee');
    export const total = () => (Platform.OS === 'ios' ? rate + fee : require(Platform.OS));";
const ORDER: &str = "jest.mock('./src/fee', () => ({ fee: 2 }));
    test('t', () => {
      const { total } = require('./src/cart');
      expect(loaded).toEqual([]);
      globalThis.Platform = { OS: 'ios' };
      expect([total(), loaded, require('./src/mode').mode]).toEqual([3, ['tax'], 'production']);
      Platform.OS = 'fs';
      expect(total).toThrow('Metro refuses');
    });";
const SHOP: [(&str, &str); 6] = [
    SET_UP,
    ("src/mode.js", MODE),
    ("src/cart.js", CART),
    ("src/tax.js", "loaded.push('tax'); export const rate = 1;"),
    ("src/fee.js", "export const fee = 100;"),
    ("a.test.js", ORDER),
];

#[test]
fn only_the_apps_own_modules_are_shipped() {
    let names = "['./src/mode', './src/fixtures/mode', './test/mode', './src/mocked', 'mode']";
    let test = test_of(&format!(
        "jest.mock('./src/mocked');
         console.log(__DEV__, {names}.map((name) => require(name).mode[0]).join(''));"
    ));
    let project = app(&[
        SET_UP,
        ("index.js", "require('./src/fixtures/mode');"),
        ("src/mode.js", MODE),
        ("src/fixtures/mode.js", MODE),
        ("test/mode.js", MODE),
        ("src/mocked.js", MODE),
        ("src/__mocks__/mocked.js", MODE),
        ("node_modules/mode/index.js", MODE),
        ("a.test.js", &test),
    ]);
    project.argus(&FLAGS).exits(0).says("true ppddd");
    project.argus(&FLAGS[1..]).exits(0).says("true ddddd");
    project.write("index.js", "");
    project.argus(&FLAGS).exits(0).says("true pdddd");
}

#[test]
fn requires_are_inlined_as_the_metro_config_says() {
    let project = app(&SHOP);
    for vm in vms() {
        project.argus_on(vm, &FLAGS).exits(0);
        project.argus_on(vm, &FLAGS[1..]).exits(1);
    }
    let config = "module.exports = { transformer: {
        getTransformOptions: () => ({ transform: { inlineRequires: false } }) } };";
    project.write("metro.config.js", config);
    project.argus(&FLAGS).exits(1).says("\"tax\"");
}

#[test]
fn babel_and_coverage_change_nothing() {
    let project = with_tools(&SHOP);
    project.write("babel.config.json", r#"{"plugins": ["@babel/transform-modules-commonjs"]}"#);
    for more in [&["--babel"][..], &["--coverage"], &["--babel", "--coverage"]] {
        let run = project.argus(&[&FLAGS, more].concat());
        run.exits(0);
        if more.contains(&"--coverage") {
            let row =
                run.output().lines().find(|it| it.contains("mode.js")).unwrap().replace(' ', "");
            assert!(row.starts_with("mode.js|100|50|"), "{row}");
        }
    }
}
