"""A repository that is a BUILD file, and any lists that it exports."""

visibility("//rules/...")

def _generated_repository_impl(rctx):
    rctx.file("BUILD.bazel", rctx.attr.build_file_content, executable = False)
    for name, text in rctx.attr.files.items():
        rctx.file(name, text, executable = False)

generated_repository = repository_rule(
    implementation = _generated_repository_impl,
    doc = "Writes the BUILD file that a module extension has worked out.",
    attrs = {"build_file_content": attr.string(mandatory = True), "files": attr.string_dict()},
)
