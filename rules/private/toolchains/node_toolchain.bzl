"""Node as a toolchain."""

visibility("//rules/...")

def _node_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(binary = ctx.file.binary, files = depset([ctx.file.binary] + ctx.files.data))]

node_toolchain = rule(
    implementation = _node_toolchain_impl,
    doc = "Describes a Node, for `@rules_argus//rules:node_toolchain_type`.",
    attrs = {
        "binary": attr.label(doc = "The `node` executable.", allow_single_file = True, mandatory = True),
        "data": attr.label_list(doc = "Files that it needs, such as shared libraries.", allow_files = True),
    },
    provides = [platform_common.ToolchainInfo],
)
