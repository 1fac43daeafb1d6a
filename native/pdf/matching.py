"""Finds the stretch of a document's text that each word on its pages stands for.

Both sides are compared without their spaces, since a PDF has only gaps. A match counts only where it explains a
whole line or, last of all, most of one, so a word that the diff paired by chance is left with no range.
"""

import math
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise, zip_longest
from operator import itemgetter
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from native.pdf.pages import Word
from native.pdf.word_order import as_read
from studio.diff import IDEOGRAPHS, differences
from studio.typesetting import DIRECTION_MARKS, NO_POSITION, Strand, Typeset

_CONVINCING = 20  # So many characters in a row do not agree by chance.
_MOST_OF_A_LINE = 2 / 3
_SLACK = 8  # Characters: the room that a page number or a lost symbol can take.
_PHRASE = 4
_PASSES = 8
_TOKEN = re.compile(rf"[^\W{IDEOGRAPHS}]+|\S")
_LEADER = re.compile(r"\.{4,}")
_LOOK_ALIKES = {"\u2010": "-", "\u2011": "-", "\u00ad": " ", "\u200b": " ", "\ufeff": " "} | dict.fromkeys(
    DIRECTION_MARKS, " "
)


class _Run(NamedTuple):
    """Characters that agree, by their offsets on each side."""

    printed: int
    written: int
    length: int

    @property
    def drift(self) -> int:
        return self.written - self.printed


class _Side(NamedTuple):
    """The tokens not yet matched, and the offset of each among the characters that are not spaces."""

    tokens: list[str]
    offsets: list[int]


class _Folding(dict[int, str]):
    """One character for each, so that offsets hold."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        plain = _LOOK_ALIKES.get(character) or unicodedata.normalize("NFKC", character).upper()
        self[code] = plain if len(plain) == 1 else character
        return self[code]


_FOLDING = _Folding()


def _folded(text: str) -> str:
    return _LEADER.sub(lambda dots: " " * len(dots[0]), text.translate(_FOLDING))


@lru_cache(maxsize=2**14)
def _tokens(word: str) -> list[str]:
    return _TOKEN.findall(_folded(word))


def place_words(pages: Sequence[Sequence[tuple[Word, int]]], typeset: Typeset) -> list[list[Word]]:
    """Takes each page's words with their colours."""
    by_ink = {ink: number for number, strand in enumerate(typeset.strands) for ink in strand.inks}
    placed = [[word for word, _ in page] for page in pages]
    groups: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for number, page in enumerate(pages if typeset.strands else ()):
        edge = _balloon_edge(placed[number], typeset.balloon) if number in typeset.balloon_pages else math.inf
        for index, ink in ((index, ink) for index, (word, ink) in enumerate(page) if word.left < edge):
            strand = by_ink.get(ink, 0)
            groups.setdefault((strand, number if typeset.strands[strand].repeats else 0), []).append((number, index))
    for (strand, _), drawn in groups.items():
        read = list(_in_reading_order(drawn, placed))
        members, texts = [member for member, _ in read], [text for _, text in read]
        if typeset.comment_mark:
            texts = [re.sub(typeset.comment_mark, "", each) for each in texts]
        lines = [(number, placed[number][index].line) for number, index in members]
        for (number, index), found in zip(members, _ranges(texts, lines, typeset.strands[strand]), strict=True):
            placed[number][index] = Word(*placed[number][index][:6], strand, *found)
    return placed


def _in_reading_order(members: list[tuple[int, int]], pages: list[list[Word]]) -> Iterator[tuple[tuple[int, int], str]]:
    """With each one's text. Words are drawn from left to right, even in a line that is read the other way."""
    for _, group in groupby(members, lambda each: (each[0], pages[each[0]][each[1]].line)):
        line = list(group)
        yield from ((line[at], text) for at, text in as_read([pages[page][index] for page, index in line]))


def _balloon_edge(words: list[Word], opening: str) -> float:
    """Where the comments in the margin begin. They stand clear of all the text that is drawn before them."""
    count, right = len(opening.split()), 0.0
    for index, word in enumerate(words):
        if word.left > right and " ".join(each.text for each in words[index : index + count]).startswith(opening):
            return word.left - 1
        right = max(right, word.right)
    return math.inf


def _ranges(words: list[str], lines: list[tuple[int, int]], strand: Strand) -> Iterator[tuple[int, int]]:
    folded = _folded(strand.text)
    positions = [position for position, each in zip(strand.positions, folded, strict=True) if not each.isspace()]
    by_word = [_tokens(word) for word in words]
    edges = list(accumulate((sum(map(len, tokens)) for tokens in by_word), initial=0))
    line_edges = [edges[at] for at in accumulate((len(list(each)) for _, each in groupby(lines)), initial=0)]
    printed, written = _side([token for tokens in by_word for token in tokens]), _side(_TOKEN.findall(folded))
    partners = _partners(printed, written, line_edges, is_short=strand.repeats)
    for start, end in pairwise(edges):
        found = partners[start:end]
        is_whole = found and found[0] >= 0 and found == list(range(found[0], found[0] + end - start))
        known = [each for each in positions[found[0] : found[-1] + 1] if each != NO_POSITION] if is_whole else []
        yield (min(known), max(known) + 1) if known else (NO_POSITION, NO_POSITION)


