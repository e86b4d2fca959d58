//! Pins are read from the real `react-native` packages.

use std::{fs, os::unix::fs::symlink};

use argus_core::engine::EngineKind;
use argus_e2e::{Project, react_native_package};
use argus_provision::{ChainArgs, doctor};

#[test]
fn each_release_pins_the_engine_that_it_ships() {
    for (version, engine, pin) in [
        ("0.76.9", None, "Hermes 2024-11-12-RNv0.76.2 (legacy), tag hermes-2024-11-12-RNv0.76.2-"),
        ("0.81.6", None, "Hermes 2025-07-07-RNv0.81.0 (legacy), tag hermes-2025-07-07-RNv0.81.0-"),
        ("0.81.6", Some(EngineKind::V1), "none"),
        ("0.83.10", None, "Hermes 0.14.1 (legacy), tag hermes-v0.14.1\n"),
        ("0.83.10", Some(EngineKind::V1), "Hermes 250829098.0.4 (v1)"),
        ("0.86.3", None, "Hermes 250829098.0.17 (v1), tag hermes-v250829098.0.17\n"),
        ("0.86.3", Some(EngineKind::Legacy), "Hermes 0.17.0 (legacy)"),
        ("0.89.1", None, "Hermes 260318099.0.9 (v1), tag hermes-v260318099.0.9\n"),
        ("0.89.1", Some(EngineKind::Legacy), "none"),
    ] {
        // The app is a workspace member, and its React Native is hoisted to the root.
        let monorepo = Project::with_files(&[("apps/mobile/package.json", "{}")]);
        fs::create_dir(monorepo.path("node_modules")).unwrap();
        symlink(react_native_package(version), monorepo.path("node_modules/react-native")).unwrap();

        let report =
            doctor(&ChainArgs { engine, ..ChainArgs::default() }, &monorepo.path("apps/mobile"));

        assert!(report.contains(&format!("React Native: {version}\nPin: {pin}")), "{report}");
        assert!(report.contains("6. a source build: it runs only with --provision"), "{report}");
        let holds_vm = react_native_package(version).join("sdks/hermesc/osx-bin/hermes").exists();
        assert_eq!(holds_vm, version < "0.83");
    }
}

fn install(project: &Project, folder: &str, version: &str, hermes: &str) {
    let package = format!("{folder}/node_modules/react-native");
    project.write(&format!("{package}/package.json"), format!(r#"{{"version": "{version}"}}"#));
    project.write(&format!("{package}/sdks/.hermesv1version"), format!("hermes-v{hermes}"));
}

#[test]
fn an_install_in_a_workspace_package_gives_the_pin() {
    for manifest in [
        ("package.json", r#"{"workspaces": ["apps/*"]}"#),
        ("package.json", r#"{"workspaces": {"packages": ["./apps/**", "!apps/sample"]}}"#),
        (
            "pnpm-workspace.yaml",
            "\u{feff}packages:\r\n  # Ours\r\n  - 'apps/*'\r\ncatalog:\r\n  - other/*\r\n",
        ),
        ("pnpm-workspace.yaml", "packages: [tools, \"apps/*\"]\n"),
    ] {
        let monorepo = Project::with_files(&[manifest]);
        install(&monorepo, "apps/mobile", "0.86.3", "250829098.0.17");
        install(&monorepo, "other/demo", "0.89.1", "260318099.0.9");
        let report = doctor(&ChainArgs::default(), monorepo.root());
        assert!(report.contains("Pin: Hermes 250829098.0.17"), "{manifest:?}: {report}");
    }
}

#[test]
fn of_two_installs_the_newer_is_followed_with_a_warning() {
    let monorepo = Project::with_files(&[
        ("package.json", r#"{"workspaces": ["apps/*"]}"#),
        ("a.test.js", "test('passes', () => expect(1).toBe(1));"),
    ]);
    install(&monorepo, "apps/old", "0.86.3", "250829098.0.17");
    install(&monorepo, "apps/new", "0.89.1", "260318099.0.9");
    let run = monorepo.argus(&[]);
    run.exits(0).says("follows React Native 0.89.1, but apps/old/node_modules/react-native ships");
    monorepo.argus(&["--strict-engine"]).exits(2);
}

#[test]
fn the_version_that_apps_download_wins_when_the_pin_files_disagree() {
    let project = Project::with_files(&[]);
    install(&project, ".", "0.84.0", "250829098.0.8");
    let properties = "node_modules/react-native/sdks/hermes-engine/version.properties";
    project.write(properties, "HERMES_VERSION_NAME=0.14.1\nHERMES_V1_VERSION_NAME=250829098.0.7\n");
    let report = doctor(&ChainArgs::default(), project.root());
    assert!(report.contains("Pin: Hermes 250829098.0.7 "), "{report}");
}
