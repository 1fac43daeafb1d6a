"""Finds the stretch of a document's text that each word on its pages stands for.

Both sides are compared without their spaces, since a PDF has only gaps. A match counts only where it explains most
of a line or is long, so a word that the diff paired by chance is left with no range.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from native.pdf.pages import Word
from studio.diff import IDEOGRAPHS, differences
from studio.typesetting import NO_POSITION, Strand, Typeset

_CONVINCING = 20  # So many characters in a row do not agree by chance.
_MOST_OF_A_LINE = 2 / 3
_PASSES = 4  # The cells of a row that runs over a page are out of order, and each pass takes some more of them.
_TOKEN = re.compile(rf"[^\W{IDEOGRAPHS}]+|\S")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_LEADER = re.compile(r"\.{4,}")
_LOOK_ALIKES = {"\u2010": "-", "\u2011": "-", "\u00ad": " ", "\u200b": " ", "\u200e": " ", "\u200f": " ", "\ufeff": " "}


class _Run(NamedTuple):
    """Characters that agree, by their offsets on each side."""

    printed: int
    written: int
    length: int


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
        for index, (_, ink) in enumerate(page[: _own_words(placed[number], typeset.balloon)]):
            strand = by_ink.get(ink, 0)
            groups.setdefault((strand, number if typeset.strands[strand].repeats else 0), []).append((number, index))
    for (strand, _), members in groups.items():
        members = _in_reading_order(members, placed)
        texts = [placed[number][index].text for number, index in members]
        if typeset.comment_mark:
            texts = [re.sub(typeset.comment_mark, "", each) for each in texts]
        lines = [(number, placed[number][index].line) for number, index in members]
        for (number, index), found in zip(members, _ranges(texts, lines, typeset.strands[strand]), strict=True):
            placed[number][index] = Word(*placed[number][index][:6], strand, *found)
    return placed


def _in_reading_order(members: list[tuple[int, int]], pages: list[list[Word]]) -> list[tuple[int, int]]:
    """Words are drawn from left to right, even in a line that is read the other way."""
    ordered = []
    for _, group in groupby(members, lambda each: (each[0], pages[each[0]][each[1]].line)):
        line = list(group)
        backwards = sum(_RIGHT_TO_LEFT.search(pages[page][index].text) is not None for page, index in line)
        ordered += sorted(line, key=lambda each: -pages[each[0]][each[1]].left) if 2 * backwards > len(line) else line
    return ordered


def _own_words(words: list[Word], opening: str) -> int:
    """How many come before the comments in the margin, which stand clear of all the text."""
    count, right = len(opening.split()), 0.0
    for index, word in enumerate(words if opening else ()):
        if word.left > right and " ".join(each.text for each in words[index : index + count]).startswith(opening):
            return index
        right = max(right, word.right)
    return len(words)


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
    for attempt in range(_PASSES):
        runs = [each for each in _runs(printed, written) if not attempt or is_short or each.length >= _CONVINCING]
        pieces = runs if is_short else [piece for run in runs for piece in _credible(run, line_edges)]
        for start, origin, length in pieces:
            partners[start : start + length] = range(origin, origin + length)
            used[origin : origin + length] = b"\1" * length
        printed = _only(printed, [max(partners[at : at + len(each)]) < 0 for each, at in zip(*printed, strict=True)])
        written = _only(written, [1 not in used[at : at + len(each)] for each, at in zip(*written, strict=True)])
        if not (pieces and printed.tokens and written.tokens):
            break
    return partners


def _only(side: _Side, kept: list[bool]) -> _Side:
    indexes = [index for index, keep in enumerate(kept) if keep]
    return _Side([side.tokens[index] for index in indexes], [side.offsets[index] for index in indexes])


def _runs(printed: _Side, written: _Side) -> list[_Run]:
    runs: list[_Run] = []

    def add(start: int, origin: int, length: int) -> None:
        if runs and (runs[-1].printed + runs[-1].length, runs[-1].written + runs[-1].length) == (start, origin):
            runs[-1] = _Run(runs[-1].printed, runs[-1].written, runs[-1].length + length)
        elif length:
            runs.append(_Run(start, origin, length))

    at = other = 0
    sizes = len(printed.tokens), len(written.tokens)
    for start, end, origin, finish in [*differences(printed.tokens, written.tokens), (sizes[0], 0, sizes[1], 0)]:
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


def _credible(run: _Run, line_edges: list[int]) -> Iterator[_Run]:
    line, end = bisect_right(line_edges, run.printed) - 1, run.printed + run.length
    while line + 1 < len(line_edges) and line_edges[line] < end:
        low, high = max(line_edges[line], run.printed), min(line_edges[line + 1], end)
        if high - low >= min(_CONVINCING, _MOST_OF_A_LINE * (line_edges[line + 1] - line_edges[line])):
            yield _Run(low, run.written + low - run.printed, high - low)
        line += 1