def _side(tokens: list[str]) -> _Side:
    return _Side(tokens, list(accumulate(map(len, tokens), initial=0))[:-1])


def _partners(printed: _Side, written: _Side, line_edges: list[int], *, is_short: bool) -> list[int]:
    """For each printed character, the written one that it is, or -1."""
    partners = [-1] * line_edges[-1]
    used = bytearray(sum(map(len, written.tokens)))

    def take(pieces: Iterable[_Run]) -> bool:
        nonlocal printed, written
        before = len(printed.tokens)
        for start, origin, length in pieces:
            partners[start : start + length] = range(origin, origin + length)
            used[origin : origin + length] = b"\1" * length
        printed = _only(printed, [partners[at] < 0 for at in printed.offsets])
        written = _only(written, [not used[at] for at in written.offsets])
        return len(printed.tokens) < before

    if is_short:  # A header's lines are known by their ink, so there is nothing to mistake them for.
        take(_runs(printed, written, 1))
        take(_runs(printed, written, 1))
        return partners
    take(_whole_lines(_runs(printed, written, 1), line_edges))
    # The cells of a row that runs over a page are out of order, and each pass takes some more of them.
    for _ in range(_PASSES):
        if not take(_whole_lines(_runs(printed, written, _PHRASE), line_edges)):
            break
    for _ in range(_PASSES):
        if not take(_most_of_lines(_runs(printed, written, 1), line_edges, used)):
            break
    return partners


def _only(side: _Side, kept: list[bool]) -> _Side:
    indexes = [index for index, keep in enumerate(kept) if keep]
    return _Side([side.tokens[index] for index in indexes], [side.offsets[index] for index in indexes])


def _runs(printed: _Side, written: _Side, phrase: int) -> list[_Run]:
    """Compares `phrase` tokens at a time. With several, passages that only resemble each other are not paired."""
    runs: list[_Run] = []

    def add(start: int, origin: int, length: int) -> None:
        if runs and (runs[-1].printed + runs[-1].length, runs[-1].written + runs[-1].length) == (start, origin):
            runs[-1] = _Run(runs[-1].printed, runs[-1].written, runs[-1].length + length)
        elif length:
            runs.append(_Run(start, origin, length))

    at = other = 0
    sizes = len(printed.tokens), len(written.tokens)
    shifted = ([side.tokens[skip:] for skip in range(phrase)] for side in (printed, written))
    phrases = (list(zip_longest(*each, fillvalue=object())) for each in shifted)
    for start, end, origin, finish in [*differences(*phrases), (sizes[0], 0, sizes[1], 0)]:
        for one, two in zip(range(at, start), range(other, origin), strict=True):
            add(printed.offsets[one], written.offsets[two], len(printed.tokens[one]))
        # A word can be broken at the end of a line, or run into the next cell's.
        left, right = _stretch(printed, start, end), _stretch(written, origin, finish)
        if left and right:
            add(printed.offsets[start], written.offsets[origin], Prefix.similarity(left, right))
        at, other = end, finish
    return runs


def _stretch(side: _Side, start: int, end: int) -> str:
    """The tokens from one on, as far as they are neighbours."""
    text = ""
    for index in range(start, end):
        if side.offsets[index] != side.offsets[start] + len(text):
            break
        text += side.tokens[index]
    return text


def _by_line(run: _Run, line_edges: list[int]) -> Iterator[tuple[int, _Run]]:
    line, end = bisect_right(line_edges, run.printed) - 1, run.printed + run.length
    while line + 1 < len(line_edges) and line_edges[line] < end:
        low, high = max(line_edges[line], run.printed), min(line_edges[line + 1], end)
        yield line, _Run(low, run.written + low - run.printed, high - low)
        line += 1


def _whole_lines(runs: list[_Run], line_edges: list[int]) -> Iterator[_Run]:
    for run in (each for each in runs if each.length >= _CONVINCING):
        for line, piece in _by_line(run, line_edges):
            if piece.length == line_edges[line + 1] - line_edges[line]:
                yield piece


def _most_of_lines(runs: list[_Run], line_edges: list[int], used: bytearray) -> Iterator[_Run]:
    """Lines that are short or differ in one place, as by a page number. They must border on matched text."""
    for line, group in groupby((each for run in runs for each in _by_line(run, line_edges)), itemgetter(0)):
        pieces = [piece for _, piece in group]
        longest = max(pieces, key=lambda each: each.length)
        pieces = [each for each in pieces if abs(each.drift - longest.drift) <= _SLACK]
        start, end = pieces[0].written - _SLACK, pieces[-1].written + pieces[-1].length + _SLACK
        is_anchored = start <= 0 or end >= len(used) or 1 in used[start:end] or longest.length >= _CONVINCING
        length = line_edges[line + 1] - line_edges[line]
        if is_anchored and len(pieces) <= 2 and sum(each.length for each in pieces) >= _MOST_OF_A_LINE * length:
            yield from pieces
