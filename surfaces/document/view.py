"""The Review view: the canvas, with a caret and a selection under the mouse and the keyboard."""

from collections.abc import Mapping
from itertools import accumulate, pairwise

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QPainter

from studio.content import LINE_BREAK, Content, Range
from studio.diff import words
from surfaces import palette
from surfaces.document.canvas import Canvas
from surfaces.palette import AuthorColours

_Key = QKeySequence.StandardKey
# Each motion's keys: to move the caret, and to extend the selection.
_MOTIONS = {
    "left": (_Key.MoveToPreviousChar, _Key.SelectPreviousChar),
    "right": (_Key.MoveToNextChar, _Key.SelectNextChar),
    "word_left": (_Key.MoveToPreviousWord, _Key.SelectPreviousWord),
    "word_right": (_Key.MoveToNextWord, _Key.SelectNextWord),
    "up": (_Key.MoveToPreviousLine, _Key.SelectPreviousLine),
    "down": (_Key.MoveToNextLine, _Key.SelectNextLine),
    "home": (_Key.MoveToStartOfLine, _Key.SelectStartOfLine),
    "end": (_Key.MoveToEndOfLine, _Key.SelectEndOfLine),
    "page_up": (_Key.MoveToPreviousPage, _Key.SelectPreviousPage),
    "page_down": (_Key.MoveToNextPage, _Key.SelectNextPage),
    "first": (_Key.MoveToStartOfDocument, _Key.SelectStartOfDocument),
    "last": (_Key.MoveToEndOfDocument, _Key.SelectEndOfDocument),
}
_FAR = 10_000


class DocumentView(Canvas):
    clicked = Signal(int)  # A position, when the click selected nothing.
    selection_changed = Signal()
    typed = Signal(str)

    def __init__(self, colours: AuthorColours) -> None:
        super().__init__(colours)
        self._anchor = self.caret = 0
        self._pointer: QPointF | None = None
        self._dragging = QTimer(self, interval=30)
        self._dragging.timeout.connect(self._follow_pointer)
        self.setAccessibleName("Document")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)

    @property
    def selection(self) -> Range:
        return min(self._anchor, self.caret), max(self._anchor, self.caret)

    def show_content(self, content: Content, only: Mapping[int, str] | None = None) -> None:
        same_text = self.flow is not None and self.flow.content.size == content.size
        super().show_content(content, only)
        if not same_text:
            self.select(self.selection[0], self.selection[0])

    def clear(self) -> None:
        super().clear()
        self.select(0, 0)

    def select(self, anchor: int, caret: int) -> None:
        last = max(0, self.flow.content.size - 1) if self.flow else 0
        self._anchor, self.caret = (min(max(each, 0), last) for each in (anchor, caret))
        self.set_highlights("selection", [self.selection] if self._anchor != self.caret else [])
        self.selection_changed.emit()

    def word_at(self, position: int) -> Range:
        if not self.flow or not self.flow.content.paragraphs:
            return 0, 0
        paragraph = self.flow.content.paragraphs[self.flow.content.index_at(position)]
        edges = list(accumulate(map(len, words(paragraph.text)), initial=paragraph.start))
        spans = list(pairwise(edges))
        return next((span for span in spans if position < span[1]), spans[-1] if spans else (position, position))

    def copy(self) -> None:
        """Deleted text is left out, as in Word: pasted as plain text, it would read as live."""
        if self.flow and self._anchor != self.caret:
            text = self.flow.content.final(*self.selection)
            QGuiApplication.clipboard().setText(text.replace(LINE_BREAK, "\n"))

    def paint_over(self, painter: QPainter) -> None:
        if self.hasFocus() and self._anchor == self.caret and (area := self.screen_area(self.caret)):
            painter.fillRect(QRectF(round(area.left()), area.top(), 1, area.height()), QColor(palette.INK))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self.position_at(event.position())
        if position is None:
            return
        if event.button() == Qt.MouseButton.LeftButton:
            extending = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self.select(self._anchor if extending else position, position)
            self._pointer = event.position()
            self._dragging.start()
        elif not self.selection[0] <= position < self.selection[1]:
            self.select(position, position)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pointer is not None:
            self._pointer = event.position()
            self._follow_pointer()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging.stop()
        if self._pointer is not None and self._anchor == self.caret:
            self.clicked.emit(self.caret)
        self._pointer = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (position := self.position_at(event.position())) is not None:
            self.select(*self.word_at(position))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        for motion, (moving, extending) in _MOTIONS.items():
            if self.flow and (event.matches(moving) or event.matches(extending)):
                target = self._moved(motion)
                self.select(self._anchor if event.matches(extending) else target, target)
                self.show_position(self.caret, lead=0)
                return
        if event.matches(_Key.SelectAll) and self.flow:
            self.select(0, self.flow.content.size)
        elif event.text() and event.text().isprintable():
            self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)

    def _follow_pointer(self) -> None:
        if self._pointer is None:
            return
        y = self._pointer.y()
        if beyond := y - min(max(y, 0), self.viewport().height()):
            self.scroll_by(beyond / self.scale / 2)
        if (position := self.position_at(self._pointer)) is not None and position != self.caret:
            self.select(self._anchor, position)

    def _moved(self, motion: str) -> int:
        assert self.flow is not None
        found, caret = self.flow.locate(self.caret), self.caret_area(self.caret)
        if motion in ("first", "last") or found is None or caret is None:
            return self.flow.content.size if motion == "last" else 0
        paragraph, layout, area = found[1]
        offset, middle = min(self.caret, paragraph.end) - paragraph.start, caret[1].center()
        if motion in ("home", "end"):
            return paragraph.start + layout.offset_at(
                QPointF(_FAR if motion == "end" else -_FAR, middle.y() - area.top())
            )
        if motion in ("page_up", "page_down"):
            self.scroll_by(self.page_height * (0.9 if motion == "page_down" else -0.9))
            return self.position_at(QPointF(0, self.viewport().height() / 2)) or 0
        if motion in ("up", "down"):
            return self._next_line(1 if motion == "down" else -1, caret[1])
        forwards = motion.endswith("right")
        return paragraph.start + layout.step(offset, forwards=forwards, by_word=motion.startswith("word"))

    def _next_line(self, direction: int, caret: QRectF) -> int:
        """Probes a little further each time, until the nearest text is on another line."""
        assert self.flow is not None
        start = index = self.flow.strip_of(self.caret)
        y = caret.bottom() if direction > 0 else caret.top()
        while 0 <= index < len(self.flow.strips):
            y += 4 * direction
            if not 0 <= y <= self.measure(index):
                index += direction
                if not 0 <= index < len(self.flow.strips):
                    break
                y = 0 if direction > 0 else self.measure(index)
            position = self.position_in(index, QPointF(caret.left(), y))
            found = None if position is None else self.caret_area(position)
            if position is not None and found and (found[0], found[1].top()) != (start, caret.top()):
                return position
        return self.caret
