"""A scroll bar that shows where the changes, comments and found words are."""

from collections.abc import Sequence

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
        self.ticks: dict[str, Sequence[int]] = {}  # By kind, which of the bar's steps have any.
        self.setSingleStep(32)
        self.setProperty("role", "marked")

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        step, lane = self.height() / STEPS, (self.width() - 2) / len(_LANES)
        with QPainter(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            for kind, ticks in self.ticks.items():
                name, third = _LANES[kind]
                painter.setBrush(QColor(getattr(palette, name)))
                painter.drawRects([QRectF(1 + third * lane, round(tick * step), lane, 2) for tick in ticks])
