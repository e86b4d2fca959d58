"""The target that writes a suite's snapshots to the source tree."""

load(":argus_suite.bzl", "SuiteInfo")
load(":launcher.bzl", "LAUNCHER_ATTRS", "shell_line", "write_launcher")

visibility("//rules/...")

_PREAMBLE = [
    'cd "${BUILD_WORKSPACE_DIRECTORY:?start this target with bazel run}" || exit 2',
    "trap 'exit 2' INT TERM",
    "status=0",
]

def _snapshot_updater_impl(ctx):
    suite = ctx.attr.suite[SuiteInfo]

    # Another repository's files are not in the workspace.
    tests = [test for label, test in suite.tests.items() if not label.repo_name]
    runs = [test.words + ["--update-snapshots-in", "."] for test in tests]

    # The last run also looks at the snapshot files that belong to none of these tests.
    if runs:
        runs[-1] += ["--remove-obsolete"] + ["--generated-test=" + test.file.short_path for test in tests if not test.file.is_source]
    commands = _PREAMBLE + [shell_line(ctx, words) + ' "$@" || status=$?' for words in runs]
    return [
        write_launcher(ctx, commands + ['exit "$status"'], [word for words in runs for word in words], suite.files),
        RunEnvironmentInfo(environment = suite.env | ctx.attr.env),
    ]

snapshot_updater = rule(
    implementation = _snapshot_updater_impl,
    doc = "Runs every file of a suite as `jest -u` would, writing under the workspace.",
    attrs = LAUNCHER_ATTRS | {
        "env": attr.string_dict(doc = "Variables for `process.env`."),
        "suite": attr.label(doc = "The suite.", mandatory = True, providers = [SuiteInfo]),
    },
    executable = True,
)
