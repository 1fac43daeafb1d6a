"""The one diff: paragraphs are aligned by their text, then words within the few that differ."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate

from rapidfuzz.distance import Indel

from studio.artifact import Hunk

# The exact algorithm is quadratic. Above this many pairs the input is first cut at landmarks.
_EXACT_LIMIT = 4_000_000
_LANDMARK_LENGTHS = (1, 4)
IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
# A figure such as 1,500.00 and a word such as Supplier’s are each one word.
_WORD = re.compile(rf"\d+(?:[.,]\d+)+|[^\W{IDEOGRAPHS}]+(?:['’][^\W{IDEOGRAPHS}]+)*|.", re.DOTALL)


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """Where two sequences differ, in order. Time and memory grow about in step with their length."""
    numbers: dict[Hashable, int] = {}
    left, right = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new))
    hunks: list[Hunk] = []
    pending = [Hunk(0, len(left), 0, len(right))]
    while pending:
        region = _trimmed(left, right, pending.pop())
        a, b = left[region.old_start : region.old_end], right[region.new_start : region.new_end]
        if len(a) * len(b) > _EXACT_LIMIT:
            pending += reversed([_shifted(part, region) for part in _parts(a, b)])
            continue
        for operation in Indel.opcodes(a, b):
            if operation.tag != "equal":
                found = Hunk(operation.src_start, operation.src_end, operation.dest_start, operation.dest_end)
                _append(hunks, _shifted(found, region))
    return hunks


def word_differences(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """As `differences`, but a few stray words that two rewritten passages share do not split them."""
    hunks: list[Hunk] = []
    for hunk in differences(old, new):
        while hunks and _is_stray(old, hunks[-1], hunk):
            previous = hunks.pop()
            hunk = Hunk(previous.old_start, hunk.old_end, previous.new_start, hunk.new_end)
        hunks.append(hunk)
    return hunks


def text_differences(old: str, new: str) -> list[Hunk]:
    """Where two texts differ, by whole words, as offsets into them."""
    old_lines, new_lines = (re.findall(r".*\n|.+", text) for text in (old, new))
    old_starts, new_starts = _starts(old_lines, 0), _starts(new_lines, 0)
    hunks = []
    for lines in differences(old_lines, new_lines):
        passage = _as_offsets(lines, old_starts, new_starts)
        old_words = words(old[passage.old_start : passage.old_end])
        new_words = words(new[passage.new_start : passage.new_end])
        starts = _starts(old_words, passage.old_start), _starts(new_words, passage.new_start)
        hunks += [_as_offsets(each, *starts) for each in word_differences(old_words, new_words)]
    return hunks


def _starts(pieces: Sequence[str], first: int) -> list[int]:
    return list(accumulate(map(len, pieces), initial=first))


def _as_offsets(hunk: Hunk, old: list[int], new: list[int]) -> Hunk:
    return Hunk(old[hunk.old_start], old[hunk.old_end], new[hunk.new_start], new[hunk.new_end])


def _is_stray(old: Sequence[str], before: Hunk, after: Hunk) -> bool:
    length = after.old_start - before.old_end
    if length > 8:
        return False
    shared = "".join(old[before.old_end : after.old_start])
    if "\n" in shared:
        return False
    if not any(map(str.isalnum, shared)):
        return True
    only_added = all(each.old_start == each.old_end for each in (before, after))
    if only_added or all(each.new_start == each.new_end for each in (before, after)):
        return False  # Nothing was rewritten.
    sizes = [max(each.old_end - each.old_start, each.new_end - each.new_start) for each in (before, after)]
    return length < min(sizes) or (len(shared.strip()) <= 3 and max(sizes) > 8)


def _append(hunks: list[Hunk], hunk: Hunk) -> None:
    if hunks and (hunks[-1].old_end, hunks[-1].new_end) == (hunk.old_start, hunk.new_start):
        hunks[-1] = hunks[-1]._replace(old_end=hunk.old_end, new_end=hunk.new_end)
    else:
        hunks.append(hunk)


def _shifted(hunk: Hunk, origin: Hunk) -> Hunk:
    old, new = origin.old_start, origin.new_start
    return Hunk(hunk.old_start + old, hunk.old_end + old, hunk.new_start + new, hunk.new_end + new)


def _trimmed(left: list[int], right: list[int], region: Hunk) -> Hunk:
    old_start, old_end, new_start, new_end = region
    while old_start < old_end and new_start < new_end and left[old_start] == right[new_start]:
        old_start, new_start = old_start + 1, new_start + 1
    while old_start < old_end and new_start < new_end and left[old_end - 1] == right[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    return Hunk(old_start, old_end, new_start, new_end)


def _parts(a: list[int], b: list[int]) -> list[Hunk]:
    """Smaller problems: the gaps between landmarks or, where there are too few, equal shares."""
    for length in _LANDMARK_LENGTHS:
        parts, old_at, new_at = [], 0, 0
        for old_index, new_index in landmarks(a, b, length):
            parts.append(Hunk(old_at, old_index, new_at, new_index))
            old_at, new_at = old_index + 1, new_index + 1
        if len(parts) * 1000 > min(len(a), len(b)):
            return [*parts, Hunk(old_at, len(a), new_at, len(b))]
    shares = max(2, int((len(a) * len(b) / _EXACT_LIMIT) ** 0.5) + 1)
    return [
        Hunk(len(a) * n // shares, len(a) * (n + 1) // shares, len(b) * n // shares, len(b) * (n + 1) // shares)
        for n in range(shares)
    ]


def landmarks(a: Sequence[Hashable], b: Sequence[Hashable], length: int) -> list[tuple[int, int]]:
    """The longest chain, in the same order on both sides, of phrases that each side has exactly once."""

    def unique(items: Sequence[Hashable]) -> dict[tuple[Hashable, ...], int]:
        phrases = list(zip(*(items[skip:] for skip in range(length)), strict=False))
        counts = Counter(phrases)
        return {phrase: index for index, phrase in enumerate(phrases) if counts[phrase] == 1}

    in_b = unique(b)
    pairs = [(index, in_b[phrase]) for phrase, index in unique(a).items() if phrase in in_b]
    tails: list[int] = []  # For each length of chain, the pair that ends it soonest in b.
    links: list[int] = []
    for number, (_, new_index) in enumerate(pairs):
        rank = bisect_left(tails, new_index, key=lambda tail: pairs[tail][1])
        links.append(tails[rank - 1] if rank else -1)
        tails[rank : rank + 1] = [number]
    chain, number = [], tails[-1] if tails else -1
    while number >= 0:
        chain.append(pairs[number])
        number = links[number]
    return chain[::-1]
