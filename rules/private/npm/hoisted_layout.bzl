"""Lays a graph out as npm and Yarn do: each package at the top, unless another version is there."""

load("//rules/private:paths.bzl", "join", "parent")
load(":model.bzl", "place", "tree")

visibility("private")

# Starlark has no `while`.
_MAX_PLACES = 1000000

def find_installed(installed, location, name):
    """Looks a package up as Node does, in the nearest `node_modules` that has it.

    Args:
        installed: The locations of all the packages.
        location: The folder that asks.
        name: The package's name.

    Returns:
        Its location, or None.
    """
    for _ in range(location.count("/") + 2):
        candidate = join(location, "node_modules", name)
        if candidate in installed:
            return candidate
        location = parent(location)
    return None

def hoisted_targets(locations):
    """A target for each package in the top `node_modules`."""
    tops = [each for each in locations if each.startswith("node_modules/") and "/node_modules/" not in each]
    return {each.removeprefix("node_modules/"): each for each in tops}

def most_used_versions(graph):
    """Chooses a version of each package for a shared folder.

    Args:
        graph: A `graph`.

    Returns:
        A key by name. The root's dependencies win, then the versions that most packages under them
        use, and then the same for each other folder of the project.
    """
    chosen = {}
    seen = {}
    for folder in sorted(graph.importers):
        uses = {}
        pending = [graph.importers[folder]]
        for _ in range(_MAX_PLACES):
            if not pending:
                break
            for name, key in pending.pop().items():
                counts = uses.setdefault(name, {})
                counts[key] = counts.get(key, 0) + 1
                if key not in seen:
                    seen[key] = None
                    pending.append(graph.packages[key].dependencies)
        most_used = {name: max(counts, key = counts.get) for name, counts in uses.items()}
        chosen = most_used | graph.importers[folder] | chosen
    return chosen

def _nest(graph, installed, location, dependencies):
    """Installs under `location` those of its dependencies that the folders above do not serve."""
    nested = []

    # A nested package can be the peer of one that was checked before it.
    for _ in range(len(dependencies)):
        before = len(nested)
        for name, key in dependencies.items():
            own = join(location, "node_modules", name)
            found = find_installed(installed, location, name)
            if found == own:
                continue
            peers = graph.packages[key].peers
            if not found or installed[found] != key or [
                peer
                for peer in peers
                if find_installed(installed, location, peer) != find_installed(installed, found, peer) and
                   peer not in graph.packages[key].dependencies
            ]:
                installed[own] = key
                nested.append(own)
        if len(nested) == before:
            break
    return nested

def _same_package_above(installed, location):
    """Two versions that need each other would otherwise nest without end."""
    parts = location.split("/node_modules/")
    above = ["/node_modules/".join(parts[:count]) for count in range(1, len(parts))]
    same = [each for each in above if installed.get(each) == installed[location]]
    return same[0] if same else None

def hoisted_layout(graph):
    """Installs every package where Node's look-up gives each importer the locked version.

    Args:
        graph: A `graph`.

    Returns:
        A `tree`.
    """
    installed = {join("node_modules", name): key for name, key in most_used_versions(graph).items()}
    pending = installed.keys()
    for folder in sorted(graph.importers):
        pending.extend(_nest(graph, installed, folder, graph.importers[folder]))

    places = {}
    for _ in range(_MAX_PLACES):
        if not pending:
            break
        location = pending.pop()
        package = graph.packages[installed[location]]
        repeated = _same_package_above(installed, location)
        if package.folder != None:
            places[location] = place(links = {location: package.folder})
        elif repeated:
            places[location] = place(links = {location: repeated}, needs = [repeated])
        else:
            pending.extend(_nest(graph, installed, location, package.dependencies))
            found = [find_installed(installed, location, name) for name in package.dependencies.keys() + package.peers]
            places[location] = place(package = package, needs = [each for each in found if each])

    targets = hoisted_targets(places)
    for folder, dependencies in graph.importers.items():
        if folder:
            targets |= {join(folder, "node_modules", name): find_installed(installed, folder, name) for name in dependencies}
    return tree(places, targets)
