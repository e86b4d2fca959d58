"""The shell scripts that start the tools in a test. Every word in them is quoted."""

load(":paths.bzl", "plain_name", "runfiles_path")

visibility("//rules/...")

LAUNCHER_ATTRS = {
    "_launcher": attr.label(default = ":launcher.sh.tpl", allow_single_file = True),
    "_tools": attr.label(default = "//rules/private/toolchains:tools"),
}

def _quote(text):
    return "'" + text.replace("'", "'\\''") + "'"

# Stands, among words, for the folder from which the short path of a File starts.
RUNFILES_ROOT = struct()

def _shell_word(ctx, word):
    if word == RUNFILES_ROOT:
        return '"$runfiles"/' + _quote(ctx.workspace_name)
    if type(word) == "File":
        return '"$runfiles"/' + _quote(runfiles_path(ctx, word))
    return _quote(word)

def shell_line(ctx, words):
    """Quotes each string, and the place of each File in the runfiles."""
    return " ".join([_shell_word(ctx, word) for word in words])

def expand_arguments(ctx, data = []):
    """Makes words of the attribute `arguments`, as Bazel does of a test's `args`."""
    line = ctx.expand_location(" ".join(ctx.attr.arguments), data)
    return ctx.tokenize(ctx.expand_make_variables("args", line, {}))

def write_launcher(ctx, commands, words, other_files):
    """Writes the rule's executable.

    Args:
        ctx: The context of a rule with `LAUNCHER_ATTRS`.
        commands: Lines of shell.
        words: The words in those lines. The Files among them become runfiles.
        other_files: A depset of further runfiles.

    Returns:
        A `DefaultInfo`.
    """

    # Bazel's own test wrapper cannot start an executable whose path has a space.
    launcher = ctx.actions.declare_file(plain_name(ctx.label.name) + ".sh")
    ctx.actions.expand_template(
        template = ctx.file._launcher,
        output = launcher,
        substitutions = {"%{commands}": "\n".join(commands)},
        is_executable = True,
    )
    files = [word for word in words if type(word) == "File"]
    return DefaultInfo(
        executable = launcher,
        runfiles = ctx.runfiles(files, transitive_files = other_files),
    )
