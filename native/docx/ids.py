"""Ids for revisions, bookmarks and comments, which share one range."""

from collections.abc import Iterator
from itertools import count

from native.docx.names import ID, Element, W, integer
from native.docx.package import Package
from native.docx.revisions import KNOWN_TAGS, RANGE_ENDS, revised_parts

_NUMBERED = (*KNOWN_TAGS, W + "bookmarkStart", W + "permStart")
_ENDS = (*RANGE_ENDS.values(), W + "bookmarkEnd", W + "permEnd")


def unused_ids(package: Package) -> Iterator[str]:
    """The document is searched only when the first id is asked for."""
    roots = map(package.tree, revised_parts(package))
    used = {integer(each.get(ID)) for root in roots for each in root.iter(*_NUMBERED, W + "comment")}
    highest = max((each for each in used if each < 2**30), default=-1)
    yield from (str(number) for number in count(highest + 1) if number not in used)


def renumber(copy: Element, ids: Iterator[str], *, bookmarks: bool = True) -> None:
    """Gives a copied element's revisions and bookmarks ids of their own."""
    renamed = {}
    for element in copy.iter(*_NUMBERED, *_ENDS):
        if bookmarks or "bookmark" not in str(element.tag):
            if element.tag not in _ENDS:
                renamed[element.get(ID)] = next(ids)
            if element.get(ID) in renamed:
                element.set(ID, renamed[element.get(ID)])
