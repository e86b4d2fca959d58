"""What a target adds to the tree of files that imports are resolved in."""

visibility("//rules/...")

ArgusInfo = provider(
    doc = "The files, packages and links that a target and its dependencies let a test import.",
    fields = {
        "archives": "depset of struct(name, file): npm tarballs, each seen unpacked at the path `name`.",
        "files": "depset of File: files, directories and symlinks, each seen at its path in the workspace.",
        "inputs": "depset of File: `files`, and the file of each of `archives`.",
        "links": "depset of struct(name, target): symlinks between two paths of the workspace.",
    },
)

def _info_of(target):
    if ArgusInfo in target:
        return target[ArgusInfo]

    # Other rulesets, rules_js among them, keep their transitive files in runfiles.
    default = target[DefaultInfo]
    runfiles = [default.default_runfiles.files] if default.default_runfiles else []
    files = depset(transitive = [default.files] + runfiles)
    return ArgusInfo(archives = depset(), files = files, inputs = files, links = depset())

def argus_info(*, files = [], archives = [], links = [], deps = []):
    """Merges a target's own contents with those of its dependencies.

    Args:
        files: list of File.
        archives: list of struct(name, file).
        links: list of struct(name, target).
        deps: list of Target, of any rule.

    Returns:
        An `ArgusInfo`.
    """
    infos = [_info_of(dep) for dep in deps]
    return ArgusInfo(
        archives = depset(archives, transitive = [info.archives for info in infos]),
        files = depset(files, transitive = [info.files for info in infos]),
        inputs = depset(
            files + [archive.file for archive in archives],
            transitive = [info.inputs for info in infos],
        ),
        links = depset(links, transitive = [info.links for info in infos]),
    )
