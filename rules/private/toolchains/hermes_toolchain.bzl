"""A Hermes VM as a toolchain."""

load("//rules/private:engine_flag.bzl", "ENGINES")

visibility("//rules/...")

def _hermes_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(
        binary = ctx.file.binary,
        engine = ctx.attr.engine,
        files = depset(
            [ctx.file.binary] + ctx.files.data,
            transitive = [ctx.attr.binary[DefaultInfo].default_runfiles.files],
        ),
    )]

hermes_toolchain = rule(
    implementation = _hermes_toolchain_impl,
    doc = """Describes a VM. Register it with `target_compatible_with` naming where it runs.

```starlark
hermes_toolchain(name = "vm", binary = "bin/hermes", engine = "v1")

toolchain(
    name = "hermes",
    target_compatible_with = ["@platforms//os:linux"],
    toolchain = ":vm",
    toolchain_type = "@rules_argus//rules:hermes_v1_toolchain_type",
)
```
""",
    attrs = {
        "binary": attr.label(doc = "The `hermes` executable.", allow_single_file = True, mandatory = True),
        "data": attr.label_list(doc = "Files that it needs, such as shared libraries.", allow_files = True),
        "engine": attr.string(
            doc = "The engine that it is. A test fails if the binary says otherwise.",
            mandatory = True,
            values = ENGINES,
        ),
    },
    provides = [platform_common.ToolchainInfo],
)
