"""A card over the pages that says what is being done with them, or what went wrong."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from ui.widgets import Label, button, column, named, row, set_role

_WIDEST = 460
_MARGIN = 14


class PageStatus(QFrame):
    """It floats, so that the pages do not jump when it comes and goes."""

    def __init__(self, over: QWidget, retry: Callable[[], object], cancel: Callable[[], object]) -> None:
        super().__init__(over)
        self._over = over
        self._layout = self._failure = self._printing = ""
        self._exports = 0
        self.label = Label()
        self.retry, self.cancel = button("Try again", retry, small=True), button("Stop printing", cancel, small=True)
        self._bar = named(QProgressBar(minimum=0, maximum=0, textVisible=False), "Progress")
        self.setLayout(column(row(self.label, self.retry, self.cancel), self._bar, margins=(14, 8), spacing=6))
        over.installEventFilter(self)
        self.hide()

    def show_layout(self, text: str) -> None:
        self._layout, self._failure = text, ""
        self._refresh()

    def show_failure(self, reason: str) -> None:
        self._layout, self._failure = "", reason
        self._refresh()

    def show_printing(self, text: str) -> None:
        self._printing = text
        self._refresh()

    def count_exports(self, step: int) -> None:
        self._exports += step
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _refresh(self) -> None:
        work = self._printing or ("Saving the PDF…" if self._exports else self._layout)
        failed = bool(self._failure) and not work
        self.label.setText(work or self._failure)
        self.label.setWordWrap(failed)
        set_role(self, "caution" if failed else "card")
        self.retry.setVisible(failed)
        self.cancel.setVisible(bool(self._printing))
        self._bar.setVisible(bool(work))
        self.setVisible(bool(work or failed))
        self._place()

    def _place(self) -> None:
        wraps = self.label.wordWrap()
        width = min(_WIDEST if wraps else self.sizeHint().width(), self._over.width() - 2 * _MARGIN)
        height = self.heightForWidth(width) if wraps else self.sizeHint().height()
        self.setGeometry((self._over.width() - width) // 2, _MARGIN, width, height)
