"""Reproduces the layout that rules_js gives `node_modules`, with its files in runfiles."""

def _link(ctx, path, target):
    link = ctx.actions.declare_symlink(path)
    ctx.actions.symlink(output = link, target_path = target)
    return link

def _linked_store_impl(ctx):
    files = []
    for name, code in ctx.attr.packages.items():
        folder = ctx.actions.declare_directory("node_modules/.aspect_rules_js/{0}@1.0.0/node_modules/{0}".format(name))
        ctx.actions.run_shell(
            outputs = [folder],
            command = 'printf %s "$2" > "$1/index.js"',
            arguments = [folder.path, code],
        )
        files.append(folder)
    for name, dependency in ctx.attr.edges.items():
        path = "node_modules/.aspect_rules_js/{}@1.0.0/node_modules/{}".format(name, dependency)
        files.append(_link(ctx, path, "../../{0}@1.0.0/node_modules/{0}".format(dependency)))
    for name, code in ctx.attr.workspaces.items():
        # The store's entry for a `js_library` is a link out of the store, to the copy of its folder.
        files.append(ctx.actions.declare_file(name + "/index.js"))
        ctx.actions.write(files[-1], code)
        files.append(_link(ctx, "node_modules/.aspect_rules_js/{0}@1.0.0/node_modules/{0}".format(name), "../../../../" + name))
    direct = [
        _link(ctx, "node_modules/" + name, ".aspect_rules_js/{0}@1.0.0/node_modules/{0}".format(name))
        for name in ctx.attr.direct
    ]
    return [DefaultInfo(files = depset(direct), runfiles = ctx.runfiles(files))]

linked_store = rule(
    implementation = _linked_store_impl,
    attrs = {
        "direct": attr.string_list(doc = "The packages that the project itself may import."),
        "edges": attr.string_dict(doc = "Each package's one dependency."),
        "packages": attr.string_dict(doc = "Each package's code."),
        "workspaces": attr.string_dict(doc = "The code of each package that is the project's own."),
    },
)
