"""The Unicode bidirectional algorithm, but for isolates. An even level is read from the left, an odd from the right."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

_EMBEDDINGS = {"LRE": (0, ""), "RLE": (1, ""), "LRO": (0, "L"), "RLO": (1, "R")}
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}  # As they act on what is neutral.
_BRACKETS = dict(zip("([{⟨（［", ")]}⟩）］", strict=True))
_PAIRS = _BRACKETS | dict(zip("<«‹≤⊂⊆", ">»›≥⊃⊇", strict=True))
MIRRORED = str.maketrans(_PAIRS | {closing: opening for opening, closing in _PAIRS.items()})


def kind_of(character: str) -> str:
    return unicodedata.bidirectional(character) or "L"


def levels(text: str, kinds: Sequence[str], base: int) -> list[int]:
    """Of each character of a paragraph."""
    embedded = list(_embedded(kinds, base))
    runs = [(level, list(group)) for level, group in groupby(embedded, lambda each: each[1])]
    around = [base, *(level for level, _ in runs), base]
    found = {}
    for number, (level, run) in enumerate(runs):
        before, after = ("LR"[max(level, around[number + step]) % 2] for step in (0, 2))
        own, direction = _weak([kind for _, _, kind in run], before), "LR"[level % 2]
        _pair_brackets([text[at] for at, _, _ in run], own, before, direction)
        _settle_neutrals(own, before, after, direction)
        for (at, _, _), kind in zip(run, own, strict=True):
            found[at] = level + (0 if kind == direction else 1 if level % 2 or kind == "R" else 2)
    resolved: list[int] = []
    for at, kind in enumerate(kinds):
        resolved.append(base if kind == "S" else found.get(at, resolved[-1] if resolved else base))
    return resolved


def from_the_left(line: Sequence[int]) -> list[int]:
    """Takes the levels of a line's parts, and gives their indexes in the order in which they stand."""
    order = list(range(len(line)))
    for level in range(max(line, default=0), 0, -1):
        groups = groupby(order, {at for at, own in enumerate(line) if own >= level}.__contains__)
        order = [at for turned, group in groups for at in list(group)[:: -1 if turned else 1]]
    return order


def _embedded(kinds: Sequence[str], base: int) -> Iterator[tuple[int, int, str]]:
    """The index, level and kind of each character that is not a control."""
    stack = [(base, "")]
    for at, kind in enumerate(kinds):
        level, override = stack[-1]
        if kind in _EMBEDDINGS:
            parity, override = _EMBEDDINGS[kind]
            stack.append((level + 1 + (level % 2 == parity), override))
        elif kind == "PDF":
            del stack[max(len(stack) - 1, 1) :]
        elif kind != "BN":
            yield at, level, override or kind


def _weak(kinds: list[str], before: str) -> list[str]:
    """Decides which signs belong to a figure, and which figures to the letters before them."""
    letter, letters = before, []
    for at, kind in enumerate(kinds):
        if kind == "NSM":
            kinds[at] = kinds[at - 1] if at else before
        elif kind in ("L", "R", "AL"):
            letter, kinds[at] = kind, kind.replace("AL", "R")
        elif kind == "EN" and letter == "AL":
            kinds[at] = "AN"
        letters.append(letter)
    for at in range(1, len(kinds) - 1):
        if kinds[at - 1] == kinds[at + 1] and (kinds[at], kinds[at - 1]) in (("ES", "EN"), ("CS", "EN"), ("CS", "AN")):
            kinds[at] = kinds[at - 1]
    for start, end in _spans([kind == "ET" for kind in kinds]):
        if "EN" in kinds[max(start - 1, 0) : end + 1]:
            kinds[start:end] = ["EN"] * (end - start)
    return ["L" if (kind, letter) == ("EN", "L") else kind for kind, letter in zip(kinds, letters, strict=True)]


def _pair_brackets(text: list[str], kinds: list[str], before: str, direction: str) -> None:
    opened: list[tuple[str, int]] = []
    pairs = []
    for at, character in ((at, each) for at, each in enumerate(text) if kinds[at] == "ON"):
        if character in _BRACKETS:
            opened.append((_BRACKETS[character], at))
        elif depths := [depth for depth, (closing, _) in enumerate(opened) if closing == character]:
            pairs.append((opened[depths[-1]][1], at))
            del opened[depths[-1] :]
    for start, end in sorted(pairs):
        if inside := {_STRONG[kind] for kind in kinds[start:end] if kind in _STRONG}:
            context = next((_STRONG[kind] for kind in reversed(kinds[:start]) if kind in _STRONG), before)
            kinds[start] = kinds[end] = direction if direction in inside else context


def _settle_neutrals(kinds: list[str], before: str, after: str, direction: str) -> None:
    for start, end in _spans([kind not in _STRONG for kind in kinds]):
        sides = _STRONG[kinds[start - 1]] if start else before, _STRONG[kinds[end]] if end < len(kinds) else after
        kinds[start:end] = [sides[0] if sides[0] == sides[1] else direction] * (end - start)


def _spans(flags: list[bool]) -> Iterator[tuple[int, int]]:
    end = 0
    for flag, group in groupby(flags):
        start, end = end, end + len(list(group))
        if flag:
            yield start, end
