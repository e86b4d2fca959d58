"""Repositories that hold one build of the Argus tools."""

load("//rules/private/npm:registry.bzl", "REGISTRY_ATTRS", "download_package")
load(":tools_toolchain.bzl", "TOOLS")

visibility("private")

_BUILD = """\
load("{rules}", "tools_toolchain")

tools_toolchain(
    name = "toolchain",
{tools}
    visibility = ["//visibility:public"],
)
""".format(
    rules = Label("//rules:toolchains.bzl"),
    tools = "\n".join(['    {0} = "argus-{0}",'.format(tool) for tool in TOOLS]),
)

_BINARIES = ["argus-" + tool for tool in TOOLS]

# What the binaries are made of. An edit anywhere else, such as to a test, rebuilds nothing.
_SOURCE_FILES = ["Cargo.toml", "Cargo.lock", "framework-js/linking.json", "framework-js/package-lock.json"]
_SOURCE_FOLDERS = ["framework-js/src", "host", "tools"]

_BUILD_TIMEOUT_SECONDS = 2 * 60 * 60

def _tools_archive_impl(rctx):
    if rctx.attr.package:
        download_package(rctx, "tools.tgz", sha256 = rctx.attr.sha256)
        rctx.extract("tools.tgz", stripPrefix = "package/bin")
        rctx.delete("tools.tgz")
    else:
        rctx.download_and_extract(rctx.attr.urls, sha256 = rctx.attr.sha256)
    for binary in _BINARIES:
        if not rctx.path(binary).exists:
            fail("the archive of the tools has no {}; make it with scripts/package-tools".format(binary))
    rctx.file("BUILD.bazel", _BUILD, executable = False)

tools_archive = repository_rule(
    implementation = _tools_archive_impl,
    doc = "Downloads the tools from `urls`, or from the npm registry as `package` and `version`.",
    attrs = REGISTRY_ATTRS | {"sha256": attr.string(mandatory = True), "urls": attr.string_list()},
)

def _run(rctx, arguments, **kwargs):
    result = rctx.execute(arguments, **kwargs)
    if result.return_code != 0:
        fail("`{}` failed:\n{}".format(" ".join([str(each) for each in arguments]), result.stderr))

def _tools_from_source_impl(rctx):
    root = rctx.path(Label("//:Cargo.toml")).dirname
    for file in _SOURCE_FILES:
        rctx.watch(root.get_child(file))
    for folder in _SOURCE_FOLDERS:
        rctx.watch_tree(root.get_child(folder))
    cargo = rctx.which("cargo")
    if not cargo:
        fail("building the Argus tools needs `cargo` on PATH; install Rust, or name a release " +
             "archive with tools.archive(...) in MODULE.bazel")

    scratch = rctx.path("target")
    shared = rctx.getenv("CARGO_TARGET_DIR")
    target = rctx.workspace_root.get_child(shared) if shared else scratch
    rctx.report_progress("Building the Argus tools with Cargo")

    # With --workspace, features are those of Argus's own build, so a shared folder stays warm.
    arguments = [cargo, "build", "--locked", "--release", "--workspace", "--target-dir", target]
    arguments += ["--bin=" + binary for binary in _BINARIES]
    _run(rctx, arguments, working_directory = str(root.realpath), timeout = _BUILD_TIMEOUT_SECONDS)
    _run(rctx, ["cp"] + [target.get_child("release", binary) for binary in _BINARIES] + ["."])
    rctx.delete(scratch)
    rctx.file("BUILD.bazel", _BUILD, executable = False)

tools_from_source = repository_rule(
    implementation = _tools_from_source_impl,
    doc = "Builds the tools for this machine with Cargo, in `CARGO_TARGET_DIR` if that is set.",
)

def _host_tools_impl(rctx):
    rctx.symlink(rctx.path(rctx.attr.build).dirname.get_child("argus-bundle"), "argus-bundle")
    rctx.file("BUILD.bazel", "", executable = False)

host_tools = repository_rule(
    implementation = _host_tools_impl,
    doc = "Gives one name to the build that runs on this machine, for repositories, which have no toolchains.",
    attrs = {"build": attr.label(doc = "The BUILD file of that build's repository.", mandatory = True)},
)
