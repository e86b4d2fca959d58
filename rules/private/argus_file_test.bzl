"""The test target of one file."""

load(":argus_suite.bzl", "SuiteInfo")
load(":launcher.bzl", "LAUNCHER_ATTRS", "shell_line", "write_launcher")

visibility("//rules/...")

def _argus_file_test_impl(ctx):
    suite = ctx.attr.suite[SuiteInfo]
    words = suite.tests[ctx.attr.src.label].words + ["--update-command", ctx.attr.update_command]
    command = 'exec {} "$@"'.format(shell_line(ctx, words))
    return [
        write_launcher(ctx, [command], words, suite.files),
        RunEnvironmentInfo(environment = suite.env | ctx.attr.env, inherited_environment = ctx.attr.env_inherit),
        coverage_common.instrumented_files_info(ctx, dependency_attributes = ["suite"]),
    ]

argus_file_test = rule(
    implementation = _argus_file_test_impl,
    doc = "Runs one file of a suite in a process of its own.",
    attrs = LAUNCHER_ATTRS | {
        "env": attr.string_dict(doc = "Variables for `process.env`."),
        "env_inherit": attr.string_list(doc = "Variables to take from Bazel's own environment."),
        "src": attr.label(doc = "One of the suite's `srcs`.", allow_files = True, mandatory = True),
        "suite": attr.label(doc = "The suite.", mandatory = True, providers = [SuiteInfo]),
        "update_command": attr.string(doc = "What to tell the user to run when a snapshot differs."),
        "_lcov_merger": attr.label(default = "//rules:lcov_merger", cfg = "exec", executable = True),
    },
    test = True,
)
