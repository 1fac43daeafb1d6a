"""What the dialogs share."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QLineEdit, QWidget

from native.formats import FILE_PATTERNS
from studio.review.state import ReviewState
from studio.wording import shortened
from ui.widgets import STRETCH, Item, Label, button, column, named, row


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(580)
        self.error = Label(role="error", wrap=True)
        self.error.hide()

    def lay_out(self, *items: Item, confirm: str, role: str = "primary", can_cancel: bool = True) -> None:
        self.confirm = button(confirm, self.confirmed, role)
        buttons = [button("Cancel", self.reject)] if can_cancel else []
        heading = Label(self.windowTitle(), "title", wrap=True)
        self.setLayout(
            column(heading, *items, self.error, row(STRETCH, *buttons, self.confirm), margins=(24, 20), spacing=12)
        )
        self.confirm.setDefault(True)

    def confirmed(self) -> None:
        self.accept()

    def complain(self, message: str) -> None:
        self.error.setText(message)
        self.error.show()
        self.fit()

    def fit(self) -> None:
        """To the height that its wrapped text needs, once the layout has caught up."""
        QTimer.singleShot(0, self, lambda: self.resize(self.width(), max(self.heightForWidth(self.width()), 100)))


class PathField(QWidget):
    """A path that can be typed or browsed for."""

    def __init__(self, name: str, path: str, mode: QFileDialog.FileMode, placeholder: str = "") -> None:
        super().__init__()
        self.edit = named(QLineEdit(path, placeholderText=placeholder), name)
        choose = button(
            "Browse…", lambda: browse(self, name, mode, lambda path: self.edit.setText(str(path)), self.edit.text())
        )
        self.setLayout(column(Label(name), row(self.edit, choose), spacing=4))

    @property
    def path(self) -> Path | None:
        text = self.edit.text().strip().strip('"')  # Windows' "Copy as path" adds the quotes.
        return Path(os.path.expanduser(text)) if text else None  # noqa: PTH111 (pathlib's raises for "~$name")


def version_choice(state: ReviewState, name: str) -> QComboBox:
    """Its data is a version's number. It starts on the last one that left the studio, or else the first."""
    choice = named(QComboBox(), name)
    for version in reversed(state.versions):
        choice.addItem(f"Version {version.number}: {shortened(version.summary, 64)}", version.number)
    sent = [each.version.number for each in state.decisions if each.decided.delivery]
    choice.setCurrentIndex(choice.findData(sent[-1] if sent else 1))
    return choice


def browse(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    then: Callable[[Path], object],
    start: str = "",
    kinds: str = "",
    suffix: str = "",
) -> None:
    dialog = QFileDialog(parent.window(), title, start, kinds)
    dialog.setFileMode(mode)
    dialog.setDefaultSuffix(suffix)
    if mode == QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    dialog.open()


def choose_document(parent: QWidget, title: str, then: Callable[[Path], object], start: str = "") -> None:
    kinds = f"Word documents ({' '.join(FILE_PATTERNS)});;All files (*)"
    browse(parent, title, QFileDialog.FileMode.ExistingFile, then, start, kinds)
