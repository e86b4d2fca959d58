"""Links the test files of a suite, for a prelude of its own or for its project's."""

load(":argus_info.bzl", "ArgusInfo", "argus_info", "merge_infos", "run_time_part")
load(":argus_project.bzl", "PreludeInfo", "ProjectInfo")
load(":inputs_manifest.bzl", "write_inputs_manifest")
load(":launcher.bzl", "LAUNCHER_ATTRS", "RUNFILES_ROOT")
load(":link_action.bzl", "LINK_ATTRS", "declare_prelude", "run_link", "worker_arguments")
load(":package_files.bzl", "WORKSPACE_NAMES")
load(":paths.bzl", "join", "parent", "tree_path")
load(":suite_config.bzl", "write_suite_config")

visibility("//rules/...")

SuiteInfo = provider(
    doc = "The test files of a suite, on Hermes or under Jest, and how to run each.",
    fields = {
        "env": "dict: the variables that the project's config sets.",
        "files": "depset of File: what the manifests and the programs among the words lead to.",
        "gaps": "list of File: what the links of the suite and of its prelude looked for in vain.",
        "settings": "A `ProjectInfo`, or its fields `configs`, `env`, `node`, `sources` and `tools`.",
        "tests": "dict from a test file's Label to struct(file, words): its File, and the command that runs it.",
    },
)

def _test_file(target):
    files = target[DefaultInfo].files.to_list()
    if len(files) != 1 or files[0].is_directory:
        fail(("each entry of srcs becomes one test target, so it must be one file, but {} is " +
              "not; list its files in srcs, or move it to deps").format(target.label))
    return files[0]

def suite_tests(ctx, words_of):
    """The `tests` of a `SuiteInfo`.

    Args:
        ctx: The context of a rule with `srcs` and `snapshots`.
        words_of: Gives the command for a test's File and its snapshot File, if it has one.

    Returns:
        A dict.
    """
    snapshots = {tree_path(file): file for file in ctx.files.snapshots}
    tests = {}
    for target in ctx.attr.srcs:
        file = _test_file(target)
        snapshot = snapshots.get(join(parent(tree_path(file)), "__snapshots__", file.basename + ".snap"))
        tests[target.label] = struct(file = file, words = words_of(file, snapshot))
    return tests

def _answers(ctx, plan):
    trees = {"inputs": plan.run_time, "runtime-inputs": ctx.attr._runtime[ArgusInfo]}
    words, files = list(plan.words), []
    if ctx.attr.node:
        node = ctx.attr.node[platform_common.ToolchainInfo]
        words += ["--node", node.binary]
        files.append(node.files)
        trees["tool-inputs"] = plan.settings.tools
    for flag, info in trees.items():
        name = "{}/test-{}.txt".format(ctx.label.name, flag)
        words += ["--" + flag, write_inputs_manifest(ctx, name, info, in_runfiles = True)]
        files.append(info.inputs)
    return struct(words = words, files = depset(transitive = files))

def _with_own_prelude(ctx, args, sources):
    settings = struct(configs = write_suite_config(ctx), env = {}, node = None, sources = sources, tools = None)
    prelude = declare_prelude(ctx, args, settings.configs, {}, ctx.attr.release)
    run_time = run_time_part(sources, ctx.attr.data)
    return struct(gaps = [], prelude = prelude, run_time = run_time, settings = settings, sources = sources, words = [])

def _sight(ctx, project):
    """Any new file reruns a test that is told every name, so only one that reads the workspace is told."""
    if not [file for file in ctx.files.data if file.is_source and not file.owner.repo_name]:
        return ["--without-names"]
    return [word for file in [ctx.file._names] + project.installed_names for word in ["--names", file]]

def _with_project(ctx, args, sources):
    project, shared = ctx.attr.project[ProjectInfo], ctx.attr.prelude[PreludeInfo]
    args.add("--shared-map", shared.map).add("--shared-node-outputs", shared.node_outputs)

    # The map is an input of every test, so the app comes apart from it.
    args.add_all(project.configs, before_each = "--config")
    return struct(
        gaps = [shared.gaps],
        prelude = struct(bytecode = shared.bytecode, link_inputs = [shared.map, shared.node_outputs] + project.configs, link_outputs = [], map = shared.map),
        # The suite's `deps` are left out, so that a new one reruns only the test that imports it.
        run_time = merge_infos([project.packages, argus_info(deps = ctx.attr.data)]),
        settings = project,
        sources = merge_infos([project.sources, sources]),
        words = _sight(ctx, project) + project.test_args,
    )

