"""A repository for each tarball, so that only those that a test needs are fetched."""

load(":registry.bzl", "REGISTRY_ATTRS", "download_package")

visibility("private")

def _npm_tarball_impl(rctx):
    name = "{}@{}".format(rctx.attr.package, rctx.attr.version)
    if rctx.attr.resolved and not rctx.attr.resolved.startswith(("http://", "https://")):
        fail("the lock file has no tarball for {}; depend on a published version, a tarball's URL, or `file:` and a path".format(name))
    if not rctx.attr.integrity:
        fail("the lock file has no hash to check the tarball of {} against; run `argus sync`, which records one".format(name))
    download_package(rctx, "package.tgz", integrity = rctx.attr.integrity)
    rctx.file("BUILD.bazel", 'exports_files(["package.tgz"])\n', executable = False)

npm_tarball = repository_rule(
    implementation = _npm_tarball_impl,
    doc = "Downloads one package and checks it. No install script runs.",
    attrs = REGISTRY_ATTRS | {"integrity": attr.string()},
)
