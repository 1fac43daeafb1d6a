"""Which characters of an old stretch of paragraphs are still there in the new."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from native.docx.compare.lines import CLOSERS, MARK, OPENERS, SECTION_MARK, Line, closer_of
from studio.artifact import Hunk
from studio.diff import differences, word_differences, words

_BRACKET = re.compile(f"[{chr(OPENERS.start)}-{chr(CLOSERS.stop - 1)}{MARK}{SECTION_MARK}]")


class Match(NamedTuple):
    old: int
    new: int
    length: int


def _tokens(text: str) -> list[str]:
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


def _between(hunks: list[Hunk], old: list[str], new: list[str]) -> Iterator[tuple[Match, Hunk]]:
    """In characters: each match, and the difference that follows it. The last difference is empty."""
    olds, news = (list(accumulate(map(len, side), initial=0)) for side in (old, new))
    old_at = new_at = 0
    for hunk in [*hunks, Hunk(len(old), len(old), len(new), len(new))]:
        gap = Hunk(olds[hunk.old_start], olds[hunk.old_end], news[hunk.new_start], news[hunk.new_end])
        yield Match(old_at, new_at, gap.old_start - old_at), gap
        old_at, new_at = gap.old_end, gap.new_end


def shifted(matches: list[Match], old: int, new: int) -> list[Match]:
    return [Match(each.old + old, each.new + new, each.length) for each in matches]


def match_text(old: str, new: str) -> list[Match]:
    if old == new or not old or not new:
        return [Match(0, 0, len(old))] if old and old == new else []
    old_tokens, new_tokens = _tokens(old), _tokens(new)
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


def match_lines(old: list[Line], new: list[Line]) -> list[Match]:
    """Pending insertions are matched with each other first. The new side's others are tracked, so stand apart."""
    old_text, new_text = text_of(old), text_of(new)
    if not any(each.has_pending for each in (*old, *new)):
        return match_text(old_text, new_text)
    old_keys, new_keys = _flagged_words(old), _flagged_words(new)
    was_inserted, is_inserted = ([flag for word, flag in side for _ in word] for side in (old_keys, new_keys))
    old_words, new_words = ([word for word, _ in side] for side in (old_keys, new_keys))
    matches: list[Match] = []
    for same, gap in _between(_tightened(differences(old_keys, new_keys), old_keys), old_words, new_words):
        matches += [same] * bool(same.length)
        gone = old_text[gap.old_start : gap.old_end]
        typed_on_to = gone and all(was_inserted[gap.old_start : gap.old_end])
        if typed_on_to and (found := new_text.find(gone, gap.new_start, gap.new_end)) >= 0:
            matches.append(Match(gap.old_start, found, len(gone)))
            continue
        plain = [at for at in range(gap.new_start, gap.new_end) if not is_inserted[at]]
        for each in match_text(gone, "".join([new_text[at] for at in plain])):
            for step in range(each.length):
                _extend(matches, gap.old_start + each.old + step, plain[each.new + step])
    return matches


def _tightened(hunks: list[Hunk], old: list[tuple[str, bool]]) -> list[Hunk]:
    """Spaces alone must not hold two differences apart, or a rewritten passage would come out as confetti."""
    joined: list[Hunk] = []
    for hunk in hunks:
        if joined and all(key == (" ", False) for key in old[joined[-1].old_end : hunk.old_start]):
            joined[-1] = joined[-1]._replace(old_end=hunk.old_end, new_end=hunk.new_end)
        else:
            joined.append(hunk)
    return joined


def _extend(matches: list[Match], old: int, new: int) -> None:
    if matches and (last := matches[-1]).old + last.length == old and last.new + last.length == new:
        matches[-1] = last._replace(length=last.length + 1)
    else:
        matches.append(Match(old, new, 1))


def ending_in_marks(matches: list[Match], old: str, new: str) -> list[Match]:
    """Word cannot insert or delete the last mark of a cell or a story, so the two last marks are matched."""
    if not old or not new or old[-1] != new[-1]:
        return matches
    clipped = [
        each._replace(length=min(each.length, len(old) - 1 - each.old, len(new) - 1 - each.new)) for each in matches
    ]
    return [*(each for each in clipped if each.length), Match(len(old) - 1, len(new) - 1, 1)]


def _flagged_words(lines: list[Line]) -> list[tuple[str, bool]]:
    pieces = (piece for line in lines for piece in line.pieces if piece.text)
    return [
        (word, inserted)
        for inserted, stretch in groupby(pieces, key=lambda piece: piece.inserted is not None)
        for word in _tokens("".join([piece.text for piece in stretch]))
    ]
