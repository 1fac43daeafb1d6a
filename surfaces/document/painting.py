"""Paints one strip of the document. The painter's origin is its top left, and its units are points."""

from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from studio.looks import TextLook
from surfaces import palette
from surfaces.document import fonts
from surfaces.document.block_layout import Placed
from surfaces.document.flow import CAPTION_HEIGHT, Flow

_CAPTION_LOOK = TextLook("Arial", 7.5, bold=True, spacing=0.4)


class Highlight(NamedTuple):
    start: int
    end: int
    layer: str


def paint_fills(painter: QPainter, flow: Flow, index: int) -> None:
    for area, colour in flow.arrangement(index).fills:
        painter.fillRect(area, palette.on_paper(colour))


def paint_strip(painter: QPainter, flow: Flow, index: int, highlights: list[Highlight], window: QRectF) -> None:
    arrangement = flow.arrangement(index)
    if (caption := flow.strips[index].caption) is not None:
        _paint_caption(painter, caption, flow.text_width)
    pixel = 1 / painter.transform().m11()
    for line, border in arrangement.rules:
        painter.setPen(QPen(palette.on_paper(border.colour), max(border.width, pixel)))
        painter.drawLine(line)
    for placed in arrangement.placed:
        if placed.area.bottom() >= window.top() and placed.area.top() <= window.bottom():
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            placed.layout.paint(painter, placed.area.topLeft())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            _paint_highlights(painter, placed, highlights)
            _paint_margin(painter, placed, flow)


def _paint_highlights(painter: QPainter, placed: Placed, highlights: list[Highlight]) -> None:
    paragraph = placed.paragraph
    # Blend rather than cover, so that the text and the document's own shading show through.
    modes = QPainter.CompositionMode
    painter.setCompositionMode(modes.CompositionMode_Lighten if palette.is_dark else modes.CompositionMode_Darken)
    covered: list[tuple[int, int]] = []  # A later layer replaces an earlier one, as two blended make a third colour.
    for start, end, layer in reversed(highlights):
        if start <= paragraph.end and (end > paragraph.start or start == end == paragraph.start):
            edges = sorted({start, end, *(edge for each in covered for edge in each if start < edge < end)})
            for low, high in pairwise(edges) if start < end else [(start, end)]:
                is_here = low <= paragraph.end and (high > paragraph.start or start == end)
                if is_here and not any(first <= low < last for first, last in covered):
                    for area in placed.layout.areas(max(0, low - paragraph.start), high - paragraph.start):
                        painter.fillRect(area.translated(placed.area.topLeft()), palette.highlight(layer))
            covered.append((start, end))
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)


def _paint_margin(painter: QPainter, placed: Placed, flow: Flow) -> None:
    """A bar beside each changed line, and a faint rule at each page break."""
    top, x = placed.area.top(), 12 - flow.left
    for mark in () if flow.markup == "final" else placed.paragraph.marks:
        whole = mark.kind == "formatted" and mark.start == mark.end
        areas = placed.layout.areas(0 if whole else mark.start, mark.end)
        bar = QRectF(x, top + areas[0].top(), 1.5, areas[-1].bottom() - areas[0].top())
        painter.fillRect(bar, QColor(palette.DANGER if flow.markup == "simple" else palette.MUTED))
    painter.setPen(QPen(QColor(palette.LINE), 0, Qt.PenStyle.DashLine))
    for y in placed.layout.page_break_heights():
        painter.drawLine(QLineF(-flow.left, top + y, flow.text_width + flow.right, top + y))


def _paint_caption(painter: QPainter, caption: str, width: float) -> None:
    painter.setPen(QPen(QColor(palette.LINE), 0))
    y = CAPTION_HEIGHT - 26 if caption else 6
    painter.drawLine(QLineF(0, y, width, y))
    painter.save()
    painter.scale(1 / fonts.FINE, 1 / fonts.FINE)
    painter.setFont(fonts.font(_CAPTION_LOOK))
    painter.setPen(QColor(palette.MUTED))
    painter.drawText(QPointF(0, (CAPTION_HEIGHT - 11) * fonts.FINE), caption)
    painter.restore()
