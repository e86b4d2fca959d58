"""`argus-aggregate` as the program that Bazel merges coverage with."""

visibility("//rules/...")

_TOOLS = "//rules:tools_toolchain_type"

def _lcov_merger_impl(ctx):
    # Bazel gives a merger no arguments of ours, so the tool goes by the name it is started under.
    merger = ctx.actions.declare_file("argus-lcov-merger")
    ctx.actions.symlink(output = merger, target_file = ctx.toolchains[_TOOLS].aggregate, is_executable = True)
    return [DefaultInfo(executable = merger)]

lcov_merger = rule(
    implementation = _lcov_merger_impl,
    doc = "Merges the LCOV files of one test, or of a whole run.",
    executable = True,
    toolchains = [_TOOLS],
)
