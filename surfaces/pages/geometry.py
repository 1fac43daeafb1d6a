"""Between points on a page and positions in the text. Within a word, each letter's place is estimated."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from PySide6.QtCore import QPointF, QRectF

from native.pdf.pages import Word
from studio import diff
from studio.content import Range

_NARROW = frozenset(".,;:!'’‘“”\"()[]-/ijlftrI")


def nearest(words: Sequence[Word], point: QPointF) -> Word | None:
    """A word on the same line wins over a closer one on another."""

    def distance(word: Word) -> tuple[float, float]:
        across = max(word.left - point.x(), point.x() - word.right, 0)
        down = max(word.top - point.y(), point.y() - word.bottom, 0)
        return across + 40 * down, abs((word.top + word.bottom) / 2 - point.y())

    return min(words, key=distance, default=None)


def is_near(word: Word, point: QPointF, reach: float) -> bool:
    return word.left - reach <= point.x() <= word.right + reach and word.top - reach <= point.y() <= word.bottom + reach


def range_at(word: Word, point: QPointF) -> Range:
    """The part under a point, without the quotes or comma beside it. From outside the word, its nearer edge."""
    height = word.bottom - word.top
    if point.y() < word.top - height or (point.x() < word.left and point.y() <= word.bottom + height):
        return word.start, word.start
    if point.y() > word.bottom + height or point.x() > word.right:
        return word.end, word.end
    if len(word.text) != word.end - word.start:
        return word.start, word.end
    parts = list(pairwise(accumulate(map(len, diff.words(word.text)), initial=word.start)))
    return next((part for part in parts if point.x() <= _x_of(word, part[1])), parts[-1])


def areas(words: Sequence[Word], where: Range) -> Iterator[QRectF]:
    """One for each stretch of a line that a range covers."""
    start, end = where
    area, line = QRectF(), None
    for word in words:
        covered = word.is_placed and word.start < end and start < word.end
        if line is not None and (not covered or word.line != line):
            yield area
            area, line = QRectF(), None
        if covered:
            left, right = _x_of(word, max(start, word.start)), _x_of(word, min(end, word.end))
            area, line = area.united(QRectF(left, word.top, right - left, word.bottom - word.top)), word.line
    if line is not None:
        yield area


def _x_of(word: Word, position: int) -> float:
    widths = [0.55 if each in _NARROW else 1.3 if each.isupper() or each in "mw" else 1 for each in word.text]
    letters = round((position - word.start) * len(widths) / (word.end - word.start))
    return word.left + (word.right - word.left) * sum(widths[:letters]) / sum(widths)
