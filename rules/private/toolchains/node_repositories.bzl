"""Repositories that hold one Node."""

load("@platforms//host:constraints.bzl", "HOST_CONSTRAINTS")
load(":hub.bzl", "PLATFORMS")

visibility("private")

_HOST = sorted([str(Label(each)) for each in HOST_CONSTRAINTS])

_BUILD = """\
load("{rules}", "node_toolchain")

node_toolchain(
    name = "toolchain",
    binary = {binary},
    data = {data},
    visibility = ["//visibility:public"],
)
"""

def _write_build_file(rctx, binary, data = []):
    content = _BUILD.format(rules = Label("//rules:toolchains.bzl"), binary = repr(binary), data = repr(data))
    rctx.file("BUILD.bazel", content, executable = False)

def _unpack(rctx, urls, sha256, binary):
    rctx.download_and_extract(urls, "unpacked", sha256 = sha256)

    # Node's own archives have one top folder, which is named after the version and the platform.
    for folder in [rctx.path("unpacked")] + rctx.path("unpacked").readdir(watch = "no"):
        if folder.is_dir and folder.get_child(binary).exists:
            rctx.symlink(folder.get_child(binary), "node")
            return _write_build_file(rctx, "node")
    fail("the Node archive has no file {}; correct `binary`".format(binary))

def _node_archive_impl(rctx):
    _unpack(rctx, rctx.attr.urls, rctx.attr.sha256, rctx.attr.binary)

node_archive = repository_rule(
    implementation = _node_archive_impl,
    doc = "Downloads a Node.",
    attrs = {
        "binary": attr.string(mandatory = True),
        "sha256": attr.string(mandatory = True),
        "urls": attr.string_list(mandatory = True),
    },
)

def _node_binary_impl(rctx):
    _write_build_file(rctx, str(rctx.attr.binary), [str(label) for label in rctx.attr.data])

node_binary = repository_rule(
    implementation = _node_binary_impl,
    doc = "Wraps a Node that is a file or a target of another repository.",
    attrs = {"binary": attr.label(mandatory = True), "data": attr.label_list()},
)

def _ask_node_on_path(rctx, property):
    """A property of its `process`, or nothing if there is no such Node."""
    found = rctx.which("node")

    # A version manager puts a script on PATH, which chooses by the folder that it starts in.
    answer = found and rctx.execute([found, "--print", "process." + property], working_directory = str(rctx.workspace_root))
    return answer.stdout.strip() if answer and answer.return_code == 0 else ""

def _node_on_path_impl(rctx):
    binary = _ask_node_on_path(rctx, "execPath")
    if not binary:
        fail("these tests need Node, and there is none on PATH; install it, or name one in " +
             "MODULE.bazel with node.release(version = ...)")
    rctx.symlink(binary, "node")
    _write_build_file(rctx, "node")

node_on_path = repository_rule(
    implementation = _node_on_path_impl,
    doc = "Wraps the Node of this machine.",
    environ = ["PATH"],
    local = True,
)

def _published_sha256(rctx, folder, archive):
    url = folder + "SHASUMS256.txt"
    if not rctx.download(url, "sums", allow_fail = True).success:
        fail(("MODULE.bazel names Node {}, which is not the one on PATH, and {} cannot be downloaded; install " +
              "that Node, or correct `version` or `mirror` in node.release").format(rctx.attr.version, url))
    for line in rctx.read("sums").splitlines():
        if line.endswith(" " + archive):
            return line.partition(" ")[0]
    fail("{} does not list {}; name a Node for this platform with node.archive(...)".format(url, archive))

def _node_release_impl(rctx):
    version = "v" + rctx.attr.version
    if _ask_node_on_path(rctx, "version") == version:
        binary = _ask_node_on_path(rctx, "execPath")

        # The link would otherwise follow an upgrade in place.
        rctx.watch(binary)
        rctx.symlink(binary, "node")
        return _write_build_file(rctx, "node")

    host = [name for name, constraints in PLATFORMS.items() if sorted(constraints) == _HOST]
    if not host:
        fail("Node {} is not on PATH, and is downloaded only for {}; install it".format(version, ", ".join(PLATFORMS)))
    if rctx.attr.sha256 and not rctx.attr.sha256.get(host[0]):
        fail("the `sha256` of node.release has nothing for {}; add it in MODULE.bazel".format(host[0]))
    platform = host[0].replace("macos", "darwin").replace("aarch64", "arm64").replace("x86_64", "x64")
    archive = "node-{}-{}.tar.gz".format(version, platform)
    folder = "{}/{}/".format(rctx.attr.mirror.rstrip("/"), version)
    sha256 = rctx.attr.sha256.get(host[0]) or _published_sha256(rctx, folder, archive)
    return _unpack(rctx, [folder + archive], sha256, "bin/node")

node_release = repository_rule(
    implementation = _node_release_impl,
    doc = "Wraps the Node of this machine if it is the version, and otherwise downloads that.",
    attrs = {"mirror": attr.string(), "sha256": attr.string_dict(), "version": attr.string()},
    environ = ["PATH"],
)
