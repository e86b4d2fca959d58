"""Buck2 rules over the same binaries as the Bazel ones. See docs/bazel.md.

```python
argus_library(name = "cart", srcs = ["cart.ts"])
argus_test(name = "tests", srcs = glob(["*.test.ts"]), deps = [":cart"])
```
"""

def _join(*parts) -> str:
    return "/".join([part for part in parts if part])

_TARGET_CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.=-/~@!+"

def _target_name(path: str) -> str:
    """Buck2 refuses brackets, spaces, commas, `$` and all that is not ASCII. The hash keeps two such names apart."""
    allowed = "".join([each if each in _TARGET_CHARACTERS else "_" for each in path.elems()])
    return path if allowed == path else "%s-%x" % (allowed, hash(path) & 0xffffffff)

def _tree_path(ctx: AnalysisContext, file: Artifact) -> str:
    return _join((file.owner or ctx.label).package, file.short_path)

def _manifest_lines(declarations: list) -> list:
    return [cmd_args(kind, name, path, delimiter = "\t") for kind, name, path in declarations]

# buildifier: disable=name-conventions
ArgusInputs = transitive_set(args_projections = {"lines": _manifest_lines})

ArgusInfo = provider(
    doc = "What a target and its dependencies let a test import.",
    fields = {"inputs": provider_field(ArgusInputs)},
)

ArgusToolchainInfo = provider(
    doc = "The tools, a VM and the runtime packages.",
    fields = ["bundle", "engine", "hermes", "runtime", "test"],
)

ArgusSuiteInfo = provider(
    doc = "A linked suite: the command that runs each file, by the file's path in its package.",
    fields = ["commands"],
)

def _inputs(ctx: AnalysisContext, files: list, extra: list = []):
    declarations = [
        ("source" if file.is_source else "generated", _tree_path(ctx, file), file)
        for file in files
    ]
    children = [dep[ArgusInfo].inputs for dep in ctx.attrs.deps]
    return ctx.actions.tset(ArgusInputs, value = declarations + extra, children = children)

def _argus_toolchain_impl(ctx: AnalysisContext) -> list[Provider]:
    return [DefaultInfo(), ArgusToolchainInfo(
        bundle = ctx.attrs.bundle,
        engine = ctx.attrs.engine,
        hermes = ctx.attrs.hermes,
        runtime = ctx.attrs.runtime,
        test = ctx.attrs.test,
    )]

argus_toolchain = rule(
    impl = _argus_toolchain_impl,
    doc = "Declare one as `toolchains//:argus`.",
    attrs = {
        "bundle": attrs.source(doc = "The `argus-bundle` executable."),
        "engine": attrs.enum(["legacy", "v1"], doc = "The engine that `hermes` is."),
        "hermes": attrs.source(doc = "The `hermes` executable."),
        "runtime": attrs.source(allow_directory = True, doc = "From `argus-provision --runtime-output`."),
        "test": attrs.source(doc = "The `argus-test` executable."),
    },
    is_toolchain_rule = True,
)

_DEPS = attrs.list(attrs.dep(providers = [ArgusInfo]), default = [], doc = "Other libraries.")

def _argus_library_impl(ctx: AnalysisContext) -> list[Provider]:
    extra = [
        ("archive", _join(ctx.label.package, "node_modules", name), tarball)
        for name, tarball in ctx.attrs.packages.items()
    ]
    if ctx.attrs.package_name:
        extra.append(("link", _join("node_modules", ctx.attrs.package_name), ctx.label.package))
    return [DefaultInfo(), ArgusInfo(inputs = _inputs(ctx, ctx.attrs.srcs, extra))]

argus_library = rule(
    impl = _argus_library_impl,
    doc = "Groups files for tests to import.",
    attrs = {
        "deps": _DEPS,
        "package_name": attrs.string(default = "", doc = "Makes this package importable by a name."),
        "packages": attrs.dict(attrs.string(), attrs.source(), default = {}, doc = "npm tarballs, by name."),
        "srcs": attrs.list(attrs.source(allow_directory = True), default = [], doc = "Files and folders."),
    },
)

