"""The two actions that a suite's tests share: link and compile.

An edit reruns the link, in a warm worker. Its outputs are deterministic and a test's only code
inputs, so Bazel reruns just the tests whose bundle changed.
"""

load(":argus_info.bzl", "ArgusInfo", "argus_info", "run_time_part")
load(":inputs_manifest.bzl", "write_inputs_manifest")
load(":paths.bzl", "join", "parent", "tree_path")
load(":suite_config.bzl", "write_suite_config")

visibility("//rules/...")

SuiteInfo = provider(
    doc = "A linked suite.",
    fields = {
        "answers": "struct(inputs, runtime_inputs, files): the two manifests from which a running test's requests are answered, and a depset of the Files that they list.",
        "engine": "string: the engine that the code was lowered for.",
        "hermes": "ToolchainInfo: the VM for the target platform.",
        "other_snapshots": "list of File: the snapshot files of tests that are not in this suite.",
        "pinned_release": "string: the Hermes release that the app ships, or empty.",
        "prelude": "File: the bytecode that every test starts from.",
        "prelude_map": "File: the prelude's source map.",
        "tests": "dict from a test file's Label to struct(bundle, snapshot, coverage_maps): Files, the last two optional.",
    },
)

_WORKER_REQUIREMENTS = {
    "requires-worker-protocol": "proto",
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-workers": "1",
}

def _test_file(target):
    files = target[DefaultInfo].files.to_list()
    if len(files) != 1 or files[0].is_directory:
        fail(("each entry of srcs becomes one test target, so it must be one file, but {} is " +
              "not; list its files in srcs, or move it to deps").format(target.label))
    return files[0]

def _answers(ctx, project):
    name = ctx.label.name
    part = run_time_part(project, ctx.attr.data)
    runtime = ctx.attr._runtime[ArgusInfo]
    return struct(
        inputs = write_inputs_manifest(ctx, name + "/test-inputs.txt", part, in_runfiles = True),
        runtime_inputs = write_inputs_manifest(ctx, name + "/test-runtime-inputs.txt", runtime, in_runfiles = True),
        files = depset(transitive = [part.inputs, runtime.inputs]),
    )

def _link(ctx, project, engine, bundles, coverage_maps):
    name = ctx.label.name
    hermes = ctx.attr.exec_hermes[platform_common.ToolchainInfo]
    runtime = ctx.attr._runtime[ArgusInfo]
    project_manifest = write_inputs_manifest(ctx, name + "/inputs.txt", project)
    runtime_manifest = write_inputs_manifest(ctx, name + "/runtime-inputs.txt", runtime)
    configs = write_suite_config(ctx)
    source = ctx.actions.declare_file(name + "/prelude.js")
    source_map = ctx.actions.declare_file(name + "/prelude.map.json")

    args = ctx.actions.args().use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    args.add("link")
    args.add("--inputs", project_manifest)
    args.add("--runtime-inputs", runtime_manifest)
    args.add("--engine", engine)
    args.add("--hermes", hermes.binary)
    args.add_all(configs, before_each = "--config")
    args.add("--prelude", "all" if ctx.attr.release else "third-party")
    args.add("--prelude-output", source)
    args.add("--map-output", source_map)
    if coverage_maps:
        args.add("--coverage")
        args.add("--coverage-maps-output", coverage_maps)
    for test, bundle in bundles.items():
        # Joined, because a line of a flag file that starts with @ names another flag file.
        args.add(tree_path(test), format = "--test=%s")
        args.add("--bundle-output", bundle)

    ctx.actions.run(
        mnemonic = "ArgusLink",
        progress_message = "Linking the tests of %{label}",
        executable = ctx.attr._exec_tools[platform_common.ToolchainInfo].bundle,
        arguments = [args],
        inputs = depset(
            [project_manifest, runtime_manifest] + configs,
            transitive = [project.inputs, runtime.inputs, hermes.files],
        ),
        outputs = [source, source_map] + bundles.values() + ([coverage_maps] if coverage_maps else []),
        execution_requirements = _WORKER_REQUIREMENTS,
        toolchain = None,
    )
    return source, source_map

