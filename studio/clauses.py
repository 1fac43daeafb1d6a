"""The clause that each paragraph is in, as a lawyer would cite it: "7.2(a)" or, outside clauses, the heading."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_TYPED_NUMBER = re.compile(r"(\d{1,3}(?:\.\d{1,3})+\.?|\d{1,3}\.)[\t \xa0]")
_END_OF_TITLE = re.compile("[:–—\u2028]")

# A paragraph's number and its depth, and its opening words if it is a main heading.
Opening = tuple[str, int, str | None]
NO_CLAUSE: Opening = "", 0, ""


def opening(text: str, label: str, list_level: int, outline_level: int) -> Opening:
    if not label and (typed := _TYPED_NUMBER.match(text)):
        label, list_level = typed[1], 0
    label = label.strip().rstrip(".")
    if label not in ("", "o") and any(map(str.isalnum, label)):  # "o" is Word's hollow bullet.
        return label, list_level, None
    return (
        "",
        0,
        " ".join(_END_OF_TITLE.split(text.replace("\ufffc", ""))[0].split()[:3]) if not outline_level else None,
    )


def typed_number_length(text: str) -> int:
    return typed.end() if (typed := _TYPED_NUMBER.match(text)) else 0


class Citation(NamedTuple):
    """A paragraph's clause, with those that it is in."""

    text: str = ""
    depth: int = -1  # Negative outside numbered clauses.
    outer: "Citation | None" = None


def citations(openings: Iterable[Opening], current: Citation) -> Iterator[Citation]:
    """`current` is that of the paragraph before."""
    for label, level, heading in openings:
        if label:
            complete = label[0].isdigit() or " " in label
            # A lettered list of its own still sits under the numbered clause before it.
            depth, outer = level if complete else 10 + level, current if current.depth >= 0 else None
            while outer and outer.depth >= depth:
                outer = outer.outer
            current = Citation(f"{outer.text}({label.strip('()')})" if outer and not complete else label, depth, outer)
        elif heading is not None:
            current = Citation(heading)
        yield current
