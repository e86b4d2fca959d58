"""One entry of a lock file, at its place in the tree."""

load("//rules/private:argus_info.bzl", "ArgusInfo", "argus_info")

# Generated repositories load this file.
visibility("public")

def _npm_package_impl(ctx):
    if ctx.file.archive:
        info = argus_info(archives = [struct(name = ctx.attr.path, file = ctx.file.archive)])
    else:
        info = argus_info(links = [struct(name = ctx.attr.path, target = ctx.attr.link)])
    return [DefaultInfo(files = info.inputs), info]

npm_package = rule(
    implementation = _npm_package_impl,
    doc = """Places a package without unpacking it.

The bundler reads tarballs itself, so a package is one input to hash, sandbox and upload, whatever
its files are called.
""",
    attrs = {
        "archive": attr.label(doc = "The package's tarball.", allow_single_file = True),
        "link": attr.string(doc = "For an npm workspace, the path of its folder."),
        "path": attr.string(doc = "Where imports see the package.", mandatory = True),
    },
    provides = [ArgusInfo],
)
