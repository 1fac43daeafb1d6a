"""The paper on the desk: zoom, scrolling and painting, and where on screen each position is."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QWheelEvent

from studio.content import Content, Range
from surfaces import palette
from surfaces.document.block_layout import Placed
from surfaces.document.flow import Flow
from surfaces.document.painting import Highlight, paint_fills, paint_strip
from surfaces.palette import AuthorColours
from surfaces.strips import StripView

_DESK_MARGIN = 18
_LARGEST_FIT = 1.75
_ZOOM_STEP = 1.1


class Canvas(StripView):
    scrolled = Signal()

    def __init__(self, colours: AuthorColours) -> None:
        super().__init__()
        self._colours = colours
        self.flow: Flow | None = None
        self._zoom = 1.0  # Relative to fitting the width.
        self._layers: dict[str, list[Highlight]] = {}
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_content(self, content: Content) -> None:
        """Keeps the reader's place, by a paragraph on screen that the new content still has."""
        old = self.flow
        if old and old.content is content:
            return
        landmarks = [(each, top) for index, top in self.visible_strips() for each in self._placed(index)] if old else []
        at_top, fallback = self.position[0] == 0, self.top_position
        self.flow = flow = Flow(content, self._colours)
        self._fit()
        position = self.position if at_top else (flow.strip_of(fallback), 0.0)
        if landmarks and not at_top:
            starts = {id(each.source): each.start for each in content.paragraphs}
            for placed, top in landmarks:
                if (start := starts.get(id(placed.paragraph.source))) is not None:
                    position = flow.strip_of(start), -top
                    break
        self.set_strips(flow.estimates, position)

    def clear(self) -> None:
        self.flow, self._layers = None, {}
        self.set_strips([])

    @property
    def top_position(self) -> int:
        return self.flow.strips[self.position[0]].start if self.flow else 0

    def set_highlights(self, layer: str, ranges: Iterable[Range]) -> None:
        """Each layer is a key of `palette.HIGHLIGHTS`."""
        self._layers[layer] = [Highlight(start, end, palette.HIGHLIGHTS[layer]) for start, end in ranges]
        self.viewport().update()

    def zoom(self, steps: int) -> None:
        """No steps fits the paper to the width again."""
        self._zoom = min(max(self._zoom * _ZOOM_STEP**steps, 0.4), 4) if steps else 1.0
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
        return index, layout.caret(min(position, paragraph.end) - paragraph.start).translated(area.topLeft())

    def screen_area(self, position: int) -> QRectF | None:
        """In the viewport's pixels, or None if it is scrolled out of sight."""
        found = self.caret_area(position)
        top = found and dict(self.visible_strips()).get(found[0])
        if found is None or top is None:
            return None
        area = found[1].translated(0, top)
        return QRectF(area.topLeft() * self.scale + QPointF(self._text_left(), 0), area.size() * self.scale)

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
            return min(self.flow.strips[index].start, self.flow.content.paragraphs[-1].end)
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

    def _placed(self, index: int) -> list[Placed]:
        return self.flow.arrangement(index).placed if self.flow else []

    def _fit(self) -> None:
        if self.flow:
            room = max(self.viewport().width() - 2 * _DESK_MARGIN, 100)
            self.scale = min(room / self.flow.paper_width, _LARGEST_FIT) * self._zoom
            self.horizontalScrollBar().setRange(0, max(0, int(self.flow.paper_width * self.scale - room)))
            self.horizontalScrollBar().setPageStep(room)

    def _text_left(self) -> float:
        assert self.flow is not None
        centred = max(_DESK_MARGIN, (self.viewport().width() - self.flow.paper_width * self.scale) / 2)
        return round(centred - self.horizontalScrollBar().value() + self.flow.left * self.scale)

    def _paint_paper(self, painter: QPainter, flow: Flow) -> None:
        strips = list(self.visible_strips())
        if not strips:
            return
        (first, first_top), (last, last_top) = strips[0], strips[-1]
        top = first_top * self.scale + _DESK_MARGIN if first == 0 else -1
        bottom = (last_top + self.measure(last)) * self.scale - (_DESK_MARGIN if last == len(flow.strips) - 1 else -1)
        painter.setPen(QColor(palette.LINE))
        painter.setBrush(QColor(palette.PAPER))
        painter.drawRect(
            QRectF(self._text_left() - flow.left * self.scale, top, flow.paper_width * self.scale, bottom - top)
        )
        painter.setBrush(Qt.BrushStyle.NoBrush)
        start, end = flow.strips[first].start, flow.strips[min(last + 1, len(flow.strips) - 1)].start
        highlights = [
            each for layer in self._layers.values() for each in layer if each.start <= end and each.end >= start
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
