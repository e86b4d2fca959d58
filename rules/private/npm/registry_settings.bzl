"""Reads what each package manager's files say of registries, into the keys of an `.npmrc`."""

load(":ask.bzl", "ask")
load(":npmrc.bzl", "expand_variables", "read_npmrc")

visibility("private")

def _own_settings(rctx, files, scope):
    for file in files:
        rctx.watch(file)
    files = [file for file in files if file.exists]
    settings = {}
    for key, value in ask(rctx, ["registries", scope] + files) if files else []:
        key = expand_variables(rctx, key)
        if key.endswith(":_authToken"):
            key = "//{}/:_authToken".format(key.removesuffix(":_authToken").partition("//")[2].rstrip("/"))
        settings[key] = expand_variables(rctx, value) or settings.get(key)
    return settings

def _variable(rctx, key):
    return rctx.getenv("npm_config_" + key) or rctx.getenv("NPM_CONFIG_" + key.upper())

def registry_settings(rctx, lockfile, scope):
    """Lays the user's `.npmrc`, Yarn's or pnpm's own files, the workspace's `.npmrc` and the environment over one another.

    Args:
        rctx: The context of a repository rule.
        lockfile: The lock file's path from the workspace's root, or empty.
        scope: That of the package to fetch, with its `@`.

    Returns:
        A dict.
    """
    home = [rctx.path(rctx.getenv("HOME"))] if rctx.getenv("HOME") else []
    folders = [rctx.workspace_root, rctx.workspace_root.get_child(lockfile).dirname if lockfile else rctx.workspace_root]
    user_file = _variable(rctx, "userconfig")
    user_files = [rctx.path(user_file)] if user_file else [folder.get_child(".npmrc") for folder in home]
    own_files = []
    if lockfile.endswith("yarn.lock"):
        own_files = [folder.get_child(name) for folder in home + folders for name in [".yarnrc", ".yarnrc.yml"]]
    elif lockfile.endswith("pnpm-lock.yaml"):
        own_files = [folders[-1].get_child("pnpm-workspace.yaml")]

    layers = [read_npmrc(rctx, path) for path in user_files] + [_own_settings(rctx, own_files, scope)]
    layers += [read_npmrc(rctx, folder.get_child(".npmrc")) for folder in folders]
    layers.append({key: _variable(rctx, key) for key in ["registry", scope + ":registry"]})
    return {key: value for layer in layers for key, value in layer.items() if value}
