"""Finding the place of a quotation that another program made from the document's final text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby, islice

from rapidfuzz import fuzz

from studio.anchors import anchor_at
from studio.content import OBJECT, Content, Range
from studio.diff import text_differences
from studio.records.base import TextAnchor
from studio.records.findings import QuotedPlace

_QUOTE_MARKS = str.maketrans("‘’“”", "''\"\"")
_ALIKE = _QUOTE_MARKS | str.maketrans("‐‑–—İς", "----iσ")  # The last two would upset `lower`.
_GAPS = re.compile(f"[\\s{OBJECT}\u00ad\u200b]+")
_CLAUSE_NUMBER = re.compile(r"\s*\(?\w{1,4}(?:\.\w{1,3})*[.)]?\s+")
_MOST_COPIES, _CLEAR_LEAD = 200, 15


def _solid(text: str) -> str:
    """Without spaces, case or the shape of quotation marks, none of which a quoter keeps reliably."""
    return _GAPS.sub("", text).translate(_ALIKE).lower().translate(_ALIKE)


class Quotes:
    def __init__(self, content: Content) -> None:
        self._content = content
        texts = [_solid(each.final_text) for each in content.paragraphs.unshifted]
        self._text, self._starts = "".join(texts), list(accumulate(map(len, texts), initial=0))

    def anchor(self, quoted: QuotedPlace) -> TextAnchor:
        """It is detached if the words are not there, or could be any of several copies."""
        copies = list(islice(self._copies(quoted.quote), _MOST_COPIES))
        if not copies and (
            number := _CLAUSE_NUMBER.match(quoted.quote)
        ):  # Printed text has numbers that the file has not.
            rest = self._copies(quoted.quote[number.end() :])
            copies = [each for each in islice(rest, _MOST_COPIES) if self._has_label(each[0], number[0].strip())]
        scored = sorted(((self._agreement(each, quoted), each) for each in copies), reverse=True) if copies[1:] else []
        if copies and not (scored and scored[0][0] - scored[1][0] < _CLEAR_LEAD):
            start, end = scored[0][1] if scored else copies[0]
            return anchor_at(self._content, (self._position(start), self._position(end - 1) + 1))
        return TextAnchor(start=0, end=0, **quoted.model_dump(), status="ambiguous" if copies else "lost")

    def _copies(self, quote: str) -> Iterator[Range]:
        wanted, at = _solid(quote), -1
        while wanted and (at := self._text.find(wanted, at + 1)) >= 0:
            yield at, at + len(wanted)

    def _index(self, at: int) -> int:
        return bisect_right(self._starts, at) - 1

    def _has_label(self, at: int, label: str) -> bool:
        return self._content.paragraphs.unshifted[self._index(at)].label.strip() == label

    def _position(self, at: int) -> int:
        paragraph = self._content.paragraphs[index := self._index(at)]
        left, reach = at - self._starts[index], 0
        for gap in _GAPS.finditer(paragraph.final_text):
            if gap.start() - reach > left:
                break
            left, reach = left - (gap.start() - reach), gap.end()
        return paragraph.start + (paragraph.final_offsets()[reach + left] if paragraph.marks else reach + left)

    def _agreement(self, where: Range, quoted: QuotedPlace) -> float:
        (start, end), before, after = where, _solid(quoted.prefix)[-48:], _solid(quoted.suffix)[:48]
        place = self._content.place(self._content.paragraphs.starts[self._index(start)]) if quoted.place else None
        return (
            fuzz.ratio(before, self._text[max(0, start - len(before)) : start])
            + fuzz.ratio(after, self._text[end : end + len(after)])
            + 100 * (place == quoted.place.strip().rstrip("."))
            + 20 * self._is_whole_words(where)
        )

    def _is_whole_words(self, where: Range) -> bool:
        start, end = self._position(where[0]), self._position(where[1] - 1) + 1
        return not (self._content.between(start - 1, start).isalnum() or self._content.between(end, end + 1).isalnum())


def minimal_edits(content: Content, where: Range, text: str) -> list[tuple[Range, str]]:
    """In order, what makes a passage read as `text`. Pictures and notes' references within it stay."""
    live = [
        (paragraph.start + offset, (paragraph.text + "\n")[offset])
        for paragraph in content.paragraphs_between(*where)
        for offset in (*paragraph.final_offsets(), len(paragraph.text))
        if where[0] <= paragraph.start + offset < where[1] and paragraph.text[offset : offset + 1] != OBJECT
    ]
    old, edits = "".join(character for _, character in live), []
    for hunk in text_differences(*(each.translate(_QUOTE_MARKS).replace("\xa0", " ") for each in (old, text))):
        positions = [position for position, _ in live[hunk.old_start : hunk.old_end]]
        runs = [[at for _, at in run] for _, run in groupby(enumerate(positions), lambda each: each[1] - each[0])]
        point = live[hunk.old_start - 1][0] + 1 if hunk.old_start else where[0]
        ranges = [(run[0], run[-1] + 1) for run in runs] or [(point, point)]
        edits += [(each, "") for each in ranges[:-1]] + [(ranges[-1], text[hunk.new_start : hunk.new_end])]
    return edits
