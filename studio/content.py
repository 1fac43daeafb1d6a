"""What a document says at one moment, whatever its format. A snapshot: edits make a new one.

A position is a count of code points into `Content.text`: every paragraph of every story, deleted text
included, each followed by one newline that stands for its paragraph mark.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

from studio.looks import CellLook, Page, ParagraphLook, TableLook

OBJECT = "\ufffc"  # A picture, a note's reference or a computed number.
LINE_BREAK = "\u2028"
PAGE_BREAK = "\f"
UNTRACKED = "\0"  # The author of marks that only comparison found.

StoryKind = Literal["body", "footnote", "endnote", "header", "footer"]
MarkKind = Literal["inserted", "deleted", "formatted"]
ChangeKind = Literal[
    "insert_text",
    "delete_text",
    "replace_text",
    "move_text",
    "format_change",
    "style_change",
    "numbering_change",
    "table_change",
    "header_footer_change",
    "field_update",
    "unknown_native_revision",
]
# How a change is known: the file tracks it, or comparison found an edit, or a decision, made outside.
Origin = Literal["tracked", "untracked", "accepted", "rejected"]
Range = tuple[int, int]

_TYPED_NUMBER = re.compile(r"(\d{1,3}(?:\.\d{1,3})+\.?|\d{1,3}\.)[\t \xa0]")


class Mark(NamedTuple):
    """Part of a paragraph under a pending change. It ends past the text if the paragraph mark is in it."""

    start: int
    end: int
    kind: MarkKind
    author: str
    moved: bool = False


class Inline(NamedTuple):
    """What an object shows on the page, and how it reads in plain text."""

    shown: str
    plain: str


class ParagraphSource(Protocol):
    """The same object for as long as a paragraph is not edited. Looks are worked out only on demand."""

    def look(self, paragraph: "Paragraph", /) -> ParagraphLook: ...


@dataclass(slots=True, eq=False)
class Paragraph:
    start: int
    text: str
    source: ParagraphSource
    label: str = ""
    list_level: int = -1
    outline_level: int = -1
    inlines: Mapping[int, Inline] = field(default_factory=dict)
    marks: tuple[Mark, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def look(self) -> ParagraphLook:
        return self.source.look(self)

    def plain(self, start: int = 0, end: int | None = None) -> str:
        text = self.text[start:end]
        if not self.inlines:
            return text
        return "".join(
            self.inlines[at].plain if at in self.inlines else character for at, character in enumerate(text, start)
        )


@dataclass(slots=True, eq=False)
class Cell:
    column: int
    columns: int
    blocks: list["Block"]
    look: Callable[[], CellLook]
    continues: bool = False  # Merged into the cell above.


@dataclass(slots=True, eq=False)
class Table:
    """A text box is a table of one cell that follows the paragraph it is anchored in."""

    rows: list[list[Cell]]
    look: Callable[[], TableLook]


Block = Paragraph | Table


def paragraphs_in(blocks: list[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        else:
            for row in block.rows:
                for cell in row:
                    yield from paragraphs_in(cell.blocks)


@dataclass(slots=True, eq=False)
class Story:
    kind: StoryKind
    name: str  # "Footnote 4", "First-page header"
    start: int
    blocks: list[Block]

    @property
    def has_text(self) -> bool:
        return any(each.text.strip() or each.marks for each in paragraphs_in(self.blocks))


@dataclass(frozen=True, slots=True)
class Change:
    """One thing an author did, however many pieces the file stores it in."""

    id: str
    kind: ChangeKind
    author: str
    date: datetime | None  # Without a zone when the file gives only the author's wall clock.
    ranges: tuple[Range, ...]  # Empty for a change with no place in the text, such as to a style.
    before: str = ""
    after: str = ""
    description: str = ""
    native_id: str = ""
    style_before: Mapping[str, str] | None = None
    style_after: Mapping[str, str] | None = None
    origin: Origin = "tracked"

    @property
    def decidable(self) -> bool:
        return self.kind != "unknown_native_revision"


@dataclass(frozen=True, slots=True)
class Comment:
    id: str
    native_id: str
    author: str
    date: datetime | None
    text: str
    is_durable: bool = False  # Whether the file promises that `id` outlasts a save.


@dataclass(frozen=True, slots=True)
class Thread:
    comments: tuple[Comment, ...]
    range: Range | None
    resolved: bool

    @property
    def id(self) -> str:
        return self.comments[0].id


@dataclass(eq=False)
class Content:
    stories: list[Story]
    paragraphs: list[Paragraph]
    page: Page
    changes: list[Change] = field(default_factory=list)
    threads: list[Thread] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)  # What the file holds that cannot be shown here.
    advisories: list[str] = field(default_factory=list)  # Worth knowing, though all is shown.

    @property
    def body(self) -> Story:
        return next(story for story in self.stories if story.kind == "body")

    @cached_property
    def text(self) -> str:
        return "".join([paragraph.text + "\n" for paragraph in self.paragraphs])

    @cached_property
    def _starts(self) -> list[int]:
        return [paragraph.start for paragraph in self.paragraphs]

    def index_at(self, position: int) -> int:
        return max(0, bisect_right(self._starts, position) - 1)

    def paragraphs_between(self, start: int, end: int) -> list[Paragraph]:
        return self.paragraphs[self.index_at(start) : self.index_at(max(start, end - 1)) + 1]

    def story_at(self, position: int) -> Story:
        return self.stories[max(0, bisect_right(self.stories, position, key=lambda story: story.start) - 1)]

    def plain(self, start: int, end: int) -> str:
        return "".join(
            paragraph.plain(max(0, start - paragraph.start), end - paragraph.start)
            + ("\n" if end > paragraph.end else "")
            for paragraph in self.paragraphs_between(start, end)
        )

    def final(self, start: int, end: int) -> str:
        """As `plain`, without what is marked as deleted."""
        pieces = []
        for paragraph in self.paragraphs_between(start, end):
            for mark in sorted(paragraph.marks):
                if mark.kind == "deleted" and start < paragraph.start + mark.end and paragraph.start + mark.start < end:
                    pieces.append(self.plain(start, max(start, paragraph.start + mark.start)))
                    start = paragraph.start + mark.end
        return "".join([*pieces, self.plain(start, end) if start < end else ""])

    def place(self, position: int) -> str:
        """Where a lawyer would say a position is: "7.2(a)" or "Footnote 4". Outside clauses, the heading."""
        story = self.story_at(position)
        return self._clauses[self.index_at(position)] if story.kind == "body" else story.name

    @cached_property
    def _clauses(self) -> list[str]:
        clauses = []
        open_clauses: list[tuple[int, str]] = []
        body_start, heading = self.body.start, ""
        for paragraph in self.paragraphs:
            if paragraph.start == body_start:
                open_clauses.clear()
            label, level = paragraph.label, paragraph.list_level
            if not label and (typed := _TYPED_NUMBER.match(paragraph.text)):
                label, level = typed[1], 0
            label = label.strip().rstrip(".")
            if any(map(str.isalnum, label)) and label != "o":  # "o" is Word's hollow bullet.
                complete = label[0].isdigit() or " " in label
                # A lettered list of its own still sits under the numbered clause before it.
                depth = level if complete else 10 + level
                while open_clauses and open_clauses[-1][0] >= depth:
                    open_clauses.pop()
                if open_clauses and not complete:
                    label = f"{open_clauses[-1][1]}({label.strip('()')})"
                open_clauses.append((depth, label))
            elif paragraph.outline_level == 0:
                open_clauses.clear()
                heading = " ".join(re.split("[:–—\u2028]", paragraph.text.replace(OBJECT, ""))[0].split()[:3])
            clauses.append(open_clauses[-1][1] if open_clauses else heading)
        return clauses
