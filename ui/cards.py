"""A list of cards that lays out only those on screen. Every panel is one of these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QWidget

from studio.content import LINE_BREAK
from surfaces import palette
from surfaces.document.display_text import utf16_length
from surfaces.strips import StripView
from ui.widgets import STRETCH, button, row

_BUTTONS_HEIGHT = 34
_LINE_GAP = 3
_INSET = 8


class Run(NamedTuple):
    text: str
    style: str = ""  # Any of the words: bold, small, serif, italic, strike, underline.
    colour: str = palette.INK


@dataclass(frozen=True)
class Card:
    lines: Sequence[Sequence[Run]]
    stripe: str = ""
    badge: str = ""
    indent: int = 0
    actions: Sequence[tuple[str, Callable[[], object]]] = ()  # Shown while the card is current.

    @property
    def text(self) -> str:
        return "\n".join("".join(run.text for run in line) for line in self.lines)


def byline(*parts: str) -> Run:
    return Run(" · ".join(filter(None, parts)), "small", palette.MUTED)


class _Laid(NamedTuple):
    card: Card
    layouts: list[QTextLayout]
    height: float


class CardList(StripView):
    chosen = Signal(int)  # By the user, not by `set_current`.
    activated = Signal(int)  # Clicked, or Enter pressed.

    def __init__(self, name: str, empty: str = "", *, padding: int = 9, background: str = palette.PAPER) -> None:
        super().__init__()
        self.empty, self.count, self.current = empty, 0, -1
        self._padding, self._background = padding, background
        self._build: Callable[[int], Card] = lambda _: Card(())
        self._laid: dict[int, _Laid] = {}
        self._buttons: QWidget | None = None
        self._button_names: list[str] = []
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(f"QAbstractScrollArea {{ background: {background}; }}")

    def set_cards(self, count: int, build: Callable[[int], Card], current: int = -1) -> None:
        """Cards are built when first needed."""
        self.count, self._build, self._laid = count, build, {}
        self.current = min(current, count - 1)
        self.set_strips([2.0 * self._padding + 40] * count, self.position)

    def clear(self) -> None:
        self.set_cards(0, self._build)

    def card(self, index: int) -> Card:
        return self._lay_out(index).card

    def set_current(self, index: int) -> None:
        self.current = min(index, self.count - 1)
        if self.current >= 0:
            self.reveal(self.current, 0, self.measure(self.current))
            self.setAccessibleDescription(self.card(self.current).text)
        self.scroll_by(0)

    def choose(self, index: int) -> None:
        self.set_current(index)
        self.chosen.emit(self.current)

    def measure(self, index: int) -> float:
        laid = self._lay_out(index)
        return laid.height + (_BUTTONS_HEIGHT if index == self.current and laid.card.actions else 0)

    def settled(self) -> None:
        top = dict(self.visible_strips()).get(self.current)
        names = [] if top is None else [name for name, _ in self.card(self.current).actions]
        if names and names != self._button_names:
            self._make_buttons(names)
        if self._buttons:
            self._buttons.setVisible(bool(names))
            if names and top is not None:
                left, y = self._left(self.card(self.current)), top + self._lay_out(self.current).height - self._padding
                self._buttons.setGeometry(left, round(y), self.viewport().width() - left - _INSET, _BUTTONS_HEIGHT + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(self._background))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not self.count:
                painter.setPen(QColor(palette.MUTED))
                flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(28, 36, -20, 0), flags, self.empty)
            for index, top in self.visible_strips():
                self._paint_card(painter, index, round(top))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._laid = {}
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self.strip_at(event.position().y())
        if found and found[1] <= self.measure(found[0]):
            self.choose(found[0])
            self.activated.emit(found[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        targets = {
            Qt.Key.Key_Down: self.current + 1,
            Qt.Key.Key_Up: max(0, self.current - 1),
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: self.count,
            Qt.Key.Key_Return: max(0, self.current),
        }
        if self.count and event.key() in targets:
            self.choose(targets[Qt.Key(event.key())])
            if event.key() == Qt.Key.Key_Return:
                self.activated.emit(self.current)
        else:
            super().keyPressEvent(event)

    def _make_buttons(self, names: list[str]) -> None:
        if self._buttons:
            self._buttons.hide()
            self._buttons.deleteLater()
        self._button_names, self._buttons = names, QWidget(self.viewport())
        buttons = [button(name, partial(self._act, at), small=True) for at, name in enumerate(names)]
        self._buttons.setLayout(row(*buttons, STRETCH, spacing=6))

    def _act(self, number: int) -> None:
        self.card(self.current).actions[number][1]()

    def _left(self, card: Card) -> int:
        return 2 * _INSET + card.indent + (6 if card.stripe else 0)

    def _paint_card(self, painter: QPainter, index: int, top: float) -> None:
        card, layouts, height = self._lay_out(index)
        area = QRectF(_INSET, top + 1, self.viewport().width() - _INSET - 1, self.measure(index) - 2)
        painter.setPen(Qt.PenStyle.NoPen)
        if index == self.current:
            painter.setBrush(QColor(palette.ACCENT_WASH))
            painter.drawRoundedRect(area, 6, 6)
        if card.stripe:
            painter.setBrush(QColor(card.stripe))
            bar = QRectF(area.left() + 4 + card.indent, top + self._padding, 3, height - 2 * self._padding)
            painter.drawRoundedRect(bar, 1.5, 1.5)
        if card.badge:
            width = 12 + 6 * len(card.badge)
            pill = QRectF(area.right() - width - 4, top + self._padding - 1, width, 17)
            painter.setBrush(QColor(palette.ACCENT))
            painter.drawRoundedRect(pill, 8.5, 8.5)
            painter.setPen(QColor(palette.PAPER))
            painter.setFont(self._font("small bold"))
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, card.badge)
        for layout in layouts:
            layout.draw(painter, QPointF(self._left(card), top))

    def _lay_out(self, index: int) -> _Laid:
        if index not in self._laid:
            card, y, layouts = self._build(index), float(self._padding), []
            width = (
                self.viewport().width() - self._left(card) - _INSET - (14 + 6 * len(card.badge) if card.badge else 0)
            )
            for runs in filter(None, card.lines):
                layouts.append(layout := self._text_layout(runs))
                layout.beginLayout()
                while (line := layout.createLine()).isValid():
                    line.setLineWidth(max(width, 40))
                    line.setPosition(QPointF(0, y))
                    y += round(line.height()) + 1
                layout.endLayout()
                y += _LINE_GAP
            self._laid[index] = _Laid(card, layouts, y - _LINE_GAP + self._padding)
        return self._laid[index]

    def _text_layout(self, runs: Sequence[Run]) -> QTextLayout:
        layout = QTextLayout("".join(run.text for run in runs).replace("\n", LINE_BREAK), self._font(runs[0].style))
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        formats, start = [], 0
        for run in runs:
            formats.append(formatted := QTextLayout.FormatRange())
            look = QTextCharFormat()
            look.setFont(self._font(run.style))
            look.setForeground(QColor(run.colour))
            formatted.start, formatted.length, formatted.format = start, utf16_length(run.text), look
            start += formatted.length
        layout.setFormats(formats)
        return layout

    def _font(self, style: str) -> QFont:
        font = QFont(self.font())
        if "serif" in style:
            font.setFamilies(["Times New Roman", "Liberation Serif"])
        font.setPixelSize(15 if "serif" in style else 12 if "small" in style else 13)
        font.setBold("bold" in style)
        font.setItalic("italic" in style)
        font.setStrikeOut("strike" in style)
        font.setUnderline("underline" in style)
        return font
