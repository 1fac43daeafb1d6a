"""Where a note or a comment is written. It always says which, and starts on private."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QWidget

from studio.review.review import Review
from surfaces.strips import StripView
from ui.widgets import STRETCH, Label, button, column, key_name, row, set_role, set_tip, shortcut, tell, text_box
from ui.workbench import Workbench

Writer = Callable[[Review, str], None]


@dataclass(frozen=True)
class Draft:
    """What is being written, and how to store it as a private note or as a comment, where each is allowed."""

    about: str
    as_note: Writer | None
    as_comment: Writer | None
    text: str = ""
    verb: str = "Add"


class Composer(QFrame):
    opened = Signal()
    closed = Signal(bool)  # Whether anything was stored.

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._draft: Draft | None = None
        self._came_from: QWidget | None = None
        self.private = button("Private note", self._describe, small=True)
        self.shared = button("Comment", self._describe, small=True)
        kinds = QButtonGroup(self)
        for kind in (self.private, self.shared):
            kind.setCheckable(True)
            kinds.addButton(kind)
        self._about, self._audience = Label(role="muted", wrap=True), Label(role="muted", wrap=True)
        self.text = text_box("Text of the note or comment", 88)
        self.text.textChanged.connect(self._describe)
        self.submit = button("Add", self._submit, "primary", small=True)
        set_tip(self.submit, key_name("Ctrl+Return"))
        switch = "Ctrl+Shift+M"
        for kind in (self.private, self.shared):
            set_tip(kind, f"{key_name(switch)} switches")
        for keys, action in (
            ("Ctrl+Return", self.submit.click),
            ("Ctrl+Enter", self.submit.click),
            (switch, self._switch),
        ):
            shortcut(keys, self, action)
        ending = row(STRETCH, button("Cancel", self.discard, small=True), self.submit)
        choice = row(self.private, self.shared, STRETCH, spacing=4)
        self.setLayout(column(choice, self._about, self.text, self._audience, ending, margins=(12, 12), spacing=6))
        self.hide()

    @property
    def has_unsaved_text(self) -> bool:
        return self._draft is not None and self.text.toPlainText().strip() not in ("", self._draft.text)

    def begin(self, draft: Draft) -> None:
        """Words already typed are kept, so that choosing other text for them loses nothing."""
        if not self.has_unsaved_text:
            self.text.setPlainText(draft.text)
        if self.isHidden():
            focused = self.window().focusWidget()
            self._came_from = focused if isinstance(focused, StripView) else None
        self._draft = draft
        self.private.setEnabled(draft.as_note is not None)
        self.shared.setEnabled(draft.as_comment is not None)
        (self.private if draft.as_note else self.shared).setChecked(True)
        self._about.setText(draft.about)
        self._describe()
        self.show()
        self.opened.emit()
        self.text.setFocus()
        self.text.moveCursor(self.text.textCursor().MoveOperation.End)

    def discard(self, *, stored: bool = False) -> None:
        self._draft = None
        self.text.clear()
        came_from, self._came_from = self._came_from, None
        self.hide()
        self.closed.emit(stored)
        if came_from and came_from.isVisible():
            came_from.setFocus()

    def _switch(self) -> None:
        (self.shared if self.private.isChecked() else self.private).click()

    def cancel(self) -> None:
        if self.has_unsaved_text:
            tell(self, "Discard what you have written?", "Discard", self.discard)
        else:
            self.discard()

    def _describe(self) -> None:
        private = self.private.isChecked()
        set_role(self, "private" if private else "shared")
        self._audience.setText(
            "Stays on this computer. It is never put in the document."
            if private
            else "Goes into the document. Anyone who receives the file can read it."
        )
        self.submit.setText(f"{self._draft.verb if self._draft else ''} {'private note' if private else 'comment'}")
        self.submit.setEnabled(bool(self.text.toPlainText().strip()))

    def _submit(self) -> None:
        draft = self._draft
        write = None if draft is None else draft.as_note if self.private.isChecked() else draft.as_comment
        if write is None:
            return
        text = self.text.toPlainText()
        self.submit.setEnabled(False)

        def refused(message: str) -> None:
            self._describe()
            tell(self, message)

        self._bench.run(lambda review: write(review, text), lambda _: self.discard(stored=True), refused)
