//! The source-build adapter, with real git, CMake and Ninja, on a project that builds at once.

use std::{
    fs,
    os::unix::process::CommandExt,
    process::{Command, Stdio},
    sync::Once,
};

use argus_e2e::{Run, binary, repository};

use super::machine::{Machine, PINNED, archive, vm_script, wait_until};

/// Like Hermes's own, it reports 1.0.0 unless it is told its release.
const CMAKE_LISTS: &str = r#"
cmake_minimum_required(VERSION 3.16)
project(Tiny NONE)
if(NOT DEFINED HERMES_RELEASE_VERSION)
  set(HERMES_RELEASE_VERSION 1.0.0)
endif()
if(HERMES_STATIC_LINK AND DEFINED ENV{NO_STATIC_ICU})
  message(FATAL_ERROR "Unable to find ICU.")
endif()
configure_file(hermes.in hermes.out @ONLY)
add_custom_target(hermes sh "${CMAKE_SOURCE_DIR}/build.sh" VERBATIM)
"#;
const BUILD: &str = "mkdir -p bin; cp hermes.out bin/hermes\n";

fn with_tree(machine: Machine) -> Machine {
    static TOOLS: Once = Once::new();
    let install = repository().join("scripts/install-build-tools");
    TOOLS.call_once(|| _ = Run::of(&mut Command::new(install)).exits(0));
    machine.project.write("tree/CMakeLists.txt", CMAKE_LISTS);
    machine.project.write("tree/hermes.in", vm_script("@HERMES_RELEASE_VERSION@"));
    machine.project.write("tree/build.sh", BUILD);
    machine
}

/// Makes the tree a repository with the pinned tag, and returns its URL.
fn commit_tree(machine: &Machine) -> String {
    let identity = ["-c", "user.name=Argus", "-c", "user.email=argus@example.invalid"];
    let tag = format!("hermes-v{PINNED}");
    for step in
        [&["init"][..], &["add", "."], &["commit", "--no-gpg-sign", "-m", "Tree"], &["tag", &tag]]
    {
        Run::of(machine.project.command("git").args(["-C", "tree"]).args(identity).args(step))
            .exits(0);
    }
    format!("file://{}", machine.project.path("tree").display())
}

fn build(machine: &Machine, source: &str, more: &[&str]) -> Run {
    machine.provision(&[&["--provision", "--hermes-source", source], more].concat())
}

#[test]
fn the_policy_that_cmake_4_refuses_is_not_set() {
    let machine = with_tree(Machine::with_pin());
    // An older CMake accepts the policy, so this stands for the refusal.
    let refusal = "cmake_policy(SET CMP0026 OLD)\ncmake_policy(GET CMP0026 policy)\n\
                   if(policy STREQUAL OLD)\nmessage(FATAL_ERROR refused)\nendif()\n";
    machine.project.write("tree/CMakeLists.txt", [CMAKE_LISTS, refusal].concat());
    build(&machine, &commit_tree(&machine), &[]).exits(0);
}

#[test]
fn the_pinned_tag_is_built_last_and_only_on_request() {
    let machine = with_tree(Machine::with_pin());
    let mirror = format!("url.{}.insteadOf", commit_tree(&machine));
    machine.provision(&["--strict-engine"]).exits(2).says("it runs only with --provision");

    let mut command = machine.vm_command(&["--provision"]);
    command
        .env("GIT_CONFIG_COUNT", "1")
        .env("GIT_CONFIG_KEY_0", mirror)
        .env("GIT_ALLOW_PROTOCOL", "file");
    command.env("GIT_CONFIG_VALUE_0", "https://github.com/facebook/hermes.git");
    Run::of(&mut command).exits(0).says("Building Hermes").never_says("warning");
    machine.has(PINNED, "a source build");

    machine.provision(&["--strict-engine"]).exits(0);
    machine.has(PINNED, "the cache");
}

#[test]
fn a_release_refuses_a_vm_without_the_host_and_builds_it_again() {
    let machine = with_tree(Machine::without_pin());
    // A script that stands for a VM gives no profile to train on.
    let script = "import sys, pathlib, release.vms as vms
vms.HERMES = sys.argv[1]
vms.build_fastest = lambda binaries, source, _: vms.provision(binaries, source, vms.FOLDER, {})
vms.build_vm(pathlib.Path(sys.argv[2]).parent, sys.argv[3])";
    let mut python = machine.project.command("python3");
    python.args(["-B", "-c", script, &commit_tree(&machine)]);
    python.arg(binary("argus-provision")).arg(format!("hermes-v{PINNED}"));
    python.env("PYTHONPATH", repository()).env("XDG_CACHE_HOME", machine.home());
    for _ in 0..2 {
        Run::of(&mut python).exits(1).says("Building Hermes").says("host does not compile with");
    }
}

