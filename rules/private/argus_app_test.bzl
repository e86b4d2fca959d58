"""`argus check` as a test."""

load(":argus_info.bzl", "ArgusInfo", "argus_info", "merge_infos")
load(":argus_project.bzl", "ProjectInfo", "vm_of")
load(":inputs_manifest.bzl", "write_inputs_manifest")
load(":launcher.bzl", "LAUNCHER_ATTRS", "shell_line", "write_launcher")
load(":link_action.bzl", "run_in_worker", "worker_arguments")
load(":macros.bzl", "NODE")

visibility("//rules/...")

def _app_test_impl(ctx):
    project = ctx.attr.project[ProjectInfo]
    hermes = ctx.attr.hermes[platform_common.ToolchainInfo]
    results = ctx.actions.declare_directory(ctx.label.name + "/results")
    variables = ctx.actions.declare_file(ctx.label.name + "/env.json")
    ctx.actions.write(variables, json.encode(project.env))
    args = worker_arguments(ctx, "app").add("--hermes", hermes.binary).add("--env-file", variables)
    args.add("--output", results.path).add_all(project.configs, before_each = "--config")
    files = [hermes.files]
    trees = {"inputs": merge_infos([project.sources, argus_info(deps = ctx.attr.deps)]), "runtime-inputs": ctx.attr._runtime[ArgusInfo]}
    for flag, info in trees.items():
        manifest = write_inputs_manifest(ctx, "{}/{}.txt".format(ctx.label.name, flag), info)
        args.add("--" + flag, manifest)
        files.append(depset([manifest], transitive = [info.inputs]))
    if ctx.attr.node:
        node = ctx.attr.node[platform_common.ToolchainInfo]
        args.add("--node", node.binary)
        files.append(node.files)

    # An action does the work, since a worker can keep its copy of the project and its cache.
    run_in_worker(
        ctx,
        args,
        mnemonic = "ArgusApp",
        progress_message = "Checking the app of %{label}",
        inputs = depset([variables] + project.configs, transitive = files),
        outputs = [results],
    )
    words = [ctx.attr._tools[platform_common.ToolchainInfo].aggregate, results]
    command = 'exec {} ${{XML_OUTPUT_FILE:+"--junit=$XML_OUTPUT_FILE"}} "$@"'.format(shell_line(ctx, words))
    return [write_launcher(ctx, [command], words, depset())]

_app_test = rule(
    implementation = _app_test_impl,
    attrs = LAUNCHER_ATTRS | {
        "deps": attr.label_list(allow_files = True),
        "hermes": attr.label(cfg = "exec", mandatory = True),
        "node": attr.label(cfg = "exec"),
        "project": attr.label(mandatory = True, providers = [ProjectInfo]),
        "_exec_tools": attr.label(default = "//rules/private/toolchains:tools", cfg = "exec"),
        "_runtime": attr.label(default = "@argus_runtime//:node_modules"),
    },
    test = True,
)

def argus_app_test(name, project, node = False, **kwargs):
    """Declares a test that the app builds and starts, and that the project's config still describes it.

    Args:
        name: The test's name.
        project: An `argus_project`.
        node: Whether the project has a Metro config or a custom resolver, which run on the Node toolchain.
        **kwargs: `deps`, which must hold the app and all that Metro loads, and the common attributes of tests.
    """
    _app_test(name = name, project = project, hermes = vm_of(project, None), node = NODE if node else None, **({"size": "small"} | kwargs))
