"""The one index of a document's stories and paragraphs, shared by every feature."""

import collections
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from native.docx import drawings
from native.docx.formatting import Formatting, Source
from native.docx.names import (
    ALTERNATIVES,
    COMMENT_MARKERS,
    DEL,
    DELETED_TEXT,
    FALLBACK,
    ID,
    MOVE_FROM,
    NOTE_REFERENCES,
    PARAGRAPH,
    TABLE,
    TEXT,
    Element,
    R,
    W,
    ancestor,
    child,
    integer,
    is_on,
    points,
    value,
)
from native.docx.number_formats import format_number
from native.docx.numbering import LEVELS, Counter, ListItem
from native.docx.package import Package
from native.docx.properties import read_properties
from native.docx.scan import DRAWINGS, NOTE_NUMBERS, InlineObject
from native.docx.sections import sections
from native.docx.tables import Grid, GridCell
from studio.content import Block, Cell, Content, Inline, Paragraph, Range, Story, StoryKind, Table
from studio.looks import Border, Borders, CellLook, Page, TableLook

_NOTE_KINDS: tuple[StoryKind, ...] = ("footnote", "endnote")
_MARGIN_KINDS: tuple[StoryKind, ...] = ("header", "footer")
_BOX_LOOK = CellLook(Borders(*[Border(0.5, "#9aa3b2")] * 4), "", (7.2, 3.6, 7.2, 3.6))
_AUTOMATIC_LISTS = {"AUTONUM": "LegalDefault", "AUTONUMLGL": "LegalDefault", "AUTONUMOUT": "OutlineDefault"}
_OUT_OF_PLACE = "This file is malformed: it has text where Word does not expect any, which is not shown here."
_NO_INLINES: Mapping[int, Inline] = {}


@dataclass
class _Flow:
    """What stays the same through one story."""

    load: Callable[[str], bytes]
    counter: Counter
    note_number: str = ""


@dataclass
class _Notes:
    """Footnotes or endnotes, numbered in the order of their references."""

    elements: dict[str, Element]
    settings: dict[str, str]
    numbers: dict[str, str] = field(default_factory=dict)
    count: int = 0


class _Margin(NamedTuple):
    kind: StoryKind
    name: str
    part: str


