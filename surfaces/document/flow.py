"""A document cut into strips: a paragraph, a table row or a caption each."""

from bisect import bisect_right
from collections import OrderedDict
from typing import NamedTuple

from studio.content import Block, Content, Paragraph, Story, Table, paragraphs_in
from surfaces.document.block_layout import Arrangement, Arranger, Placed, row_groups
from surfaces.palette import AuthorColours

PAPER_END = 56.0  # Blank paper above the first line and below the last, in points.
CAPTION_HEIGHT = 44.0
RULE_HEIGHT = 22.0
_LAID_OUT_AT_MOST = 400
_SECTION_CAPTIONS = {"footnote": "Footnotes", "endnote": "Endnotes"}


class Strip(NamedTuple):
    start: int
    blocks: list[Block]
    at: int = -1  # The index in `blocks` of what it shows; -1 for a caption or blank paper.
    rows: range = range(0)
    caption: str | None = None  # An empty one is only a rule.


class Flow:
    def __init__(self, content: Content, colours: AuthorColours) -> None:
        self.content, page = content, content.page
        # Very wide margins would only make the text small.
        self.left, self.right = (min(max(margin, 36), 72) for margin in (page.left, page.right))
        self.text_width = page.width - page.left - page.right
        self.paper_width = self.left + self.text_width + self.right
        self._arranger = Arranger(colours, min(self.left, self.right) - 18)
        self.strips = [Strip(0, [])]
        self.estimates = [PAPER_END]
        self._laid_out: OrderedDict[int, Arrangement] = OrderedDict()
        caption = ""
        for story in content.stories:
            if story.kind in ("header", "footer") and not story.has_text:
                continue
            if (heading := _SECTION_CAPTIONS.get(story.kind, story.name)) != caption:
                caption = heading
                if story.start >= content.body.start:
                    self.strips.append(Strip(story.start, [], caption=caption))
                    self.estimates.append(CAPTION_HEIGHT)
            self._add(story)
        self.strips.append(Strip(len(content.text) + 1, []))
        self.estimates.append(PAPER_END)

    def arrangement(self, index: int) -> Arrangement:
        if index not in self._laid_out:
            self._laid_out[index] = self._arrange(self.strips[index])
            if len(self._laid_out) > _LAID_OUT_AT_MOST:
                self._laid_out.popitem(last=False)
        self._laid_out.move_to_end(index)
        return self._laid_out[index]

    def strip_of(self, position: int) -> int:
        return max(0, bisect_right(self.strips, position, key=lambda strip: strip.start) - 1)

    def locate(self, position: int) -> tuple[int, Placed] | None:
        """The strip and paragraph that show a position or, if it is not shown, the nearest before it."""
        index = self.strip_of(position)
        placed = [each for each in self.arrangement(index).placed if each.paragraph.start <= position]
        return (index, max(placed, key=lambda each: each.paragraph.start)) if placed else None

    def _add(self, story: Story) -> None:
        blocks, per_character = story.blocks, 75 / self.text_width
        for at, block in enumerate(blocks):
            if isinstance(block, Paragraph):
                self.strips.append(Strip(block.start, blocks, at))
                self.estimates.append(16 + len(block.text) * per_character)
                continue
            for rows in row_groups(block):
                cells = [cell for row in rows for cell in block.rows[row]]
                first = next((each for cell in cells for each in paragraphs_in(cell.blocks)), None)
                self.strips.append(Strip(first.start if first else self.strips[-1].start, blocks, at, rows))
                self.estimates.append(8 + 22.0 * len(rows) * max(len(cell.blocks) for cell in cells))

    def _arrange(self, strip: Strip) -> Arrangement:
        if strip.at < 0:
            return Arrangement(PAPER_END if strip.caption is None else CAPTION_HEIGHT if strip.caption else RULE_HEIGHT)
        block = strip.blocks[strip.at]
        if isinstance(block, Table):
            return self._arranger.rows(block, strip.rows, self.text_width)
        before = strip.blocks[strip.at - 1] if strip.at else None
        after = strip.blocks[strip.at + 1] if strip.at + 1 < len(strip.blocks) else None
        return self._arranger.paragraph(block, before, after, self.text_width)
