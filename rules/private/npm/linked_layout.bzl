"""Lays a graph out as pnpm does: each package once in a store, beside links to its dependencies."""

load("//rules/private:paths.bzl", "join")
load(":hoisted_layout.bzl", "most_used_versions")
load(":model.bzl", "place", "tree")

visibility("private")

_STORE = "node_modules/.pnpm"

def _store_folders(graph, preferred):
    """Names each package's folder `<name>@<version>`, as a saved config and Jest's patterns expect.

    A version that is installed with several sets of peers gives that name to one of them.
    """
    owners = {}
    folders = {}
    for key in preferred + graph.packages.keys():
        package = graph.packages[key]
        plain = "{}@{}".format(package.name.replace("/", "+"), package.version)
        suffix = "" if owners.setdefault(plain, key) == key else "_%x" % (hash(key) & 0xffffffff)
        folders[key] = join(_STORE, plain + suffix, "node_modules")
    return folders

def linked_layout(graph):
    """Gives each set of peers its own copy of a package.

    Args:
        graph: A `graph` whose `dependencies` include the peers.

    Returns:
        A `tree`.
    """
    most_used = most_used_versions(graph)
    folders = _store_folders(graph, most_used.values())
    paths = {
        key: join(folders[key], package.name) if package.folder == None else package.folder
        for key, package in graph.packages.items()
    }
    stored = {key: path for key, path in paths.items() if graph.packages[key].folder == None}
    hoisted = {name: key for name, key in most_used.items() if key in stored}

    places = {}
    for key, location in stored.items():
        package = graph.packages[key]
        links = {join(folders[key], name): paths[each] for name, each in package.dependencies.items() if name != package.name}
        needs = [stored[each] for each in package.dependencies.values() if each in stored]
        places[location] = place(package = package, links = links, needs = needs)

    # Packages rely on this folder for what they import and do not declare.
    for name, key in hoisted.items():
        places[stored[key]].links[join(_STORE, "node_modules", name)] = stored[key]

    targets = {name: stored[key] for name, key in hoisted.items()}
    for folder, dependencies in graph.importers.items():
        for name, key in dependencies.items():
            location = join(folder, "node_modules", name)
            places[location] = place(links = {location: paths[key]}, needs = [stored[key]] if key in stored else [])
            targets[location if folder else name] = location
    return tree(places, targets)
