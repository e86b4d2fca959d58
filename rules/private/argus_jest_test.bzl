"""A suite of the test files that only Jest can run, on the Node toolchain."""

load(":argus_check.bzl", "declare_test_files")
load(":argus_info.bzl", "argus_info", "merge_infos")
load(":argus_project.bzl", "ProjectInfo")
load(":argus_suite.bzl", "SuiteInfo", "suite_tests")
load(":inputs_manifest.bzl", "write_inputs_manifest")
load(":launcher.bzl", "LAUNCHER_ATTRS", "RUNFILES_ROOT", "expand_arguments")
load(":macros.bzl", "NODE", "helper_attrs", "snapshots_beside")
load(":package_files.bzl", "WORKSPACE_NAMES")
load(":paths.bzl", "join", "package_path", "tree_path")
load(":suite_targets.bzl", "declare_suite_targets")

visibility("//rules/...")

def _jest_suite_impl(ctx):
    project = ctx.attr.project[ProjectInfo]
    own = argus_info(files = ctx.files.srcs, deps = ctx.attr.deps + ctx.attr.data)
    tree = merge_infos([project.sources, project.tools, own])
    manifest = write_inputs_manifest(ctx, ctx.label.name + "/inputs.txt", tree, in_runfiles = True)
    node = ctx.attr.node[platform_common.ToolchainInfo]
    words = [ctx.attr._tools[platform_common.ToolchainInfo].bundle, "jest", "--node", node.binary]
    words += ["--inputs", manifest, "--base", RUNFILES_ROOT]
    words.append("--folder=" + join(package_path(ctx.attr.project.label), ctx.attr.folder))
    words += [word for file in project.configs for word in ["--config", file]]
    words += [word for file in [ctx.file._names] + project.installed_names for word in ["--names", file]]
    if ctx.configuration.coverage_enabled:
        words.append("--coverage")
    arguments = project.test_args + expand_arguments(ctx, ctx.attr.data)

    def words_of(file, snapshot):
        return words + ["--test=" + tree_path(file)] + (["--snapshots", snapshot] if snapshot else []) + ["--"] + arguments

    return [
        SuiteInfo(
            env = project.env,
            files = depset(transitive = [tree.inputs, node.files]),
            gaps = [],
            settings = project,
            tests = suite_tests(ctx, words_of),
        ),
        coverage_common.instrumented_files_info(ctx, dependency_attributes = ["data", "deps", "project"]),
    ]

_jest_suite = rule(
    implementation = _jest_suite_impl,
    attrs = LAUNCHER_ATTRS | {
        "arguments": attr.string_list(),
        "data": attr.label_list(allow_files = True),
        "deps": attr.label_list(),
        "folder": attr.string(),
        "node": attr.label(default = NODE),
        "project": attr.label(mandatory = True, providers = [ProjectInfo]),
        "snapshots": attr.label_list(allow_files = [".snap"]),
        "srcs": attr.label_list(allow_files = True),
        "_names": attr.label(default = WORKSPACE_NAMES, allow_single_file = True),
    },
    provides = [SuiteInfo],
)

def argus_jest_test(name, srcs, project, deps = [], data = [], env = {}, folder = "", args = [], **kwargs):
    """Declares the targets that `argus_test` does, for files that run under the project's own Jest.

    Args:
        name: The suite's name. The target of `cart.test.ts` is `<name>/cart.test.ts`.
        srcs: The test files. Not configurable.
        project: Their `argus_project`.
        deps: Libraries and packages, with Jest and all that its config and its global hooks load.
        data: Other files that tests import or read.
        env: Variables for `process.env`.
        folder: The path from the project's package to where Jest starts.
        args: Flags of Jest or of `argus-test`. The update target has them too.
        **kwargs: The common attributes of tests.
    """
    if type(srcs) != "list" or not srcs:
        fail("argus_jest_test({}): srcs must be a plain list of one or more test files".format(repr(name)))
    declare_test_files(name, srcs, project, on_node = True)
    _jest_suite(
        name = name + ".declared",
        srcs = srcs,
        arguments = args,
        data = data,
        deps = deps,
        folder = folder,
        project = project,
        snapshots = snapshots_beside(srcs, project),
        visibility = ["//visibility:private"],
        **helper_attrs(kwargs)
    )
    declare_suite_targets(name, {name: name + ".declared"}, srcs, env, kwargs)
