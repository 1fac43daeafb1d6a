"""A document laid out as pages, whatever its format."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

NO_POSITION = -1
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


class Stretch(NamedTuple):
    """Of a strand's text. What is computed, such as a page number, can rightly be printed otherwise."""

    start: int
    end: int
    kind: Literal["struck", "underlined", "computed"]


class Strand(NamedTuple):
    """Text that runs through the pages in one order: the body, the footnotes, or a header."""

    text: str
    positions: Sequence[int]  # In `Content.text`, of each character. A clause's number has `NO_POSITION`.
    inks: frozenset[int] = frozenset()  # The colours, as 0xRRGGBB, that only this strand is printed in.
    repeats: bool = False  # It starts again on each page.
    stretches: Sequence[Stretch] = ()
    name: str = ""  # For the reader, such as "Text box".


class SpareFont(NamedTuple):
    name: str
    data: bytes  # TrueType.
    characters: frozenset[str]  # Those to be set in it.


class Remedies(NamedTuple):
    """What to do otherwise, after a layout that lost text."""

    list_comments: bool = False  # At the end, since balloons can run off a page.
    fonts: tuple[SpareFont, ...] = ()
    make_room: bool = False  # Sizes that the document fixes give way to its text.


NO_REMEDIES = Remedies()


class Typeset(NamedTuple):
    pdf: bytes
    strands: Sequence[Strand] = ()  # The first is the body, which has every ink that no other claims.
    balloon: str = ""  # How a comment in the margin begins.
    balloon_pages: Sequence[int] = ()
    comment_mark: str = ""  # A pattern for what stands in the text for a comment that is listed at the end.
    lacks_balloons: bool = False  # Some comment got none, as happens to one on a picture.
    disordered: Sequence[str] = ()  # Paragraphs with right-to-left text whose words may stand in the wrong order.


class Printable(Protocol):
    """A copy of a document that can be pickled, so that another process can lay it out."""

    def typeset(self, *, markup: bool, traced: bool, remedies: Remedies = NO_REMEDIES) -> Typeset:
        """Without markup, as if every change were accepted and there were no comments.

        Only a traced layout’s strands have positions and inks. Those are a shade off, so it is not for output.
        """
