"""Finds the user's npm registry, and downloads packages from it."""

visibility("//rules/...")

def _expand_variables(rctx, text):
    parts = text.split("${")
    for index in range(1, len(parts)):
        name, _, rest = parts[index].partition("}")
        parts[index] = rctx.getenv(name.removesuffix("?"), "") + rest
    return "".join(parts)

def _npm_settings(rctx):
    """The user's `.npmrc`, overridden by the workspace's and then by the environment, as in npm."""
    home = rctx.getenv("HOME")
    user_file = rctx.getenv("NPM_CONFIG_USERCONFIG") or (home and home + "/.npmrc")
    settings = {}
    for path in ([rctx.path(user_file)] if user_file else []) + [rctx.workspace_root.get_child(".npmrc")]:
        rctx.watch(path)
        for line in rctx.read(path).splitlines() if path.exists else []:
            key, equals, value = line.partition("=")
            if equals and not key.lstrip().startswith(("#", ";")):
                settings[key.strip()] = value.strip().strip("\"'")
    registry = rctx.getenv("npm_config_registry") or rctx.getenv("NPM_CONFIG_REGISTRY")
    return settings | ({"registry": registry} if registry else {})

def _npm_registry_impl(rctx):
    npm = rctx.which("npm")
    answer = rctx.execute([npm, "config", "get", "registry"]) if npm else None
    default = answer.stdout.strip() if answer and answer.return_code == 0 else ""
    rctx.file("registry.json", json.encode({"default": default}), executable = False)
    rctx.file("BUILD.bazel", "", executable = False)

npm_registry = repository_rule(
    implementation = _npm_registry_impl,
    doc = "Asks npm for its default registry, once. It is fetched only if nothing else names a registry.",
    configure = True,
)

REGISTRY_ATTRS = {
    "package": attr.string(doc = "The package's name in the registry."),
    "registry": attr.label(doc = "The file that `npm_registry` writes."),
    "resolved": attr.string(doc = "The URL that a lock file gives."),
    "version": attr.string(doc = "The package's version."),
}

def _urls(rctx, settings):
    package, resolved = rctx.attr.package, rctx.attr.resolved
    path = "/{}/-/{}-{}.tgz".format(package, package.rpartition("/")[2], rctx.attr.version)
    if resolved and not resolved.endswith(path):
        return [resolved]
    registry = settings.get(package.partition("/")[0] + ":registry") or settings.get("registry")
    if not registry and not resolved:
        registry = json.decode(rctx.read(rctx.attr.registry))["default"]
        if not registry:
            fail(("no npm registry is known for {}; install npm and run `bazel fetch --configure --force`, " +
                  "or put registry=<URL> in the workspace's .npmrc").format(package))
    urls = [_expand_variables(rctx, registry).rstrip("/") + path] if registry else []
    return urls + ([resolved] if resolved and resolved not in urls else [])

def _auth(rctx, settings, urls):
    auth = {}

    # The longest prefix comes last, and wins.
    for key in sorted(settings, key = len):
        prefix = key.removesuffix(":_authToken")
        for url in urls:
            if prefix != key and url.partition(":")[2].startswith(prefix.rstrip("/") + "/"):
                token = _expand_variables(rctx, settings[key])
                auth[url] = {"password": token, "pattern": "Bearer <password>", "type": "pattern"}
    return auth

def download_package(rctx, output, **checksum):
    """Downloads a package's tarball.

    Args:
        rctx: The context of a repository rule with `REGISTRY_ATTRS`.
        output: Where to put it.
        **checksum: `integrity` or `sha256`.
    """
    settings = _npm_settings(rctx)
    urls = _urls(rctx, settings)
    rctx.download(urls, output, auth = _auth(rctx, settings, urls), **checksum)
