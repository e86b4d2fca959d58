"""What a target adds to the tree of files that imports are resolved in."""

load("@argus_js//:providers.bzl", "JsInfo")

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

# The last is the name that rules_js 1 has for `npm_sources`.
_JS_INFO_FIELDS = ["transitive_sources", "npm_sources", "transitive_npm_linked_package_files"]

def _rules_js_files(target):
    """rules_js keeps what a target depends on in `JsInfo`, and only its `data` in runfiles."""
    if not JsInfo or JsInfo not in target:
        return []
    return [getattr(target[JsInfo], field) for field in _JS_INFO_FIELDS if hasattr(target[JsInfo], field)]

def _info_of(target):
    if ArgusInfo in target:
        return target[ArgusInfo]

    default = target[DefaultInfo]
    runfiles = [default.default_runfiles.files] if default.default_runfiles else []
    files = depset(transitive = [default.files] + runfiles + _rules_js_files(target))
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
    own = ArgusInfo(
        files = depset(files),
        inputs = depset(files + [each.file for each in placed]),
        links = depset(links),
        placed = depset(placed),
    )
    return merge_infos([_info_of(dep) for dep in deps] + [own])

def merge_infos(infos):
    return ArgusInfo(**{
        field: depset(transitive = [getattr(info, field) for info in infos])
        for field in ["files", "inputs", "links", "placed"]
    })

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
