"""One entry of a lock file, at its place in the tree."""

load("//rules/private:argus_info.bzl", "ArgusInfo", "argus_info")
load("//rules/private:paths.bzl", "join")

# Generated repositories load this file.
visibility("public")

def _npm_package_impl(ctx):
    placed = [struct(name = ctx.attr.path, file = file, is_archive = True) for file in ctx.files.archive]
    placed += [
        struct(name = join(ctx.attr.path, name), file = file, is_archive = False)
        for file, name in zip(ctx.files.patched, ctx.attr.patched.values())
    ]
    links = [struct(name = name, target = target) for name, target in ctx.attr.links.items()]
    info = argus_info(placed = placed, links = links, deps = ctx.attr.deps)
    return [DefaultInfo(files = info.inputs), info]

npm_package = rule(
    implementation = _npm_package_impl,
    doc = """Places a package without unpacking it.

The bundler reads tarballs itself, so a package is one input to hash, sandbox and upload, whatever
its files are called.
""",
    attrs = {
        "archive": attr.label(doc = "The package's tarball.", allow_single_file = True),
        "deps": attr.label_list(doc = "The packages that it needs."),
        "links": attr.string_dict(doc = "Symbolic links, each with the path that it leads to."),
        "patched": attr.label_keyed_string_dict(
            doc = "Files to lay over the tarball's, each with its path in the package.",
            allow_files = True,
        ),
        "path": attr.string(doc = "Where imports see the package.", mandatory = True),
    },
    provides = [ArgusInfo],
)
