"""Draws one row of the inbox, the heading of a matter, and a choice in the sidebar."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from studio.wording import counted
from surfaces import palette
from ui.card_layout import card_font
from ui.inbox.arrangement import NO_MATTER, Heading
from ui.inbox.entry import Entry

MENU_WIDTH = 44
_LINE, _GAP, _PILL_PADDING = 20, 8, 9


def paint_heading(painter: QPainter, area: QRectF, heading: Heading) -> None:
    line, size = (
        QRectF(area.left() + 2, area.bottom() - _LINE - 5, area.width(), _LINE),
        counted(heading.size, "review"),
    )
    name = line.adjusted(0, 0, -_width(size, "small") - 2 * _GAP, 0)
    used = _write(painter, name, heading.matter or NO_MATTER, "bold", "INK" if heading.matter else "MUTED")
    _write(painter, line.adjusted(used + _GAP, 0, 0, 0), size, "small", "MUTED")


def paint_choice(painter: QPainter, area: QRectF, name: str, count: int, *, edge: str) -> None:
    """Only the chosen one has an edge."""
    if edge:
        _paint_box(painter, area, "ACCENT_WASH", edge)
    line, number = area.adjusted(8, 0, -8, 0), f"{count:,}"
    width = _width(number, "small")
    _write(painter, line.adjusted(line.width() - width, 0, 0, 0), number, "small", "MUTED")
    _write(painter, line.adjusted(0, 0, -width - _GAP, 0), name, "bold" if edge else "", "INK")


def paint_row(painter: QPainter, area: QRectF, entry: Entry, *, fill: str, edge: str) -> None:
    _paint_box(painter, area, fill, edge)
    painter.setPen(Qt.PenStyle.NoPen)
    if stripe := "DANGER" if entry.timing_tone == "DANGER" else "ACCENT" * entry.is_new:
        painter.setBrush(_colour(stripe))
        painter.drawRoundedRect(QRectF(area.left() + 6, area.top() + 9, 4, area.height() - 17), 2, 2)
    painter.setBrush(_colour("MUTED"))
    for step in (-5, 0, 5):
        painter.drawEllipse(QPointF(area.right() - MENU_WIDTH / 2 + step, area.center().y()), 1.4, 1.4)
    first = QRectF(area.left() + 18, area.top() + 8, area.width() - 18 - MENU_WIDTH, _LINE)
    _paint_title(painter, first, entry)
    _paint_details(painter, first.translated(0, _LINE + 2), entry)


def _paint_box(painter: QPainter, area: QRectF, fill: str, edge: str) -> None:
    painter.setPen(_colour(edge))
    painter.setBrush(_colour(fill))
    painter.drawRoundedRect(area.translated(0.5, 0.5), 7, 7)


def _paint_title(painter: QPainter, line: QRectF, entry: Entry) -> None:
    """The title gives way to the status and the labels, which are never cut."""
    status_left = line.right() - _pill_width(entry.status)
    _paint_pill(painter, status_left, line.top(), entry.status, entry.tone, is_solid=entry.is_new)
    room = status_left - line.left() - _GAP - sum(_pill_width(each) + _GAP for each in entry.labels)
    left = line.left() + _write(painter, QRectF(line.left(), line.top(), room, _LINE), entry.title, "bold", "INK")
    for label in entry.labels:
        _paint_pill(painter, left + _GAP, line.top(), label, "CAUTION")
        left += _pill_width(label) + _GAP


def _paint_details(painter: QPainter, line: QRectF, entry: Entry) -> None:
    style = "small" if entry.timing_tone == "MUTED" else "small bold"
    width = _width(entry.timing, style)
    _write(painter, line.adjusted(line.width() - width, 0, 0, 0), entry.timing, style, entry.timing_tone)
    _write(painter, line.adjusted(0, 0, -width - 2 * _GAP, 0), entry.details, "small", "MUTED")


def _paint_pill(painter: QPainter, left: float, top: float, text: str, tone: str, *, is_solid: bool = False) -> None:
    area, wash = QRectF(left, top, _pill_width(text), _LINE), _colour(tone)
    wash.setAlpha(255 if is_solid else 28)
    painter.setPen(Qt.PenStyle.NoPen)
    for layer in (_colour("PAPER"), wash):  # So that it looks the same on the selected row.
        painter.setBrush(layer)
        painter.drawRoundedRect(area, _LINE / 2, _LINE / 2)
    _write(painter, area.adjusted(_PILL_PADDING, 0, 0, 0), text, "small bold", "PAPER" if is_solid else tone)


def _write(painter: QPainter, area: QRectF, text: str, style: str, tone: str) -> float:
    """Gives the width that it took."""
    shown = QFontMetricsF(card_font(style)).elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.setFont(card_font(style))
    painter.setPen(_colour(tone))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    return _width(shown, style)


def _width(text: str, style: str) -> float:
    return round(QFontMetricsF(card_font(style)).horizontalAdvance(text)) + 2


def _pill_width(text: str) -> float:
    return _width(text, "small bold") + 2 * _PILL_PADDING - 2


def _colour(tone: str) -> QColor:
    return QColor(getattr(palette, tone))
