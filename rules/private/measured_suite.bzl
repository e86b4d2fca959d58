"""Runs a suite's tests as build actions, since a test cannot read what another test wrote."""

load(":argus_suite.bzl", "SuiteInfo")
load(":launcher.bzl", "expand_arguments")
load(":paths.bzl", "plain_name")

visibility("//rules/...")

MeasuredInfo = provider(
    doc = "What `argus_coverage_test` needs of a suite.",
    fields = {"results": "list of File: one for each test file.", "settings": "Those of its `SuiteInfo`."},
)

def _measure(ctx, test):
    result = ctx.actions.declare_file("{}/{}.json".format(ctx.label.name, plain_name(test.label.name)))
    ctx.actions.run(
        mnemonic = "ArgusMeasure",
        progress_message = "Measuring the coverage of %s" % test.label,
        executable = test[DefaultInfo].files_to_run,
        arguments = expand_arguments(ctx) + ["--only-result", result.path],
        outputs = [result],
        # Bazel gives every test this zone.
        env = {"TZ": "UTC"} | test[RunEnvironmentInfo].environment,
        use_default_shell_env = True,
    )
    return result

def _measured_suite_impl(ctx):
    results = [_measure(ctx, test) for test in ctx.attr.tests]
    return [MeasuredInfo(results = results, settings = ctx.attr.suite[SuiteInfo].settings)]

measured_suite = rule(
    implementation = _measured_suite_impl,
    attrs = {
        "arguments": attr.string_list(doc = "The `args` of the tests."),
        "suite": attr.label(mandatory = True, providers = [SuiteInfo]),
        "tests": attr.label_list(providers = [RunEnvironmentInfo]),
    },
    provides = [MeasuredInfo],
)
