"""Reads a manifest of prebuilt VMs, the same file that `argus provision` reads and writes."""

load("//rules/private:read_json.bzl", "read_json")

visibility("private")

def _release_order(entry):
    """The same numbers as `Release::rank` in tools/core gives."""
    release = entry["release"]
    spaced = "".join([letter if letter.isdigit() else " " for letter in release.elems()])
    numbers = [int(digits, 10) for digits in spaced.split(" ") if digits]

    # Releases between 0.12 and 0.14 are named by date, and sort by the React Native in their name.
    if release.find("-") == 4 and "." not in release[:4]:
        return [0, 13] + numbers[3:] + numbers[:3]
    return numbers

def _urls(mctx, manifest, entry):
    if "url" not in entry:
        return []
    if entry["url"].startswith(("file:", "http:", "https:")):
        return [entry["url"]]
    path = str(mctx.path(manifest).dirname.get_child(entry["url"]))
    return ["file://" + path.replace("%", "%25").replace(" ", "%20").replace("#", "%23")]

def read_prebuilts(mctx, manifest, version = ""):
    """Lists a manifest's VMs, newest first.

    Args:
        mctx: The extension's context.
        manifest: The manifest's Label.
        version: Keeps only this release.

    Returns:
        A list of struct(platforms, attrs), where `attrs` are for `hermes_archive`.
    """
    document = read_json(mctx, manifest)
    if document.get("format") != "argus-prebuilts" or document.get("version") != 1:
        fail("{} is not an argus-prebuilts manifest of version 1; `argus provision --pack` writes one".format(manifest))
    entries = [entry for entry in document["prebuilts"] if version in ("", entry["release"])]
    if version and not entries:
        releases = {entry["release"]: None for entry in document["prebuilts"]}.keys()
        fail("{} has no Hermes {}; it has {}".format(manifest, version, ", ".join(releases)))
    for entry in entries:
        if not entry.get("sha256"):
            fail("{}: Hermes {} needs a sha256".format(manifest, entry["release"]))
    return [
        struct(platforms = entry["platforms"], attrs = {
            "binary": entry["binary"],
            "engine": entry["engine"],
            "package": entry.get("npm", {}).get("package", ""),
            "sha256": entry["sha256"],
            "urls": _urls(mctx, manifest, entry),
            "version": entry.get("npm", {}).get("version", ""),
        })
        for entry in sorted(entries, key = _release_order, reverse = True)
    ]
