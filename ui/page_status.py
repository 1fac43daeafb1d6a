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
        self._layout = self._problem = self._printing = self._dismissed = ""
        self._can_retry = False
        self.exports = 0
        self.label = Label()
        self.retry, self.cancel = button("Try again", retry, small=True), button("Stop printing", cancel, small=True)
        self.dismiss = button("OK", self._dismiss, small=True)
        self._bar = named(QProgressBar(minimum=0, maximum=0, textVisible=False), "Progress")
        controls = row(self.label, self.retry, self.dismiss, self.cancel)
        controls.setStretch(0, 1)
        self.setLayout(column(controls, self._bar, margins=(14, 8), spacing=6))
        over.installEventFilter(self)
        self.hide()

    def show_layout(self, text: str) -> None:
        self._layout, self._problem = text, ""
        self._refresh()

    def show_failure(self, reason: str) -> None:
        self._layout, self._problem, self._can_retry = "", reason, True
        self._refresh()

    def show_warning(self, text: str) -> None:
        """One that the reader has put away does not come back after every edit."""
        self._layout, self._problem, self._can_retry = "", "" if text == self._dismissed else text, False
        self._refresh()

    def _dismiss(self) -> None:
        self._dismissed = self._problem
        self.show_warning("")

    def show_printing(self, text: str) -> None:
        self._printing = text
        self._refresh()

    def count_exports(self, step: int) -> None:
        self.exports += step
        self._refresh()

    def reset(self) -> None:
        self._dismissed = ""
        self.show_layout("")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _refresh(self) -> None:
        work = self._printing or ("Saving the PDF…" if self.exports else self._layout)
        failed = bool(self._problem) and not work
        self.label.setText(work or self._problem)
        self.label.setWordWrap(failed)
        set_role(self, "caution" if failed else "card")
        self.retry.setVisible(failed and self._can_retry)
        self.dismiss.setVisible(failed and not self._can_retry)
        self.cancel.setVisible(bool(self._printing))
        self._bar.setVisible(bool(work))
        self.setVisible(bool(work or failed))
        self._place()

    def _place(self) -> None:
        wraps = self.label.wordWrap()
        width = min(_WIDEST if wraps else self.sizeHint().width(), self._over.width() - 2 * _MARGIN)
        height = self.heightForWidth(width) if wraps else self.sizeHint().height()
        self.setGeometry((self._over.width() - width) // 2, _MARGIN, width, height)
