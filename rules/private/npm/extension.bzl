"""Turns a `package-lock.json` into targets."""

load("//rules/private:generated_repository.bzl", "generated_repository")
load("//rules/private:paths.bzl", "join", "package_path", "parent", "plain_name")
load("//rules/private:read_json.bzl", "read_json")
load(":lockfile.bzl", "closure", "is_installed", "read_lockfile")
load(":npm_tarball.bzl", "npm_tarball")
load(":patches.bzl", "patched_files", "read_patches")
load(":registry.bzl", "npm_registry")

visibility("//rules/...")

_HEADER = """\
load("{}", "argus_library")
load("{}", "npm_package")
""".format(Label("//rules:defs.bzl"), Label(":npm_package.bzl"))

def _call(rule, **attrs):
    return "\n{}(\n{})\n".format(rule, "".join(["    {} = {},\n".format(key, repr(attrs[key])) for key in attrs]))

def _tarball(tarballs, lockfile, location, entry):
    """The label of an entry's tarball. Each is declared once, however many places it is installed in."""
    resolved = entry.get("resolved", "")
    if resolved.startswith("file:"):
        return str(lockfile.same_package_label(join(parent(lockfile.name), resolved.removeprefix("file:"))))
    package = entry.get("name") or ("/" + location).rpartition("/node_modules/")[2]
    version, integrity = entry.get("version", ""), entry.get("integrity", "")
    name = "pkg_" + plain_name(package + "_" + version, integrity)
    if name not in tarballs:
        tarballs[name] = None
        npm_tarball(
            name = name,
            integrity = integrity,
            package = package,
            registry = "@npm_default_registry//:registry.json",
            resolved = resolved,
            version = version,
        )
    return "@{}//:package.tgz".format(name)

def _library(name, locations):
    deps = [":_/" + location for location in locations]
    return _call("argus_library", name = name, deps = deps, visibility = ["//visibility:public"])

def _hub_content(mctx, tag, tarballs):
    lock = read_lockfile(read_json(mctx, tag.lockfile), tag.lockfile, tag.dev)
    folder = tag.folder or join(package_path(tag.lockfile), parent(tag.lockfile.name))

    # A bundled package is inside its parent's tarball.
    placed = {
        location: entry
        for location, entry in lock.entries.items()
        if is_installed(location) and not entry.get("inBundle") and not location.startswith("../")
    }
    changes = read_patches(mctx, tag.patches, [each for each in placed if not placed[each].get("link")])
    content = [_HEADER, _library("node_modules", placed)]
    direct = {
        dependency: None
        for location in lock.entries
        if not is_installed(location)
        for dependency in lock.dependencies[location]
    }
    for location, entry in placed.items():
        if entry.get("link"):
            source = {"link": join(folder, entry["resolved"])}
        else:
            source = {"archive": _tarball(tarballs, tag.lockfile, location, entry)}
        if location in changes:
            name = "patched_" + plain_name(location, tag.name)
            source["patched"] = patched_files(name, source["archive"], location, changes[location])
        content.append(_call("npm_package", name = "_/" + location, path = join(folder, location), **source))
        if location in direct or entry.get("link"):
            needed = [each for each in closure(lock.dependencies, location) if each in placed]
            content.append(_library(location.removeprefix("node_modules/"), needed))
    return "".join(content)

def _npm_impl(mctx):
    npm_registry(name = "npm_default_registry")
    owners = {}
    tarballs = {}
    for module in mctx.modules:
        for tag in module.tags.lock:
            if tag.name in owners:
                fail("the modules {} and {} both have an npm.lock named {}; rename one".format(
                    repr(owners[tag.name]),
                    repr(module.name),
                    repr(tag.name),
                ))
            owners[tag.name] = module.name
            generated_repository(name = tag.name, build_file_content = _hub_content(mctx, tag, tarballs))
    return mctx.extension_metadata(reproducible = True)

npm = module_extension(
    implementation = _npm_impl,
    doc = """Gives each direct dependency a target, `@npm//:react`, that brings all that it needs.

`@npm//:node_modules` is the whole lock file.

```starlark
npm = use_extension("@rules_argus//rules:extensions.bzl", "npm")
npm.lock(lockfile = "//:package-lock.json")
use_repo(npm, "npm")
```
""",
    tag_classes = {
        "lock": tag_class(doc = "One lock file.", attrs = {
            "dev": attr.bool(doc = "Whether to include `devDependencies`.", default = True),
            "folder": attr.string(
                doc = "The folder that gets `node_modules`, from the workspace's root. By default, the lock file's.",
            ),
            "lockfile": attr.label(doc = "A `package-lock.json` of version 2 or 3.", mandatory = True),
            "name": attr.string(doc = "The repository to make.", default = "npm"),
            "patches": attr.label_list(doc = "Patches as `patch-package` writes them, in order."),
        }),
    },
)
