"""Reads a `pnpm-lock.yaml` of version 6 or 9."""

load("//rules/private:paths.bzl", "normalize")
load(":model.bzl", "graph", "package", "platforms_for", "split_descriptor")

visibility("private")

def _by_key(section):
    """Version 6 starts its keys with a slash."""
    return {key.removeprefix("/"): entry for key, entry in section.items()}

def _key(snapshots, links, folder, name, version):
    if version.startswith("link:"):
        target = normalize(folder, version.removeprefix("link:"))
        links["link:" + target] = package(folder = target)
        return "link:" + target

    # An alias gives the whole key in place of a version.
    for key in [name + "@" + version, version.removeprefix("/")]:
        if key in snapshots:
            return key
    fail("pnpm-lock.yaml has no entry for {}@{}; run `pnpm install`".format(name, version))

def _patches(key, name, version, patch_paths):
    if "(patch_hash=" not in key.partition(")")[0]:
        return []
    ranges = [each for each in patch_paths if split_descriptor(each)[0] == name]
    exact = [each for each in ranges if each == name + "@" + version]
    if not exact and len(ranges) != 1:
        fail("cannot tell which of `patchedDependencies` is for {}@{}; name the exact version there".format(name, version))
    return [patch_paths[(exact or ranges)[0]]]

def read_pnpm_lock(document, settings, label, dev):
    """Finds each package and what it depends on.

    Args:
        document: The decoded lock file.
        settings: The decoded `pnpm-workspace.yaml`, or an empty dict.
        label: The lock file's Label, for errors.
        dev: Whether to keep the packages that only `devDependencies` need.

    Returns:
        A `graph`, whose `dependencies` include the peers.
    """
    if str(document.get("lockfileVersion")).partition(".")[0] not in ["6", "9"]:
        fail("{} is not a pnpm lock file of version 6 or 9; run `pnpm install` with pnpm 8 or later".format(label))
    manifests = _by_key(document.get("packages", {}))
    snapshots = _by_key(document.get("snapshots", manifests))

    # From pnpm 11, the lock file has only the hash of each patch.
    patch_paths = {key: entry["path"] for key, entry in document.get("patchedDependencies", {}).items() if type(entry) == "dict"}
    patch_paths = settings.get("patchedDependencies", {}) | patch_paths

    packages = {}
    for key, snapshot in snapshots.items():
        manifest = manifests.get(key) or manifests[key.partition("(")[0]]
        name, version = split_descriptor(key.partition("(")[0])
        name, version = manifest.get("name", name), manifest.get("version", version)
        resolution = manifest.get("resolution", {})
        versions = snapshot.get("dependencies", {}) | snapshot.get("optionalDependencies", {})
        limits = [manifest.get(each, []) for each in ["os", "cpu", "libc"]]
        entry = package(
            name = name,
            version = version,
            resolved = "git+" + resolution["repo"] if "repo" in resolution else resolution.get("tarball", ""),
            integrity = resolution.get("integrity", ""),
            needs_integrity = "tarball" not in resolution,
            folder = normalize(resolution["directory"]) if "directory" in resolution else None,
            patches = _patches(key, name, version, patch_paths),
            dependencies = {each: _key(snapshots, packages, "", each, versions[each]) for each in versions},
            peers = manifest.get("peerDependencies", {}).keys(),
            platforms = platforms_for(name, *limits) if snapshot.get("optional") == "true" else None,
        )
        packages[key] = entry

    sections = ["dependencies", "optionalDependencies"] + (["devDependencies"] if dev else [])
    importers = {
        normalize(folder): {
            name: _key(snapshots, packages, folder, name, wanted["version"])
            for section in sections
            for name, wanted in importer.get(section, {}).items()
        }
        for folder, importer in document.get("importers", {".": document}).items()
    }
    return graph(packages, importers)
