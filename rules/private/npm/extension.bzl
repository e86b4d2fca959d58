"""Turns a lock file into targets."""

load("//rules/private:generated_repository.bzl", "generated_repository")
load("//rules/private:paths.bzl", "join", "normalize", "package_path", "parent", "plain_name")
load(":ask.bzl", "HOST_TOOL", "ask")
load(":hub.bzl", "hub_content", "hub_files")
load(":local_package.bzl", "local_copy", "local_tarball")
load(":npm_tarball.bzl", "npm_tarball")
load(":patches.bzl", "patch_package_patches", "patched_files", "read_patch")
load(":registry.bzl", "npm_registry")

visibility("//rules/...")

def _on_disk(lockfile, path):
    """Without the lock file as an attribute, a repository is not fetched again when that changes."""
    if lockfile.repo_name:
        return {"lockfile": lockfile, "path": path}
    return {"path": normalize(lockfile.package, parent(lockfile.name), path)}

def _tarball(tarballs, lockfile, package):
    """The label of a package's tarball. Each is declared once, however many places it is installed in."""
    source = package["source"]

    # Without a hash, the same name and version may mean another package in another lock file.
    identity = source.get("integrity") or source.get("path", source.get("url")) + str(lockfile)
    name = "pkg_" + plain_name(package["name"] + "_" + package["version"], identity)
    if name in tarballs:
        pass
    elif source["kind"] == "tarball":
        local_tarball(name = name, **_on_disk(lockfile, source["path"]))
    else:
        npm_tarball(
            name = name,
            integrity = source["integrity"],
            lockfile = "" if lockfile.repo_name else join(lockfile.package, lockfile.name),
            package = package["name"],
            registry = "@npm_default_registry//:registry.json",
            resolved = source["url"],
            version = package["version"],
        )
    tarballs[name] = None
    return "@{}//:package.tgz".format(name)

def _read_tree(mctx, tag):
    """Gives `places`, by location, and the location of each of the public `targets`."""
    path = mctx.path(tag.lockfile)
    tree = ask(mctx, ["tree", path.dirname, path.basename] + ([] if tag.dev else ["--no-dev"]), path.dirname)
    return struct(places = {location: struct(**place) for location, place in tree["places"].items()}, targets = tree["targets"])

def _declare_hub(mctx, tag, tarballs):
    tree = _read_tree(mctx, tag)
    folder = tag.folder or join(package_path(tag.lockfile), parent(tag.lockfile.name))
    packages = {location: place.package for location, place in tree.places.items() if place.package}
    sources = {}
    for location, package in packages.items():
        source = package["source"]
        if source["kind"] in ["download", "tarball"]:
            sources[location] = {"archive": _tarball(tarballs, tag.lockfile, package)}
        elif source["kind"] == "copy":
            if package["patches"]:
                fail("{} is a patched copy of the folder {}; edit that folder, and remove the patch".format(location, source["path"]))
            name = "copy_" + plain_name(location, tag.name)
            local_copy(name = name, location = join(folder, location), is_packed = source["is_packed"], **_on_disk(tag.lockfile, source["path"]))
            sources[location] = {"deps": ["@{}//:package".format(name)]}

    archives = {location: each["archive"] for location, each in sources.items() if "archive" in each}
    added_patches = patch_package_patches(mctx, tag.patches, tree, archives)
    for location, archive in archives.items():
        patches = [read_patch(mctx, mctx.path(tag.lockfile).dirname.get_child(path)) for path in packages[location]["patches"]]
        patches += added_patches.get(location, [])
        if patches:
            sources[location]["patched"] = patched_files("patched_" + plain_name(location, tag.name), archive, patches)
    generated_repository(name = tag.name, build_file_content = hub_content(tree, folder, sources), files = hub_files(tree, folder))

def _npm_impl(mctx):
    mctx.watch(HOST_TOOL)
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
            _declare_hub(mctx, tag, tarballs)
    return mctx.extension_metadata(reproducible = True)

npm = module_extension(
    implementation = _npm_impl,
    doc = """Gives each direct dependency a target, `@npm//:react`, that brings all that it needs.

A workspace's is `@npm//:packages/ui/node_modules/react`, and `@npm//:node_modules` is the whole lock file.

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
            "lockfile": attr.label(doc = "A `package-lock.json`, `pnpm-lock.yaml` or `yarn.lock`.", mandatory = True),
            "name": attr.string(doc = "The repository to make.", default = "npm"),
            "patches": attr.label_list(doc = "Patches as `patch-package` writes them, in order."),
        }),
    },
)
