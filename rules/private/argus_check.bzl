"""A test that fails when a package's targets no longer say what Jest's config does."""

load(":argus_info.bzl", "argus_info")
load(":argus_project.bzl", "ProjectInfo")
load(":inputs_manifest.bzl", "write_inputs_manifest")
load(":launcher.bzl", "LAUNCHER_ATTRS", "shell_line", "write_launcher")
load(":macros.bzl", "helper_attrs")
load(":package_files.bzl", "package_files")
load(":paths.bzl", "join", "package_path", "tree_path")

visibility("//rules/...")

_TestFilesInfo = provider(
    doc = "The files that a suite runs.",
    fields = {"names": "list of string", "on_node": "bool: whether Jest runs them.", "project": "Label"},
)

def _test_files_impl(ctx):
    names = [tree_path(file) for file in ctx.files.srcs]
    return [_TestFilesInfo(names = names, on_node = ctx.attr.on_node, project = ctx.attr.project.label)]

_test_files = rule(
    implementation = _test_files_impl,
    attrs = {"on_node": attr.bool(), "project": attr.label(), "srcs": attr.label_list(allow_files = True)},
)

def declare_test_files(name, srcs, project, on_node):
    """Tells `argus_check` what a suite runs, without making it wait for the suite's packages."""
    _test_files(name = name + ".files", srcs = srcs, project = project, on_node = on_node, **helper_attrs({}))

def _describe(ctx, project):
    suites = [each[_TestFilesInfo] for each in ctx.attr.suites if each[_TestFilesInfo].project == project.label]
    return {
        "configs": [file.path for file in project[ProjectInfo].configs],
        "label": str(project.label).removeprefix("@@"),
        "onHermes": [name for suite in suites if not suite.on_node for name in suite.names],
        "onNode": [name for suite in suites if suite.on_node for name in suite.names],
    }

def _check_test_impl(ctx):
    folder = package_path(ctx.label)
    package = ctx.actions.declare_file(ctx.label.name + "/package.json")
    ctx.actions.write(package, json.encode({
        "folder": folder,
        "knownSubpackages": [join(folder, each) for each in ctx.attr.known_subpackages],
        "projects": [_describe(ctx, project) for project in ctx.attr.projects],
        "subpackages": [join(folder, each) for each in ctx.attr.subpackages],
    }))
    manifest = write_inputs_manifest(ctx, ctx.label.name + "/inputs.txt", argus_info(files = ctx.files.files))
    configs = [file for project in ctx.attr.projects for file in project[ProjectInfo].configs]

    # An action does the work, so that the test itself runs again only when the answer changes.
    faults = ctx.actions.declare_file(ctx.label.name + "/faults.txt")
    ctx.actions.run(
        mnemonic = "ArgusCheck",
        progress_message = "Comparing the targets of %{label} with Jest's config",
        executable = ctx.attr._exec_tools[platform_common.ToolchainInfo].bundle,
        arguments = [ctx.actions.args().add("check").add("--package", package).add("--inputs", manifest).add("--output", faults)],
        inputs = [package, manifest] + configs + ctx.files.files,
        outputs = [faults],
        toolchain = None,
    )
    commands = [shell_line(ctx, ["cat", faults]), shell_line(ctx, ["test", "!", "-s", faults])]
    return [write_launcher(ctx, commands, [faults], depset())]

_check_test = rule(
    implementation = _check_test_impl,
    attrs = LAUNCHER_ATTRS | {
        "files": attr.label_list(allow_files = True),
        "known_subpackages": attr.string_list(),
        "projects": attr.label_list(providers = [ProjectInfo]),
        "subpackages": attr.string_list(),
        "suites": attr.label_list(providers = [_TestFilesInfo]),
        "_exec_tools": attr.label(default = "//rules/private/toolchains:tools", cfg = "exec"),
    },
    test = True,
)

def argus_check(name, projects, suites = [], subpackages = [], **kwargs):
    """Declares a test that fails when this package needs `argus sync`.

    That is when one of its files has changed since a config was saved from it, when a test file has
    no target, or when a target runs a file that Jest would not.

    Args:
        name: The test's name.
        projects: Every `argus_project` that could find a test here.
        suites: The `argus_test` and `argus_jest_test` suites of this package that have a `project`.
        subpackages: The Bazel packages directly below this one. A new one would hide its tests.
        **kwargs: The common attributes of tests.
    """
    _check_test(
        name = name,
        files = package_files(),
        known_subpackages = subpackages,
        projects = projects,
        subpackages = native.subpackages(include = ["**"], exclude = ["bazel-*/**", "**/node_modules/**"], allow_empty = True),
        suites = [suite + ".files" for suite in suites],
        **({"size": "small"} | kwargs)
    )
