"""Targets that stand for the toolchain of their own configuration's platform.

Hermes, Node and the tools run in actions and in tests alike. A dependency with `cfg = "exec"` gets the
ones for the execution platform and a plain one those for the target platform, from one registration.
"""

visibility("private")

def _resolved(toolchain_type, what, fix):
    def implementation(ctx):
        toolchain = ctx.toolchains[toolchain_type]
        if not toolchain:
            fail("no {} is registered for the platform {}; {}".format(what, ctx.fragments.platform.platform, fix))
        return [toolchain]

    return rule(
        implementation = implementation,
        doc = "Forwards the selected " + what,
        fragments = ["platform"],
        toolchains = [config_common.toolchain_type(toolchain_type, mandatory = False)],
    )

_HERMES_FIX = (
    "build one with `argus provision`, and name it in MODULE.bazel with hermes.release(manifest = ...), " +
    "hermes.archive(...) or hermes.binary(...) from @rules_argus//rules:extensions.bzl"
)

resolved_hermes_legacy = _resolved("//rules:hermes_legacy_toolchain_type", "legacy Hermes", _HERMES_FIX)
resolved_hermes_v1 = _resolved("//rules:hermes_v1_toolchain_type", "Hermes V1", _HERMES_FIX)
resolved_node = _resolved(
    "//rules:node_toolchain_type",
    "Node",
    "name one in MODULE.bazel with node.archive(...) or node.binary(...) from @rules_argus//rules:extensions.bzl",
)
resolved_tools = _resolved(
    "//rules:tools_toolchain_type",
    "build of the Argus tools",
    "run scripts/package-tools there, and name its archive in MODULE.bazel with tools.archive(...)",
)
