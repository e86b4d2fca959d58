"""Repositories that hold one Node."""

visibility("private")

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

def _node_archive_impl(rctx):
    rctx.download_and_extract(rctx.attr.urls, "unpacked", sha256 = rctx.attr.sha256)

    # Node's own archives have one top folder, which is named after the version and the platform.
    for folder in [rctx.path("unpacked")] + rctx.path("unpacked").readdir(watch = "no"):
        if folder.is_dir and folder.get_child(rctx.attr.binary).exists:
            rctx.symlink(folder.get_child(rctx.attr.binary), "node")
            return _write_build_file(rctx, "node")
    fail("the Node archive has no file {}; correct `binary`".format(rctx.attr.binary))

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

def _node_on_path_impl(rctx):
    found = rctx.which("node")

    # A version manager puts a script on PATH, which chooses by the folder that it starts in.
    answer = found and rctx.execute([found, "--print", "process.execPath"], working_directory = str(rctx.workspace_root))
    if not answer or answer.return_code != 0:
        fail("these tests need Node, and there is none on PATH; install it, or name one in " +
             "MODULE.bazel with node.archive(...) or node.binary(...)")
    rctx.symlink(answer.stdout.strip(), "node")
    _write_build_file(rctx, "node")

node_on_path = repository_rule(
    implementation = _node_on_path_impl,
    doc = "Wraps the Node of this machine.",
    environ = ["PATH"],
    local = True,
)
