"""Chooses the build of the Argus tools."""

load("//rules/private:read_json.bzl", "read_json")
load("//rules/private/npm:registry.bzl", "npm_registry")
load(":hub.bzl", "PLATFORMS_ATTR", "toolchains_hub")
load(":tools_repositories.bzl", "host_tools", "tools_archive", "tools_from_source")

visibility("//rules/...")

# A release lists its own builds here. In a checkout the list is empty.
_RELEASED = Label("//rules:released_tools.json")

def _toolchain(repository, platforms):
    return struct(platforms = platforms, repository = repository, type = Label("//rules:tools_toolchain_type"))

def _host_platform(mctx):
    os = "macos" if mctx.os.name.startswith("mac") else mctx.os.name
    return "{}-{}".format(os, {"amd64": "x86_64", "arm64": "aarch64"}.get(mctx.os.arch, mctx.os.arch))

def _tools_impl(mctx):
    toolchains = []
    for tag in [tag for module in mctx.modules if module.is_root for tag in module.tags.archive]:
        if not tag.sha256:
            fail("tools.archive needs the archive's sha256, which scripts/package-tools prints")
        name = "archive_{}".format(len(toolchains))
        tools_archive(name = name, sha256 = tag.sha256, urls = tag.urls)
        toolchains.append(_toolchain(name, tag.platforms))
    npm_registry(name = "registry")
    for build in read_json(mctx, _RELEASED)["builds"]:
        name = "released_{}".format(len(toolchains))
        tools_archive(name = name, registry = "@registry//:registry.json", sha256 = build["sha256"], **build["npm"])
        toolchains.append(_toolchain(name, build["platforms"]))
    tools_from_source(name = "from_source")
    toolchains.append(_toolchain("from_source", []))
    toolchains_hub("argus_tools_toolchains", toolchains)
    for_host = [each for each in toolchains if not each.platforms or _host_platform(mctx) in each.platforms]
    host_tools(name = "argus_host_tools", build = "@{}//:BUILD.bazel".format(for_host[0].repository))
    return mctx.extension_metadata(reproducible = True)

tools = module_extension(
    implementation = _tools_impl,
    doc = """Registers release archives ahead of the build from source. Only the root module's tags count.

```starlark
tools = use_extension("@rules_argus//rules:extensions.bzl", "tools")
tools.archive(
    platforms = ["linux-x86_64"],
    sha256 = "...",
    urls = ["https://example.com/argus-tools-linux-x86_64.tar.gz"],
)
```
""",
    tag_classes = {
        "archive": tag_class(doc = "An archive that scripts/package-tools made.", attrs = {
            "platforms": PLATFORMS_ATTR,
            "sha256": attr.string(doc = "The archive's SHA-256.", mandatory = True),
            "urls": attr.string_list(doc = "Mirrors of the archive.", mandatory = True),
        }),
    },
)
