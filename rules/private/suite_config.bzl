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

def write_suite_config(ctx):
    """Writes the settings that the attributes give.

    Args:
        ctx: The context of an `argus_suite`.

    Returns:
        The settings files, each overriding those before it.
    """
    root_dir = _root_dir(ctx)
    settings = {
        "format": "argus-config",
        "resolve": {"moduleNameMapper": [
            _name_mapping(ctx, root_dir, alias, target)
            for alias, target in ctx.attr.aliases.items()
        ]},
        "rootDir": root_dir,
        "setupFiles": [_from_root_dir(root_dir, tree_path(file)) for file in ctx.files.setup_files],
        "setupFilesAfterEnv": [
            _from_root_dir(root_dir, tree_path(file))
            for file in ctx.files.setup_files_after_env
        ],
        "version": 1,
    }
    file = ctx.actions.declare_file(ctx.label.name + "/config.json")
    ctx.actions.write(file, json.encode(settings))
    return ctx.files.preset + ctx.files.config + [file]