#[test]
fn a_folder_an_archive_or_a_git_url_can_be_named() {
    let machine = with_tree(Machine::with_pin());
    build(&machine, "tree", &[]).exits(0).says("but the VM is Hermes 1.0.0");
    machine.has("1.0.0", "a source build");
    machine.project.write("tree/.DS_Store", "the Finder was here");
    build(&machine, "tree", &[]).exits(0).never_says("Building");
    machine.has("1.0.0", "the cache");
    machine.project.write("tree/hermes.in", vm_script("@HERMES_RELEASE_VERSION@") + "# edited\n");
    build(&machine, "tree", &[]).exits(0);
    machine.has("1.0.0", "a source build");

    Run::of(machine.project.command("tar").args(["-czf", "tree.tgz", "tree"])).exits(0);
    build(&machine, "tree.tgz", &["--hermes-release", "250829098.0.9"]).exits(0);
    machine.has("250829098.0.9", "a source build");

    let url = commit_tree(&machine);
    build(&machine, &url, &["--strict-engine"]).exits(0);
    machine.has(PINNED, "a source build");
    build(&machine, &format!("{url}#absent"), &[]).exits(2).says("`git` failed").says("absent");
    build(&machine, "absent", &[]).exits(2).says("cannot read absent");
}

#[test]
fn a_source_archive_cannot_write_outside_its_folder() {
    let machine = with_tree(Machine::without_pin());
    let link = format!("-> {}", machine.project.root().display());
    for files in [&[("../../../../escaped", "x")][..], &[("link", &link), ("link/escaped", "x")]] {
        machine.project.write("tree.tgz", archive(files));
        build(&machine, "tree.tgz", &[]).exits(2).says("cannot unpack");
        assert!(!machine.project.path("escaped").exists());
    }
}

#[test]
fn missing_tools_are_named_before_anything_is_built() {
    let machine = with_tree(Machine::without_pin());
    let mut command = machine.vm_command(&["--provision", "--hermes-source", "tree"]);
    let run = Run::of(command.env("PATH", "/nonexistent").env_remove("CXX"));
    run.exits(2).says("not on PATH: cmake, ninja, python3, c++");
}

#[test]
fn a_failed_build_shows_its_end_and_keeps_its_log() {
    let machine = with_tree(Machine::with_pin());
    machine.project.write("tree/build.sh", "echo 'VM.cpp:1: error: oops'; exit 1");
    let run = build(&machine, "tree", &[]);
    run.exits(2).says("VM.cpp:1: error: oops");
    let log = run.stderr.lines().find_map(|line| line.trim().strip_prefix("The whole log is "));
    let log = fs::read_to_string(log.unwrap()).unwrap();
    assert!(log.contains("-DCMAKE_BUILD_TYPE=Release"));
    assert!(log.contains("-DCMAKE_OSX_DEPLOYMENT_TARGET=13.0"));

    machine.project.write("tree/build.sh", BUILD);
    machine.project.write("tree/hermes.in", vm_script("1.0.0").replace("42", "41"));
    build(&machine, "tree", &[]).exits(2).says("does not run a script");
    assert_eq!(machine.cached(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_build_that_cannot_be_static_says_so() {
    let machine = with_tree(Machine::without_pin());
    let mut command = machine.vm_command(&["--provision", "--hermes-source", "tree"]);
    Run::of(command.env("NO_STATIC_ICU", "1")).exits(0).says("will need this machine's ICU");
}

#[test]
fn a_killed_build_is_never_used_and_the_next_one_finishes() {
    let machine = with_tree(Machine::without_pin());
    let stall = r#"[ -z "$STALL" ] || { mkdir -p bin; echo half > bin/hermes; : > "$STALL"
        while kill -0 $PPID && [ -e "$STALL" ]; do sleep 0.1; done; exit 1; }"#;
    machine.project.write("tree/build.sh", format!("{stall}\n{BUILD}"));
    let stalled = machine.project.path("stalled");
    let mut command = machine.vm_command(&["--provision", "--hermes-source", "tree"]);
    let mut first =
        command.env("STALL", &stalled).stderr(Stdio::null()).process_group(0).spawn().unwrap();
    wait_until(|| stalled.exists());
    Run::of(Command::new("sh").args(["-c", &format!("kill -9 -{}", first.id())])).exits(0);
    first.wait().unwrap();
    fs::remove_file(&stalled).unwrap();

    machine.provision(&["--engine", "v1"]).exits(2).says("holds no VM");
    build(&machine, "tree", &[]).exits(0);
    machine.has("1.0.0", "a source build");
    assert_eq!(machine.cached(), 1);
}
