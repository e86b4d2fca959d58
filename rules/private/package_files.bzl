"""Lists the files of a Bazel package that JavaScript may need."""

load("@argus_ignored//:paths.bzl", "IGNORED")
load(":paths.bzl", "join")

visibility("//rules/...")

WORKSPACE_NAMES = Label("@argus_ignored_now//:names.txt")

_SKIPPED = [".git", ".hg", ".jj", ".sl", "node_modules"]

# Starlark has no `while`.
_MAX_DEPTH = 1000

def _folders_above(path):
    segments = path.split("/")
    return ["/".join(segments[:count]) for count in range(1, len(segments))]

_HOLDS_IGNORED = {folder: None for path in IGNORED or {} for folder in _folders_above(path)}

def _is_ignored(name):
    path = join(native.package_name(), name)
    return any([each in IGNORED for each in _folders_above(path) + [path]])

# buildifier: disable=unnamed-macro
def not_ignored(names):
    """Leaves out what git ignores. Such a file may hold a secret, and an action's inputs may be uploaded.

    Args:
        names: Paths in this package.

    Returns:
        The other paths.
    """
    if native.repo_name():
        return names
    if IGNORED == None:
        fail("the rules ask git which files it ignores, and there is no `git` on PATH; install it and run `bazel shutdown`")
    return [name for name in names if not _is_ignored(name)]

# buildifier: disable=unnamed-macro
def package_files(exclude = []):
    """Like `glob(["**"])`, without `node_modules`, Bazel's own links and what git ignores.

    Args:
        exclude: Patterns of further files to leave out.

    Returns:
        The files, as labels.
    """

    # A `**` would walk all of an ignored folder, such as ios/Pods, so the patterns go around those.
    patterns, folders = [], [""]
    for _ in range(_MAX_DEPTH):
        if not folders:
            break
        entries = native.glob([join(folder, "*") for folder in folders], exclude_directories = 0, allow_empty = True)
        entries = [name for name in not_ignored(entries) if name.rpartition("/")[2] not in _SKIPPED]
        folders = [name for name in entries if join(native.package_name(), name) in _HOLDS_IGNORED]
        patterns += [pattern for name in entries if name not in folders for pattern in [name, name + "/**"]]
    files = native.glob(patterns, exclude = ["**/.git/**", "**/node_modules/**", ".yarn/cache/**"] + exclude, allow_empty = True)

    # No label can name a file that has one of these.
    return [":" + file for file in not_ignored(files) if ":" not in file and "\\" not in file]
