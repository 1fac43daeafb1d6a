"""The paper on the desk: zoom, scrolling and painting, and where on screen each position is."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QWheelEvent

from studio.content import NOWHERE, Content, Range
from surfaces import palette
from surfaces.document import fonts
from surfaces.document.block_layout import Arranger
from surfaces.document.display_text import Markup
from surfaces.document.flow import Flow
from surfaces.document.painting import Highlight, paint_fills, paint_strip
from surfaces.marked_bar import STEPS, MarkedBar
from surfaces.palette import AuthorColours
from surfaces.strips import StripView

DESK_MARGIN = 18
_LARGEST_FIT = 1.75
_ZOOM_STEP = 1.1
_LANDMARKS = 40

Ranges = Callable[[int, int], Iterable[Range]]  # Gives those that may touch a range of the text.


class Canvas(StripView):
    scrolled = Signal()

    def __init__(self, colours: AuthorColours) -> None:
        super().__init__()
        self._colours = colours
        self._arranger = Arranger(colours, "all")
        self.flow: Flow | None = None
        self.magnification = 1.0  # Relative to fitting the width.
        self.gutter = 0  # Pixels kept free to the right of the paper.
        self._layers: dict[str, Ranges] = {}
        self.setVerticalScrollBar(bar := MarkedBar())
        self._bar = bar
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def markup(self) -> Markup:
        return self._arranger.markup

    def show_content(self, content: Content, only: Mapping[int, str] | None = None) -> None:
        """Keeps the reader's place, by a paragraph on screen that the new content still has."""
        old = self.flow
        if old and old.content is content and old.only is only and old.markup == self.markup:
            return
        self.flow = flow = Flow(content, self._arranger, old, only)
        if old is None or flow.strips is not old.strips:
            self._carry_place(old, flow)
        else:
            self.scroll_by(0)

    def lay_out_afresh(self, markup: Markup | None = None) -> None:
        """With other markup, or after a change of theme."""
        fonts.text_format.cache_clear()
        self._arranger = Arranger(self._colours, markup or self.markup)
        if flow := self.flow:
            self.flow = Flow(flow.content, self._arranger, flow, flow.only)
            self.scroll_by(0)

    def restyle(self) -> None:
        self.lay_out_afresh()

    def mark_scroll_bar(self, starts: Mapping[str, Sequence[int]]) -> None:
        """By kind, positions in order."""
        if flow := self.flow:
            edges = [*map(flow.start_of, self.strips_at_steps(STEPS)), flow.content.size + 1]
            counts = {
                kind: [bisect_left(positions, edge) for edge in edges]
                for kind, positions in starts.items()
                if positions
            }
            self._bar.ticks = {
                kind: [step for step in range(STEPS) if seen[step] < seen[step + 1]] for kind, seen in counts.items()
            }
            self._bar.update()

    def clear(self) -> None:
        self.flow, self._arranger = None, Arranger(self._colours, self.markup)
        self.set_strips([])

    @property
    def top_position(self) -> int:
        """The first text on screen."""
        return self.position_at(QPointF(0, 16)) or 0

    @property
    def visible_range(self) -> Range:
        strips = list(self.visible_strips())
        return (
            (self.flow.start_of(strips[0][0] - 1), self.flow.start_of(strips[-1][0] + 2))
            if self.flow and strips
            else (0, 0)
        )

    @property
    def paper_right(self) -> float:
        return self._text_left() + (self.flow.text_width + self.flow.right) * self.scale if self.flow else 0

    def set_highlights(self, layer: str, ranges: Iterable[Range] | Ranges) -> None:
        """Each layer is one of `palette.LAYERS`."""
        fixed = [] if callable(ranges) else list(ranges)
        self._layers[layer] = ranges if callable(ranges) else lambda start, end: fixed
        self.viewport().update()

    def set_gutter(self, width: int) -> None:
        if width != self.gutter:
            self.gutter = width
            self._fit()
            self.scroll_by(0)

    def zoom(self, steps: int) -> None:
        """No steps fits the paper to the width again."""
        self.magnification = min(max(self.magnification * _ZOOM_STEP**steps, 0.4), 4) if steps else 1.0
        self._fit()
        self.scroll_by(0)

    def show_position(self, position: int, *, lead: float = 0.3) -> None:
        if found := self.caret_area(position):
            index, area = found
            self.reveal(index, area.top(), area.bottom(), lead=lead)

    def put_at_top(self, position: int) -> None:
        if found := self.caret_area(position):
            self.scroll_to(found[0], found[1].top() - 12)

    def caret_area(self, position: int) -> tuple[int, QRectF] | None:
        """A position's strip, and its place within that strip."""
        if not self.flow or not (found := self.flow.locate(position)):
            return None
        index, (paragraph, layout, area) = found
        return index, layout.caret(max(0, min(position, paragraph.end) - paragraph.start)).translated(area.topLeft())

    def screen_area(self, position: int) -> QRectF | None:
        """In the viewport's pixels, or None if it is scrolled out of sight."""
        return self.screen_areas([position])[0]

    def screen_areas(self, positions: list[int]) -> list[QRectF | None]:
        tops, areas = dict(self.visible_strips()), list[QRectF | None]()
        start, end = self.visible_range if positions[1:] else (0, NOWHERE)
        for position in positions:
            found = self.caret_area(position) if start <= position <= end else None
            area = found[1].translated(0, tops[found[0]]) if found and found[0] in tops else None
            areas.append(
                None
                if area is None
                else QRectF(area.topLeft() * self.scale + QPointF(self._text_left(), 0), area.size() * self.scale)
            )
        return areas

    def character_at(self, point: QPointF) -> int | None:
        """The one under a point, as opposed to the nearest gap between two."""
        position = self.position_at(point)
        for at in () if position is None else (position, position - 1):
            one, other = self.screen_areas([at, at + 1])
            if (
                one is not None
                and other is not None
                and one.top() == other.top()
                and one.top() <= point.y() <= one.bottom()
                and min(one.x(), other.x()) <= point.x() <= max(one.x(), other.x())
            ):
                return at
        return None

    def position_at(self, point: QPointF) -> int | None:
        found = self.strip_at(point.y() / self.scale)
        return (
            self.position_in(found[0], QPointF((point.x() - self._text_left()) / self.scale, found[1]))
            if found
            else None
        )

    def position_in(self, index: int, point: QPointF) -> int | None:
        if not self.flow or not self.flow.content.paragraphs:
            return None
        placed = self.flow.arrangement(index).nearest(point)
        if placed is None:
            return min(self.flow.start_of(index), self.flow.content.paragraphs[-1].end)
        return placed.paragraph.start + placed.layout.offset_at(point - placed.area.topLeft())

    def measure(self, index: int) -> float:
        return self.flow.arrangement(index).height if self.flow else 0

    def settled(self) -> None:
        self.scrolled.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(palette.DESK))
            if self.flow:
                self._paint_paper(painter, self.flow)
                self.paint_over(painter)

    def paint_over(self, painter: QPainter) -> None:
        """For what a subclass draws on top, in the viewport's pixels."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        elif turn := event.angleDelta().y():
            self.zoom(1 if turn > 0 else -1)

    def _carry_place(self, old: Flow | None, flow: Flow) -> None:
        (first, offset), heights = self.position, dict(zip(old.strips, self.heights, strict=False)) if old else {}
        self._fit()
        if old and first:
            on_screen = range(first, min(first + _LANDMARKS, len(old.strips) - 1))
            landmarks = ((index, each) for index in on_screen for each in islice(old.ids_in(old.strips[index]), 2))
            index, kept = next((each for each in landmarks if each[1] in flow.content.order), (first, 0))
            offset -= sum(self.heights[first : index + (old.strips[index].caption is not None)])
            first = flow.strip_of(
                flow.content.paragraphs.starts[flow.content.order[kept]] if kept else old.start_of(first)
            )
        self.set_strips([heights.get(each) or flow.estimate(each) for each in flow.strips], (first, offset))

    def _fit(self) -> None:
        if self.flow:
            room = max(self.viewport().width() - self.gutter - 2 * DESK_MARGIN, 100)
            self.scale = min(room / self.flow.paper_width, _LARGEST_FIT) * self.magnification
            self.horizontalScrollBar().setRange(0, max(0, int(self.flow.paper_width * self.scale - room)))
            self.horizontalScrollBar().setPageStep(room)

    def _text_left(self) -> float:
        assert self.flow is not None
        centred = max(DESK_MARGIN, (self.viewport().width() - self.gutter - self.flow.paper_width * self.scale) / 2)
        return round(centred - self.horizontalScrollBar().value() + self.flow.left * self.scale)

    def _paint_paper(self, painter: QPainter, flow: Flow) -> None:
        strips = list(self.visible_strips())
        if not strips:
            return
        (first, first_top), (last, last_top) = strips[0], strips[-1]
        top = first_top * self.scale + DESK_MARGIN if first == 0 else -1
        bottom = (last_top + self.measure(last)) * self.scale - (DESK_MARGIN if last == len(flow.strips) - 1 else -1)
        painter.setPen(QColor(palette.LINE))
        painter.setBrush(QColor(palette.PAPER))
        painter.drawRect(
            QRectF(self._text_left() - flow.left * self.scale, top, flow.paper_width * self.scale, bottom - top)
        )
        painter.setBrush(Qt.BrushStyle.NoBrush)
        start, end = self.visible_range
        highlights = [
            Highlight(low, high, palette.highlight(layer))
            for layer in palette.LAYERS
            for low, high in (self._layers[layer](start, end) if layer in self._layers else ())
            if low <= end and high >= start
        ]
        # Shading first, so that a row's does not cover the border of the row above.
        for is_text in (False, True):
            for index, y in strips:
                painter.save()
                painter.translate(self._text_left(), round(y * self.scale))
                painter.scale(self.scale, self.scale)
                if is_text:
                    paint_strip(painter, flow, index, highlights, QRectF(0, -y, 1, self.page_height))
                else:
                    paint_fills(painter, flow, index)
                painter.restore()
