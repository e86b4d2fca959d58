"""A test that fails when the targets no longer say what `argus` would do in the workspace."""

load(":argus_info.bzl", "argus_info")
load(":argus_project.bzl", "ProjectInfo")
load(":argus_suite.bzl", "SuiteInfo")
load(":inputs_manifest.bzl", "write_inputs_manifest")
load(":launcher.bzl", "LAUNCHER_ATTRS", "shell_line", "write_launcher")
load(":link_action.bzl", "run_in_worker", "worker_arguments")
load(":macros.bzl", "helper_attrs")
load(":package_files.bzl", "WORKSPACE_NAMES", "package_files")
load(":paths.bzl", "join", "package_path", "tree_path")

visibility("//rules/...")

_TestFilesInfo = provider(
    doc = "The files that a suite runs.",
    fields = {
        "files": "list of File",
        "gaps": "list of File: what its links looked for in vain.",
        "on_node": "bool: whether Jest runs them.",
        "project": "Label",
    },
)

def _test_files_impl(ctx):
    gaps = [file for suite in ctx.attr.linked for file in suite[SuiteInfo].gaps]
    return [_TestFilesInfo(files = ctx.files.srcs, gaps = gaps, on_node = ctx.attr.on_node, project = ctx.attr.project.label)]

_test_files = rule(
    implementation = _test_files_impl,
    attrs = {
        "linked": attr.label_list(providers = [SuiteInfo]),
        "on_node": attr.bool(),
        "project": attr.label(),
        "srcs": attr.label_list(allow_files = True),
    },
)

def declare_test_files(name, srcs, project, on_node, linked = []):
    """Tells an `argus_check` in any package what a suite runs."""
    _test_files(
        name = name + ".files",
        srcs = srcs,
        linked = linked,
        on_node = on_node,
        project = project,
        visibility = ["//:__subpackages__"],
        **helper_attrs({})
    )

def _paths(files):
    return [file.path for file in files]

def _check_test_impl(ctx):
    inputs, sources, projects = [ctx.file._names], list(ctx.files.files), []
    for target in ctx.attr.projects:
        project = target[ProjectInfo]
        suites = [each[_TestFilesInfo] for each in ctx.attr.suites if each[_TestFilesInfo].project == target.label]
        gaps = [file for suite in suites for file in suite.gaps]
        inputs += project.configs + project.installed_names + project.installed_versions + gaps
        sources += [file for suite in suites for file in suite.files if file.is_source]
        projects.append({
            "configs": _paths(project.configs),
            "gaps": _paths(depset(gaps).to_list()),
            "installedNames": _paths(project.installed_names),
            "installedVersions": _paths(project.installed_versions),
            "label": str(target.label).removeprefix("@@"),
            "onHermes": [tree_path(file) for suite in suites if not suite.on_node for file in suite.files],
            "onNode": [tree_path(file) for suite in suites if suite.on_node for file in suite.files],
        })

    folder = package_path(ctx.label)
    targets = ctx.actions.declare_file(ctx.label.name + "/targets.json")
    ctx.actions.write(targets, json.encode({
        "folder": folder,
        "landmarks": ctx.attr.landmarks if ctx.attr.has_landmarks else None,
        "projects": projects,
        "subpackages": [join(folder, each) for each in ctx.attr.subpackages],
    }))
    manifest = write_inputs_manifest(ctx, ctx.label.name + "/inputs.txt", argus_info(files = sources))

    # An action does the work, so that the test itself runs again only when the answer changes.
    faults = ctx.actions.declare_file(ctx.label.name + "/faults.txt")
    args = worker_arguments(ctx, "check").add("--targets", targets).add("--inputs", manifest)
    run_in_worker(
        ctx,
        args.add("--names", ctx.file._names).add("--output", faults),
        mnemonic = "ArgusCheck",
        progress_message = "Comparing the workspace with the targets of %{label}",
        inputs = [targets, manifest] + inputs + sources,
        outputs = [faults],
    )
    commands = [shell_line(ctx, ["cat", faults]), shell_line(ctx, ["test", "!", "-s", faults])]
    return [write_launcher(ctx, commands, [faults], depset())]

_check_test = rule(
    implementation = _check_test_impl,
    attrs = LAUNCHER_ATTRS | {
        "files": attr.label_list(allow_files = True),
        "has_landmarks": attr.bool(),
        "landmarks": attr.string_dict(),
        "projects": attr.label_list(providers = [ProjectInfo]),
        "subpackages": attr.string_list(),
        "suites": attr.label_list(providers = [_TestFilesInfo]),
        "_exec_tools": attr.label(default = "//rules/private/toolchains:tools", cfg = "exec"),
        "_names": attr.label(default = WORKSPACE_NAMES, allow_single_file = True),
    },
    test = True,
)

def argus_check(name, projects, suites = [], deps = [], landmarks = None, subpackages = [], **kwargs):
    """Declares a test that fails when this folder, with all below it, needs `argus sync`.

    Args:
        name: The test's name.
        projects: Every `argus_project` that could find a test there.
        suites: Their `argus_test` and `argus_jest_test` suites.
        deps: The libraries of the packages below this one.
        landmarks: The manifests, configs and patches that `argus sync` saw, each with a fingerprint
            if its content counts. By default, these are not checked.
        subpackages: The folders below this one that another check answers for.
        **kwargs: The common attributes of tests.
    """
    _check_test(
        name = name,
        files = package_files() + deps,
        has_landmarks = landmarks != None,
        landmarks = landmarks or {},
        projects = projects,
        subpackages = subpackages,
        suites = [suite + ".files" for suite in suites],
        **({"size": "small"} | kwargs)
    )
