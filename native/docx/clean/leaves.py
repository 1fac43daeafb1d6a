"""Removing one thing from a run."""

from native.docx.names import RPR, RUN, WRAPPERS, Element, remove


def remove_leaf(leaf: Element) -> None:
    """And the run and the tracked change around it, if it was all they held."""
    holder = leaf.getparent()
    remove(leaf)
    while (
        holder is not None and (holder.tag == RUN or holder.tag in WRAPPERS) and all(each.tag == RPR for each in holder)
    ):
        empty, holder = holder, holder.getparent()
        remove(empty)
