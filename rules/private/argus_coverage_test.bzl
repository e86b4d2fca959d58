"""`coverageThreshold` as a test, and the coverage of the files that no test loads."""

load(":argus_info.bzl", "argus_info", "merge_infos")
load(":launcher.bzl", "LAUNCHER_ATTRS", "RUNFILES_ROOT", "shell_line", "write_launcher")
load(":link_action.bzl", "add_trees", "run_in_worker", "worker_arguments")
load(":measured_suite.bzl", "MeasuredInfo")

visibility("//rules/...")

_COLLECT = "//command_line_option:collect_code_coverage"
_GENERATOR = "//command_line_option:coverage_report_generator"

def _instrumented_impl(settings, _attr):
    # With no change, the gate and the tests share their bundles.
    if settings[_COLLECT]:
        return {}

    # An instrumented test depends on the generator, and Bazel would download its own.
    return {_COLLECT: True, _GENERATOR: str(Label("//rules:lcov_merger"))}

_instrumented = transition(implementation = _instrumented_impl, inputs = [_COLLECT], outputs = [_COLLECT, _GENERATOR])

def _coverage_maps(ctx, name, settings):
    output = ctx.actions.declare_file(name + "/coverage-maps.json")
    args = worker_arguments(ctx, "coverage-maps").add("--output", output).add("--env", json.encode(settings.env))
    args.add_all(settings.configs, before_each = "--config")
    sources = merge_infos([settings.sources, argus_info(deps = ctx.attr.deps)])
    inputs = add_trees(ctx, args, name, sources = sources, node = settings.node, tools = settings.tools)
    run_in_worker(
        ctx,
        args,
        mnemonic = "ArgusCoverageMaps",
        progress_message = "Finding what %{label} has to count",
        inputs = depset(settings.configs, transitive = inputs),
        outputs = [output],
    )
    return output

def _coverage_test_impl(ctx):
    if not ctx.attr.suites:
        return [write_launcher(ctx, ["echo 'Coverage is checked under `bazel coverage`.'"], [], depset())]

    suites = [each[MeasuredInfo] for each in ctx.attr.suites]
    projects = {tuple(suite.settings.configs): suite.settings for suite in suites}.values()
    maps = [_coverage_maps(ctx, "{}/{}".format(ctx.label.name, index), each) for index, each in enumerate(projects)]
    results = [file for suite in suites for file in suite.results] if ctx.attr.thresholds != "{}" else []

    lines = ["thresholds", "--thresholds=" + ctx.attr.thresholds, "--folder=" + ctx.attr.folder]
    lines += ["--coverage-maps=" + file.short_path for file in maps] + ["--result=" + file.short_path for file in results]
    flags = ctx.actions.declare_file(ctx.label.name + "/flags.txt")
    ctx.actions.write(flags, "\n".join(lines))
    words = [ctx.attr._tools[platform_common.ToolchainInfo].bundle, "@" + flags.short_path]
    command = "cd {} && exec {}".format(shell_line(ctx, [RUNFILES_ROOT]), shell_line(ctx, words))
    return [
        write_launcher(ctx, [command], words, depset([flags] + maps + results)),
        coverage_common.instrumented_files_info(ctx, dependency_attributes = ["deps", "suites"]),
    ]

_coverage_test = rule(
    implementation = _coverage_test_impl,
    attrs = LAUNCHER_ATTRS | {
        "deps": attr.label_list(cfg = _instrumented),
        "folder": attr.string(),
        "suites": attr.label_list(cfg = _instrumented, providers = [MeasuredInfo]),
        "thresholds": attr.string(),
        "_exec_tools": attr.label(default = "//rules/private/toolchains:tools", cfg = "exec"),
        "_lcov_merger": attr.label(default = "//rules:lcov_merger", cfg = "exec", executable = True),
        "_runtime": attr.label(default = "@argus_runtime//:node_modules"),
    },
    test = True,
)

def argus_coverage_test(name, suites, deps = [], folder = "", thresholds = "{}", always = False, **kwargs):
    """Declares a test that fails when the suites, taken together, miss Jest's `coverageThreshold`.

    Under `bazel coverage` it also reports the files that `collectCoverageFrom` selects and no test loads.

    Args:
        name: The test's name.
        suites: Suites of `argus_test` and `argus_jest_test`, in any package. Not configurable.
        deps: Every library whose files `collectCoverageFrom` may select. Not configurable.
        folder: Where the paths in `thresholds` start, from the module's root.
        thresholds: Jest's `coverageThreshold`, as JSON.
        always: Check under `bazel test` too, as `collectCoverage: true` asks.
        **kwargs: The common attributes of tests.
    """
    if not suites:
        fail("argus_coverage_test({}): suites must name one or more suites".format(repr(name)))
    limits = json.decode(thresholds or "{}")
    labels = [native.package_relative_label(suite) for suite in suites]

    def when_checked(targets):
        return targets if always and limits else select({Label(":collects_coverage"): targets, "//conditions:default": []})

    _coverage_test(
        name = name,
        deps = when_checked(deps),
        folder = folder,
        suites = when_checked([label.same_package_label(label.name + ".measured") for label in labels]),
        thresholds = json.encode(limits),
        **({"size": "small"} | kwargs)
    )
