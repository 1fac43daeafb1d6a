"""Lets the sizes that a document fixes give way, where the engine would cut text off to keep them."""

from lxml import etree

from native.docx.layout.unseen import unseen
from native.docx.layout.writing import put
from native.docx.names import (
    ALTERNATIVES,
    CELL,
    FALLBACK,
    PARAGRAPH,
    ROW,
    SECTION,
    TABLE,
    TEXT,
    TEXT_BOX,
    WP,
    A,
    Element,
    W,
    ancestor,
    child,
    integer,
    remove,
)
from native.docx.schema import ensure_child

_USUAL_WIDTH, _USUAL_MARGIN = 12240, 1440  # In twentieths of a point, as are all lengths here.


def make(root: Element) -> None:
    for height in root.iter(W + "trHeight"):
        height.set(W + "hRule", "atLeast")
    etree.strip_elements(root, W + "noWrap", W + "tcFitText")
    for box in _boxes(root):
        _unpack(box)
    page = None
    for each in reversed(list(root.iter(SECTION, TABLE))):  # A section's settings come at its end.
        if each.tag == SECTION:
            page = each
        elif ancestor(each, CELL, TEXT_BOX) is None:
            _narrow(each, page)


def _boxes(root: Element) -> list[Element]:
    """Those that hold text."""
    own = (each for each in root.iter(TEXT_BOX) if ancestor(each, FALLBACK) is None)
    return [each for each in own if each.find(f".//{TEXT}") is not None]


def _unpack(box: Element) -> None:
    """The engine misplaces a box in a cell, and does not grow one for a table. Its content moves out."""
    drawing, paragraph = ancestor(box, WP + "anchor", WP + "inline"), ancestor(box, PARAGRAPH)
    if drawing is None or paragraph is None or len(_boxes(drawing)) > 1 or drawing.find(f".//{A}blip") is not None:
        return  # A diagram or a picture stays whole.
    should_grow = child(box, TABLE) is not None and next(drawing.iter(A + "spAutoFit"), None) is not None
    if not (should_grow or ancestor(box, CELL) is not None) or next(unseen(drawing), None) is not None:
        return
    etree.strip_elements(box, W + "pBdr")  # In a cell, the engine would draw one through the next row.
    for block in reversed(box):
        paragraph.addnext(block)
    holders = list(drawing.iterancestors(W + "drawing", ALTERNATIVES, PARAGRAPH))
    if inside := holders[: holders.index(paragraph)]:
        remove(inside[-1])


def _narrow(table: Element, page: Element | None) -> None:
    """One that runs off the paper is brought within the margins."""
    columns = table.findall(f"{W}tblGrid/{W}gridCol")
    paper = _length(page, "pgSz", "w", _USUAL_WIDTH)
    left, right = (_length(page, "pgMar", side, _USUAL_MARGIN) for side in ("left", "right"))
    properties, room = ensure_child(table, W + "tblPr"), paper - left - right
    widths = [integer(each.get(W + "w")) for each in columns]
    stated = child(properties, W + "tblW")
    is_overfull = stated is not None and stated.get(W + "type") == "pct" and integer(stated.get(W + "w")) > 5000
    reach = left + _length(properties, "tblInd", "w", 0) + sum(widths)
    if room <= 0 or sum(widths) <= 0 or (reach <= paper and not is_overfull):
        return
    scale = min(room / sum(widths), 1)
    for column, width in zip(columns, widths, strict=True):
        column.set(W + "w", str(round(width * scale)))
    for own in table.findall(f"{ROW}/{CELL}/{W}tcPr/{W}tcW"):
        remove(own)
    put(properties, "tblW", w=str(round(sum(widths) * scale)), type="dxa")
    put(properties, "tblInd", w="0", type="dxa")
    put(properties, "tblLayout", type="fixed")


def _length(properties: Element | None, name: str, attribute: str, default: int) -> int:
    found = child(properties, W + name)
    return default if found is None else integer(found.get(W + attribute), default)
