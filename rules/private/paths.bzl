"""Paths in the one tree that sources, generated files and other repositories form."""

visibility("//rules/...")

_PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"

def join(*parts):
    return "/".join([part for part in parts if part and part != "."])

def normalize(*parts):
    """Joins paths and folds `.` and `..`. A path above the start keeps its `..`.

    Args:
        *parts: Relative paths.

    Returns:
        The path, which is empty for the start itself.
    """
    segments = []
    for segment in "/".join(parts).split("/"):
        if segment == ".." and segments and segments[-1] != "..":
            segments.pop()
        elif segment not in ["", "."]:
            segments.append(segment)
    return "/".join(segments)

def parent(path):
    return path.rpartition("/")[0]

def plain_name(text, identity = ""):
    """A file or repository name that shows `text`, and that differs when `text` or `identity` does."""
    shown = "".join([char if char in _PLAIN else "_" for char in text.elems()])
    return "%s_%x" % (shown[-100:], hash(text + identity) & 0xffffffff)

def tree_path(file):
    """Where imports see a file. No output root shows, so bundles are the same in every configuration."""
    path = file.short_path
    return "external/" + path[len("../"):] if path.startswith("../") else path

def package_path(label):
    """Where imports see the folder of a label's package."""
    return join("external/" + label.repo_name if label.repo_name else "", label.package)

def runfiles_path(ctx, file):
    path = file.short_path
    return path[len("../"):] if path.startswith("../") else join(ctx.workspace_name, path)
