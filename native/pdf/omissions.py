"""Checks pages against the text that they were made from, since an engine drops text without a word of warning."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from native.pdf.file import UNPAINTED
from native.pdf.pages import Word
from studio.typesetting import RIGHT_TO_LEFT, Strand, Stretch, Typeset

Pages = list[list[tuple[Word, int]]]

_SPACED = (  # The Latin, Greek, Cyrillic and Armenian letters.
    "a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u1e00-\u1fbc\u0386\u0388-\u0481\u048a-\u0556\u0561-\u0587"
)
# Words, figures and tick boxes. Other scripts go letter by letter: they have no spaces, or are drawn out of order.
_CHECKED = re.compile(rf"[{_SPACED}]+|[0-9]+|[^\W_]|[\u2610-\u2612]")
_OPENING = 12  # So many characters of a paragraph are enough to find where it goes on after a page break.
_MOST_BREAKS = 8


class Passage(NamedTuple):
    """A paragraph."""

    name: str  # Of its strand.
    text: str
    stretches: list[Stretch]


def clipped_words(page: list[tuple[Word, int]], all_text: str) -> Counter[str]:
    """Those that are drawn out of sight. Counting can miss them, where a header or a table's heading repeats them."""
    seen = [word.text for word, _ in page]
    if sum(map(len, seen)) == len("".join(all_text.split())):
        return Counter()
    return Counter(_words(all_text)) - Counter(_words(" ".join(seen)))


def lost_words(pages: Pages, typeset: Typeset) -> Counter[str]:
    """Those that are on the pages less often than in the text, and by how much."""
    printed = _printed(pages, typeset)
    wanted = Counter(word for strand in typeset.strands if not strand.repeats for word in _written(strand))
    found = Counter(printed)
    extra = found - wanted
    # A word may only be broken over two lines or run into its neighbour, which leaves words that nobody wrote.
    strays = "".join(word if word in extra else " " for word in printed)
    lost = wanted - found
    return lost - Counter({word: strays.count(word) for word in lost})


def affected_passages(pages: Pages, typeset: Typeset, clipped: Counter[str]) -> list[Passage]:
    """The paragraphs that the lost words belong to, in order."""
    lost, unclaimed = lost_words(pages, typeset), "".join(_printed(pages, typeset))
    passages = [each for strand in typeset.strands if not strand.repeats for each in _passages(strand)]
    words = [_written(each) for each in passages]
    suspects = [at for at, own in enumerate(words) if any(word in lost or word in clipped for word in own)]
    affected = set()
    scattered = Counter(_unordered(" ".join(word.text for page in pages for word, ink in page if ink != UNPAINTED)))
    # The longest go first, since a short one can be part of another, and those that are in pieces go last.
    broken = []
    for at in sorted(suspects, key=lambda at: -len(words[at])):
        before, found, after = unclaimed.partition("".join(words[at]))
        if found:
            unclaimed = f"{before} {after}"
        else:
            broken.append(at)
    for at in broken:
        if (rest := _without(unclaimed, "".join(words[at]))) is not None:
            unclaimed = rest
        elif RIGHT_TO_LEFT.search(passages[at].text) and (own := Counter(_unordered(passages[at].text))) <= scattered:
            scattered -= own
        else:
            affected.add(at)
    unexplained = lost - Counter(word for at in affected for word in words[at])
    affected.update(at for at in suspects if not unexplained.keys().isdisjoint(words[at]))
    return [passages[at] for at in sorted(affected)]


def _unordered(text: str) -> Iterator[str]:
    """Words in a form that does not depend on which way they were read."""
    bare = "".join(each for each in _plain(text) if unicodedata.category(each) not in ("Mn", "Cf"))
    return ("".join(sorted(word)) for word in re.findall(rf"[0-9]+|[{_SPACED}]+|[^\W\d_{_SPACED}]+", bare))


def _without(printed: str, text: str) -> str | None:
    """What is left once some text is taken out, or None if not all of it is there. Page breaks may interrupt it."""
    done = ""
    for _ in range(_MOST_BREAKS):
        if (length := _longest_opening(printed, text)) < min(_OPENING, len(text)):
            break
        before, _, printed = printed.partition(text[:length])
        done += f"{before} "
        if not (text := text[length:]):
            return done + printed
    return None


def _longest_opening(printed: str, text: str) -> int:
    low, high = 0, len(text) + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if text[:middle] in printed else (low, middle)
    return low


def _passages(strand: Strand) -> Iterator[Passage]:
    waiting = sorted(strand.stretches, reverse=True)
    for line in re.finditer(".+", strand.text):
        own = []
        while waiting and waiting[-1].start < line.end():
            start, end, kind = waiting.pop()
            own.append(Stretch(max(start - line.start(), 0), min(end, line.end()) - line.start(), kind))
        yield Passage(strand.name, line[0], [each for each in own if each.start < each.end])


def _printed(pages: Pages, typeset: Typeset) -> list[str]:
    text = " ".join(word.text for page in pages for word, ink in page if ink != UNPAINTED)
    return _words(re.sub(typeset.comment_mark, "", text) if typeset.comment_mark else text)


def _written(source: Strand | Passage) -> list[str]:
    edges = [edge for each in source.stretches if each.kind == "computed" for edge in (each.start, each.end)]
    edges = [0, *edges, len(source.text)]
    return _words(" ".join(source.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))


def _words(text: str) -> list[str]:
    return _CHECKED.findall(_plain(text))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("\u00ad", "")).casefold()
