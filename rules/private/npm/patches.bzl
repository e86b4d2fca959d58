"""Applies patches to packages. Only the files that they change become inputs."""

visibility("private")

_NEW_FILE_HEADER = "+++ b/"

def _npm_patched_files_impl(rctx):
    # The tarball's one top folder is nearly always `package`.
    rctx.extract(rctx.path(rctx.attr.archive), "unpacked")
    for folder in rctx.path("unpacked").readdir(watch = "no"):
        if folder.is_dir:
            rctx.execute(["mv", folder, "package"])
    for text in rctx.attr.patches:
        rctx.file("change.patch", text, executable = False, legacy_utf8 = False)
        rctx.patch("change.patch", strip = 1)

    # A number is a valid label whatever the file is called, and whichever BUILD files are around it.
    for index, file in enumerate(rctx.attr.files):
        rctx.symlink("package/" + file, str(index))
    rctx.file("BUILD.bazel", "exports_files({})\n".format([str(index) for index in range(len(rctx.attr.files))]))

_npm_patched_files = repository_rule(
    implementation = _npm_patched_files_impl,
    attrs = {
        "archive": attr.label(mandatory = True),
        "files": attr.string_list(mandatory = True),
        "patches": attr.string_list(mandatory = True),
    },
)

def _changed_paths(lines):
    return [line.removeprefix(_NEW_FILE_HEADER).partition("\t")[0] for line in lines if line.startswith(_NEW_FILE_HEADER)]

def read_patch(mctx, file, prefix = ""):
    """Reads a patch of one package.

    Args:
        mctx: The extension's context.
        file: A Label or a path.
        prefix: What its paths have before the path in the package.

    Returns:
        struct(text, files): the patch of a folder named `package`, and the paths in it that change.
    """
    lines = mctx.read(file).split("\n")
    if [line for line in lines if line.startswith(("+++ /dev/null", "rename from "))]:
        fail("{} deletes or renames a file; a patch may only edit and add files".format(file))
    rewritten = []
    for line in lines:
        for start in ["--- a/", _NEW_FILE_HEADER]:
            if line.startswith(start + prefix):
                line = start + "package/" + line.removeprefix(start + prefix).rstrip("\r")
        if line.startswith("diff --git a/"):
            line = line.replace(" a/" + prefix, " a/package/", 1).replace(" b/" + prefix, " b/package/", 1)
        rewritten.append(line)
    return struct(files = [path.removeprefix("package/") for path in _changed_paths(rewritten)], text = "\n".join(rewritten))

def patch_package_patches(mctx, patches, tree, archives):
    """Finds the package that each of `patch-package`'s patches changes.

    Args:
        mctx: The extension's context.
        patches: Labels, in the order to apply them.
        tree: The lock file's tree.
        archives: The locations that have a tarball.

    Returns:
        Lists of what `read_patch` gives, by location.
    """
    locations = {location: location for location in archives}
    links = {link: target for place in tree.places.values() for link, target in place.links.items() if target in locations}
    locations |= links
    found = {}
    for patch in patches:
        paths = _changed_paths(mctx.read(patch).splitlines())
        owners = [each for each in locations if paths and all([path.startswith(each + "/") for path in paths])]
        if not owners:
            fail(("{} must edit or add files of one package in the lock file, with paths such as " +
                  "b/node_modules/<name>/index.js").format(patch))
        found.setdefault(locations[max(owners)], []).append(read_patch(mctx, patch, max(owners) + "/"))
    return found

def patched_files(name, archive, patches):
    """Declares a repository of patched files, and returns the `patched` of an `npm_package`."""
    files = {file: None for patch in patches for file in patch.files}.keys()
    _npm_patched_files(name = name, archive = archive, files = files, patches = [patch.text for patch in patches])
    return {"@{}//:{}".format(name, index): file for index, file in enumerate(files)}
