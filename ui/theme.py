"""The look of the window's own widgets."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources
from studio import system
from surfaces import palette

_ROLES = {
    QPalette.ColorRole.Window: palette.PAPER,
    QPalette.ColorRole.Base: palette.PAPER,
    QPalette.ColorRole.Button: palette.PAPER,
    QPalette.ColorRole.WindowText: palette.INK,
    QPalette.ColorRole.Text: palette.INK,
    QPalette.ColorRole.ButtonText: palette.INK,
    QPalette.ColorRole.PlaceholderText: palette.MUTED,
    QPalette.ColorRole.Highlight: palette.ACCENT,
    QPalette.ColorRole.HighlightedText: palette.PAPER,
}


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    application.styleHints().setColorScheme(Qt.ColorScheme.Light)
    colours = application.palette()
    for role, colour in _ROLES.items():
        colours.setColor(role, QColor(colour))
    colours.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text, QColor(palette.MUTED))
    application.setPalette(colours)
    font = application.font()
    if system.PLATFORM == "linux":  # Its usual default, DejaVu Sans, is too wide for the panels.
        font.setFamilies(["Inter", "Noto Sans", "Liberation Sans", font.family()])
    font.setPixelSize(13)
    application.setFont(font)
    sheet = Template((resources.FOLDER / "theme.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(vars(palette), FOLDER=resources.FOLDER.as_posix()))
    application.setWindowIcon(QIcon(str(resources.FOLDER / "icon.svg")))
