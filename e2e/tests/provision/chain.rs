//! Each source answers in its place, and the nearest VM stands in for one that nobody has.

use std::{fs, os::unix::fs::symlink};

use argus_e2e::{Run, vms};
use argus_provision::{ChainArgs, provision_on};

use super::machine::{Machine, PINNED, settle, vm_script};

#[test]
fn an_explicit_path_then_the_vendored_vm_then_the_cache_then_a_prebuilt() {
    let machine = Machine::with_pin();
    machine.publish(&[PINNED]);
    machine.provision(&["--provision"]).exits(0).never_says("warning");
    machine.has(PINNED, "a prebuilt");

    machine.provision(&[]).exits(0).never_says("warning");
    machine.has(PINNED, "the cache");

    machine.write_program(".hermes/hermes", &vm_script(PINNED));
    machine.provision(&["--strict-engine"]).exits(0);
    machine.has(PINNED, ".hermes/hermes");

    machine.write_program("my vm", &vm_script(PINNED));
    Run::of(machine.vm_command(&[]).env("ARGUS_HERMES", "my vm")).exits(0);
    assert_eq!(machine.has(PINNED, "an explicit path"), machine.project.path("my vm"));
}

#[test]
fn the_vm_inside_react_native_answers_on_macos_when_no_prebuilt_does() {
    let machine = Machine::with_pin();
    let package = "node_modules/react-native";
    machine.project.write(&format!("{package}/package.json"), r#"{"version": "0.81.6"}"#);
    let folder = machine.project.path(&format!("{package}/sdks/hermesc/osx-bin"));
    fs::create_dir_all(&folder).unwrap();
    symlink(&vms()[0].path, folder.join("hermes")).unwrap();
    machine.publish(&["0.17.0"]);
    let (manifest, here) =
        (machine.project.read("team.json"), argus_provision::Machine::current().platform);
    let source_on = |platform: &str, listed: &str| {
        machine.project.write("team.json", manifest.replace(&here, listed));
        let hermes_manifest = Some(machine.project.path("team.json").display().to_string());
        let args = ChainArgs { hermes_manifest, strict_engine: true, ..ChainArgs::default() };
        let target =
            argus_provision::Machine { home: Some(machine.home()), platform: platform.into() };
        provision_on(&target, &args, machine.project.root()).unwrap().vm.info.source
    };

    assert_eq!(source_on("macos-aarch64", "linux-x86_64"), "the react-native package");
    assert_eq!(source_on("macos-aarch64", "macos-aarch64"), "a prebuilt");
    assert_eq!(source_on("macos-aarch64", "linux-x86_64"), "the cache");
}

#[test]
fn a_wrong_explicit_or_vendored_vm_is_the_error() {
    let machine = Machine::with_pin();
    machine.publish(&[PINNED]);
    machine.provision(&["--hermes", "absent"]).exits(2).says("absent is not a Hermes VM");
    machine.provision(&["--hermes", "."]).exits(2).says("is not a Hermes VM: it is a folder");
    machine.write_program("node", "#!/bin/sh\necho v20\n");
    machine.provision(&["--hermes", "node"]).exits(2).says("names no Hermes release");
    machine.write_program("hermesc", &vm_script(PINNED).replace("echo 42; exit", "exit 1"));
    machine.provision(&["--hermes", "hermesc"]).exits(2).says("does not run a script");
    machine.write_program("legacy", &vm_script("0.17.0"));
    let other_engine = machine.provision(&["--hermes", "legacy", "--engine", "v1"]);
    other_engine.exits(2).says("the v1 engine was asked for");
    machine.write_program("quarantined", "#!/bin/sh\nkill -9 $$\n");
    machine.provision(&["--hermes", "quarantined"]).exits(2).says("in quarantine");
    machine.project.write(".hermes/hermes", "not a program");
    machine.provision(&[]).exits(2).says(".hermes/hermes is not a Hermes VM");
    assert_eq!(machine.cached(), 0);
}

#[test]
fn each_real_vm_is_identified_by_its_own_version() {
    let machine = Machine::without_pin();
    for vm in vms() {
        machine.provision(&["--hermes", vm.path.to_str().unwrap()]).exits(0);
        assert!(machine.project.read("vm.json").contains(&format!(r#""engine":"{}""#, vm.engine)));
    }
}

#[test]
fn a_vm_is_started_again_only_after_it_changes() {
    let machine = Machine::without_pin();
    let counting = |release| vm_script(release).replacen('\n', "\necho started >> starts\n", 1);
    machine.write_program("vm", &counting("0.16.0"));
    settle(&machine.project.path("vm"));
    machine.provision(&["--hermes", "vm"]).exits(0);
    let starts = machine.project.read("starts");
    machine.provision(&["--hermes", "vm"]).exits(0);
    assert_eq!(machine.project.read("starts"), starts);

    machine.write_program("vm", &counting("0.17.0"));
    machine.provision(&["--hermes", "vm"]).exits(0);
    assert!(machine.project.read("vm.json").contains("0.17.0"));
}

#[test]
fn the_nearest_vm_stands_in_with_a_warning_unless_the_run_is_strict() {
    let machine = Machine::with_pin();
    machine.publish(&["0.17.0", "260318099.0.1", "250829098.0.9", "250829098.0.4"]);
    for source in ["a prebuilt", "the cache"] {
        let run = machine.provision(&[]);
        run.exits(0).says(&format!("ships Hermes {PINNED}, but the VM is Hermes 250829098.0.9"));
        run.says("`argus provision --provision`");
        machine.has("250829098.0.9", source);
    }

    let strict = machine.provision(&["--strict-engine"]);
    strict.exits(2).says(&format!("no source has Hermes {PINNED} (v1)"));
    for line in [
        "1. an explicit path: neither",
        "2. .hermes/hermes: there is no",
        "3. the cache: it has only 250829098.0.9 (v1)",
        "4. a prebuilt: it has only 0.17.0 (legacy), ",
        "5. the react-native package: ",
        "6. a source build: it runs only with --provision",
    ] {
        strict.says(line);
    }

    machine.write_program(".hermes/hermes", &vm_script("0.16.0"));
    machine.provision(&[]).exits(0).says("the VM is Hermes 0.16.0:");
    machine.provision(&["--strict-engine"]).exits(2).says("the VM is Hermes 0.16.0:");
}

#[test]
fn the_engine_flag_picks_the_other_pin_and_never_the_other_engine() {
    let machine = Machine::with_pin();
    machine.publish(&["0.17.0"]);
    machine.provision(&["--engine", "legacy", "--strict-engine"]).exits(0);
    machine.has("0.17.0", "a prebuilt");
    machine.provision(&["--engine", "v1"]).exits(2).says("no source has");
}

#[test]
fn without_a_pin_the_manifests_decide_and_the_cache_does_not() {
    let machine = Machine::without_pin();
    machine.publish(&["0.17.0", PINNED]);
    machine.provision(&[]).exits(0).never_says("warning");
    machine.has(PINNED, "a prebuilt");

    machine.publish(&["0.17.0"]);
    machine.provision(&[]).exits(0);
    machine.has("0.17.0", "a prebuilt");
    machine.provision(&["--engine", "v1"]).exits(0);
    machine.has(PINNED, "the cache");
}

#[test]
fn a_packed_vm_is_a_prebuilt_for_another_machine() {
    let builder = Machine::without_pin();
    let manifest = builder.project.path("out/prebuilts.json");
    let pack = |release| {
        builder.write_program("vm", &vm_script(release));
        Run::of(&mut builder.command(&["--hermes", "vm", "--pack", "out"])).exits(0);
        fs::read_to_string(&manifest).unwrap()
    };
    pack("0.17.0");
    assert_eq!(pack(PINNED), pack(PINNED));

    let user = Machine::with_pin();
    for (engine, release) in [("v1", PINNED), ("legacy", "0.17.0")] {
        let manifest = manifest.to_str().unwrap();
        user.provision(&["--hermes-manifest", manifest, "--strict-engine", "--engine", engine])
            .exits(0);
        user.has(release, "a prebuilt");
    }
}

#[test]
fn a_bad_manifest_is_named() {
    let machine = Machine::without_pin();
    machine
        .provision(&["--hermes-manifest", "absent.json"])
        .exits(2)
        .says("cannot read absent.json");
    machine.publish(&[PINNED]);
    let good = machine.project.read("team.json");
    for (from, to, message) in [
        (r#""version":1"#, r#""version":2"#, "version 2 is not supported"),
        (r#""url""#, r#""uri""#, "needs either `url` or `npm`"),
        (r#""sha256":""#, r#""sha256":"x"#, "not 64 hexadecimal digits"),
        (r#""release":""#, r#""release":"../"#, "is not a release"),
        (r#""engine":"v1""#, r#""engine":"legacy""#, "should be the legacy engine"),
        ("bin/hermes", "hermes", "holds no file hermes"),
    ] {
        machine.project.write("team.json", good.replace(from, to));
        machine.provision(&[]).exits(2).says(message);
    }
    machine.project.write("team.json", format!("\u{feff}{good}\r\n"));
    machine.provision(&[]).exits(0);
}
