//! A module registry on disk, so that the tests do not need the Bazel Central Registry.
//!
//! Bazel resolves every module that its built-in `bazel_tools` names before it reads a BUILD file.
//! This registry has the real `platforms`, from Bazel's install base, and an empty module for each
//! of the others. So the tests also prove that the rules need nothing but `platforms`.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use serde_json::json;

use crate::{Run, repository};

/// What Bazel 7's built-in `local_config_platform` asks for.
const LOCAL_CONFIG_PLATFORMS: &str = "0.0.7";

const PLATFORMS_MODULE: &str = r#"
host_platform = use_extension("//host:extension.bzl", "host_platform")
use_repo(host_platform, "host_platform")
"#;

const LICENSE: &str = "def license(name, **_):\n    native.filegroup(name = name)\n";

const SH_BINARY: &str = r#"
def _impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = out, target_file = ctx.files.srcs[0], is_executable = True)
    return [DefaultInfo(executable = out)]

sh_binary = rule(_impl, executable = True, attrs = {"srcs": attr.label_list(allow_files = True)})
"#;

/// What `bazel_tools` and `platforms` load on the way to running a test.
const STAND_INS: [(&str, &str); 6] = [
    ("rules_cc/cc/BUILD", ""),
    ("rules_cc/cc/defs.bzl", ""),
    ("rules_license/rules/BUILD", ""),
    ("rules_license/rules/license.bzl", LICENSE),
    ("rules_shell/shell/BUILD", ""),
    ("rules_shell/shell/sh_binary.bzl", SH_BINARY),
];

pub(super) fn write(registry: &Path, install_base: &Path) {
    let sources = registry.join("sources");
    put(&registry.join("bazel_registry.json"), "{}");
    for (path, text) in STAND_INS {
        put(&sources.join(path), text);
    }
    let needed = dependencies(&install_base.join("embedded_tools/MODULE.bazel"));
    for (name, version) in needed.iter().filter(|(name, _)| *name != "platforms") {
        put(&sources.join(name).join("BUILD"), "");
        publish(registry, name, version, &sources.join(name), "");
    }

    let license = &needed["rules_license"];
    let body =
        format!("bazel_dep(name = \"rules_license\", version = {license:?}){PLATFORMS_MODULE}");
    let ours = dependencies(&repository().join("MODULE.bazel"));
    for version in [&needed["platforms"], &ours["platforms"], LOCAL_CONFIG_PLATFORMS] {
        let source = sources.join(format!("platforms-{version}"));
        let original = install_base.join("platforms/.");
        Run::of(Command::new("cp").arg("-R").arg(original).arg(&source)).exits(0);
        publish(registry, "platforms", version, &source, &body);
    }
}

/// The version of each `bazel_dep`, by name.
fn dependencies(module: &Path) -> BTreeMap<String, String> {
    let text = fs::read_to_string(module).unwrap();
    let pairs = text.lines().filter_map(|line| match line.split('"').collect::<Vec<_>>()[..] {
        ["bazel_dep(name = ", name, ", version = ", version, ..] => Some((name, version)),
        _ => None,
    });
    pairs.map(|(name, version)| (name.to_owned(), version.to_owned())).collect()
}

fn publish(registry: &Path, name: &str, version: &str, source: &Path, body: &str) {
    let module = format!("module(name = {name:?}, version = {version:?})\n{body}");
    let entry = registry.join("modules").join(name).join(version);
    put(&source.join("MODULE.bazel"), &module);
    put(&entry.join("MODULE.bazel"), &module);
    put(&entry.join("source.json"), &json!({ "type": "local_path", "path": source }).to_string());
}

fn put(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}
