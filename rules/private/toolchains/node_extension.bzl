"""Chooses the Node that runs Babel plugins, transformers and Jest."""

load(":hub.bzl", "PLATFORMS_ATTR", "toolchains_hub")
load(":node_repositories.bzl", "node_archive", "node_binary", "node_on_path", "node_release")

visibility("//rules/...")

def _node_impl(mctx):
    chosen = []
    for tags in [module.tags for module in mctx.modules if module.is_root]:
        chosen += [(node_binary, tag.platforms, {"binary": tag.label, "data": tag.data}) for tag in tags.binary]
        for tag in tags.archive:
            if not tag.sha256:
                fail("node.archive needs the archive's sha256")
            chosen.append((node_archive, tag.platforms, {"binary": tag.binary, "sha256": tag.sha256, "urls": tag.urls}))
        for tag in tags.release:
            chosen.append((node_release, [], {"mirror": tag.mirror, "sha256": tag.sha256, "version": tag.version.removeprefix("v")}))
    toolchains = []
    for declare, platforms, attrs in chosen + [(node_on_path, [], {})]:
        name = "node_{}".format(len(toolchains))
        declare(name = name, **attrs)
        toolchains.append(struct(platforms = platforms, repository = name, type = Label("//rules:node_toolchain_type")))
    toolchains_hub("argus_node_toolchains", toolchains)
    return mctx.extension_metadata(reproducible = True)

node = module_extension(
    implementation = _node_impl,
    doc = """Registers a Node ahead of the one on `PATH`. Only the root module's tags count.

```starlark
node = use_extension("@rules_argus//rules:extensions.bzl", "node")
node.release(version = "22.11.0")
```
""",
    tag_classes = {
        "archive": tag_class(doc = "A Node in an archive.", attrs = {
            "binary": attr.string(doc = "Its path in the archive, or in the archive's top folder.", default = "bin/node"),
            "platforms": PLATFORMS_ATTR,
            "sha256": attr.string(doc = "The archive's SHA-256.", mandatory = True),
            "urls": attr.string_list(doc = "Mirrors of the archive.", mandatory = True),
        }),
        "binary": tag_class(doc = "A Node that is checked in, or that another ruleset provides.", attrs = {
            "data": attr.label_list(doc = "Files that it needs, such as shared libraries."),
            "label": attr.label(doc = "The `node` executable, publicly visible.", mandatory = True),
            "platforms": PLATFORMS_ATTR,
        }),
        "release": tag_class(doc = "A version of Node: the one on `PATH` if it is that, or else a download.", attrs = {
            "mirror": attr.string(doc = "The folder that holds each release's.", default = "https://nodejs.org/dist"),
            "sha256": attr.string_dict(doc = "The `.tar.gz` archive's, by platform. By default, from `SHASUMS256.txt`."),
            "version": attr.string(doc = "An exact version.", mandatory = True),
        }),
    },
)
