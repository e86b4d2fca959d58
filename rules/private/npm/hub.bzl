"""Writes the BUILD file that gives each package of a tree a target."""

load("//rules/private:paths.bzl", "join")
load("//rules/private/toolchains:hub.bzl", "PLATFORMS")
load(":cycles.bzl", "strongly_connected")

visibility("private")

_HEADER = """\
load("{}", "argus_library")
load("{}", "npm_package")

exports_files(["_names", "_versions"])
""".format(Label("//rules:defs.bzl"), Label(":npm_package.bzl"))

_PUBLIC = ["//visibility:public"]

def _call(rule, **attrs):
    return "\n{}(\n{})\n".format(rule, "".join(["    {} = {},\n".format(key, repr(attrs[key])) for key in attrs]))

def _name(kind, location):
    """The root's location is empty, and that of a linked folder may lead up."""
    return "{}/{}".format(kind, location.replace("../", "_up/") or "_root")

def _only_on(platforms, name, actual):
    choices = {":_on/" + platform: actual for platform in platforms} | {"//conditions:default": ":_nothing"}
    return "\nalias(name = {}, actual = select({}))\n".format(repr(name), repr(choices))

def hub_files(tree, folder):
    """Lists what is installed, for those that must know without fetching it.

    Args:
        tree: What `argus-bundle lock tree` gives.
        folder: The path that its locations start from.

    Returns:
        The text of `_names`, which no new version changes, and of `_versions`.
    """
    versions = {location: place.package["version"] for location, place in tree.places.items() if place.package}
    links = {link: target for place in tree.places.values() for link, target in place.links.items()}
    names = [each for each in versions | links if not each.startswith("node_modules/.pnpm/") or each.startswith("node_modules/.pnpm/node_modules/")]
    versions |= {link: versions[target] for link, target in links.items() if target in versions}
    return {
        "_names": "".join([join(folder, each) + "\n" for each in sorted(names)]),
        "_versions": "".join(["{}\t{}\n".format(join(folder, each), versions[each]) for each in sorted(versions)]),
    }

def hub_content(tree, folder, sources):
    """Declares `_/<location>` for each place with all that it needs, and the tree's public targets.

    Args:
        tree: What `argus-bundle lock tree` gives.
        folder: The path that its locations start from.
        sources: For each location with a package, the attributes that give its `npm_package` the files.

    Returns:
        The text.
    """
    content = [_HEADER, _call("argus_library", name = "_nothing")]
    for platform, constraints in PLATFORMS.items():
        content.append(_call("config_setting", name = "_on/" + platform, constraint_values = constraints))

    def declare(name, location, needs):
        place = tree.places[location]
        if place.package and place.package["platforms"] != None:
            content.append(_only_on(place.package["platforms"], name, ":" + _name("_native", location)))
            name = _name("_native", location)
        source = sources.get(location, {})
        content.append(_call(
            "npm_package",
            name = name,
            path = join(folder, location),
            links = {join(folder, link): join(folder, target) for link, target in place.links.items()},
            **(source | {"deps": needs + source.get("deps", [])})
        ))

    for group in strongly_connected({location: place.needs for location, place in tree.places.items()}):
        needs = sorted({":" + _name("_", each): None for location in group for each in tree.places[location].needs if each not in group})
        if len(group) == 1:
            declare(_name("_", group[0]), group[0], needs)
            continue
        cycle = _name("_cycle", group[0])
        content.append(_call("argus_library", name = cycle, deps = [":" + _name("_alone", each) for each in group] + needs))
        for location in group:
            declare(_name("_alone", location), location, [])
            content.append(_call("alias", name = _name("_", location), actual = ":" + cycle))

    for name, location in tree.targets.items():
        content.append(_call("alias", name = name, actual = ":" + _name("_", location), visibility = _PUBLIC))
    everything = sorted({":" + _name("_", location): None for location in tree.targets.values()})
    content.append(_call("argus_library", name = "node_modules", deps = everything, visibility = _PUBLIC))
    return "".join(content)
