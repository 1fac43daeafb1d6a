"""Pairing the paragraphs, rows or cells of two documents: the same first, then the similar."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from studio.diff import IDEOGRAPHS, differences, landmarks

Pair = tuple[int, int]


class Region(NamedTuple):
    base: range
    ours: range
    theirs: range


SIMILAR = 0.4
_EXHAUSTIVE_LIMIT = 900  # Up to this many possible pairs, every one is scored.
_PHRASE_LENGTH = 3
_TERM = re.compile(rf"[^\W{IDEOGRAPHS}]+|\w")


def terms(text: str) -> list[str]:
    return _TERM.findall(text)


def similarity(old: Sequence[Hashable], new: Sequence[Hashable]) -> float:
    """The share of words in common. A passage that only grew or shrank still counts as similar."""
    if not old or not new:
        return 0.0
    shared, shorter = LCSseq.similarity(old, new), min(len(old), len(new))
    contained = shorter >= 3 and shared >= 0.8 * shorter
    return max(2 * shared / (len(old) + len(new)), SIMILAR if contained else 0)


def equal_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    pairs: list[Pair] = []
    old_at = new_at = 0
    for hunk in differences(old, new):
        pairs += zip(range(old_at, hunk.old_start), range(new_at, hunk.new_start), strict=True)
        old_at, new_at = hunk.old_end, hunk.new_end
    return [*pairs, *zip(range(old_at, len(old)), range(new_at, len(new)), strict=True)]


def gaps(pairs: Sequence[Pair], old_size: int, new_size: int) -> Iterator[tuple[range, range]]:
    """What is unpaired before each pair, and after the last."""
    old_at = new_at = 0
    for old_index, new_index in [*pairs, (old_size, new_size)]:
        yield range(old_at, old_index), range(new_at, new_index)
        old_at, new_at = old_index + 1, new_index + 1


def refined(pairs: list[Pair], old_size: int, new_size: int, more: Callable[[range, range], list[Pair]]) -> list[Pair]:
    """Adds the pairs that `more` finds within each gap, which it counts from the gap's start."""
    found = [
        (olds[old_index], news[new_index])
        for olds, news in gaps(pairs, old_size, new_size)
        if olds and news
        for old_index, new_index in more(olds, news)
    ]
    return sorted(pairs + found) if found else pairs


def align(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """Blank items are paired last, so that they never pull their neighbours apart."""
    solid_old, solid_new = ([at for at, text in enumerate(side) if text.strip()] for side in (old, new))
    same = equal_pairs([old[at] for at in solid_old], [new[at] for at in solid_new])
    pairs = [(solid_old[one], solid_new[other]) for one, other in same]
    left_old, left_new = (
        {texts[at] for gap in gaps(pairs, len(old), len(new)) for at in gap[side]}
        for side, texts in enumerate((old, new))
    )
    moved = left_old & left_new

    def similar(olds: range, news: range) -> list[Pair]:
        sides = ((old, olds), (new, news))
        return similar_pairs(*([[] if texts[at] in moved else terms(texts[at]) for at in ats] for texts, ats in sides))

    pairs = refined(pairs, len(old), len(new), similar)
    return refined(pairs, len(old), len(new), lambda a, b: equal_pairs(old[a.start : a.stop], new[b.start : b.stop]))


def similar_pairs(old: list[list[str]], new: list[list[str]]) -> list[Pair]:
    if len(old) * len(new) <= _EXHAUSTIVE_LIMIT:
        return _best_pairs(old, new)
    old_ends, new_ends = (list(accumulate(map(len, side))) for side in (old, new))
    shared = landmarks(list(chain(*old)), list(chain(*new)), _PHRASE_LENGTH)
    pairs: list[Pair] = []
    for pair in dict.fromkeys((bisect_right(old_ends, one), bisect_right(new_ends, other)) for one, other in shared):
        is_later = not pairs or (pair[0] > pairs[-1][0] and pair[1] > pairs[-1][1])
        if is_later and similarity(old[pair[0]], new[pair[1]]) >= SIMILAR:
            pairs.append(pair)

    def rest(olds: range, news: range) -> list[Pair]:
        if len(olds) * len(news) <= _EXHAUSTIVE_LIMIT:
            return _best_pairs(old[olds.start : olds.stop], new[news.start : news.stop])
        in_step = enumerate(zip(olds, news, strict=False))
        return [(at, at) for at, (one, other) in in_step if similarity(old[one], new[other]) >= SIMILAR]

    return refined(pairs, len(old), len(new), rest)


def _best_pairs(old: list[list[str]], new: list[list[str]]) -> list[Pair]:
    """The pairs, in order on both sides, with the most similarity in all."""
    best: list[tuple[float, tuple[Pair, ...]]] = [(0.0, ())] * (len(new) + 1)
    for old_index, one in enumerate(old):
        previous, best = best, best[:1]
        for new_index, other in enumerate(new):
            options = [previous[new_index + 1], best[-1]]
            if (score := similarity(one, other)) >= SIMILAR:
                total, pairs = previous[new_index]
                options.append((total + score, (*pairs, (old_index, new_index))))
            best.append(max(options, key=lambda option: option[0]))
    return list(best[-1][1])


def three_way(base: Sequence[Hashable], ours: Sequence[Hashable], theirs: Sequence[Hashable]) -> list[Region]:
    """The stretches that our side changed and theirs did not change in the same way."""
    in_ours, in_theirs = dict(equal_pairs(base, ours)), dict(equal_pairs(base, theirs))
    stable = [(at, in_ours[at], in_theirs[at]) for at in in_ours if at in in_theirs]
    regions, starts = [], (0, 0, 0)
    for ends in [*stable, (len(base), len(ours), len(theirs))]:
        region = Region(*map(range, starts, ends))
        starts = (ends[0] + 1, ends[1] + 1, ends[2] + 1)
        regions += _cut_apart(region, in_ours, in_theirs)

    def items(side: Sequence[Hashable], where: range) -> list[Hashable]:
        return list(side[where.start : where.stop])

    return [each for each in regions if items(base, each.base) != items(ours, each.ours) != items(theirs, each.theirs)]


def _cut_apart(region: Region, *matched: dict[int, int]) -> list[Region]:
    """Edits to neighbouring paragraphs are no conflict. Cuts wherever both sides are known to be in step."""

    def cuts(side: range, found: dict[int, int]) -> dict[int, int]:
        pairs = [(at - region.base.start, found[at] - side.start) for at in region.base if at in found]
        points: dict[int, int] = {}
        for gone, added in gaps(pairs, len(region.base), len(side)):
            if len(gone) == len(added):  # Rewritten in place, one for one.
                points |= {gone.start + step: added.start + step for step in range(len(gone) + 1)}
            elif gone:
                points |= {gone.start: added.start, gone.stop: added.stop}
            else:  # Something inserted goes with what follows it.
                points[gone.start] = added.start
        return points

    if len(region.base) < 2:
        return [region] if any(region) else []
    one, other = cuts(region.ours, matched[0]), cuts(region.theirs, matched[1])
    inner = [(at, one[at], other[at]) for at in range(1, len(region.base)) if at in one and at in other]
    points = [(0, 0, 0), *inner, (len(region.base), len(region.ours), len(region.theirs))]
    return [
        Region(*(side[low:high] for side, low, high in zip(region, start, end, strict=True)))
        for start, end in pairwise(points)
    ]
