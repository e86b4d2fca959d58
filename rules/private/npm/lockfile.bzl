"""Reads the installed tree out of a `package-lock.json`."""

load("//rules/private:paths.bzl", "join", "parent")

visibility("private")

_EDGES = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"]

def is_installed(location):
    """Whether a key of `packages` is a package in `node_modules`, and not a folder of the project."""
    return "/node_modules/" in "/" + location

def _resolve(entries, location, name):
    """Node's look-up: the nearest `node_modules` that has the name."""
    for _ in range(location.count("/") + 2):
        candidate = join(location, "node_modules", name)
        if candidate in entries:
            return candidate
        location = parent(location)
    return None

def _dependencies(entries, location):
    entry = entries[location]
    if entry.get("link"):
        return [entry["resolved"]] if entry["resolved"] in entries else []
    found = [_resolve(entries, location, name) for edge in _EDGES for name in entry.get(edge, {})]
    return [each for each in found if each]

def _is_wanted(entry, dev):
    # An optional package for one platform is a native binary, which Hermes cannot load.
    is_native = entry.get("optional") and ("os" in entry or "cpu" in entry)
    return not is_native and (dev or not entry.get("dev"))

def read_lockfile(document, label, dev):
    """Finds each package and what it depends on.

    Args:
        document: The decoded lock file.
        label: Its Label, for errors.
        dev: Whether to keep the packages that only `devDependencies` need.

    Returns:
        struct(entries, dependencies): dicts by location, such as `node_modules/a/node_modules/b`.
    """
    if "packages" not in document:
        fail(("{} is not a package-lock.json of version 2 or 3; run " +
              "`npm install --package-lock-only --lockfile-version 3`").format(label))
    entries = {location: entry for location, entry in document["packages"].items() if _is_wanted(entry, dev)}
    return struct(
        entries = entries,
        dependencies = {location: _dependencies(entries, location) for location in entries},
    )

def closure(dependencies, start):
    """Everything that a package needs. npm allows cycles, so targets cannot mirror the edges.

    Args:
        dependencies: From `read_lockfile`.
        start: A location.

    Returns:
        Sorted locations, `start` among them.
    """
    reached = {start: None}
    pending = [start]
    for _ in dependencies:
        if not pending:
            break
        for location in dependencies[pending.pop()]:
            if location not in reached:
                reached[location] = None
                pending.append(location)
    return sorted(reached)
