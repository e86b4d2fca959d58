"""What a target adds to the tree of files that imports are resolved in."""

visibility("//rules/...")

ArgusInfo = provider(
    doc = "The files, packages and links that a target and its dependencies let a test import.",
    fields = {
        "files": "depset of File: files, directories and symlinks, each seen at its path in the workspace.",
        "inputs": "depset of File: `files`, and the file of each of `placed`.",
        "links": "depset of struct(name, target): symlinks between two paths of the workspace.",
        "placed": "depset of struct(name, file, is_archive): files seen at the path `name`; npm tarballs, unpacked.",
    },
)

def _info_of(target):
    if ArgusInfo in target:
        return target[ArgusInfo]

    # Other rulesets, rules_js among them, keep their transitive files in runfiles.
    default = target[DefaultInfo]
    runfiles = [default.default_runfiles.files] if default.default_runfiles else []
    files = depset(transitive = [default.files] + runfiles)
    return ArgusInfo(files = files, inputs = files, links = depset(), placed = depset())

def argus_info(*, files = [], placed = [], links = [], deps = []):
    """Merges a target's own contents with those of its dependencies.

    Args:
        files: list of File.
        placed: list of struct(name, file, is_archive).
        links: list of struct(name, target).
        deps: list of Target, of any rule.

    Returns:
        An `ArgusInfo`.
    """
    infos = [_info_of(dep) for dep in deps]
    return ArgusInfo(
        files = depset(files, transitive = [info.files for info in infos]),
        inputs = depset(
            files + [each.file for each in placed],
            transitive = [info.inputs for info in infos],
        ),
        links = depset(links, transitive = [info.links for info in infos]),
        placed = depset(placed, transitive = [info.placed for info in infos]),
    )

def run_time_part(info, data):
    """What a running test may ask for: the packages, and the `data` of its suite.

    The sources are left out, because every edit to one would otherwise rerun every test.

    Args:
        info: The `ArgusInfo` of a whole suite.
        data: list of Target, of any rule.

    Returns:
        An `ArgusInfo`.
    """

    # Other rulesets give packages as plain files, which only their paths tell from sources.
    packages = [file for file in info.files.to_list() if "/node_modules/" in "/" + file.short_path]
    return argus_info(files = packages, placed = info.placed.to_list(), links = info.links.to_list(), deps = data)
