"""Paths in the one tree that sources, generated files and other repositories form."""

visibility("//rules/...")

def join(*parts):
    return "/".join([part for part in parts if part and part != "."])

def parent(path):
    return path.rpartition("/")[0]

def tree_path(file):
    """Where imports see a file. No output root shows, so bundles are the same in every configuration."""
    path = file.short_path
    return "external/" + path[len("../"):] if path.startswith("../") else path

def package_path(label):
    """Where imports see the folder of a label's package."""
    return join("external/" + label.repo_name if label.repo_name else "", label.package)

def runfiles_path(ctx, file):
    path = file.short_path
    return path[len("../"):] if path.startswith("../") else join(ctx.workspace_name, path)
