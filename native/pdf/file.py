"""An open PDF. The library is not safe for threads, so only one may use this module."""

from collections.abc import Sequence
from functools import lru_cache

import pymupdf

from native.pdf.pages import Size, Tile, Word

UNPAINTED = -1  # In place of a colour: a word that can be found but not seen, as when no font has its letters.

_TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
_UNPRINTABLE = 14  # Points at the foot of a sheet that few printers reach.

pymupdf.TOOLS.mupdf_display_errors(False)  # They would go to standard output, which is for results.


class PdfFile:
    def __init__(self, data: bytes) -> None:
        self._document = pymupdf.open(stream=data, filetype="pdf")
        areas = [self._document[page].rect for page in range(self._document.page_count)]
        self.sizes: list[Size] = [(each.width, each.height) for each in areas]
        self._drawing = lru_cache(maxsize=4)(lambda page: self._document[page].get_displaylist())

    def close(self) -> None:
        self._drawing.cache_clear()
        self._document.close()

    def pixels(self, tile: Tile) -> bytes:
        """Red, green and blue, row after row, on white."""
        area = pymupdf.IRect(tile.x, tile.y, tile.x + tile.width, tile.y + tile.height)
        matrix = pymupdf.Matrix(tile.scale, tile.scale)
        drawn = self._drawing(tile.page).get_pixmap(matrix=matrix, alpha=False, clip=pymupdf.Rect(area) * ~matrix)
        if area != drawn.irect:  # Rounding, or the edge of the page.
            exact = pymupdf.Pixmap(pymupdf.csRGB, area, False)
            exact.clear_with(255)
            exact.copy(drawn, area)
            drawn = exact
        return bytes(drawn.samples)

    def words(self, page: int) -> list[tuple[Word, int]]:
        """In the order in which they are drawn, each with its colour."""
        text = self._document[page].get_textpage(flags=_TEXT_FLAGS)
        spans = {
            (block["number"], number): [each for each in line["spans"] if each["text"].strip()]
            for block in text.extractDICT()["blocks"]
            for number, line in enumerate(block.get("lines", ()))
        }
        lines = {key: number for number, key in enumerate(spans)}
        found = []
        for left, top, right, bottom, word, block, line, _ in text.extractWORDS():
            near = spans.get((block, line)) or [{"color": 0, "alpha": 255}]
            x, y = (left + right) / 2, (top + bottom) / 2
            span = near[0] if len(near) == 1 else min(near, key=lambda each: _distance(each["bbox"], x, y))
            ink = span["color"] if span["alpha"] else UNPAINTED
            found.append((Word(left, top, right, bottom, word, lines.get((block, line), -1)), ink))
        return found


def _distance(box: tuple[float, float, float, float], x: float, y: float) -> float:
    return max(box[0] - x, x - box[2], 0) + max(box[1] - y, y - box[3], 0)


def runs_off(data: bytes, pages: Sequence[int]) -> bool:
    """Whether any of some pages has text at its very foot, or below it."""
    with pymupdf.open(stream=data, filetype="pdf") as document:
        for page in (document[number] for number in pages):
            blocks = page.get_text("blocks", flags=0, clip=pymupdf.INFINITE_RECT())
            if any(block[3] > page.rect.height - _UNPRINTABLE for block in blocks):
                return True
    return False


def without_metadata(data: bytes) -> bytes:
    with pymupdf.open(stream=data, filetype="pdf") as document:
        document.del_xml_metadata()
        document.xref_set_key(-1, "Info", "null")
        return bytes(document.tobytes(garbage=1, deflate=True, no_new_id=True))
