"""A few words on each side of a passage, within its paragraphs, with an ellipsis where more was cut."""

import re

from studio.anchors import anchor_at
from studio.content import Content, Range
from studio.records.base import TextAnchor

_REACH = 48


def words_around(content: Content, where: Range, reach: int) -> tuple[str, str]:
    start, end = where
    paragraphs = content.paragraphs_between(start, end)
    first, last = max(paragraphs[0].start, start - reach), max(end, min(paragraphs[-1].end, end + reach))
    cut = first > paragraphs[0].start, last < paragraphs[-1].end
    return _trimmed(content.final(first, start), content.final(end, last), cut)


def excerpt_at(content: Content, where: Range) -> TextAnchor:
    """An anchor that can be shown without its document."""
    return anchor_at(content, where).model_copy(update={"sides": words_around(content, where, _REACH)})


def _trimmed(lead: str, trail: str, cut: tuple[bool, bool]) -> tuple[str, str]:
    if cut[0]:
        lead = re.sub(r"^\S* ?", "…", lead, count=1)
    if cut[1]:
        trail = re.sub(r" ?\S*$", "…", trail, count=1)
    return lead, trail
