"""Writes the list of declared inputs, which is all that `argus-bundle` can see."""

load(":paths.bzl", "tree_path")

visibility("//rules/...")

def _file_line(file):
    return "\t".join(["source" if file.is_source else "generated", tree_path(file), file.path])

def _placed_line(placed):
    return "\t".join(["archive" if placed.is_archive else "source", placed.name, placed.file.path])

def _runfile_line(file):
    return "\t".join(["source" if file.is_source else "generated", tree_path(file), file.short_path])

def _placed_runfile_line(placed):
    return "\t".join(["archive" if placed.is_archive else "source", placed.name, placed.file.short_path])

def _link_line(link):
    return "\t".join(["link", link.name, link.target])

def write_inputs_manifest(ctx, name, info, in_runfiles = False):
    """Writes a manifest without flattening any depset during analysis.

    Args:
        ctx: The rule's context.
        name: The manifest's path in the package.
        info: The `ArgusInfo` to list.
        in_runfiles: Give the paths that a test sees, and not those that a build action does.

    Returns:
        The manifest's File.
    """
    lines = ctx.actions.args().set_param_file_format("multiline")
    lines.add("argus-inputs 1")
    lines.add_all(info.files, map_each = _runfile_line if in_runfiles else _file_line, expand_directories = False)
    lines.add_all(info.placed, map_each = _placed_runfile_line if in_runfiles else _placed_line)
    lines.add_all(info.links, map_each = _link_line)
    manifest = ctx.actions.declare_file(name)
    ctx.actions.write(manifest, lines)
    return manifest
