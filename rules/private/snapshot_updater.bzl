"""The target that writes a suite's snapshots to the source tree."""

load(":argus_suite.bzl", "SuiteInfo")
load(":launcher.bzl", "LAUNCHER_ATTRS", "shell_word", "test_words", "write_launcher")

visibility("//rules/...")

_UPDATE = '{} --update-snapshots-in "${{BUILD_WORKSPACE_DIRECTORY:?use bazel run}}" "$@" || status=$?'

def _snapshot_updater_impl(ctx):
    suite = ctx.attr.suite[SuiteInfo]
    commands = ["status=0"]
    all_words = []
    for label, test in suite.tests.items():
        # Another repository's files are not in the workspace.
        if not label.repo_name:
            words = test_words(ctx, suite, test)
            commands.append(_UPDATE.format(" ".join([shell_word(ctx, word) for word in words])))
            all_words.extend(words)
    return [
        write_launcher(ctx, suite, commands + ['exit "$status"'], all_words),
        RunEnvironmentInfo(environment = ctx.attr.env),
    ]

snapshot_updater = rule(
    implementation = _snapshot_updater_impl,
    doc = "Runs every file of a suite as `jest -u` would, writing under the workspace.",
    attrs = LAUNCHER_ATTRS | {
        "env": attr.string_dict(doc = "Variables for `process.env`."),
        "suite": attr.label(doc = "The linked suite.", mandatory = True, providers = [SuiteInfo]),
    },
    executable = True,
)
