"""`argus check` as a test."""

load(":argus_info.bzl", "ArgusInfo", "argus_info", "merge_infos")
load(":argus_project.bzl", "ProjectInfo")
load(":inputs_manifest.bzl", "write_inputs_manifest")
load(":launcher.bzl", "LAUNCHER_ATTRS", "RUNFILES_ROOT", "shell_line", "write_launcher")
load(":macros.bzl", "NODE", "by_engine", "hermes_of")

visibility("//rules/...")

def _app_test_impl(ctx):
    project = ctx.attr.project[ProjectInfo]
    hermes = ctx.attr.hermes[platform_common.ToolchainInfo]
    words = [ctx.attr._tools[platform_common.ToolchainInfo].bundle, "app", "--hermes", hermes.binary, "--base", RUNFILES_ROOT]
    files = [hermes.files]
    trees = {"inputs": merge_infos([project.sources, argus_info(deps = ctx.attr.deps)]), "runtime-inputs": ctx.attr._runtime[ArgusInfo]}
    for flag, info in trees.items():
        words += ["--" + flag, write_inputs_manifest(ctx, "{}.{}.txt".format(ctx.label.name, flag), info, in_runfiles = True)]
        files.append(info.inputs)
    for config in project.configs:
        words += ["--config", config]
    if ctx.attr.node:
        node = ctx.attr.node[platform_common.ToolchainInfo]
        words += ["--node", node.binary]
        files.append(node.files)
    return [write_launcher(ctx, ["exec " + shell_line(ctx, words)], words, depset(transitive = files))]

_app_test = rule(
    implementation = _app_test_impl,
    attrs = LAUNCHER_ATTRS | {
        "deps": attr.label_list(allow_files = True),
        "hermes": attr.label(mandatory = True),
        "node": attr.label(),
        "project": attr.label(mandatory = True, providers = [ProjectInfo]),
        "_runtime": attr.label(default = "@argus_runtime//:node_modules"),
    },
    test = True,
)

def argus_app_test(name, project, node = False, **kwargs):
    """Declares a test that the app builds and starts, and that the project's config still describes it.

    Args:
        name: The test's name.
        project: An `argus_project` whose app has an entry file.
        node: Whether the app has a Metro config, which runs on the Node toolchain.
        **kwargs: `deps`, which must hold the app and all that Metro loads, and the common attributes of tests.
    """
    _app_test(name = name, project = project, hermes = by_engine(None, hermes_of), node = NODE if node else None, **({"timeout": "long"} | kwargs))
