"""The Argus action binaries as a toolchain."""

visibility("//rules/...")

TOOLS = ["aggregate", "bundle", "test"]

def _tools_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(**{tool: getattr(ctx.file, tool) for tool in TOOLS})]

tools_toolchain = rule(
    implementation = _tools_toolchain_impl,
    doc = """Describes one build of the tools, for `@rules_argus//rules:tools_toolchain_type`.

```starlark
tools_toolchain(
    name = "tools",
    aggregate = "argus-aggregate",
    bundle = "argus-bundle",
    test = "argus-test",
)
```
""",
    attrs = {
        tool: attr.label(doc = "The `argus-{}` executable.".format(tool), allow_single_file = True, mandatory = True)
        for tool in TOOLS
    },
    provides = [platform_common.ToolchainInfo],
)
