"""Ids for revisions, bookmarks and comments, which share one range."""

from collections.abc import Iterable, Iterator
from itertools import count

from native.docx.names import ID, Element, W, integer
from native.docx.package import Package
from native.docx.revisions import KNOWN_TAGS, RANGE_ENDS, revised_parts

_NUMBERED = (*KNOWN_TAGS, W + "bookmarkStart", W + "permStart")
_ENDS = (*RANGE_ENDS.values(), W + "bookmarkEnd", W + "permEnd")


class UnusedIds(Iterator[str]):
    """The document is searched only when the first id is asked for."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._used: set[int] = set()
        self._last: int | None = None

    def __next__(self) -> str:
        if self._last is None:
            self.avoid(map(self._package.tree, revised_parts(self._package)))
            self._last = max((each for each in self._used if each < 2**30), default=-1)
        self._last = next(number for number in count(self._last + 1) if number not in self._used)
        return str(self._last)

    def avoid(self, elements: Iterable[Element]) -> None:
        """For what an undo brings back."""
        self._used.update(integer(each.get(ID)) for root in elements for each in root.iter(*_NUMBERED, W + "comment"))


def renumber(copy: Element, ids: Iterator[str], *, bookmarks: bool = True) -> None:
    """Gives a copied element's revisions and bookmarks ids of their own."""
    renamed = {}
    for element in copy.iter(*_NUMBERED, *_ENDS):
        if bookmarks or "bookmark" not in str(element.tag):
            if element.tag not in _ENDS:
                renamed[element.get(ID)] = next(ids)
            if element.get(ID) in renamed:
                element.set(ID, renamed[element.get(ID)])
