"""The look of the window's own widgets, light or dark."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication

import resources
from studio import system
from studio.settings import Theme
from surfaces import palette
from surfaces.strips import StripView
from ui.icons import set_icon

_Role = QPalette.ColorRole
_ROLES = {
    "PAPER": (_Role.Window, _Role.Base, _Role.Button, _Role.HighlightedText, _Role.ToolTipBase),
    "INK": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "MUTED": (_Role.PlaceholderText,),
    "ACCENT": (_Role.Highlight,),
}
_SCHEMES = {"system": Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


def set_up(application: QApplication) -> None:
    application.setStyle("Fusion")
    font = application.font()
    if system.PLATFORM == "linux":  # Its usual default, DejaVu Sans, is too wide for the panels.
        font.setFamilies(["Inter", "Noto Sans", "Liberation Sans", font.family()])
    font.setPixelSize(13)
    application.setFont(font)
    application.setWindowIcon(QIcon(str(resources.FOLDER / "icon.svg")))
    application.styleHints().colorSchemeChanged.connect(lambda: _paint(application))


def apply_theme(theme: Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setProperty("theme", theme)
    application.styleHints().setColorScheme(_SCHEMES[theme])
    _paint(application)


def _paint(application: QApplication) -> None:
    theme = application.property("theme")
    dark = theme == "dark" or (theme == "system" and application.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    if application.styleSheet() and dark == palette.is_dark:
        return
    palette.use(dark=dark)
    colours = QPalette(QColor(palette.PAPER), QColor(palette.PAPER))
    for name, roles in _ROLES.items():
        for role in roles:
            colours.setColor(role, QColor(getattr(palette, name)))
    for role in _ROLES["INK"]:
        colours.setColor(QPalette.ColorGroup.Disabled, role, QColor(palette.FAINT))
    application.setPalette(colours)
    sheet = Template((resources.FOLDER / "theme.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(vars(palette), FOLDER=resources.FOLDER.as_posix()))
    for widget in application.allWidgets():
        if isinstance(widget, StripView):
            widget.restyle()
        elif isinstance(widget, QAbstractButton) and widget.property("drawing"):
            set_icon(widget, widget.property("drawing"))
