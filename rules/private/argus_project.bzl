"""One project of Jest's config, and the prelude that all its suites share."""

load(":argus_info.bzl", "argus_info")
load(":engine_flag.bzl", "ENGINES", "check_engine")
load(":link_action.bzl", "LINK_ATTRS", "declare_prelude", "run_link", "worker_arguments")
load(":macros.bzl", "NODE", "by_engine", "hermes_of")
load(":suite_config.bzl", "write_saved_config")

visibility("//rules/...")

ProjectInfo = provider(
    doc = "What an `argus_project` declares.",
    fields = {
        "configs": "list of File: the settings, in order.",
        "env": "dict: the variables that the config sets.",
        "imports": "list of string: what the prelude holds besides the imports of the setup files.",
        "installed_names": "list of File: each line is a path at which a package is installed.",
        "installed_versions": "list of File: each line is such a path, a tab and a version.",
        "node": "ToolchainInfo: the Node that runs `tools` in an action, if there are any.",
        "packages": "ArgusInfo: what any running test may ask for.",
        "sources": "ArgusInfo: `packages`, and the project's own files that every suite needs.",
        "test_args": "list of string: the flags of `argus-test` that the config asks for.",
        "tools": "ArgusInfo: what Node sees.",
    },
)

PreludeInfo = provider(
    doc = "A project's prelude for one engine.",
    fields = {
        "bytecode": "File: what every test starts from.",
        "gaps": "File: what its link looked for in vain.",
        "map": "File: its source map and its index.",
        "node_outputs": "File: what the project's Babel made of its modules.",
    },
)

def _project_impl(ctx):
    return [ProjectInfo(
        configs = write_saved_config(ctx),
        env = ctx.attr.env,
        imports = ctx.attr.imports,
        installed_names = ctx.files.installed_names,
        installed_versions = ctx.files.installed_versions,
        node = ctx.attr.exec_node[platform_common.ToolchainInfo] if ctx.attr.exec_node else None,
        packages = argus_info(deps = ctx.attr.deps),
        sources = argus_info(deps = ctx.attr.srcs + ctx.attr.deps),
        test_args = ctx.attr.test_args,
        tools = argus_info(deps = ctx.attr.tools),
    )]

_project = rule(
    implementation = _project_impl,
    attrs = {
        "config": attr.label(allow_single_file = [".json"], mandatory = True),
        "deps": attr.label_list(),
        "env": attr.string_dict(),
        "exec_node": attr.label(cfg = "exec"),
        "imports": attr.string_list(),
        "installed_names": attr.label_list(allow_files = True),
        "installed_versions": attr.label_list(allow_files = True),
        "srcs": attr.label_list(allow_files = True),
        "test_args": attr.string_list(),
        "tools": attr.label_list(allow_files = True),
    },
    provides = [ProjectInfo],
)

def _prelude_impl(ctx):
    project = ctx.attr.project[ProjectInfo]
    node_outputs = ctx.actions.declare_file(ctx.label.name + "/node-outputs.json")
    args = worker_arguments(ctx, "link")
    prelude = declare_prelude(ctx, args, project.configs, project.env)
    args.add("--node-outputs", node_outputs)
    args.add_all(project.imports, format_each = "--import=%s")
    gaps = run_link(
        ctx,
        args,
        sources = project.sources,
        tools = project.tools,
        inputs = prelude.link_inputs,
        outputs = prelude.link_outputs + [node_outputs],
    )
    return [
        DefaultInfo(files = depset([prelude.bytecode, prelude.map])),
        PreludeInfo(bytecode = prelude.bytecode, gaps = gaps, map = prelude.map, node_outputs = node_outputs),
    ]

_prelude = rule(
    implementation = _prelude_impl,
    attrs = LINK_ATTRS | {"project": attr.label(mandatory = True, providers = [ProjectInfo])},
    provides = [PreludeInfo],
)

def _part_of(project, part):
    label = native.package_relative_label(project)
    return label.same_package_label("{}.{}".format(label.name, part))

# buildifier: disable=unnamed-macro
def prelude_of(project, engine):
    """The label of a project's prelude for an engine. With none, for the project's own."""
    return _part_of(project, "prelude_" + engine if engine else "prelude")

# buildifier: disable=unnamed-macro
def vm_of(project, engine):
    """The label of the VM for an engine. With none, the project chooses, and then the flag."""
    return _part_of(project, "hermes") if project and not engine else by_engine(engine, hermes_of)

def argus_project(name, config, srcs = [], deps = [], imports = [], tools = [], env = {}, engine = None, npm = None, test_args = [], **kwargs):
    """Declares a config, and compiles the packages that its suites share once for all of them.

    ```starlark
    argus_project(
        name = "project",
        config = "argus.bazel.json",
        imports = ["node_modules/react-native/index.js"],
        deps = ["@npm//:react-native"],
    )
    ```

    Args:
        name: What suites give as their `project`.
        config: A file that holds the output of `argus --showConfig`. Its folder is `<rootDir>`.
        srcs: The project's own files and libraries that every suite needs, such as setup files.
        deps: The packages that the setup files and `imports` need. Any running test may ask for these.
        imports: Files of packages, by their paths from the workspace's root. The prelude holds them,
            with all that they import. Any other module goes in the bundles that need it.
        tools: What Babel and the transformers load: their configs, plugins and packages. A project
            with any runs them on the Node toolchain.
        env: Variables for those tools, and for `process.env` in every suite.
        engine: `"legacy"` or `"v1"`, for the suites that name none. By default, the flag chooses.
        npm: The repository of `npm.lock`, such as `"@npm"`. With it, a package that is installed and
            not declared is never taken for one that is not installed.
        test_args: Flags of `argus-test` for every suite. A suite's `args` come after them.
        **kwargs: The common attributes of rules, such as `visibility`.
    """
    common = {"testonly": True} | kwargs
    _project(
        name = name,
        config = config,
        srcs = srcs,
        deps = deps,
        imports = imports,
        tools = tools,
        env = env,
        exec_node = NODE if tools else None,
        installed_names = [npm + "//:_names"] if npm else [],
        installed_versions = [npm + "//:_versions"] if npm else [],
        test_args = test_args,
        **common
    )
    if engine:
        check_engine(engine, "argus_project({})".format(repr(name)))

    # Only a suite knows its engine, and the other may have no toolchain.
    manual = common | {"tags": common.get("tags", []) + ["manual"]}
    native.alias(name = vm_of(name, None).name, actual = by_engine(engine, hermes_of), **manual)
    native.alias(name = prelude_of(name, None).name, actual = by_engine(engine, lambda each: prelude_of(name, each)), **manual)
    for each in ENGINES:
        _prelude(name = prelude_of(name, each).name, project = name, exec_hermes = hermes_of(each), exec_node = NODE if tools else None, **manual)
