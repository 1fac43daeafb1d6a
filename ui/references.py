"""Showing where a note's mark, a cross-reference or a defined term leads; going there, and coming back."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QCursor, QGuiApplication, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from studio.content import Content
from studio.references import Reference, mark_of_note, reference_at
from surfaces import palette
from ui.card_layout import Card, Run, byline, laid_out
from ui.context import Context
from ui.panels.redline import marked_up

_PAUSE_MILLISECONDS = 350
_WIDTH, _PADDING, _LONGEST = 440, 12, 900


class HoverCard(QWidget):
    def __init__(self, parent: QWidget, follow: Callable[[], object]) -> None:
        super().__init__(parent)
        self._follow, self.card = follow, Card(())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("What this refers to")
        self.hide()

    def pop_up(self, card: Card, near: QRectF, room: QRect) -> None:
        """Below the words, or above them if there is more room there."""
        self.card = card
        width = min(_WIDTH, room.width() - 16)
        height = round(laid_out(card, width - 2 * _PADDING).height) + 2 * _PADDING
        is_below = near.bottom() + height < room.height() or near.top() < room.height() - near.bottom()
        left = max(8, min(round(near.left()) - 24, room.width() - width - 8))
        self.setGeometry(left, round(near.bottom() if is_below else near.top() - height), width, height)
        self.setAccessibleDescription(card.text)
        self.raise_()
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(palette.ACCENT_LINE))
            painter.setBrush(QColor(palette.SIDEBAR))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            laid_out(self.card, self.width() - 2 * _PADDING).paint(painter, _PADDING, _PADDING)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._follow()


class References(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context.view)
        self._context, self._view = context, context.view
        self._hovered: Reference | None = None
        self._pointer = QPointF()
        self._pressed: Reference | None = None
        self._trail: list[tuple[int, int]] = []  # The caret and the top of the screen, before each jump.
        self.hover = HoverCard(self._view.viewport(), lambda: self.follow(self._hovered))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._show_hovered)
        self._view.viewport().setMouseTracking(True)
        self._view.viewport().installEventFilter(self)
        for signal in (self._view.scrolled, self._view.selection_changed):
            signal.connect(self.hover.hide)
        self._view.clicked.connect(lambda _: self.follow(self._pressed))
        bind = context.commands.bind
        bind("peek", lambda: self._at_caret(self._show), context.is_reading)
        bind("follow", lambda: self._at_caret(self.follow), context.is_reading)
        bind("back", self._back, lambda: context.is_open() and bool(self._trail))
        context.jumping.connect(self._remember)

    def forget(self) -> None:
        self._trail = []

    def follow(self, reference: Reference | None) -> None:
        self._pressed = None
        if reference:
            self._context.jump(reference.target[0])
            back = self._context.commands.keys("back")
            self._context.said.emit(f"At {reference.title or 'the place referred to'}. Back ({back}) returns.")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove and not event.buttons():
            self._pointer = event.position()
            self._pause.start()
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonPress:
            self._pause.stop()
            # A plain click on words that can be edited puts the caret there, as in Word.
            found, by_key = self._under(event.position()), event.modifiers() & Qt.KeyboardModifier.ControlModifier
            self._pressed = found if found and (found.is_link or by_key) else None
        elif event.type() == QEvent.Type.Leave:
            self._pause.stop()
            self.hover.hide()
        return False

    def _under(self, point: QPointF) -> Reference | None:
        position = self._view.character_at(point) if self._context.is_open() else None
        return None if position is None else self._at(position)

    def _at(self, position: int) -> Reference | None:
        return reference_at(self._context.content, self._context.digest.glossary, position)

    def _at_caret(self, action: Callable[[Reference], object]) -> None:
        position = self._view.selection[0]
        if (
            found := self._at(position)
            or self._at(max(0, position - 1))
            or mark_of_note(self._context.content, position)
        ):
            action(found)
        else:
            self._context.said.emit("There is no note, cross-reference or defined term at the caret.")

    def _show_hovered(self) -> None:
        if self.hover.isVisible() and self.hover.rect().contains(self.hover.mapFromGlobal(QCursor.pos())):
            return
        if (found := self._under(self._pointer)) and not QGuiApplication.mouseButtons():
            self._show(found)
        else:
            self.hover.hide()

    def _show(self, reference: Reference) -> None:
        if area := self._view.screen_area(reference.where[0]):
            self._hovered = reference
            self.hover.pop_up(
                self._card(self._context.content, reference),
                area,
                self._view.viewport().rect().adjusted(0, 0, -self._view.gutter - 16, 0),
            )

    def _card(self, content: Content, reference: Reference) -> Card:
        start, end = reference.target
        place = content.place(start)
        where = f"defined in {place}" if place and place != reference.title else ""
        lines = [[Run(f"{reference.title}  ", "small bold", palette.ACCENT), byline(where, "click to go there")]]
        for paragraph in content.paragraphs_between(start, min(end, start + _LONGEST))[:8]:
            if paragraph.text.strip():
                lines.append(marked_up(paragraph, self._context.colours, start + _LONGEST - paragraph.start))
        return Card(lines)

    def _remember(self) -> None:
        self._trail.append((self._context.stage.selection[0], self._context.stage.top_position))

    def _back(self) -> None:
        caret, top = self._trail.pop()
        self._context.stage.select(caret, caret)
        self._context.stage.put_at_top(top)
        self._context.commands.refresh()
