"""Checking what the lawyer wrote, and the words that they wrote it on."""

from studio.anchors import checked
from studio.errors import StaleError, UserError
from studio.records.base import TextAnchor
from studio.review.review import Review


def required(text: str) -> str:
    if not text.strip():
        raise UserError("There is nothing to add. Write something first.")
    return text.strip().encode(errors="replace").decode()


def still_there(review: Review, anchor: TextAnchor) -> TextAnchor:
    """The document may have changed while the lawyer was writing."""
    anchor = checked(anchor, review.content)
    if not anchor.attached:
        raise StaleError("The text you selected has changed. Select it again.")
    return anchor
