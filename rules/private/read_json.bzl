"""Reads the files that module extensions are given."""

visibility("//rules/...")

# Bazel reads a file as one character for each byte, and takes no escape above 127.
_BYTE_ORDER_MARK = "﻿"

def without_byte_order_mark(text):
    return text.removeprefix(_BYTE_ORDER_MARK)

def read_json(mctx, label):
    """Reads a JSON object, with or without a byte order mark.

    Args:
        mctx: An extension's context.
        label: The file.

    Returns:
        A dict.
    """
    document = json.decode(without_byte_order_mark(mctx.read(label)), default = None)
    if type(document) != "dict":
        fail("{} is not a JSON object; look for a merge conflict or a cut-off file".format(label))
    return document