def _argus_suite_impl(ctx):
    hermes = ctx.attr.hermes[platform_common.ToolchainInfo]
    files = [_test_file(target) for target in ctx.attr.srcs]
    bundles = {
        file: ctx.actions.declare_file(join(ctx.label.name, "bundles", tree_path(file) + ".json"))
        for file in files
    }
    args = worker_arguments(ctx, "link")
    for test, bundle in bundles.items():
        # Joined, because a line of a flag file that starts with @ names another flag file.
        args.add(tree_path(test), format = "--test=%s")
        args.add("--bundle-output", bundle)
    coverage_maps = None
    if ctx.configuration.coverage_enabled:
        coverage_maps = ctx.actions.declare_file(ctx.label.name + "/coverage-maps.json")
        args.add("--coverage-maps-output", coverage_maps)
    own_sources = argus_info(
        files = ctx.files.srcs,
        deps = ctx.attr.deps + ctx.attr.data + ctx.attr.setup_files + ctx.attr.setup_files_after_env,
    )
    plan = (_with_project if ctx.attr.project else _with_own_prelude)(ctx, args, own_sources)
    gaps = run_link(
        ctx,
        args,
        sources = plan.sources,
        tools = plan.settings.tools,
        inputs = plan.prelude.link_inputs,
        outputs = plan.prelude.link_outputs + bundles.values() + ([coverage_maps] if coverage_maps else []),
    )
    tools, answers = ctx.attr._tools[platform_common.ToolchainInfo], _answers(ctx, plan)
    words = [tools.test, "--bundler", tools.bundle, "--inputs-base", RUNFILES_ROOT] + answers.words
    words += ["--hermes", hermes.binary, "--engine", hermes.engine]
    words += ["--prelude", plan.prelude.bytecode, "--prelude-map", plan.prelude.map]
    if ctx.attr.pinned_release:
        words += ["--pinned-release", ctx.attr.pinned_release]

    def words_of(file, snapshot):
        # Any edit changes these maps, so only one test reports the files that none loads.
        own = {"--bundle": bundles[file], "--coverage-maps": coverage_maps if file == files[0] else None, "--snapshots": snapshot}
        return words + [word for flag, value in own.items() if value for word in [flag, value]]

    return [
        DefaultInfo(files = depset([plan.prelude.bytecode, plan.prelude.map] + bundles.values())),
        SuiteInfo(
            env = plan.settings.env,
            files = depset(transitive = [hermes.files, answers.files]),
            gaps = plan.gaps + [gaps],
            settings = plan.settings,
            tests = suite_tests(ctx, words_of),
        ),
        coverage_common.instrumented_files_info(ctx, dependency_attributes = ["data", "deps", "project"]),
    ]

argus_suite = rule(
    implementation = _argus_suite_impl,
    doc = "Links test files for one engine. `argus_test` documents the attributes that it passes on.",
    attrs = LAUNCHER_ATTRS | LINK_ATTRS | {
        "aliases": attr.string_dict(),
        "config": attr.label(allow_single_file = [".json"]),
        "data": attr.label_list(allow_files = True),
        "deps": attr.label_list(),
        "hermes": attr.label(doc = "The VM that runs the tests.", mandatory = True),
        "node": attr.label(doc = "The Node that compiles the answers to a test's requests."),
        "pinned_release": attr.string(),
        "prelude": attr.label(providers = [PreludeInfo]),
        "preset": attr.label(allow_single_file = [".json"]),
        "project": attr.label(providers = [ProjectInfo]),
        "release": attr.bool(),
        "setup_files": attr.label_list(allow_files = True),
        "setup_files_after_env": attr.label_list(allow_files = True),
        "snapshots": attr.label_list(allow_files = [".snap"]),
        "srcs": attr.label_list(allow_files = True),
        "_names": attr.label(default = WORKSPACE_NAMES, allow_single_file = True),
    },
    provides = [SuiteInfo],
)
