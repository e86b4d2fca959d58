"""The two actions that make a program: link and compile.

An edit reruns a link, in a warm worker. Its outputs are deterministic and a test's only code
inputs, so Bazel reruns just the tests whose bundle changed.
"""

load(":argus_info.bzl", "ArgusInfo")
load(":inputs_manifest.bzl", "write_inputs_manifest")

visibility("//rules/...")

LINK_ATTRS = {
    "exec_hermes": attr.label(
        doc = "The VM that tries the presets' setup files and compiles the prelude.",
        cfg = "exec",
        mandatory = True,
    ),
    "exec_node": attr.label(doc = "The Node that runs the project's Babel, if anything needs it.", cfg = "exec"),
    "_exec_tools": attr.label(default = "//rules/private/toolchains:tools", cfg = "exec"),
    "_runtime": attr.label(default = "@argus_runtime//:node_modules"),
}

_WORKER_REQUIREMENTS = {
    "requires-worker-protocol": "proto",
    "supports-multiplex-sandboxing": "1",
    "supports-multiplex-workers": "1",
    "supports-workers": "1",
    "worker-key-mnemonic": "ArgusLink",
}

def worker_arguments(ctx, command):
    """Starts the arguments for `run_in_worker` or `run_link`."""
    return ctx.actions.args().use_param_file("@%s", use_always = True).set_param_file_format("multiline").add(command)

def run_in_worker(ctx, args, **kwargs):
    """Declares an action of `argus-bundle`, in a rule that has `_exec_tools`. All share one warm process."""
    ctx.actions.run(
        executable = ctx.attr._exec_tools[platform_common.ToolchainInfo].bundle,
        arguments = [args],
        execution_requirements = _WORKER_REQUIREMENTS,
        toolchain = None,
        **kwargs
    )

def add_trees(ctx, args, folder, *, sources, node, tools):
    """Gives an action that compiles modules the files that it may see.

    Args:
        ctx: The context of a rule with `_runtime`.
        args: The action's arguments.
        folder: Where to write the manifests.
        sources: The `ArgusInfo` that imports resolve in.
        node: The `ToolchainInfo` of a Node, or None.
        tools: The `ArgusInfo` that this Node sees.

    Returns:
        The inputs, as a list of depsets.
    """
    trees = {"inputs": sources, "runtime-inputs": ctx.attr._runtime[ArgusInfo]}
    inputs = []
    if node:
        args.add("--node", node.binary)
        inputs.append(node.files)
        trees["tool-inputs"] = tools
    for flag, info in trees.items():
        manifest = write_inputs_manifest(ctx, "{}/{}.txt".format(folder, flag), info)
        args.add("--" + flag, manifest)
        inputs.append(depset([manifest], transitive = [info.inputs]))
    return inputs

def run_link(ctx, args, *, sources, tools, inputs, outputs):
    """Declares a link action.

    Args:
        ctx: The context of a rule with `LINK_ATTRS`.
        args: What `worker_arguments` gave, with the flags that are the caller's own.
        sources: The `ArgusInfo` that imports resolve in.
        tools: The `ArgusInfo` that Node sees, if the target has a Node.
        inputs: The Files that `args` reads.
        outputs: The Files that it writes.

    Returns:
        The File that says what the link looked for in vain, for `argus_check`.
    """
    name = ctx.label.name
    hermes = ctx.attr.exec_hermes[platform_common.ToolchainInfo]
    node = ctx.attr.exec_node[platform_common.ToolchainInfo] if ctx.attr.exec_node else None
    transitive = add_trees(ctx, args, name, sources = sources, node = node, tools = tools)
    args.add("--engine", hermes.engine)
    if ctx.configuration.coverage_enabled:
        args.add("--coverage")
    gaps = ctx.actions.declare_file(name + "/gaps.json")
    args.add("--gaps-output", gaps)
    run_in_worker(
        ctx,
        args,
        mnemonic = "ArgusLink",
        progress_message = "Linking %{label}",
        inputs = depset(inputs, transitive = transitive),
        outputs = outputs + [gaps],
    )
    return gaps

def declare_prelude(ctx, args, configs, env, release = False):
    """Makes a link write a prelude of its own, and declares the action that compiles it.

    Args:
        ctx: The context of a rule with `LINK_ATTRS`.
        args: The link's arguments.
        configs: The settings Files, in order.
        env: Variables for the tools that run in Node.
        release: Whether to compile every module with the optimiser, and the app's own as Metro ships them.

    Returns:
        struct(bytecode, map, link_inputs, link_outputs): two Files, and two lists for `run_link`.
    """
    hermes = ctx.attr.exec_hermes[platform_common.ToolchainInfo]
    source, source_map, bytecode = [
        ctx.actions.declare_file("{}/prelude.{}".format(ctx.label.name, extension))
        for extension in ["js", "map.json", "hbc"]
    ]
    args.add("--hermes", hermes.binary)
    args.add_all(configs, before_each = "--config")
    if env:
        variables = ctx.actions.declare_file(ctx.label.name + "/env.json")
        ctx.actions.write(variables, json.encode(env))
        args.add("--env-file", variables)
        configs = configs + [variables]
    args.add("--prelude", "all" if release else "third-party")
    args.add("--prelude-output", source)
    args.add("--map-output", source_map)

    compile_args = ctx.actions.args().add("compile")
    compile_args.add("--hermes", hermes.binary).add("--source", source).add("--output", bytecode)
    if release:
        args.add("--release")
        compile_args.add("--release")
    ctx.actions.run(
        mnemonic = "ArgusCompile",
        progress_message = "Compiling the prelude of %{label}",
        executable = ctx.attr._exec_tools[platform_common.ToolchainInfo].bundle,
        arguments = [compile_args],
        inputs = [source],
        tools = [hermes.files],
        outputs = [bytecode],
        toolchain = None,
    )
    return struct(
        bytecode = bytecode,
        link_inputs = configs + hermes.files.to_list(),
        link_outputs = [source, source_map],
        map = source_map,
    )
