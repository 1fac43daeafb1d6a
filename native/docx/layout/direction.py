"""Works round the engine's faults with paragraphs that are read from right to left."""

from native.docx.index import source_of
from native.docx.layout.writing import put, twips
from native.docx.names import PARAGRAPH, PPR, RUN, TEXT, W, ancestor, parent_of
from native.docx.runs import set_text
from native.docx.schema import ensure_child
from studio.content import Paragraph
from studio.typesetting import RIGHT_TO_LEFT

_EM_SPACE = "\u2003"


def keep_in_order(paragraph: Paragraph) -> None:
    """It sets a line with a tab in it from left to right, and can hang a first line off the paper."""
    if not RIGHT_TO_LEFT.search(paragraph.text):
        return
    element, look = source_of(paragraph).element, paragraph.look()
    if not look.right_to_left:
        return
    for tab in list(element.iter(W + "tab")):
        if parent_of(tab).tag == RUN and ancestor(tab, PARAGRAPH) is element:
            tab.tag = TEXT
            set_text(tab, _EM_SPACE)
    if look.first_line < 0:
        start = twips(max(look.left + look.first_line, 0))
        put(ensure_child(element, PPR), "ind", left=start, right=twips(look.right), firstLine="0", hanging="0")