def _compile(ctx, source):
    hermes = ctx.attr.exec_hermes[platform_common.ToolchainInfo]
    bytecode = ctx.actions.declare_file(ctx.label.name + "/prelude.hbc")
    args = ctx.actions.args()
    args.add("compile")
    args.add("--hermes", hermes.binary)
    args.add("--source", source)
    args.add("--output", bytecode)
    if ctx.attr.release:
        args.add("--release")
    ctx.actions.run(
        mnemonic = "ArgusCompile",
        progress_message = "Compiling the prelude of %{label}",
        executable = ctx.attr._exec_tools[platform_common.ToolchainInfo].bundle,
        arguments = [args],
        inputs = [source],
        tools = [hermes.files],
        outputs = [bytecode],
        toolchain = None,
    )
    return bytecode

def _snapshot_path(test):
    return join(parent(tree_path(test)), "__snapshots__", test.basename + ".snap")

def _argus_suite_impl(ctx):
    hermes = ctx.attr.hermes[platform_common.ToolchainInfo]
    files = {target.label: _test_file(target) for target in ctx.attr.srcs}
    bundles = {
        file: ctx.actions.declare_file(join(ctx.label.name, "bundles", tree_path(file) + ".json"))
        for file in files.values()
    }
    coverage_maps = None
    if ctx.configuration.coverage_enabled:
        coverage_maps = ctx.actions.declare_file(ctx.label.name + "/coverage-maps.json")
    project = argus_info(
        files = ctx.files.srcs,
        deps = ctx.attr.deps + ctx.attr.data + ctx.attr.setup_files + ctx.attr.setup_files_after_env,
    )
    source, source_map = _link(ctx, project, hermes.engine, bundles, coverage_maps)
    prelude = _compile(ctx, source)
    snapshots = {tree_path(file): file for file in ctx.files.snapshots}
    own_snapshots = {file: snapshots.pop(_snapshot_path(file), None) for file in bundles}
    return [
        DefaultInfo(files = depset([prelude, source_map] + bundles.values())),
        SuiteInfo(
            answers = _answers(ctx, project),
            engine = hermes.engine,
            hermes = hermes,
            other_snapshots = snapshots.values(),
            pinned_release = ctx.attr.pinned_release,
            prelude = prelude,
            prelude_map = source_map,
            tests = {
                label: struct(
                    bundle = bundles[file],
                    # Any edit changes these maps, so only one test reports the files that none loads.
                    coverage_maps = coverage_maps if index == 0 else None,
                    snapshot = own_snapshots[file],
                )
                for index, (label, file) in enumerate(files.items())
            },
        ),
        coverage_common.instrumented_files_info(ctx, dependency_attributes = ["deps"]),
    ]

argus_suite = rule(
    implementation = _argus_suite_impl,
    doc = "Links test files for one engine. `argus_test` documents the attributes that it passes on.",
    attrs = {
        "aliases": attr.string_dict(),
        "config": attr.label(allow_single_file = [".json"]),
        "data": attr.label_list(allow_files = True),
        "deps": attr.label_list(),
        "exec_hermes": attr.label(
            doc = "The VM that tries the presets' setup files and compiles the prelude.",
            cfg = "exec",
            mandatory = True,
        ),
        "hermes": attr.label(doc = "The VM that runs the tests.", mandatory = True),
        "pinned_release": attr.string(),
        "preset": attr.label(allow_single_file = [".json"]),
        "release": attr.bool(),
        "setup_files": attr.label_list(allow_files = True),
        "setup_files_after_env": attr.label_list(allow_files = True),
        "snapshots": attr.label_list(allow_files = [".snap"]),
        "srcs": attr.label_list(allow_files = True),
        "_exec_tools": attr.label(default = "//rules/private/toolchains:tools", cfg = "exec"),
        "_runtime": attr.label(default = "@argus_runtime//:node_modules"),
    },
    provides = [SuiteInfo],
)
