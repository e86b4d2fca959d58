"""Repositories that hold one Hermes VM."""

load("//rules/private/npm:registry.bzl", "REGISTRY_ATTRS", "download_package")

visibility("private")

_BUILD = """\
load("{rules}", "hermes_toolchain")

hermes_toolchain(
    name = "toolchain",
    binary = {binary},
    data = {data},
    engine = "{engine}",
    visibility = ["//visibility:public"],
)
"""

def _write_build_file(rctx, binary, data):
    content = _BUILD.format(
        rules = Label("//rules:toolchains.bzl"),
        binary = repr(binary),
        data = data,
        engine = rctx.attr.engine,
    )
    rctx.file("BUILD.bazel", content, executable = False)

def _hermes_archive_impl(rctx):
    if rctx.attr.package:
        download_package(rctx, "vm.tgz", sha256 = rctx.attr.sha256)
        rctx.extract("vm.tgz", "vm")
        rctx.delete("vm.tgz")
    else:
        rctx.download_and_extract(rctx.attr.urls, "vm", sha256 = rctx.attr.sha256)
    binary = "vm/" + rctx.attr.binary
    if not rctx.path(binary).exists:
        fail("the Hermes archive has no file {}; correct `binary`".format(rctx.attr.binary))
    _write_build_file(rctx, binary, 'glob(["vm/**/*.so", "vm/**/*.so.*", "vm/**/*.dylib"], allow_empty = True)')

hermes_archive = repository_rule(
    implementation = _hermes_archive_impl,
    doc = "Downloads a VM from `urls`, or from the npm registry as `package` and `version`.",
    attrs = REGISTRY_ATTRS | {
        "binary": attr.string(mandatory = True),
        "engine": attr.string(mandatory = True),
        "sha256": attr.string(mandatory = True),
        "urls": attr.string_list(),
    },
)

def _hermes_binary_impl(rctx):
    _write_build_file(rctx, str(rctx.attr.binary), repr([str(label) for label in rctx.attr.data]))

hermes_binary = repository_rule(
    implementation = _hermes_binary_impl,
    doc = "Wraps a VM that is a file or a target of another repository.",
    attrs = {
        "binary": attr.label(mandatory = True),
        "data": attr.label_list(),
        "engine": attr.string(mandatory = True),
    },
)
