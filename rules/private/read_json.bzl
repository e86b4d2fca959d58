"""Reads the JSON files that module extensions are given."""

visibility("//rules/...")

def read_json(mctx, label):
    """Reads a JSON object, with or without a byte order mark.

    Args:
        mctx: An extension's context.
        label: The file.

    Returns:
        A dict.
    """
    before, brace, rest = mctx.read(label).partition("{")
    has_only_a_mark = len(before.strip()) <= 3
    document = json.decode(brace + rest, default = None) if has_only_a_mark else None
    if type(document) != "dict":
        fail("{} is not a JSON object; look for a merge conflict or a cut-off file".format(label))
    return document
