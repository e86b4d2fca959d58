"""Repositories for the packages that a lock file names by a path, in whichever Bazel package that lies."""

load("//rules/private:paths.bzl", "plain_name")
load(":ask.bzl", "ask")

visibility("private")

_ATTRS = {
    "lockfile": attr.label(doc = "The lock file, if it is in another repository."),
    "path": attr.string(doc = "The path from that file's folder, or else from the workspace's root."),
}

_COPY = """\
load("{rules}", "npm_copy")

npm_copy(name = "package", location = {location}, folder = {folder}, files = {files})
"""

def _path(rctx):
    start = rctx.path(rctx.attr.lockfile).dirname if rctx.attr.lockfile else rctx.workspace_root
    path = start.get_child(rctx.attr.path)
    rctx.watch(path)
    if not path.exists:
        fail("the lock file names {}, which does not exist; restore it, or run the package manager's install".format(path))
    return path

def _local_tarball_impl(rctx):
    rctx.symlink(_path(rctx), "package.tgz")
    rctx.file("BUILD.bazel", 'exports_files(["package.tgz"])\n', executable = False)

local_tarball = repository_rule(implementation = _local_tarball_impl, attrs = _ATTRS)

def _local_copy_impl(rctx):
    folder = _path(rctx)
    names = ask(rctx, ["files", folder] + (["--packed"] if rctx.attr.is_packed else []), folder)

    # These are valid labels whatever the files are called, and none is a BUILD file.
    files = {plain_name(name): name for name in names}
    for link, name in files.items():
        rctx.symlink(folder.get_child(name), link)
    rctx.file("BUILD.bazel", executable = False, content = _COPY.format(
        rules = Label(":npm_copy.bzl"),
        location = repr(rctx.attr.location),
        folder = repr(None if rctx.attr.lockfile else rctx.attr.path),
        files = repr(files),
    ), legacy_utf8 = False)

local_copy = repository_rule(
    implementation = _local_copy_impl,
    doc = "Puts the files of a folder where the package manager copies them.",
    attrs = _ATTRS | {
        "is_packed": attr.bool(doc = "Whether only the files that would be published are copied."),
        "location": attr.string(doc = "Where imports see the copy."),
    },
)