class Index:
    def __init__(self, package: Package, formatting: Formatting, unchanged: Mapping[Element, Source]) -> None:
        self._package, self._formatting, self._unchanged = package, formatting, unchanged
        self.sources: dict[Element, Source] = {}
        self.paragraphs: dict[Element, Paragraph] = {}
        self.notes_by_reference: dict[Element, Element] = {}
        self.markers: list[tuple[Element, int]] = []  # Comments' markers, with their positions.
        self._stories: list[Story] = []
        self._notices: list[str] = []
        self._position = 0
        self._box_counter = Counter()

        root = package.tree(package.main)
        self._sections = sections(package)
        self._section_sizes = [0] * max(1, len(self._sections))
        self._section_ends = {ancestor(section, PARAGRAPH) for section in self._sections}
        self._section = 0
        self._notes = {kind: self._read_notes(kind) for kind in _NOTE_KINDS}

        margins = self._headers_and_footers()
        self._add_margin(margins.pop(self._opening_header(), None))
        self._section_sizes[0] = 0
        self._add_story("body", "", root, _Flow(self._loader(package.main), Counter()))
        page = self._page()
        for kind in _NOTE_KINDS:
            self._add_notes(kind)
        for margin in margins.values():
            self._add_margin(margin)
        if any(map(self._holds_unread_text, package.story_parts())):
            self._notices.append(_OUT_OF_PLACE)
        self.content = Content(self._stories, list(self.paragraphs.values()), page, notices=self._notices)

    def range_of(self, element: Element) -> Range | None:
        """Where the paragraphs within an element begin and end."""
        found = [self.paragraphs[each] for each in element.iter(PARAGRAPH) if each in self.paragraphs]
        return (found[0].start, max(each.end for each in found) + 1) if found else None

    def _holds_unread_text(self, part: str) -> bool:
        unread = (each for each in self._package.tree(part).iter(PARAGRAPH) if each not in self.paragraphs)
        return any(
            ancestor(each, FALLBACK) is None and _has_words(each) and not _is_note_separator(each) for each in unread
        )

    def _add_story(self, kind: StoryKind, name: str, container: Element, flow: _Flow) -> None:
        start = self._position
        self._stories.append(Story(kind, name, start, list(self._blocks(container, flow, None))))

    def _blocks(self, container: Element, flow: _Flow, cell: GridCell | None) -> Iterator[Block]:
        for node in container:
            tag = node.tag
            if tag == PARAGRAPH:
                source = self._unchanged.get(node) or Source(node, self._formatting, flow.load)
                source.cell = cell
                yield self._paragraph(source, flow)
                for each in source.scan.objects:
                    if each.element.tag in DRAWINGS:
                        yield from self._text_boxes(each.element, flow)
            elif tag == TABLE:
                grid = Grid(node, self._formatting.styles)
                if grid.rows:
                    yield Table([[self._cell(each, flow) for each in row] for row in grid.rows], cache(grid.look))
            elif tag in COMMENT_MARKERS:
                self.markers.append((node, self._position))
            elif tag == TEXT and (node.text or "").strip():
                self._notices.append(_OUT_OF_PLACE)
            elif tag == W + "altChunk":
                self._notices.append("Part of this document is an imported file that only Word can show.")
            elif len(node):
                yield from self._blocks(node[0] if tag == ALTERNATIVES else node, flow, cell)

    def _cell(self, cell: GridCell, flow: _Flow) -> Cell:
        blocks = list(self._blocks(cell.element, flow, cell))
        return Cell(cell.column, cell.columns, blocks, cell.look, cell.continues)

    def _text_boxes(self, drawing: Element, flow: _Flow) -> Iterator[Table]:
        for box in drawings.text_boxes(drawing):
            blocks = list(self._blocks(box, _Flow(flow.load, self._box_counter), None))
            width = max(drawings.size(drawing)[0], 144)
            yield Table([[Cell(0, 1, blocks, lambda: _BOX_LOOK)]], partial(TableLook, [width]))

    def _paragraph(self, source: Source, flow: _Flow) -> Paragraph:
        scan, item, start = source.scan, source.item, self._position
        label = flow.counter.label(item, consume=not source.mark_deleted) if item else ""
        inlines = _NO_INLINES
        if scan.objects:
            inlines = {each.offset: self._inline(each, source, flow) for each in scan.objects}
        for marker in scan.markers:
            self.markers.append((marker, start + scan.ranges[marker][0]))
        level = item.level if item else -1
        paragraph = Paragraph(start, scan.text, source, label, level, source.outline_level, inlines)
        self.sources[scan.element] = source
        self.paragraphs[scan.element] = paragraph
        self._position += len(scan.text) + 1
        self._section_sizes[self._section] += len(scan.text)
        if scan.element in self._section_ends:
            self._next_section()
        return paragraph

    def _inline(self, found: InlineObject, source: Source, flow: _Flow) -> Inline:
        element = found.element
        if element.tag in DRAWINGS:
            return Inline("", f"[{drawings.describe(element)}]")
        live = ancestor(element, DEL, MOVE_FROM) is None
        if found.field:
            number = self._list_number(found.field, source, flow.counter, live=live)
            return Inline(number, number)
        number = flow.note_number if element.tag in NOTE_NUMBERS else self._note_number(element, live=live)
        return Inline(number, f"[{number}]" if number else "")

    def _list_number(self, words: tuple[str, ...], source: Source, counter: Counter, *, live: bool) -> str:
        """A LISTNUM field counts within a paragraph, in the same list as numbered paragraphs."""
        switches = {word.lower(): integer(following) for word, following in pairwise(words)}
        name = _AUTOMATIC_LISTS.get(words[0]) or next((word for word in words[1:2] if word[:1] != "\\"), "")
        last = counter.last
        numbered = last.list if last and not name else self._formatting.numbering.named(name)
        if "\\l" in switches:
            level = switches["\\l"] - 1
        elif words[0] in _AUTOMATIC_LISTS:
            level = 0 if words[0] == "AUTONUM" else source.outline_level
        elif source.item and source.item.list.key == numbered.key:
            level = source.item.level + 1
        else:
            level = last.level if last and last.list.key == numbered.key else 0
        item = ListItem(numbered, min(max(level, 0), LEVELS - 1))
        return counter.label(item, consume=live, start=switches.get("\\s"))

    def _read_notes(self, kind: str) -> _Notes:
        root = self._package.related_tree(f"{kind}s")
        elements = {
            note.get(ID, ""): note
            for note in (() if root is None else root.iterchildren(W + kind))
            if note.get(W + "type", "normal") == "normal"
        }
        return _Notes(elements, self._note_settings(kind))

    def _note_settings(self, kind: str) -> dict[str, str]:
        section = self._sections[self._section] if self._sections else None
        default = {"numFmt": "decimal" if kind == "footnote" else "lowerRoman"}
        return default | read_properties(child(section, f"{W}{kind}Pr"))

    def _next_section(self) -> None:
        self._section = min(self._section + 1, len(self._sections) - 1)
        for kind, notes in self._notes.items():
            notes.settings = self._note_settings(kind)
            if notes.settings.get("numRestart") == "eachSect":
                notes.count = 0

    def _note_number(self, reference: Element, *, live: bool) -> str:
        notes = next(each for kind, each in self._notes.items() if kind == NOTE_REFERENCES[str(reference.tag)])
        note_id, number = reference.get(ID, ""), ""
        if not is_on(reference.get(W + "customMarkFollows")):
            first = integer(notes.settings.get("numStart"), 1)
            number = format_number(first + notes.count, notes.settings["numFmt"])
            notes.count += live
        if note_id in notes.elements:
            notes.numbers[note_id] = number
            self.notes_by_reference[reference] = notes.elements[note_id]
        return number

    def _add_notes(self, kind: StoryKind) -> None:
        if not (part := self._package.related(f"{kind}s")):
            return
        notes, load, counter = self._notes[kind], self._loader(part), Counter()
        # A note that nothing refers to is still in the file, so it is still shown.
        for note_id in notes.numbers | notes.elements:
            number = notes.numbers.get(note_id, "")
            name = f"{kind.capitalize()} {number}".strip()
            self._add_story(kind, name, notes.elements[note_id], _Flow(load, counter, number))

    def _headers_and_footers(self) -> dict[str, _Margin]:
        """By relationship id, each part once. Unused ones are still in the file, so they are included."""
        uses: dict[str, tuple[int, str]] = {}
        for number, section in enumerate(self._sections, 1):
            for reference in section.iterchildren(W + "headerReference", W + "footerReference"):
                uses.setdefault(reference.get(R + "id", ""), (number, reference.get(W + "type", "")))
        links = self._package.relationships(self._package.main)
        found: dict[str, _Margin] = {}
        for link_id in [*uses, *links]:
            link = links.get(link_id)
            kind = next((each for each in _MARGIN_KINDS if link and each == link.kind), None)
            if link and kind and all(each.part != link.part for each in found.values()):
                number, pages = uses.get(link_id, (0, "unused"))
                prefix = {"first": "first-page ", "even": "even-page ", "unused": "unused "}.get(pages, "")
                suffix = f", section {number}" if number and self._sections[1:] else ""
                found[link_id] = _Margin(kind, f"{prefix}{kind}{suffix}".capitalize(), link.part)
        return found

    def _opening_header(self) -> str:
        """The header of the first page, which is read before the text and often holds its title."""
        for section in self._sections[:1]:
            pages = "first" if is_on(value(section, W + "titlePg")) else "default"
            for reference in section.iterchildren(W + "headerReference"):
                if reference.get(W + "type") == pages:
                    return reference.get(R + "id", "")
        return ""

    def _add_margin(self, margin: _Margin | None) -> None:
        if margin:
            flow = _Flow(self._loader(margin.part), Counter())
            self._add_story(margin.kind, margin.name, self._package.tree(margin.part), flow)

    def _page(self) -> Page:
        """The page that most of the text is on."""
        sizes: collections.Counter[Page] = collections.Counter()
        for section, size in zip(self._sections, self._section_sizes, strict=False):
            setup = read_properties(section)
            page = Page(
                points(setup.get("pgSz.w"), default=612),
                abs(points(setup.get("pgMar.left"), default=72)),
                abs(points(setup.get("pgMar.right"), default=72)),
            )
            sizes[page if page.width - page.left - page.right >= 100 else Page()] += size
        return max(sizes, key=lambda page: sizes[page], default=Page())

    def _loader(self, part: str) -> Callable[[str], bytes]:
        package, links = self._package, self._package.relationships(part)
        return lambda link_id: package.data(links[link_id].part) if link_id in links else b""


def _has_words(paragraph: Element) -> bool:
    return any((each.text or "").strip() for each in paragraph.iter(TEXT, DELETED_TEXT))


def _is_note_separator(paragraph: Element) -> bool:
    note = ancestor(paragraph, W + "footnote", W + "endnote")
    return note is not None and note.get(W + "type", "normal") != "normal"
