"""Lists the files of a Bazel package that JavaScript may need."""

visibility("//rules/...")

# What tools write, and native projects. These folders hold thousands of files.
_SKIPPED = [".cache", ".expo", ".git", ".hg", ".jj", ".sl", ".yarn", "android", "coverage", "ios", "node_modules"]

def _is_listed(name):
    return name not in _SKIPPED and not name.startswith("bazel-")

def package_files(exclude = []):
    """Like `glob(["**"])`, which at a workspace's root would walk `node_modules` and Bazel's own links.

    Args:
        exclude: Patterns of further files to leave out.

    Returns:
        The files, as labels.
    """
    entries = native.glob(["*"], exclude_directories = 0, allow_empty = True)
    patterns = [pattern for name in entries if _is_listed(name) for pattern in [name, name + "/**"]]
    files = native.glob(patterns, exclude = ["**/node_modules/**"] + exclude, allow_empty = True)

    # No label can name a file that has one of these.
    return [":" + file for file in files if ":" not in file and "\\" not in file]
