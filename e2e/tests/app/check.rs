//! `argus check` says whether the app builds and starts.

use argus_e2e::{Project, vms};

use super::app;

fn shop() -> Project {
    app(&[
        ("index.js", "require('./src/prices'); global.screens = [() => require('./src/help')];"),
        ("src/prices.js", "exports.cheapest = [2, 1].sort()[0];"),
        ("src/help.js", "exports.title = 'Help';"),
    ])
}

#[test]
fn each_fault_is_reported_with_its_chain_of_imports() {
    for vm in vms() {
        let project = shop();
        let check = || project.argus(&["check", "--hermes", vm.path.to_str().unwrap()]);
        check().exits(0).says("ios").says("android");
        for (file, code, reason) in [
            ("src/help.js", "exports.load = (name) => require(name);", "require"),
            ("src/help.js", "exports.title = ;", "src/help.js:1"),
            ("src/prices.js", "Buffer.from('a');", "Buffer"),
            ("src/prices.js", "process.nextTick(() => {});", "process.nextTick"),
            ("src/prices.js", "(async () => { await 0; Buffer.from('a'); })();", "Buffer"),
            ("src/prices.js", "throw new Error('no prices');", "no prices"),
        ] {
            let before = project.read(file);
            project.write(file, code);
            check().exits(1).says(reason).says(&format!("index.js > {file}"));
            project.write(file, before);
        }
        check().exits(0);
    }
}

#[test]
fn each_platform_has_its_own_verdict_in_every_report() {
    let project = shop();
    project.write("src/help.android.js", "require('./gone');");
    project.argus(&["check", "--platform", "ios"]).exits(0).never_says("src/prices.js");
    let run = project.argus(&["check", "--json", "--junit", "check.xml"]);
    let report = run.exits(1).json();
    assert_eq!([0, 1].map(|it| &report["testResults"][it]["status"]), ["passed", "failed"]);
    let modules = report["testResults"][0]["assertionResults"].as_array().unwrap();
    let titles: Vec<_> = modules.iter().map(|it| it["title"].as_str().unwrap()).collect();
    assert_eq!(titles, ["index.js", "src/help.js", "src/prices.js", "runs to its end"]);
    assert!(project.read("check.xml").contains("./gone"));
}

#[test]
fn start_up_goes_on_without_native_code_and_reaches_nothing_outside() {
    let project = shop();
    project.write(
        "node_modules/store/index.js",
        "globalThis.nativeModuleProxy.Store.install(); module.exports = StoreBinding;",
    );
    let prices = "try { Buffer.from(''); } catch {}
        const store = require('store');
        store.read().then(() => { throw new Error('answered'); });
        setTimeout(() => { throw new Error('due'); });";
    project.write("src/prices.js", prices);
    project.argus(&["check"]).exits(0).says("need native code").says("store");
    project.edit("index.js", "global.screens", "TextDecoder; global.screens");
    project.argus(&["check"]).exits(1).says("TextDecoder");
}

#[test]
fn an_expo_app_needs_no_app_json_to_get_expos_rules() {
    let project = shop();
    let defaults =
        "exports.getDefaultConfig = () => ({ transformer: { _expoRelativeProjectRoot: '' } });";
    project.write("node_modules/expo/metro-config.js", defaults);
    project.write("node_modules/expo/package.json", "{}");
    project
        .write("src/help.js", "exports.load = () => import(/* webpackIgnore: true */ './prices');");
    project.argus(&["check"]).exits(0);
    project.edit("package.json", "{", r#"{"dependencies": {"expo": "*"}, "#);
    project.argus(&["check"]).exits(1).says("hermesc").says("src/help.js");
}

#[test]
fn expo_applies_the_apps_tsconfig_to_every_file_with_metros_rules() {
    let defaults =
        "exports.getDefaultConfig = () => ({ transformer: { _expoRelativeProjectRoot: '' } });";
    let paths =
        |target| format!(r#"{{"compilerOptions": {{"paths": {{"@/*": ["./{target}/*"]}}}}}}"#);
    let project = app(&[
        ("node_modules/expo/metro-config.js", defaults),
        ("node_modules/expo/package.json", "{}"),
        ("tsconfig.json", &paths("src")),
        ("index.js", "require('@/logo.png'); require('./shared/price');"),
        ("src/logo@3x.png", ""),
        ("src/tax.js", ""),
        ("shared/tsconfig.json", &paths("own")),
        ("shared/price.js", "require('@/tax');"),
        ("shared/own/rate.js", ""),
    ]);
    project.edit("package.json", "{", r#"{"dependencies": {"expo": "*"}, "#);
    project.argus(&["check"]).exits(0);
    project.write("shared/price.js", "require('@/rate');");
    project.argus(&["check"]).exits(1).says("Cannot find module '@/rate'");
}

#[test]
fn what_gives_no_verdict_exits_2() {
    app(&[]).argus(&["check"]).exits(2).says("no entry file").says("`entry`");
    let project = shop();
    project.write("src/prices.js", "for (;;);");
    project
        .argus(&["check", "--timeout", "2000", "--platform", "ios"])
        .exits(2)
        .says("src/prices.js");
    project.write("metro.config.js", "throw new Error('broken');");
    project.argus(&["check"]).exits(2).says("metro.config.js").says("broken");
}
