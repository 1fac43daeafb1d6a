"""What the copy says, and where each character of it was in the document.

A page mixes the body with headers, notes and text boxes, which often use the same words. So each of those is
printed in inks of its own, a shade off its true colours, by which its lines are told apart in the PDF.
"""

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

from native.docx.formatting import Formatting
from native.docx.index import Index, source_of
from native.docx.layout.writing import set_colour
from native.docx.names import RPR, RUN, TEXT_BOX, VAL, Element, W, ancestor, child, colour
from native.docx.notes import NOTE_KINDS
from native.docx.package import Package
from native.docx.properties import read_properties
from studio.content import OBJECT, Paragraph, Story
from studio.typesetting import NO_POSITION, Strand

Places = Mapping[Element, tuple[int, int]]  # For each element that carries text: its position and its length.

_NUDGES = sorted(product(range(8), repeat=3), key=max)[1:]


def places(index: Index) -> Places:
    """Taken before the copy is changed. Its elements are moved about, but stay the same objects."""
    found: dict[Element, tuple[int, int]] = {}
    for paragraph in index.content.paragraphs:
        position = paragraph.start
        for text, leaf in source_of(paragraph).scan.pieces:
            found.setdefault(leaf, (position, len(text)))
            position += len(text)
    return found


@dataclass
class _Draft:
    repeats: bool = False
    pieces: list[str] = field(default_factory=list)
    positions: "array[int]" = field(default_factory=lambda: array("i"))
    inks: dict[str, int] = field(default_factory=dict)  # By the true colour.

    def add(self, paragraph: Paragraph, known: Places) -> None:
        offset = 0
        for text, leaf in source_of(paragraph).scan.pieces:
            shown = paragraph.inlines[offset].shown if text == OBJECT else text
            start, length = known.get(leaf, (NO_POSITION, 0))
            self.pieces.append(shown)
            self.positions.extend(range(start, start + length) if length == len(shown) else [start] * len(shown))
            offset += len(text)
        self.pieces.append("\n")
        self.positions.append(NO_POSITION)


def trace(package: Package, known: Places, *, inked: bool) -> list[Strand]:
    index = Index(package, Formatting.read(package))
    content = index.content
    cited = {content.targets.get(key) for key in index.referrers}
    parts = filter(None, [*package.story_parts(), package.related("styles")])
    used = (colour(each.get(VAL)) for part in parts for each in package.tree(part).iter(W + "color"))
    taken = {int(each[1:], 16) for each in used if each}
    body = _Draft()
    drafts: dict[object, _Draft] = {"body": body}
    for story in content.stories:
        paragraphs = list(content.paragraphs_of(story))
        if story.kind in NOTE_KINDS and cited.isdisjoint(each.id for each in paragraphs):
            continue  # A note that nothing refers to is on no page.
        for paragraph in paragraphs:
            key = _strand_of(story, paragraph)
            draft = drafts.get(key) or drafts.setdefault(key, _Draft(story.kind in ("header", "footer")))
            draft.add(paragraph, known)
            if inked and draft is not body:
                _ink(paragraph, draft, taken)
    return [Strand("".join(d.pieces), d.positions, frozenset(d.inks.values()), d.repeats) for d in drafts.values()]


def _strand_of(story: Story, paragraph: Paragraph) -> object:
    if story.kind in ("header", "footer"):
        return story.id
    return story.kind if ancestor(source_of(paragraph).element, TEXT_BOX) is None else "box"


def _ink(paragraph: Paragraph, draft: _Draft, taken: set[int]) -> None:
    source = source_of(paragraph)
    look = paragraph.look()
    backdrop = look.shading or (source.cell.look().shading if source.cell else "")
    for run in source.element.iter(RUN):
        if ancestor(run, str(source.element.tag)) is source.element:
            own = source.text_look(read_properties(child(run, RPR)))
            true = own.colour or ("#ffffff" if _is_dark(own.background or backdrop) else "#000000")
            if true not in draft.inks and (free := next(_shades(int(true[1:], 16), taken), None)) is not None:
                taken.add(draft.inks.setdefault(true, free))
            if true in draft.inks:
                set_colour(run, f"{draft.inks[true]:06x}")


def _shades(true: int, taken: set[int]) -> Iterator[int]:
    return (shade for red, green, blue in _NUDGES if (shade := true ^ (red << 16 | green << 8 | blue)) not in taken)


def _is_dark(shade: str) -> bool:
    red, green, blue = bytes.fromhex(shade[1:] or "ffffff")
    return 0.299 * red + 0.587 * green + 0.114 * blue < 110
