"""A scroll bar that shows where the changes, comments and found words are."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar

from surfaces import palette

STEPS = 160
# By kind: its colour's name, and which third of the bar's width it takes, so that colour is not the only sign.
_LANES = {"changes": ("DANGER", 0), "comments": ("CAUTION", 1), "found": ("SUCCESS", 2)}


class MarkedBar(QScrollBar):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._ticks: Mapping[str, Sequence[int]] = {}
        self._drawn: tuple[object, list[tuple[QColor, list[QRectF]]]] = None, []
        self.setSingleStep(32)
        self.setProperty("role", "marked")

    def mark(self, ticks: Mapping[str, Sequence[int]]) -> None:
        """By kind, which of the bar's steps have any."""
        self._ticks, self._drawn = ticks, (None, [])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._drawn[0] != (setting := (self.size(), palette.is_dark)):
            self._drawn = setting, [self._lane(kind, ticks) for kind, ticks in self._ticks.items()]
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, areas in self._drawn[1]:
                painter.setBrush(colour)
                painter.drawRects(areas)

    def _lane(self, kind: str, ticks: Sequence[int]) -> tuple[QColor, list[QRectF]]:
        (name, third), step, width = _LANES[kind], self.height() / STEPS, (self.width() - 2) / len(_LANES)
        return QColor(getattr(palette, name)), [
            QRectF(1 + third * width, round(tick * step), width, 2) for tick in ticks
        ]
