"""Chooses the Hermes VMs."""

load("//rules/private:engine_flag.bzl", "ENGINES", "check_engine")
load("//rules/private/npm:registry.bzl", "npm_registry")
load(":hermes_repositories.bzl", "hermes_archive", "hermes_binary")
load(":hub.bzl", "PLATFORMS_ATTR", "toolchains_hub")
load(":prebuilts.bzl", "read_prebuilts")

visibility("//rules/...")

_OWN_MANIFEST = Label("//:tools/provision/prebuilts.json")

def _from_manifest(mctx, manifest, version = ""):
    return [
        (hermes_archive, vm.platforms, vm.attrs | {"registry": "@registry//:registry.json"})
        for vm in read_prebuilts(mctx, manifest, version)
    ]

def _from_tags(mctx, tags):
    vms = []
    for tag in tags.binary:
        vms.append((hermes_binary, tag.platforms, {"binary": tag.label, "data": tag.data, "engine": tag.engine}))
    for tag in tags.archive:
        if not tag.sha256:
            fail("hermes.archive needs the archive's sha256")
        attrs = {"binary": tag.binary, "engine": tag.engine, "sha256": tag.sha256, "urls": tag.urls}
        vms.append((hermes_archive, tag.platforms, attrs))
    for tag in tags.release:
        vms.extend(_from_manifest(mctx, tag.manifest or _OWN_MANIFEST, tag.version))
    return vms

def _hermes_impl(mctx):
    npm_registry(name = "registry")
    chosen = [vm for module in mctx.modules if module.is_root for vm in _from_tags(mctx, module.tags)]
    toolchains = []
    for declare, platforms, attrs in chosen + _from_manifest(mctx, _OWN_MANIFEST):
        engine = attrs["engine"]
        check_engine(engine, "the hermes extension")
        name = "{}_{}".format(engine, len([each for each in toolchains if each.engine == engine]))
        declare(name = name, **attrs)
        toolchains.append(struct(
            engine = engine,
            platforms = platforms,
            repository = name,
            type = Label("//rules:hermes_{}_toolchain_type".format(engine)),
        ))
    toolchains_hub("argus_hermes_toolchains", toolchains)
    return mctx.extension_metadata(reproducible = True)

_ENGINE_ATTR = attr.string(doc = "The engine that the VM is.", mandatory = True, values = ENGINES)

hermes = module_extension(
    implementation = _hermes_impl,
    doc = """Registers VMs ahead of the default one. Only the root module's tags count.

```starlark
hermes = use_extension("@rules_argus//rules:extensions.bzl", "hermes")
hermes.release(manifest = "//third_party/hermes:prebuilts.json")
```
""",
    tag_classes = {
        "archive": tag_class(doc = "A VM in an archive.", attrs = {
            "binary": attr.string(doc = "The VM's path inside the archive.", default = "hermes"),
            "engine": _ENGINE_ATTR,
            "platforms": PLATFORMS_ATTR,
            "sha256": attr.string(doc = "The archive's SHA-256.", mandatory = True),
            "urls": attr.string_list(doc = "Mirrors of the archive.", mandatory = True),
        }),
        "binary": tag_class(doc = "A VM that is checked in, or built by Bazel.", attrs = {
            "data": attr.label_list(doc = "Files that it needs, such as shared libraries."),
            "engine": _ENGINE_ATTR,
            "label": attr.label(doc = "The `hermes` executable, publicly visible.", mandatory = True),
            "platforms": PLATFORMS_ATTR,
        }),
        "release": tag_class(doc = "VMs from a manifest of prebuilts.", attrs = {
            "manifest": attr.label(doc = "The manifest. By default, Argus's own."),
            "version": attr.string(doc = "The release. By default, the newest of each engine."),
        }),
    },
)
