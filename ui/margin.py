"""Cards beside the text that they are about. In a narrow window they fold to markers."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from surfaces import palette
from surfaces.document.view import DocumentView
from surfaces.recent import Recent
from ui.card_layout import BUTTONS_HEIGHT, Card, CardButtons, CardText, card_font, laid_out
from ui.widgets import set_tip

WIDE_ENOUGH = 880  # Pixels of the view, for cards.
_CARDS_WIDTH, _MARKERS_WIDTH = 268, 22
_LEAD, _GAP, _PADDING, _MARKER = 14, 6, 8, 14
_REACH = 16  # How far onto the paper the leader lines go.
_MOST = 60


class Remark(NamedTuple):
    """Anything with a card."""

    key: object  # The same for as long as its card reads the same.
    position: int
    is_change: bool
    is_current: bool
    card: Callable[[bool], Card]  # Given whether to be brief.
    choose: Callable[[], object]


class _Slot(NamedTuple):
    remark: Remark
    card: Card
    text: CardText | None  # None for a marker.
    area: QRectF
    line: float  # The height of its text.


class Margin(QWidget):
    _invalidated = Signal()

    def __init__(self, view: DocumentView, remarks: Callable[[int, int], Iterable[Remark]]) -> None:
        super().__init__(view.viewport())
        self._view, self._remarks = view, remarks
        self._slots: list[_Slot] = []
        self._known: Recent[object, tuple[Card, CardText]] = Recent(300)
        self.held_at: tuple[int, float] | None = None  # During typing the cards stay, unless the view scrolls.
        self._unshown = 0
        self._buttons = CardButtons(self)
        self.setAccessibleName("Margin")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self._is_stale = False
        self._invalidated.connect(self._place_buttons, Qt.ConnectionType.QueuedConnection)  # Not while painting.
        view.scrolled.connect(self.invalidate)

    @property
    def has_cards(self) -> bool:
        return self._view.viewport().width() >= WIDE_ENOUGH

    def forget(self) -> None:
        self._known, self._slots, self.held_at = Recent(300), [], None

    def release(self) -> None:
        """After a change to the review. The old buttons go at once, since they may no longer be allowed."""
        self.held_at = None
        self._buttons.hide()

    def fit(self) -> None:
        is_wanted = self._view.markup != "final"
        self._view.set_gutter(is_wanted * (_CARDS_WIDTH if self.has_cards else _MARKERS_WIDTH))

    def invalidate(self) -> None:
        """The cards are arranged once, when they are next needed."""
        if self.held_at == self._view.position:
            return
        self.fit()
        self._is_stale, view = True, self._view
        self.setGeometry(round(view.paper_right - _REACH), 0, _REACH + view.gutter + 12, view.viewport().height())
        self.update()
        self._invalidated.emit()

    def arrange(self) -> list[_Slot]:
        if not self._is_stale:
            return self._slots
        self._is_stale, view, height = False, self._view, self.height()
        remarks = (
            sorted(self._remarks(*view.visible_range), key=lambda each: each.position)
            if view.flow and view.gutter
            else []
        )
        areas = zip(remarks, view.screen_areas([each.position for each in remarks]), strict=True)
        in_sight = [(each, area.center().y()) for each, area in areas if area and -8 < area.center().y() < height + 8]
        kept = [each for at, each in enumerate(in_sight) if at < _MOST or each[0].is_current]
        self._slots = self._cards(kept, height) if self.has_cards else self._markers(kept)
        self._unshown = len(in_sight) - sum(
            each.area.bottom() > 0 and each.area.top() < height - 12 for each in self._slots
        )
        return self._slots

    def _place_buttons(self) -> None:
        current = next((each for each in self.arrange() if each.remark.is_current and each.text), None)
        area = current.area if current else QRectF()
        self._buttons.offer(
            current.card.actions if current else (),
            area.left() + 10,
            area.bottom() - BUTTONS_HEIGHT - 3,
            area.width() - 12,
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for slot in self.arrange():
                if slot.area.intersects(QRectF(self.rect())):
                    self._paint_card(painter, slot, slot.text) if slot.text else self._paint_marker(painter, slot)
            if self._unshown > 0 and self.has_cards:
                pill = QRectF(_REACH + _LEAD + 70, self.height() - 26, _CARDS_WIDTH - _LEAD - 140, 20)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(palette.ACCENT))
                painter.drawRoundedRect(pill, 10, 10)
                painter.setPen(QColor(palette.PAPER))
                painter.setFont(card_font("small bold"))
                painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, f"{self._unshown:,} more here")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            set_tip(self, hit.card.tip if (hit := self._slot_at(event.pos().toPointF())) else "")
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if hit := self._slot_at(event.position()):
            self._view.inputs.put(hit.remark.choose)
        else:
            event.ignore()

    def _slot_at(self, point: QPointF) -> _Slot | None:
        return next((each for each in self.arrange() if each.area.adjusted(-2, -2, 2, 2).contains(point)), None)

    def _cards(self, remarks: list[tuple[Remark, float]], height: int) -> list[_Slot]:
        """Each as near its line as the others allow. If they do not all fit, the current one is level with its line."""
        slots = self._sized(remarks, brief=len(remarks) > height / 50)
        if sum(each.area.height() + _GAP for each in slots) > height:
            slots = self._sized(remarks, brief=True)
        floor = float(_GAP)
        for slot in slots:
            wanted = max(min(slot.line - 16, height - slot.area.height() - _GAP), _GAP)
            slot.area.moveTop(round(wanted if slot.remark.is_current else max(wanted, floor)))
            floor = slot.area.bottom() + _GAP
        has_room = sum(each.area.height() + _GAP for each in slots) < height
        ceiling = height - _GAP if has_room else float("inf")
        for slot in reversed(slots):
            slot.area.moveBottom(min(slot.area.bottom(), ceiling))
            ceiling = slot.area.top() - _GAP
        floor = _GAP
        for slot in slots if has_room else ():
            slot.area.moveTop(max(slot.area.top(), floor))
            floor = slot.area.bottom() + _GAP
        return slots

    def _sized(self, remarks: list[tuple[Remark, float]], *, brief: bool) -> list[_Slot]:
        slots = []
        for remark, line in remarks:
            card, text = self._card(remark, brief=brief)
            width = _CARDS_WIDTH - _LEAD - card.indent
            size = text.height + 2 * _PADDING - 4 * brief + BUTTONS_HEIGHT * bool(remark.is_current and card.actions)
            slots.append(_Slot(remark, card, text, QRectF(_REACH + _LEAD + card.indent, 0, width, size), line))
        return slots

    def _card(self, remark: Remark, *, brief: bool) -> tuple[Card, CardText]:
        key = remark.key, brief, palette.is_dark
        if remark.is_current or (found := self._known.get(key)) is None:
            card = remark.card(brief and not remark.is_current)
            found = card, laid_out(card, _CARDS_WIDTH - _LEAD - card.indent - 22)
            if not remark.is_current:
                self._known.put(key, found)
        return found

    def _markers(self, remarks: list[tuple[Remark, float]]) -> list[_Slot]:
        slots, floor = [], 0.0
        for remark, line in remarks:
            if not (card := self._card(remark, brief=True)[0]).indent:
                area = QRectF(_REACH + 8, max(line - _MARKER / 2, floor), _MARKER, _MARKER)
                slots.append(_Slot(remark, card, None, area, line))
                floor = area.bottom() + 3
        return slots

    def _paint_card(self, painter: QPainter, slot: _Slot, text: CardText) -> None:
        area, colour, is_current = slot.area, QColor(slot.card.stripe), slot.remark.is_current
        if not slot.card.indent:
            painter.setPen(QPen(colour if is_current else QColor(palette.FAINT), 1 if is_current else 0.7))
            painter.drawLines(
                [QLineF(0, slot.line, _REACH, slot.line), QLineF(_REACH, slot.line, area.left(), area.top() + 16)]
            )
        painter.setPen(QColor(palette.ACCENT if is_current else palette.LINE))
        painter.setBrush(QColor(palette.PAPER))
        painter.drawRoundedRect(area.translated(0.5, 0.5), 6, 6)
        painter.fillRect(QRectF(area.left() + 1, area.top() + 7, 3, area.height() - 13), colour)
        buttons = BUTTONS_HEIGHT * bool(is_current and slot.card.actions)
        text.paint(painter, area.left() + 13, area.top() + round((area.height() - buttons - text.height) / 2) + 1)

    def _paint_marker(self, painter: QPainter, slot: _Slot) -> None:
        """A diamond for a change and a speech bubble for a comment."""
        area, colour = slot.area.adjusted(1, 1, -1, -1), QColor(slot.card.stripe)
        painter.setPen(QPen(colour, 1.5))
        painter.setBrush(colour if slot.remark.is_current else QColor(palette.PAPER))
        shape = [(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]
        if not slot.remark.is_change:
            shape = [(0, 0), (1, 0), (1, 0.72), (0.5, 0.72), (0.2, 1), (0.2, 0.72), (0, 0.72)]
        painter.drawPolygon(QPolygonF([area.topLeft() + QPointF(x, y) * area.width() for x, y in shape]))
