"""Code that tests import."""

load(":argus_info.bzl", "ArgusInfo", "argus_info")
load(":paths.bzl", "join", "package_path")

visibility("//rules/...")

def _argus_library_impl(ctx):
    links = []
    if ctx.attr.package_name:
        name = join("node_modules", ctx.attr.package_name)
        links.append(struct(name = name, target = package_path(ctx.label)))
    return [
        DefaultInfo(files = depset(ctx.files.srcs)),
        argus_info(files = ctx.files.srcs, links = links, deps = ctx.attr.deps + ctx.attr.data),
        coverage_common.instrumented_files_info(
            ctx,
            source_attributes = ["srcs"],
            dependency_attributes = ["deps"],
            extensions = ["cjs", "cts", "js", "jsx", "mjs", "mts", "ts", "tsx"],
        ),
    ]

argus_library = rule(
    implementation = _argus_library_impl,
    doc = """Groups sources for tests to import. It runs no action.

```starlark
argus_library(
    name = "cart",
    srcs = ["cart.ts"],
    data = ["prices.json"],
    deps = ["//tax", "@npm//:zod"],
)
```
""",
    attrs = {
        "data": attr.label_list(
            doc = "Other files that imports need: JSON, images, `package.json`. Never counted in coverage.",
            allow_files = True,
        ),
        "deps": attr.label_list(
            doc = "Libraries, npm packages, or any target whose files and runfiles hold modules.",
        ),
        "package_name": attr.string(
            doc = "Makes this Bazel package's folder importable by this name, as an npm workspace is.",
        ),
        "srcs": attr.label_list(
            doc = "JavaScript, TypeScript and Flow files, written or generated.",
            allow_files = True,
        ),
    },
    provides = [ArgusInfo],
)
