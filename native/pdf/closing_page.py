"""The wording of the page that sets out what the layout cut off, and of the notice about it."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise

from native.pdf.omissions import Passage
from studio.wording import counted

HEADING = "Text that did not fit on its page"

_STYLE = """
body { margin: 0; font: 10pt sans-serif; }
h1 { margin: 0; font-size: 13pt; }
h2 { margin: 10pt 0 0; font-size: 8pt; color: #555555; page-break-after: avoid; }
p { margin: 3pt 0 0; overflow-wrap: break-word; }
"""
_OPENING = (
    "This page is not part of the document. Each paragraph below is cut off or missing above, and is given whole."
)
_TAGS = {"struck": "s", "underlined": "u"}
_MOST_QUOTED = 3


def html(passages: Sequence[Passage]) -> str:
    entries = (f'<h2>{each.name or "Main text"}</h2><p dir="auto">{"".join(_pieces(each))}</p>' for each in passages)
    return f"<style>{_STYLE}</style><h1>{HEADING}</h1><p>{_OPENING}</p>{''.join(entries)}"


def _pieces(passage: Passage) -> Iterator[str]:
    edges = {0, len(passage.text), *(edge for each in passage.stretches for edge in (each.start, each.end))}
    for start, end in pairwise(sorted(edges)):
        piece = escape("".join(each if each >= " " else " " for each in passage.text[start:end]))
        piece = piece.replace("&amp;", "<span>&amp;</span>")  # The library reads entities twice.
        kinds = {each.kind for each in passage.stretches if each.start <= start < each.end}
        # The library draws one line only, and a deletion must not pass for an insertion.
        tag = next((tag for kind, tag in _TAGS.items() if kind in kinds), "span")
        yield f"<{tag}>{piece}</{tag}>"


def notice(passages: Sequence[Passage], page: int, fontless: set[str]) -> str:
    told = f"The layout cut off text in {counted(len(passages), 'paragraph')}. Page {page:,}, added at the end, "
    told += f"gives {'it' if len(passages) == 1 else 'them'} whole."
    blank = sorted(fontless.intersection("".join(each.text for each in passages)))
    if quoted := ", ".join(f"“{each}”" for each in blank[:_MOST_QUOTED]):
        told += f" There is no font for {quoted}. Print the document from Word."
    return told
