"""The reviews under their matters' headings. Only the summaries of those on screen are ever parsed."""

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent

from studio.store.listings import Listed
from surfaces import palette
from ui.card_layout import Card, Run
from ui.cards import CardList
from ui.inbox.arrangement import Arrangement
from ui.inbox.entry import Entry, entry_of
from ui.inbox.painting import MENU_WIDTH, paint_heading, paint_row

_ROW, _HEADING, _BETWEEN, _MARGIN = 62, 36, 5, 24


class ReviewList(CardList):
    menu_wanted = Signal(QPoint)  # For the current review, at a place on the screen.

    def __init__(self) -> None:
        super().__init__("Reviews", padding=11, is_sidebar=True)
        self.arrangement = Arrangement([])
        self._entries: dict[int, Entry] = {}
        self._hovered = -1
        self.viewport().setMouseTracking(True)

    @property
    def selected(self) -> Listed | None:
        return self.arrangement.reviews[self.current] if self.current >= 0 else None

    def entry(self, index: int) -> Entry:
        if index not in self._entries:
            self._entries[index] = entry_of(self.arrangement.reviews[index])
        return self._entries[index]

    def show_reviews(self, arrangement: Arrangement, *, from_top: bool = False) -> None:
        """The selection and, once the list has been scrolled, the place in it stay with their reviews."""
        (first, offset), selected = self.position, self.selected
        from_top = from_top and arrangement.reviews != self.arrangement.reviews
        is_scrolled = (first or offset) and not from_top
        top = arrangement.index_of(self.arrangement.reviews[first].id) if is_scrolled else 0
        kept = arrangement.index_of(selected.id) if selected and not from_top else 0
        self.arrangement, self._entries = arrangement, {}
        self.set_cards(len(arrangement.reviews), self._spoken, self.current if kept is None else kept)
        self.scroll_to(first if top is None else top, offset if is_scrolled else 0)
        self.setAccessibleDescription(self.card(self.current).text if self.count else self.empty)

    def measure(self, index: int) -> float:
        return _ROW + _HEADING * (index in self.arrangement.headings)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.count:
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(palette.SIDEBAR))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, top in self.visible_strips():
                area, is_current = self._area(index, top), index == self.current
                if heading := self.arrangement.headings.get(index):
                    paint_heading(painter, QRectF(area.left(), round(top), area.width(), _HEADING), heading)
                edge = "ACCENT" if is_current and self.hasFocus() else "FAINT" if index == self._hovered else "LINE"
                paint_row(painter, area, self.entry(index), fill="ACCENT_WASH" if is_current else "PAPER", edge=edge)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and (index := self._row_at(point)) >= 0:
            self.choose(index)
            if point.x() > self._area(index, 0).right() - MENU_WIDTH:
                self.menu_wanted.emit(event.globalPosition().toPoint())
            else:
                self.activated.emit(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._row_at(event.position().toPoint()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if (index := self._row_at(event.pos()) if by_mouse else self.current) >= 0:
            self.choose(index)
            middle = self._area(index, dict(self.visible_strips()).get(index, 0)).center().toPoint()
            self.menu_wanted.emit(event.globalPos() if by_mouse else self.viewport().mapToGlobal(middle))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(-1)
        return super().viewportEvent(event)

    def _spoken(self, index: int) -> Card:
        matter = self.arrangement.reviews[index].matter
        lines = [line for line in (*self.entry(index).lines, matter) if line]
        return Card([[Run(line)] for line in lines], tip="\n".join(lines))  # In full, for whatever was cut short.

    def _area(self, index: int, top: float) -> QRectF:
        width = self.viewport().width() - 2 * _MARGIN + self.verticalScrollBar().width()
        return QRectF(_MARGIN, round(top) + self.measure(index) - _ROW, width, _ROW - _BETWEEN)

    def _row_at(self, point: QPoint) -> int:
        return next((index for index, top in self.visible_strips() if self._area(index, top).contains(point)), -1)

    def _hover(self, index: int) -> None:
        if index != self._hovered:
            self._hovered = index
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if index >= 0 else Qt.CursorShape.ArrowCursor)
            self.redraw()
