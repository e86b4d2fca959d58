"""A folder of the project, at the place to which a package manager copies it."""

load("@argus_ignored//:paths.bzl", "IGNORED")
load("//rules/private:paths.bzl", "join")
load(":npm_package.bzl", "npm_package")

# Generated repositories load this file.
visibility("public")

def _is_ignored(path):
    if IGNORED == None:
        fail("the rules ask git which files it ignores, and there is no `git` on PATH; install it and run `bazel shutdown`")
    segments = path.split("/")
    return any(["/".join(segments[:count + 1]) in IGNORED for count in range(len(segments))])

def npm_copy(name, location, folder, files):
    """Leaves out what git ignores, as every other target does.

    Args:
        name: The target's name.
        location: Where imports see the copy.
        folder: The original's path in the workspace, or None if it is in another repository.
        files: The path in the folder of each file of this Bazel package.
    """
    kept = {label: path for label, path in files.items() if folder == None or not _is_ignored(join(folder, path))}
    npm_package(name = name, path = location, patched = kept, visibility = ["//visibility:public"])
