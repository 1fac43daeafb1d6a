"""The last picture painted, so that a keystroke or a scroll paints only what is new in it."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter, QPixmap

Scene = dict[Hashable, tuple[float, float]]  # By all that decides how a thing looks: its top and bottom, in pixels.
_SPILL = 6  # Pixels by which letters and borders may reach beyond their place.


class Backing:
    def __init__(self) -> None:
        self._pixmap = QPixmap()
        self.changed: list[QRect] = []  # Since the picture before.
        self._scene: Scene = {}
        self._setting: Hashable = None

    def picture(
        self, size: QSize, ratio: float, setting: Hashable, scene: Scene, paint: Callable[[QPainter, QRect], None]
    ) -> QPixmap:
        """`setting` is whatever affects everything. `paint` is given each band that has to be painted again."""
        height, setting = size.height(), (size.width(), size.height(), ratio, setting)
        shift = next((scene[key][0] - self._scene[key][0] for key in scene if key in self._scene), 0.5)
        shift = round(shift) if abs(shift - round(shift)) < 0.001 else shift
        if setting != self._setting:
            self._pixmap = QPixmap(size * ratio)
            self._pixmap.setDevicePixelRatio(ratio)
        if setting != self._setting or shift % 1 or shift * ratio % 1:
            stale = [(0.0, float(height))]
        else:
            self._pixmap.scroll(0, round(shift * ratio), self._pixmap.rect())
            stale = [(0, shift) if shift > 0 else (height + shift, height)] if shift else []
            before = {
                (key, round(top + shift, 2), round(bottom + shift, 2)) for key, (top, bottom) in self._scene.items()
            }
            after = {(key, round(top, 2), round(bottom, 2)) for key, (top, bottom) in scene.items()}
            stale += [(top, bottom) for _, top, bottom in before ^ after]
        self._scene, self._setting = scene, setting
        bands: list[list[int]] = []
        for top, bottom in sorted(stale):
            low, high = max(0, round(top) - _SPILL), min(height, round(bottom) + _SPILL)
            if bands and low <= bands[-1][1]:
                bands[-1][1] = max(bands[-1][1], high)
            elif low < high:
                bands.append([low, high])
        self.changed = [QRect(0, low, size.width(), high - low) for low, high in bands]
        for band in self.changed:
            with QPainter(self._pixmap) as painter:
                painter.setClipRect(band)
                paint(painter, band)
        if shift:
            self.changed = [QRect(0, 0, size.width(), height)]
        return self._pixmap
