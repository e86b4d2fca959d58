"""Turns a suite's attributes into the settings files that `argus-bundle` merges."""

load(":paths.bzl", "join", "package_path", "parent", "tree_path")

visibility("//rules/...")

_REGEX_SYNTAX = "\\^$.|?*+()[]{}"

def _regex_for(text):
    return "".join(["\\" + char if char in _REGEX_SYNTAX else char for char in text.elems()])

def _from_root_dir(root_dir, path):
    up = [".."] * len(root_dir.split("/")) if root_dir else []
    return join("<rootDir>", *(up + [path]))

def _name_mapping(ctx, root_dir, alias, target):
    if target.startswith(("./", "../")) or target == ".":
        target = _from_root_dir(root_dir, join(package_path(ctx.label), target.removeprefix("./")))
    elif target.startswith("//"):
        repository = package_path(ctx.label).removesuffix(ctx.label.package).removesuffix("/")
        target = _from_root_dir(root_dir, join(repository, target.removeprefix("//")))
    return {"pattern": "^{}(/.*|)$".format(_regex_for(alias)), "targets": [target + "$1"]}

def _root_dir(ctx):
    if ctx.file.config:
        return parent(tree_path(ctx.file.config))
    return package_path(ctx.label)

def _write_settings(ctx, name, settings):
    file = ctx.actions.declare_file(join(ctx.label.name, name))
    ctx.actions.write(file, json.encode({"format": "argus-config", "version": 1} | settings))
    return file

def write_suite_config(ctx):
    """Writes the settings that the attributes give.

    Args:
        ctx: The context of an `argus_suite`.

    Returns:
        The settings files in order. Their lists are joined, and the first alias that matches wins.
    """
    root_dir = _root_dir(ctx)
    mappings = [_name_mapping(ctx, root_dir, alias, target) for alias, target in ctx.attr.aliases.items()]
    aliases = _write_settings(ctx, "aliases.json", {"resolve": {"moduleNameMapper": mappings}})
    setup = _write_settings(ctx, "setup.json", {
        "rootDir": root_dir,
        "setupFiles": [_from_root_dir(root_dir, tree_path(file)) for file in ctx.files.setup_files],
        "setupFilesAfterEnv": [_from_root_dir(root_dir, tree_path(file)) for file in ctx.files.setup_files_after_env],
    })
    return [aliases] + ctx.files.preset + ctx.files.config + [setup]

def write_saved_config(ctx):
    """The settings files of a rule that has only a `config`."""
    return [ctx.file.config, _write_settings(ctx, "folder.json", {"rootDir": _root_dir(ctx)})]
