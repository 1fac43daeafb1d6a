"""A document laid out as pages, whatever its format."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

NO_POSITION = -1


class Strand(NamedTuple):
    """Text that runs through the pages in one order: the body, the footnotes, or a header."""

    text: str
    positions: Sequence[int]  # In `Content.text`, of each character. A clause's number has `NO_POSITION`.
    inks: frozenset[int] = frozenset()  # The colours, as 0xRRGGBB, that only this strand is printed in.
    repeats: bool = False  # It starts again on each page.


class Typeset(NamedTuple):
    pdf: bytes
    strands: Sequence[Strand] = ()  # The first is the body, which has every ink that no other claims.
    balloon: str = ""  # How a comment in the margin begins.
    balloon_pages: Sequence[int] = ()
    comment_mark: str = ""  # A pattern for what stands in the text for a comment that is listed at the end.


class Printable(Protocol):
    """A copy of a document that can be pickled, so that another process can lay it out."""

    def typeset(self, *, markup: bool, traced: bool, balloons: bool = True) -> Typeset:
        """Without markup, as if every change were accepted and there were no comments.

        Comments go in balloons, which can run off a page, or else in a list at the end.
        Only a traced layout’s strands have positions and inks. Those are a shade off, so it is not for output.
        """
