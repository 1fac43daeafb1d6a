"""Checks pages against the text that they were made from, since an engine drops text without a word of warning."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from native.pdf.file import UNPAINTED
from native.pdf.pages import Word
from studio.diff import IDEOGRAPHS
from studio.typesetting import Typeset

_MOST_QUOTED = 3
# Words, and tick boxes. Figures are left out, as page numbers rightly differ.
_CHECKED = re.compile(rf"[^\W\d_{IDEOGRAPHS}]{{3,}}|[{IDEOGRAPHS}\u2610-\u2612]")


def warning(pages: Iterable[Sequence[tuple[Word, int]]], typeset: Typeset) -> str:
    """Empty if every word is on the pages at least as often as it is in the text."""
    printed = _plain(" ".join(word.text for page in pages for word, ink in page if ink != UNPAINTED))
    written = _plain(" ".join(strand.text for strand in typeset.strands if not strand.repeats))
    wanted, solid, lost = Counter(_CHECKED.findall(written)), printed.replace(" ", ""), []
    for word in wanted - Counter(_CHECKED.findall(printed)):
        # It may only be broken over two lines, or be read backwards for running from right to left.
        if solid.count(word) + solid.count(word[::-1]) * (not word.isascii()) < wanted[word]:
            lost.append(f"“{word}”")
            if len(lost) == _MOST_QUOTED:
                break
    if not lost:
        return ""
    return (
        f"Some text is cut off or missing on these pages, such as {', '.join(lost)}. "
        "Before you rely on them, compare them with the document, or print it from Word."
    )


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("\u00ad", "")).casefold()
