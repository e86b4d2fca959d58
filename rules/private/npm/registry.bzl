"""Finds the user's npm registry, and downloads packages from it."""

load(":registry_settings.bzl", "registry_settings")

visibility("//rules/...")

_BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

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
    "lockfile": attr.string(doc = "The lock file's path from the workspace's root, if it is in there."),
    "package": attr.string(doc = "The package's name in the registry."),
    "registry": attr.label(doc = "The file that `npm_registry` writes."),
    "resolved": attr.string(doc = "The URL that a lock file gives."),
    "version": attr.string(doc = "The package's version."),
}

def _urls(rctx, settings):
    package, resolved = rctx.attr.package, rctx.attr.resolved
    path = "/{}/-/{}-{}.tgz".format(package, package.rpartition("/")[2], rctx.attr.version)

    # The hash shows whether a registry has the same tarball as the lock file's URL.
    if resolved and not resolved.replace("%2f", "/").replace("%2F", "/").endswith(path):
        return [resolved]
    own_registry = settings.get(package.partition("/")[0] + ":registry")
    if own_registry:
        return [own_registry.rstrip("/") + path]
    registry = settings.get("registry")
    if not registry and not resolved:
        registry = json.decode(rctx.read(rctx.attr.registry))["default"]
        if not registry:
            fail(("no npm registry is known for {}; install npm and run `bazel fetch --configure --force`, " +
                  "or put registry=<URL> in the workspace's .npmrc").format(package))
    urls = [registry.rstrip("/") + path] if registry else []
    return urls + ([resolved] if resolved and resolved not in urls else [])

def _decode_base64(text):
    """Gives ASCII text, which is all that Starlark can make from numbers."""
    decoded = ""
    bits, count = 0, 0
    for digit in text.rstrip("=").elems():
        bits, count = bits << 6 | _BASE64_DIGITS.find(digit), count + 6
        if count >= 8:
            count -= 8
            decoded += json.decode('"\\u00%x%x"' % (bits >> count + 4, bits >> count & 15))
            bits &= (1 << count) - 1
    return decoded

def _credentials(settings, prefix):
    token, basic = settings.get(prefix + "_authToken"), settings.get(prefix + "_auth")
    if token or basic:
        return {"password": token or basic, "pattern": ("Bearer" if token else "Basic") + " <password>", "type": "pattern"}
    login, password = settings.get(prefix + "username"), settings.get(prefix + "_password")
    return {"login": login, "password": _decode_base64(password), "type": "basic"} if login and password else None

def _auth(settings, urls):
    """As in npm, a URL gets the credentials of its longest prefix that has some."""
    auth = {}
    for url in urls:
        segments = url.partition("://")[2].split("/")
        for count in range(1, len(segments)):
            prefix = "//" + "/".join(segments[:count])
            found = _credentials(settings, prefix + "/:") or _credentials(settings, prefix + ":")
            if found:
                auth[url] = found
    return auth

def download_package(rctx, output, **checksum):
    """Downloads a package's tarball.

    Args:
        rctx: The context of a repository rule with `REGISTRY_ATTRS`.
        output: Where to put it.
        **checksum: `integrity` or `sha256`.
    """
    settings = registry_settings(rctx, rctx.attr.lockfile, rctx.attr.package.partition("/")[0])
    urls = _urls(rctx, settings)
    rctx.download(urls, output, auth = _auth(settings, urls), **checksum)
