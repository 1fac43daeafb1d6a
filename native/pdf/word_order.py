"""The order of words on a line with right-to-left text: how it is read, and the notice when it may be wrong."""

import re
from collections.abc import Iterable, Sequence

from native.pdf.pages import Word
from studio.typesetting import DIRECTION_MARKS, RIGHT_TO_LEFT
from studio.wording import counted

_QUOTED_WORDS = 4
_BRACKETS = str.maketrans("()[]{}«»", ")(][}{»«")


def as_read(line: Sequence[Word]) -> Iterable[tuple[int, str]]:
    """Each word's index and its text as written, in the order in which they are most likely read."""
    texts = [word.text for word in line]
    if not RIGHT_TO_LEFT.search("".join(texts)):
        return enumerate(texts)
    order = sorted(range(len(line)), key=lambda at: line[at].left)
    kinds = "".join(_kind(texts[at]) for at in order)
    is_backwards = kinds.count("R") >= kinds.count("L")
    # A phrase that runs against the line.
    for phrase in re.finditer("L(?:[^R]*[L0])?" if is_backwards else "[R0][^L]*R|R", kinds):
        order[phrase.start() : phrase.end()] = order[phrase.start() : phrase.end()][::-1]
    order = order[::-1] if is_backwards else order
    return [(at, _as_written(texts[at])) for at in order]


def _as_written(word: str) -> str:
    """The library turns round the letters of a right-to-left word, but leaves the signs round it as they stand."""
    if _kind(word) not in "R.":
        return word
    letters = [at for at, each in enumerate(word) if each.isalnum()] or [len(word)]
    left, middle, right = word[: letters[0]], word[letters[0] : letters[-1] + 1], word[letters[-1] + 1 :]
    return right[::-1].translate(_BRACKETS) + middle + left[::-1].translate(_BRACKETS)


def _kind(word: str) -> str:
    if any(map(str.isalpha, word)):
        return "R" if RIGHT_TO_LEFT.search(word) else "L"
    return "0" if any(map(str.isdigit, word)) else "."


def notice(paragraphs: Sequence[str]) -> str:
    opening = " ".join(paragraphs[0].translate(dict.fromkeys(map(ord, DIRECTION_MARKS))).split()[:_QUOTED_WORDS])
    told = f"Words and figures may be in the wrong order in {counted(len(paragraphs), 'paragraph')} "
    told += f"with right-to-left text. {'It' if len(paragraphs) == 1 else 'The first'} begins “{opening}”. "
    return told + "Check against the Review view, or print the document from Word."