def _link(ctx: AnalysisContext, tools, bundles: dict) -> tuple:
    lines = _inputs(ctx, ctx.attrs.srcs).project_as_args("lines")
    manifest = ctx.actions.write("inputs.txt", cmd_args("argus-inputs 1", lines))
    settings = {"format": "argus-config", "rootDir": ctx.label.package, "version": 1}
    source = ctx.actions.declare_output("prelude.js")
    source_map = ctx.actions.declare_output("prelude.map.json")

    command = cmd_args(tools.bundle, "link", "--inputs", manifest, hidden = lines)
    command.add("--runtime", tools.runtime, "--engine", tools.engine, "--prelude", "third-party")
    command.add("--hermes", tools.hermes)
    if ctx.attrs.config:
        command.add("--config", ctx.attrs.config)
    command.add("--config", ctx.actions.write_json("config.json", settings))
    command.add("--prelude-output", source.as_output(), "--map-output", source_map.as_output())
    for test in ctx.attrs.srcs:
        command.add("--test=" + _tree_path(ctx, test), "--bundle-output", bundles[test.short_path].as_output())
    ctx.actions.run(command, category = "argus_link")

    # Buck2 reruns every test anyway, so a test's requests are answered from all of these inputs.
    answers = cmd_args("--bundler", tools.bundle, hidden = [manifest, lines, tools.runtime])
    return source, source_map, answers

def _argus_suite_impl(ctx: AnalysisContext) -> list[Provider]:
    tools = ctx.attrs._toolchain[ArgusToolchainInfo]
    bundles = {
        test.short_path: ctx.actions.declare_output("bundles/{}.json".format(test.short_path))
        for test in ctx.attrs.srcs
    }
    source, source_map, answers = _link(ctx, tools, bundles)
    prelude = ctx.actions.declare_output("prelude.hbc")
    ctx.actions.run(
        cmd_args(tools.bundle, "compile", "--hermes", tools.hermes, "--source", source, "--output", prelude.as_output()),
        category = "argus_compile",
    )

    snapshots = {file.short_path: file for file in ctx.attrs.snapshots}
    commands = {}
    for path, bundle in bundles.items():
        command = cmd_args(tools.test, "--hermes", tools.hermes, "--engine", tools.engine)
        command.add("--prelude", prelude, "--prelude-map", source_map, "--bundle", bundle, answers)
        folder, _, name = path.rpartition("/")
        snapshot = snapshots.get(_join(folder, "__snapshots__", name + ".snap"))
        if snapshot:
            command.add("--snapshots", snapshot)
        commands[path] = command
    return [DefaultInfo(default_outputs = [prelude] + bundles.values()), ArgusSuiteInfo(commands = commands)]

_argus_suite = rule(
    impl = _argus_suite_impl,
    attrs = {
        "config": attrs.option(attrs.source(), default = None),
        "deps": _DEPS,
        "snapshots": attrs.list(attrs.source()),
        "srcs": attrs.list(attrs.source()),
        "_toolchain": attrs.toolchain_dep(default = "toolchains//:argus", providers = [ArgusToolchainInfo]),
    },
)

def _argus_file_test_impl(ctx: AnalysisContext) -> list[Provider]:
    command = ctx.attrs.suite[ArgusSuiteInfo].commands[ctx.attrs.path]
    return [DefaultInfo(), RunInfo(args = command), ExternalRunnerTestInfo(
        type = "argus",
        command = [command],
        env = ctx.attrs.env,
        labels = ctx.attrs.labels,
        run_from_project_root = True,
        use_project_relative_paths = True,
    )]

_argus_file_test = rule(
    impl = _argus_file_test_impl,
    attrs = {
        "env": attrs.dict(attrs.string(), attrs.string()),
        "labels": attrs.list(attrs.string()),
        "path": attrs.string(),
        "suite": attrs.dep(providers = [ArgusSuiteInfo]),
    },
)

def argus_test(name: str, srcs: list[str], deps: list[str] = [], config: str | None = None, env: dict[str, str] = {}, labels: list[str] = []):
    """Declares a test target `<name>/<file>` for each file. Testing `name` runs them all.

    Args:
        name: The suite's name.
        srcs: Test files of this package.
        deps: `argus_library` targets.
        config: A file of this package that holds the output of `argus --showConfig`.
        env: Variables for `process.env`.
        labels: Labels for the test runner.
    """
    tests = {_join(name, _target_name(src)): src for src in srcs}
    _argus_suite(
        name = name,
        srcs = srcs,
        deps = deps,
        config = config,
        snapshots = glob(["**/__snapshots__/*.snap"]),
        tests = [":" + test for test in tests],
    )
    for test, src in tests.items():
        _argus_file_test(name = test, suite = ":" + name, path = src, env = env, labels = labels)
