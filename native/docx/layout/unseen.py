"""The paragraphs that Word keeps but does not print."""

from collections.abc import Iterator

from native.docx.names import CELL, PARAGRAPH, VAL, WP, Element, V, W, ancestor


def unseen(root: Element) -> Iterator[Element]:
    """Those in a cell that is merged into the one above, or in a hidden shape."""
    for each in root.iter(W + "vMerge", WP + "docPr", V + "*"):
        if each.tag == W + "vMerge":
            holder = ancestor(each, CELL) if each.get(VAL) != "restart" else None
        elif each.tag == WP + "docPr":
            holder = each.getparent() if each.get("hidden") in ("1", "true") else None
        else:
            holder = each if "visibility:hidden" in each.get("style", "").replace(" ", "") else None
        yield from () if holder is None else holder.iter(PARAGRAPH)
