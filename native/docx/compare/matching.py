"""Which characters of an old stretch of paragraphs are still there in the new."""

import re
from itertools import groupby
from typing import NamedTuple

from native.docx.compare.lines import CLOSERS, MARK, OPENERS, SECTION_MARK, Line, closer_of
from studio.artifact import Hunk
from studio.diff import word_differences, words

_BRACKET = re.compile(f"[{chr(OPENERS.start)}-{chr(CLOSERS.stop - 1)}{MARK}{SECTION_MARK}]")


class Match(NamedTuple):
    old: int
    new: int
    length: int


def tokens_of(text: str) -> list[str]:
    """Words, with a link, field or control as one word so that no change takes only one end of it."""
    units: list[tuple[int, int]] = []
    opened: list[int] = []
    for found in _BRACKET.finditer(text):
        if ord(found[0]) in OPENERS:
            opened.append(found.start())
        elif opened and closer_of(text[opened[-1]]) == found[0]:
            start = opened.pop()
            while units and units[-1][0] > start:
                units.pop()
            units.append((start, found.end()))
        elif ord(found[0]) not in CLOSERS:
            opened.clear()
    tokens, at = [], 0
    for start, end in units:
        tokens += [*words(text[at:start]), text[start:end]]
        at = end
    return tokens + words(text[at:])


def shifted(matches: list[Match], old: int, new: int) -> list[Match]:
    return [Match(each.old + old, each.new + new, each.length) for each in matches]


def match_text(old: str, new: str) -> list[Match]:
    if old == new or not old or not new:
        return [Match(0, 0, len(old))] if old and old == new else []
    return match_tokens(tokens_of(old), tokens_of(new))


def match_tokens(old_tokens: list[str], new_tokens: list[str]) -> list[Match]:
    # A unit is known by what it is; what it says is then compared within it.
    old_keys, new_keys = (
        [each[0] if ord(each[0]) in OPENERS and len(each) > 1 else each for each in side]
        for side in (old_tokens, new_tokens)
    )
    hunks = word_differences(old_keys, new_keys)
    matches: list[Match] = []
    old_index = new_index = old_at = new_at = 0
    for hunk in [*hunks, Hunk(len(old_tokens), len(old_tokens), len(new_tokens), len(new_tokens))]:
        same = zip(old_tokens[old_index : hunk.old_start], new_tokens[new_index : hunk.new_start], strict=True)
        for identical, group in groupby(same, key=lambda pair: pair[0] == pair[1]):
            pairs = list(group)
            for one, other in [("".join(each for each, _ in pairs),) * 2] if identical else pairs:
                matches += shifted([Match(0, 0, len(one))] if identical else _within_unit(one, other), old_at, new_at)
                old_at, new_at = old_at + len(one), new_at + len(other)
        old_at += sum(map(len, old_tokens[hunk.old_start : hunk.old_end]))
        new_at += sum(map(len, new_tokens[hunk.new_start : hunk.new_end]))
        old_index, new_index = hunk.old_end, hunk.new_end
    return matches


def _within_unit(old: str, new: str) -> list[Match]:
    if min(len(old), len(new)) < 2:  # One of them closes in a later paragraph.
        return []
    return [Match(0, 0, 1), *shifted(match_text(old[1:-1], new[1:-1]), 1, 1), Match(len(old) - 1, len(new) - 1, 1)]


def text_of(lines: list[Line]) -> str:
    return "".join([each.text for each in lines])


def ending_in_marks(matches: list[Match], old: str, new: str) -> list[Match]:
    """Word cannot insert or delete the last mark of a cell or a story, so the two last marks are matched."""
    if not old or not new or old[-1] != new[-1]:
        return matches
    clipped = [
        each._replace(length=min(each.length, len(old) - 1 - each.old, len(new) - 1 - each.new)) for each in matches
    ]
    return [*(each for each in clipped if each.length), Match(len(old) - 1, len(new) - 1, 1)]
