//! Pins are read from the real `react-native` packages.

use std::{fs, os::unix::fs::symlink, path::PathBuf, process::Command};

use argus_core::engine::EngineKind;
use argus_e2e::{Project, Run, tool_cache};
use argus_provision::{ChainArgs, doctor};

/// The package's `package.json` and `sdks` folder, without the Windows and Linux compilers.
fn real_package(version: &str) -> PathBuf {
    let folder = tool_cache().join("react-native-sdks").join(version);
    if !folder.exists() {
        fs::create_dir_all(folder.parent().unwrap()).unwrap();
        let scratch = tempfile::tempdir_in(folder.parent().unwrap()).unwrap();
        let run = |program, arguments: &[&str]| {
            Run::of(Command::new(program).args(arguments).current_dir(&scratch)).exits(0);
        };
        run("npm", &["pack", "--prefer-offline", "--silent", &format!("react-native@{version}")]);
        let (tarball, unused) = (format!("react-native-{version}.tgz"), "--exclude=*64-bin");
        run("tar", &["-xzf", &tarball, unused, "package/package.json", "package/sdks"]);
        fs::rename(scratch.path().join("package"), &folder).unwrap();
    }
    folder
}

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
        symlink(real_package(version), monorepo.path("node_modules/react-native")).unwrap();

        let report =
            doctor(&ChainArgs { engine, ..ChainArgs::default() }, &monorepo.path("apps/mobile"));

        assert!(report.contains(&format!("React Native: {version}\nPin: {pin}")), "{report}");
        assert!(report.contains("6. a source build: it runs only with --provision"), "{report}");
        let holds_vm = real_package(version).join("sdks/hermesc/osx-bin/hermes").exists();
        assert_eq!(holds_vm, version < "0.83");
    }
}
