"""Asks `argus-bundle lock`, which has the parsers that Starlark lacks."""

visibility("private")

HOST_TOOL = Label("@argus_host_tools//:argus-bundle")

# It never changes. So a repository that finds the tool beside it is not fetched again for new tools.
BESIDE_HOST_TOOL = Label("@argus_host_tools//:BUILD.bazel")

def ask(ctx, arguments, folder = None):
    """Runs the tool, and watches what it read.

    Args:
        ctx: The context of a repository rule or of an extension.
        arguments: Those after `argus-bundle lock`.
        folder: The folder that the question is about, if any.

    Returns:
        The decoded answer.
    """
    result = ctx.execute([ctx.path(BESIDE_HOST_TOOL).dirname.get_child(HOST_TOOL.name), "lock"] + arguments)
    if "unrecognized subcommand" in result.stderr:
        fail("the Argus tools are older than the rules; name an archive of the same release in tools.archive")
    if result.return_code:
        fail(result.stderr.removeprefix("error: "))
    answer = json.decode(result.stdout)
    if folder:
        for name in answer["watch"]["read"]:
            # An extension may not watch outside the workspace, and only `read` passes over that.
            if not name.startswith("../"):
                ctx.watch(folder.get_child(name))
            elif folder.get_child(name).exists:
                ctx.read(folder.get_child(name), watch = "auto")
        for path in [folder.get_child(name) for name in answer["watch"]["listed"]]:
            ctx.watch(path)
            if path.is_dir:
                path.readdir(watch = "yes")
    return answer["value"]
