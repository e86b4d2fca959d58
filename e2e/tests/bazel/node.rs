//! Which Node `node.release` gives an action.

use std::{env::consts, fs, os::unix::fs::PermissionsExt};

use argus_e2e::{Project, Run, bazel::Server};

const ASK: &str = "
TYPE = '@rules_argus//rules:node_toolchain_type'

def _impl(ctx):
    node, out = ctx.toolchains[TYPE], ctx.actions.declare_file('version.txt')
    command = '{} --version >{}'.format(node.binary.path, out.path)
    ctx.actions.run_shell(inputs = node.files, outputs = [out], command = command)
    return [DefaultInfo(files = depset([out]))]

ask = rule(_impl, toolchains = [TYPE])
";

/// Writes a release 1.2.3 in `mirror`, and returns the archive's name and hash.
fn publish(project: &Project) -> (String, String) {
    let (os, cpu) = (consts::OS.replace("macos", "darwin"), consts::ARCH.replace("x86_64", "x64"));
    let top = format!("node-v1.2.3-{os}-{}", cpu.replace("aarch64", "arm64"));
    let (binary, archive) = (format!("{top}/bin/node"), format!("{top}.tar.gz"));
    project.write(&binary, "#!/bin/sh\necho downloaded\n");
    fs::set_permissions(project.path(&binary), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("mirror/v1.2.3/{archive}");
    project.write(&path, "");
    Run::of(project.command("tar").args(["-czf", &path, &top])).exits(0);
    let hash = "crypto.createHash('sha256').update(fs.readFileSync(process.argv[1])).digest('hex')";
    let hashed = Run::of(project.command("node").args(["-p", hash, &path]));
    (archive, hashed.exits(0).stdout.trim().into())
}

pub(crate) fn a_release_is_the_one_on_path_or_a_checked_download(
    server: &Server,
    project: &Project,
) {
    project.write("asked/ask.bzl", ASK);
    project.write("asked/BUILD.bazel", "load(':ask.bzl', 'ask')\nask(name = 'asked')\n");
    let (archive, hash) = publish(project);
    let module = project.read("MODULE.bazel");
    let build = |attributes: &str| {
        let tag = format!(
            "node = use_extension('@rules_argus//rules:extensions.bzl', 'node')\n\
             node.release(mirror = 'file://{}', {attributes})\n",
            project.path("mirror").display()
        );
        project.write("MODULE.bazel", format!("{module}{tag}"));
        server.run("build", &["//asked"])
    };

    let here = Run::of(project.command("node").arg("--version")).stdout;
    build(&format!("version = '{}'", here.trim())).exits(0);
    assert_eq!(server.read("bin/asked/version.txt"), here);

    build("version = '1.2.3'").exits(1).says("Node 1.2.3, which is not the one on PATH");
    let (sums, wrong) = ("mirror/v1.2.3/SHASUMS256.txt", "0".repeat(64));
    project.write(sums, format!("{wrong}  {archive}\n"));
    build("version = '1.2.3'").exits(1).says("Checksum was");
    project.write(sums, format!("{wrong}  {archive}.sig\n{hash}  {archive}\n"));
    build("version = '1.2.3'").exits(0);
    assert_eq!(server.read("bin/asked/version.txt"), "downloaded\n");

    let pinned =
        |platform: &str| format!("version = '1.2.3', sha256 = {{'{platform}': '{wrong}'}}");
    build(&pinned(&format!("{}-{}", consts::OS, consts::ARCH))).exits(1).says("Checksum was");
    build(&pinned("other")).exits(1).says("has nothing for");
    project.write("MODULE.bazel", &module);
}
