"""Applies the patches that `patch-package` writes. Only the files that they change become inputs."""

visibility("private")

_NEW_FILE_HEADER = "+++ b/"

def _npm_patched_files_impl(rctx):
    rctx.extract(rctx.path(rctx.attr.archive), rctx.attr.location, "package")
    for patch in rctx.attr.patches:
        rctx.patch(rctx.path(patch), strip = 1)

    # A number is a valid label whatever the file is called, and whichever BUILD files are around it.
    for index, file in enumerate(rctx.attr.files):
        rctx.symlink(rctx.attr.location + "/" + file, str(index))
    rctx.file("BUILD.bazel", "exports_files({})\n".format([str(index) for index in range(len(rctx.attr.files))]))

_npm_patched_files = repository_rule(
    implementation = _npm_patched_files_impl,
    attrs = {
        "archive": attr.label(mandatory = True),
        "files": attr.string_list(mandatory = True),
        "location": attr.string(mandatory = True),
        "patches": attr.label_list(mandatory = True),
    },
)

def read_patches(mctx, patches, locations):
    """Finds the package that each patch changes.

    Args:
        mctx: The extension's context.
        patches: Labels, in the order to apply them.
        locations: Where the lock file installs packages.

    Returns:
        A dict from a location to struct(patches, files), with the files' paths in the package.
    """
    changes = {}
    for patch in patches:
        lines = mctx.read(patch).splitlines()
        paths = [line.removeprefix(_NEW_FILE_HEADER).rstrip("\t") for line in lines if line.startswith(_NEW_FILE_HEADER)]
        owners = [each for each in locations if paths and all([path.startswith(each + "/") for path in paths])]
        if not owners or "+++ /dev/null" in lines or [line for line in lines if line.startswith("rename from ")]:
            fail(("{} must edit or add files of one package in the lock file, with paths such as " +
                  "b/node_modules/<name>/index.js, and delete or rename none").format(patch))
        location = max(owners)
        change = changes.setdefault(location, struct(patches = [], files = {}))
        change.patches.append(patch)
        change.files.update({path.removeprefix(location + "/"): None for path in paths})
    return changes

def patched_files(name, archive, location, change):
    """Declares a repository of patched files, and returns the `patched` of an `npm_package`."""
    files = change.files.keys()
    _npm_patched_files(name = name, archive = archive, files = files, location = location, patches = change.patches)
    return {"@{}//:{}".format(name, index): file for index, file in enumerate(files)}
