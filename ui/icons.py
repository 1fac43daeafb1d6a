"""Line icons in the theme's ink, sharp at any scale."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton

import resources
from surfaces import palette

_SIZE = 16


def set_icon(target: QAbstractButton, name: str) -> None:
    drawing, icon = (resources.FOLDER / "icons" / f"{name}.svg").read_text("utf-8"), QIcon()
    for mode, colour in ((QIcon.Mode.Normal, palette.INK), (QIcon.Mode.Disabled, palette.FAINT)):
        renderer = QSvgRenderer(drawing.replace("currentColor", colour).encode())
        for ratio in {1.0, 2.0, target.devicePixelRatioF()}:
            pixmap = QPixmap(QSize(_SIZE, _SIZE) * ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            pixmap.setDevicePixelRatio(ratio)
            icon.addPixmap(pixmap, mode)
    target.setIcon(icon)
    target.setProperty("drawing", name)
