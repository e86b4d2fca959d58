//! A test sees what a device would: for its platform, its release of React Native and its zone.

use argus_e2e::{Project, Run, binary, react_native_package, vms};

fn argus_with(project: &Project, variable: (&str, &str), arguments: &[&str]) -> Run {
    Run::of(project.command(binary("argus")).envs([variable]).args(arguments))
}

#[test]
fn intl_has_the_limits_of_each_platform() {
    let project = Project::fixture("engine-by-platform");
    for vm in vms() {
        let hermes = vm.path.to_str().unwrap();
        for platform in ["ios", "android"] {
            let arguments = ["--hermes", hermes, "--platform", platform];
            argus_with(&project, ("PLATFORM", platform), &arguments).exits(0).says("5 passed");
        }
    }
    argus_with(&project, ("PLATFORM", "android"), &["--platform", "ios"]).exits(1);
}

#[test]
fn each_release_has_its_own_globals_and_built_ins() {
    for (version, minor) in [("0.76.9", "76"), ("0.86.3", "86"), ("0.89.1", "89")] {
        let project = Project::fixture("engine-by-release");
        std::fs::create_dir(project.path("node_modules")).unwrap();
        let package = react_native_package(version);
        Run::of(project.command("cp").arg("-R").arg(package).arg("node_modules/react-native"))
            .exits(0);
        for vm in vms() {
            let arguments = ["--hermes", vm.path.to_str().unwrap(), "--platform", "ios"];
            let run = argus_with(&project, ("REACT_NATIVE_MINOR", minor), &arguments);
            run.exits(0).says("20 passed").never_says("may be missing");
        }
    }
}

#[test]
fn tz_names_the_zone_of_dates_and_of_intl() {
    let test = "const night = new Date('2031-01-15T03:00:00Z');\n\
        test('Date', () => expect(night.getHours()).toBe(22));\n\
        test('Intl', () => expect(night.toLocaleString()).toBe('1/14/2031, 10:00:00 PM'));";
    let project = Project::with_files(&[("zone.test.js", test)]);
    for vm in vms() {
        let arguments = ["--hermes", vm.path.to_str().unwrap()];
        argus_with(&project, ("TZ", "America/New_York"), &arguments).exits(0);
        // The pass that was just cached does not hold for another zone.
        argus_with(&project, ("TZ", ""), &arguments).exits(1).says("2 failed");
    }
    argus_with(&project, ("TZ", "EST5"), &[]).exits(0);
    argus_with(&project, ("TZ", "America/Nowhere"), &[]).exits(2).says("no such time zone");

    project.write("jest.config.js", "process.env.TZ = 'America/New_York'; module.exports = {};");
    argus_with(&project, ("TZ", "Asia/Tokyo"), &[]).exits(0);
}

#[test]
fn a_limit_of_the_stand_in_is_named_as_the_likely_cause() {
    let test = "const descend = (depth) => depth === 0 || descend.apply(null, [depth - 1]);\n\
                test('goes deep', () => descend(300) && undefined);";
    let project = Project::with_files(&[("deep.test.js", test)]);
    project.write("node_modules/react-native/package.json", r#"{"version": "0.86.3"}"#);
    project.write("node_modules/react-native/sdks/.hermesv1version", "hermes-v250829098.0.17");
    let run = project.argus_on(&vms()[0], &[]);
    run.exits(1).says("The VM is the likely cause").says("argus provision --provision");
}

#[test]
fn a_failure_behind_a_check_for_a_device_says_how_to_take_jests_way() {
    let store = "exports.read = () => globalThis.navigator?.product === 'ReactNative' ? require('./native').get() : 1;";
    let project = Project::with_files(&[
        ("package.json", r#"{"jest": {"setupFiles": ["./setup.js"]}}"#),
        ("setup.js", "globalThis.navigator = { product: 'ReactNative' };"),
        ("native.js", ""),
        ("store.js", store),
        ("a.test.js", "test('t', () => expect(require('./store').read()).toBe(1));"),
    ]);
    project.argus(&[]).exits(1).says("store.js reads `navigator.product`");
    project.write("store.js", "exports.read = () => require('./native').get();");
    project.argus(&[]).exits(1).never_says("navigator.product");
}
