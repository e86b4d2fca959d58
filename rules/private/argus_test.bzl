"""A suite of test files."""

load(":argus_check.bzl", "declare_test_files")
load(":argus_project.bzl", "prelude_of", "vm_of")
load(":argus_suite.bzl", "argus_suite")
load(":engine_flag.bzl", "check_engine")
load(":macros.bzl", "NODE", "helper_attrs", "snapshots_beside")
load(":suite_targets.bzl", "declare_suite_targets")

visibility("//rules/...")

_PRESETS = {
    "@react-native/jest-preset": Label("//rules/presets:react-native-jest-preset.json"),
    "react-native": Label("//rules/presets:react-native.json"),
}

def argus_test(
        name,
        srcs,
        deps = [],
        data = [],
        config = None,
        preset = None,
        setup_files = [],
        setup_files_after_env = [],
        aliases = {},
        snapshots = None,
        engine = None,
        pinned_release = "",
        release = False,
        env = {},
        project = None,
        node = False,
        **kwargs):
    """Declares a test target for each file, a `test_suite` of them, and `<name>_update_snapshots`.

    ```starlark
    argus_test(
        name = "tests",
        srcs = glob(["*.test.ts"]),
        deps = [":cart"],
    )
    ```

    Args:
        name: The suite's name. The target of `cart.test.ts` is `<name>/cart.test.ts`.
        srcs: The test files, written or generated. Not configurable.
        deps: Libraries, npm packages, or any target whose files and runfiles hold modules.
        data: Other files that tests import or read with `fs`.
        config: A file that holds the output of `argus --showConfig`. Its folder is `<rootDir>`.
        preset: `"react-native"` or `"@react-native/jest-preset"`, for a suite with no `config`.
        setup_files: Jest's `setupFiles`, run after those of `preset` and `config`.
        setup_files_after_env: Jest's `setupFilesAfterEnv`, likewise.
        aliases: Maps an import, and the paths below it, to a package name, to a `./path` from this
            package or to a `//path` from the repository's root.
        snapshots: The `.snap` files. By default, those in the `__snapshots__` folders beside `srcs`.
        engine: `"legacy"` or `"v1"`, or a list of them for a suite `<name>_<engine>` on each.
            By default, that of the project, or else the value of `--@rules_argus//rules:engine`.
        pinned_release: The Hermes release that the app ships. By default, the one that the
            `react-native` in `deps` pins.
        release: Test the shipped build: no `__DEV__`, inlined requires, and optimised code. Any edit reruns every file.
        env: Variables for `process.env`.
        project: An `argus_project`, whose config and prelude the suite shares with others.
        node: Whether a file that is not in that prelude needs the project's `tools`.
        **kwargs: The common attributes of tests, such as `size`, `tags` and `shard_count`.
    """
    where = "argus_test({})".format(repr(name))
    if type(srcs) != "list" or not srcs:
        fail(where + ": srcs must be a plain list of one or more test files")
    if preset and preset not in _PRESETS:
        fail(("{}: preset must be one of {}; for another, save the output of `argus --showConfig` " +
              "and name it in config").format(where, _PRESETS.keys()))
    if preset and config:
        fail(where + ": config already holds the project's preset; remove preset")
    if project and (config or preset or setup_files or setup_files_after_env or aliases or release):
        fail(where + ": project sets the config and the prelude; remove config, preset, setup_files, " +
             "setup_files_after_env, aliases and release")
    if node and not project:
        fail(where + ": node runs the tools of an argus_project; name one in project")
    if snapshots == None:
        snapshots = snapshots_beside(srcs, project)

    suites = {name: engine}
    if type(engine) == "list":
        suites = {"{}_{}".format(name, each): each for each in engine}
    if not suites:
        fail(where + ": engine is an empty list")

    helper = helper_attrs(kwargs)
    if project:
        declare_test_files(name, srcs, project, on_node = False, linked = [each + ".linked" for each in suites])

    for suite_name, suite_engine in suites.items():
        if suite_engine != None:
            check_engine(suite_engine, where)
        argus_suite(
            name = suite_name + ".linked",
            srcs = srcs,
            deps = deps,
            data = data,
            config = config,
            preset = _PRESETS.get(preset),
            setup_files = setup_files,
            setup_files_after_env = setup_files_after_env,
            aliases = aliases,
            snapshots = snapshots,
            pinned_release = pinned_release,
            release = release,
            project = project,
            prelude = prelude_of(project, suite_engine) if project else None,
            hermes = vm_of(project, suite_engine),
            exec_hermes = vm_of(project, suite_engine),
            node = NODE if node else None,
            exec_node = NODE if node else None,
            visibility = ["//visibility:private"],
            **helper
        )
    declare_suite_targets(name, {each: each + ".linked" for each in suites}, srcs, env, kwargs)
