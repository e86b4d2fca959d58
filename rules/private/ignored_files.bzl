"""A repository that lists the workspace: what git ignores, which a `glob` cannot ask, and all else."""

visibility("//")

# Starlark has no `while`.
_MAX_FOLDERS = 10000000

def _git(rctx, folder, arguments):
    result = rctx.execute(["git", "--no-optional-locks", "-C", folder] + arguments)
    if result.return_code:
        fail("cannot ask git which files it ignores in {}: {}".format(folder, result.stderr))
    return result.stdout.removesuffix("\n")

def _watch_rules(rctx, folder, git):
    """Watches all that decides what git ignores, but for the `.gitignore` files in and below `folder`."""
    settings = rctx.getenv("XDG_CONFIG_HOME") or rctx.getenv("HOME", "") + "/.config"
    names = [_git(rctx, folder, git + ["config", "--path", "--default", settings + "/git/ignore", "core.excludesFile"])]
    if not git:
        names += _git(rctx, folder, ["rev-parse", "--git-path", "index", "--git-path", "info/exclude"]).split("\n")
        depth = _git(rctx, folder, ["rev-parse", "--show-cdup"]).count("/")
        names += ["../" * (level + 1) + ".gitignore" for level in range(depth)]
    for name in names:
        if name:
            rctx.watch(folder.get_child(name))

def _ask_git(rctx, folder):
    """The absolute paths that are ignored in a folder, leaving out the repositories inside it."""
    git = []

    # A `.gitignore` also counts in a folder that no repository holds, such as an unpacked archive.
    if rctx.execute(["git", "-C", folder, "check-ignore", "--quiet", "."]).return_code != 1:
        _git(rctx, rctx.path("."), ["init", "--bare", "empty.git"])
        git = ["--git-dir", rctx.path("empty.git"), "--work-tree", folder]
    _watch_rules(rctx, folder, git)
    prefix = "!! " + _git(rctx, folder, git + ["rev-parse", "--show-prefix"])
    flags = ["--porcelain", "-z", "--ignored=matching", "--untracked-files=all", "--ignore-submodules", "--no-renames"]
    entries = _git(rctx, folder, git + ["status"] + flags + ["."]).split("\0")
    return {"{}/{}".format(folder, each.removeprefix(prefix).rstrip("/")): None for each in entries if each.startswith(prefix)}

def _is_under(path, folder):
    return (path + "/").startswith(folder + "/")

def _walk(rctx, root):
    """Reads each folder that is not ignored, so that Bazel asks again when one gains a file."""
    ignored, links, files = {}, {}, []
    pending = [root]
    for _ in range(_MAX_FOLDERS):
        if not pending:
            break
        folder = pending.pop()
        entries = {entry.basename: entry for entry in folder.readdir(watch = "yes")}
        if ".gitignore" in entries:
            rctx.watch(entries[".gitignore"])
        if folder == root or ".git" in entries:
            ignored |= _ask_git(rctx, folder)
        for name, entry in entries.items():
            if name in [".git", ".hg", ".jj", ".sl", "node_modules"] or str(entry) in ignored or not entry.exists:
                continue
            if entry.realpath == entry:
                (pending if entry.is_dir else files).append(entry)
            elif folder == root and name.startswith("bazel-"):
                ignored[str(entry)] = None
            else:
                links[str(entry)] = str(entry.realpath)

    # A `glob` follows links, which gives an ignored file a second name.
    for link, target in links.items():
        if [path for path in ignored if _is_under(target, path)]:
            ignored[link] = None
    under_links = [link + path.removeprefix(target) for link, target in links.items() for path in ignored if _is_under(path, target)]
    return struct(ignored = ignored.keys() + under_links, others = files + [link for link in links if link not in ignored])

def _write(rctx, text):
    rctx.file("paths.bzl", text, executable = False, legacy_utf8 = False)
    rctx.file("BUILD.bazel", 'exports_files(["names.txt"])\n', executable = False)

def _ignored_files_impl(rctx):
    root = rctx.workspace_root.realpath

    def names_of(paths):
        return sorted([str(path).removeprefix(str(root) + "/") for path in paths])

    found = _walk(rctx, root) if rctx.which("git") else None
    rctx.file("names.txt", "\n".join(names_of(found.others)) if found else "", executable = False, legacy_utf8 = False)
    _write(rctx, "IGNORED = {}\n".format(repr(found and {name: None for name in names_of(found.ignored)})))

ignored_files = repository_rule(
    implementation = _ignored_files_impl,
    doc = """Writes `IGNORED`: the paths of those files and folders as the keys of a dict, or None without git.

`names.txt` has a line for each other file.
""",
    # It describes this machine, so each new server asks again.
    local = True,
)

def _stable_copy_impl(rctx):
    _write(rctx, rctx.read(rctx.attr.of))

stable_copy = repository_rule(
    implementation = _stable_copy_impl,
    doc = "Changes only when the list does. Otherwise each `git add` would make Bazel load every package again.",
    attrs = {"of": attr.label(mandatory = True)},
)
