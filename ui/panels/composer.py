"""Where a note, an instruction or a comment is written. It always says which, and starts on private."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QWidget

from studio.records.notes import Directions, InstructionScope, Intent, Priority
from studio.review.instructions import suggested_intent
from studio.review.review import Review
from surfaces.strips import StripView
from ui.widgets import (
    STRETCH,
    Label,
    button,
    choice_of,
    column,
    frame,
    key_name,
    row,
    set_role,
    set_tip,
    shortcut,
    tell,
    text_box,
)
from ui.workbench import Workbench

INTENT_NAMES: dict[Intent, str] = {
    "revise": "Revise",
    "research": "Research",
    "source_check": "Check sources",
    "format": "Format",
    "preserve": "Leave as it is",
    "evaluate": "Evaluate",
    "replan": "Plan again",
    "discuss": "Discuss",
    "reject": "Reject",
    "other": "Other",
}
SCOPE_NAMES: dict[InstructionScope, str] = {
    "selected_anchor": "For these words",
    "selected_findings": "For this finding",
    "selected_comments": "For this comment",
    "whole_artifact": "For the whole document",
    "final_output": "For the final version",
    "task_graph": "For the plan of work",
}
_PRIORITIES: dict[Priority, str] = {"normal": "Normal priority", "high": "High priority", "low": "Low priority"}
_ALWAYS: tuple[InstructionScope, ...] = ("whole_artifact", "final_output", "task_graph")
_AUDIENCES = {
    "private note": "Stays on this computer. It is never put in the document.",
    "instruction": "Offered for sending to the Revisor or another module. It is never put in the document.",
    "comment": "Goes into the document. Anyone who receives the file can read it.",
}


@dataclass(frozen=True)
class Draft:
    """What is being written, and how to store it as a private note or as a comment, where each is allowed."""

    about: str
    as_note: Callable[[Review, str, Directions | None], None] | None
    as_comment: Callable[[Review, str], None] | None
    text: str = ""
    verb: str = "Add"
    scope: InstructionScope | None = None  # The narrowest, if the note can be an instruction.
    directions: Directions | None = None  # If it is one already.


class Composer(QFrame):
    opened = Signal()
    closed = Signal(bool)  # Whether anything was stored.

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._draft: Draft | None = None
        self._came_from: QWidget | None = None
        self._is_intent_chosen = False
        self._kinds = {name: button(name.capitalize(), self._describe, small=True) for name in _AUDIENCES}
        self.private, self.instruction, self.shared = self._kinds.values()
        group, switch = QButtonGroup(self), "Ctrl+Shift+M"
        for kind in self._kinds.values():
            kind.setCheckable(True)
            group.addButton(kind)
            set_tip(kind, f"{key_name(switch)} switches")
        self._about, self._audience = Label(role="muted", wrap=True), Label(role="muted", wrap=True)
        self.text = text_box("Text of the note or comment", 88)
        self.text.textChanged.connect(self._describe)
        self.intent, self.priority = choice_of("What it asks for", INTENT_NAMES), choice_of("Priority", _PRIORITIES)
        self.scope = choice_of("What it covers", {})
        self.intent.activated.connect(lambda: setattr(self, "_is_intent_chosen", True))
        self._directions = frame("", column(row(self.intent, self.priority, spacing=4), self.scope, spacing=4))
        self.submit = button("Add", self._submit, "primary", small=True)
        set_tip(self.submit, key_name("Ctrl+Return"))
        for keys, action in (
            ("Ctrl+Return", self.submit.click),
            ("Ctrl+Enter", self.submit.click),
            (switch, self._switch),
        ):
            shortcut(keys, self, action)
        ending = row(STRETCH, button("Cancel", self.discard, small=True), self.submit)
        choice = row(*self._kinds.values(), STRETCH, spacing=4)
        parts = choice, self._about, self.text, self._directions, self._audience, ending
        self.setLayout(column(*parts, margins=(12, 12), spacing=6))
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
        for kind, is_allowed in zip(
            self._kinds.values(), (draft.as_note, draft.as_note and draft.scope, draft.as_comment), strict=True
        ):
            kind.setEnabled(bool(is_allowed))
        (self.instruction if draft.directions else self.private if draft.as_note else self.shared).setChecked(True)
        self._offer_directions(draft)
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

    def cancel(self) -> None:
        if self.has_unsaved_text:
            tell(self, "Discard what you have written?", "Discard", self.discard)
        else:
            self.discard()

    def _switch(self) -> None:
        order = [each for each in (self.private, self.shared, self.instruction) if each.isEnabled()]
        order[(next(at for at, each in enumerate(order) if each.isChecked()) + 1) % len(order)].click()

    def _offer_directions(self, draft: Draft) -> None:
        self.scope.clear()
        for scope in dict.fromkeys((draft.scope or "whole_artifact", *_ALWAYS)):
            self.scope.addItem(SCOPE_NAMES[scope], scope)
        given, self._is_intent_chosen = draft.directions, draft.directions is not None
        for choice, chosen in ((self.scope, "scope"), (self.intent, "intent"), (self.priority, "priority")):
            choice.setCurrentIndex(max(0, choice.findData(getattr(given, chosen, None))))

    def _describe(self) -> None:
        name = next((name for name, kind in self._kinds.items() if kind.isChecked()), "private note")
        set_role(self, "shared" if name == "comment" else "private")
        self._audience.setText(_AUDIENCES[name])
        self._directions.setVisible(name == "instruction")
        if name == "instruction" and not self._is_intent_chosen:
            self.intent.setCurrentIndex(self.intent.findData(suggested_intent(self.text.toPlainText())))
        self.submit.setText(f"{self._draft.verb if self._draft else ''} {name}")
        self.submit.setEnabled(bool(self.text.toPlainText().strip()))

    def _submit(self) -> None:
        draft, text, is_shared = self._draft, self.text.toPlainText(), self.shared.isChecked()
        if draft is None:
            return
        directions = None
        if self.instruction.isChecked():
            directions = Directions(
                scope=self.scope.currentData(), intent=self.intent.currentData(), priority=self.priority.currentData()
            )
        self.submit.setEnabled(False)

        def write(review: Review) -> None:
            if is_shared and draft.as_comment:
                draft.as_comment(review, text)
            elif draft.as_note:
                draft.as_note(review, text, directions)

        def refused(message: str) -> None:
            self._describe()
            tell(self, message)

        self._bench.run(write, lambda _: self.discard(stored=True), refused)
