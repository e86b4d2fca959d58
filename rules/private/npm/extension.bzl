"""Turns a lock file into targets."""

load("//rules/private:generated_repository.bzl", "generated_repository")
load("//rules/private:paths.bzl", "join", "normalize", "package_path", "parent", "plain_name")
load(":hub.bzl", "hub_content", "hub_files")
load(":lockfile.bzl", "read_lockfile")
load(":npm_tarball.bzl", "npm_tarball")
load(":patches.bzl", "patch_package_patches", "patched_files", "read_patch")
load(":registry.bzl", "npm_registry")

visibility("//rules/...")

def _tarball(tarballs, lockfile, package):
    """The label of a package's tarball. Each is declared once, however many places it is installed in."""
    if package.resolved.startswith("file:"):
        path = normalize(parent(lockfile.name), package.resolved.removeprefix("file:"))
        return str(lockfile.same_package_label(path))

    # Without a hash, the same name and version may mean another package in another lock file's registry.
    name = "pkg_" + plain_name(package.name + "_" + package.version, package.integrity or package.resolved + str(lockfile))
    if name not in tarballs:
        tarballs[name] = None
        npm_tarball(
            name = name,
            integrity = package.integrity,
            lockfile = "" if lockfile.repo_name else join(lockfile.package, lockfile.name),
            needs_integrity = package.needs_integrity,
            package = package.name,
            registry = "@npm_default_registry//:registry.json",
            resolved = package.resolved,
            version = package.version,
        )
    return "@{}//:package.tgz".format(name)

def _declare_hub(mctx, tag, tarballs):
    tree = read_lockfile(mctx, tag.lockfile, tag.dev)
    packages = {location: place.package for location, place in tree.places.items() if place.package}
    added_patches = patch_package_patches(mctx, tag.patches, tree)
    sources = {}
    for location, package in packages.items():
        archive = _tarball(tarballs, tag.lockfile, package)
        sources[location] = {"archive": archive}
        patches = [read_patch(mctx, mctx.path(tag.lockfile).dirname.get_child(path)) for path in package.patches]
        patches += added_patches.get(location, [])
        if patches:
            sources[location]["patched"] = patched_files("patched_" + plain_name(location, tag.name), archive, patches)
    folder = tag.folder or join(package_path(tag.lockfile), parent(tag.lockfile.name))
    generated_repository(name = tag.name, build_file_content = hub_content(tree, folder, sources), files = hub_files(tree, folder))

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
