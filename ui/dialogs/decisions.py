"""The sheet shown before each decision."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from native.roundtrip.trips import Trips
from studio.gate import decisions
from studio.gate.delivery import check_destination
from studio.gate.outputs import MODE_NAMES, OutputChoice
from studio.gate.preflight import Prepared, prepare
from studio.records.packages import RejectionNote, RejectionReason
from studio.review.review import Review
from studio.review.state import ReviewState
from studio.wording import counted
from ui.context import Context
from ui.dialogs.base import Dialog, PathField, version_choice
from ui.widgets import STRETCH, Item, Label, button, column, frame, named, replace_contents, row, tell, text_box

_REASONS: dict[RejectionReason | None, str] = {
    None: "No reason given",
    "wrong_direction": "It goes in the wrong direction",
    "unusable": "It is unusable",
    "bad_sources": "Its sources are bad",
    "needs_full_redo": "It needs to be done again from the start",
    "other": "Another reason",
}


def documents_folder() -> Path:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    return folder if folder.is_dir() else Path.home()


def suggested_copy(state: ReviewState) -> Path:
    """Beside the original, under a name that is free."""
    original = Path(state.opened.source_path)
    folder = original.parent if state.opened.source_path and os.access(original.parent, os.W_OK) else documents_folder()
    suffix = Path(state.opened.file_name).suffix or ".docx"
    names = (f"{state.title} (approved{f' {number}' if number > 1 else ''}){suffix}" for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


class DecisionDialog(Dialog):
    def __init__(self, context: Context, prepared: Prepared, title: str) -> None:
        super().__init__(context.view, title)
        self.context, self.prepared, self._sheet_ref = context, prepared, context.state.sheet_ref
        self.summary = QWidget()
        self.summary.setLayout(column())
        self.name = named(QLineEdit(context.bench.settings.name, maxLength=120), "Your name")
        self.show_sheet(prepared)

    def show_sheet(self, prepared: Prepared) -> None:
        self.prepared, self._sheet_ref = prepared, self.context.state.sheet_ref
        sheet = prepared.sheet
        subject = f"{self.context.state.opened.file_name} · version {sheet.version_number}"
        lines: list[Item] = [Label(f"{subject} · fingerprint {sheet.file_hash[:16]}", "muted", wrap=True)]
        for line in sheet.lines:
            sign, text = Label("⚠" if line.tone == "warning" else "✓", line.tone), Label(line.text, wrap=True)
            sign.setFixedWidth(16)
            for label in (sign, text):
                label.setAlignment(Qt.AlignmentFlag.AlignTop)
            lines.append(row(sign, text))
        replace_contents(self.summary, [frame("", column(*lines))])

    def signature(self) -> Item:
        return row(Label("Recorded in the name of"), self.name)

    def decide(self, decision: Callable[[Review], None]) -> None:
        sheet, name = self.prepared.sheet, self.name.text().strip()

        def operation(review: Review, trips: Trips) -> None:
            # A save that landed while the sheet was up makes the sheet stale, and the gate then refuses.
            trips.check(thorough=True)
            if not {line.text for line in sheet.lines}.issuperset(trips.warnings()):
                prepare(review, sheet.action, trips.warnings())
            decision(review)

        if not name:
            self.complain("Enter your name. A decision has to say who made it.")
            return
        if name != self.context.bench.settings.name:
            self.context.bench.save_settings(name=name)
        self.setEnabled(False)
        self.context.bench.run_with_trips(operation, lambda _: self.accept(), self._refused)

    def reject(self) -> None:
        if self.isEnabled():
            super().reject()

    def _refused(self, message: str) -> None:
        self.setEnabled(True)
        if self.context.is_open() and self.context.state.sheet_ref == self._sheet_ref:
            self.complain(message)
        else:
            self.reject()
            tell(self.context.view, message)


class ApproveDialog(DecisionDialog):
    def __init__(self, context: Context, prepared: Prepared) -> None:
        super().__init__(context, prepared, "Approve this document?")
        path = str(suggested_copy(context.state))
        self.destination = PathField("Save the approved file as", path, QFileDialog.FileMode.AnyFile)
        self.mode, self.against = named(QComboBox(), "Form"), version_choice(context.state, "Version to compare with")
        self.mode.addItems(list(MODE_NAMES.values()))
        self.keep_comments = QCheckBox("Keep comments")
        for signal in (self.mode.activated, self.against.activated, self.keep_comments.clicked):
            signal.connect(self._change_form)
        form = column(row(Label("Send it as"), self.mode, self.keep_comments, STRETCH), self.against)
        self.lay_out(form, self.summary, self.destination, self.signature(), confirm="")
        self._show_form()

    def _show_form(self) -> None:
        sheet = self.prepared.sheet
        self.mode.setCurrentIndex(list(MODE_NAMES).index(sheet.choice.mode))
        self.against.setVisible(sheet.choice.mode == "redline")
        self.keep_comments.setChecked(sheet.choice.keep_comments)
        has_option = sheet.choice.mode in ("with_track_changes", "redline")
        self.keep_comments.setVisible(has_option and bool(self.context.snapshot.content.threads))
        doubtful = "Approve anyway" if sheet.preflight.requires_user_confirmation else "Approve"
        accepting = f"Accept {counted(sheet.accepts_pending, 'change')} and approve"
        self.confirm.setText(accepting if sheet.accepts_pending else doubtful)
        self.setEnabled(True)
        self.fit()

    def _change_form(self) -> None:
        mode = list(MODE_NAMES)[self.mode.currentIndex()]
        choice = OutputChoice(
            mode=mode, keep_comments=self.keep_comments.isChecked(), against=self.against.currentData()
        )

        def show(prepared: Prepared) -> None:
            self.error.hide()
            self.show_sheet(prepared)
            self._show_form()

        def refused(message: str) -> None:
            self._show_form()
            self.complain(message)

        self.setEnabled(False)
        self.context.bench.run_with_trips(
            lambda review, trips: prepare(review, "approve_continue", trips.warnings(), choice), show, refused
        )

    def confirmed(self) -> None:
        if (path := self.destination.path) is None or not path.is_absolute() or path.is_dir():
            self.complain("Choose a folder and a name for the approved file.")
            return
        suffix = Path(self.context.state.opened.file_name).suffix or ".docx"
        destination = path if path.suffix.lower() == suffix.lower() else path.with_name(path.name + suffix)

        def approve() -> None:
            self.decide(lambda review: decisions.approve(review, self.prepared, destination))

        def ask(_: None) -> None:
            if os.path.lexists(destination):
                tell(self, f"“{destination.name}” already exists. Replace it?", "Replace", approve)
            else:
                approve()

        if not self.context.bench.busy:
            self.context.bench.run(lambda review: check_destination(review, destination), ask, self.complain)


class SendDialog(DecisionDialog):
    def __init__(self, context: Context, prepared: Prepared) -> None:
        super().__init__(context, prepared, "Send to the Revisor")
        self.instruction = text_box("Instruction", 80, "What should the Revisor do?")
        self.notes = named(QListWidget(), "Private notes to include")
        self.notes.setWordWrap(True)
        notes = context.snapshot.notes
        for note in notes:
            if not note.reply_to and not note.resolved:
                words = " ↳ ".join(each.body for each in notes if note.comment_id in (each.comment_id, each.reply_to))
                item = QListWidgetItem(
                    " · ".join(filter(None, [note.anchor.place if note.anchor else "", words])), self.notes
                )
                item.setData(Qt.ItemDataRole.UserRole, note.comment_id)
                item.setCheckState(Qt.CheckState.Unchecked)
        self.notes.setFixedHeight(min(40 + 34 * self.notes.count(), 170))
        choosing = row(
            Label("Private notes go only if you tick them"), STRETCH, button("Tick all", self.tick_all, "link")
        )
        folder = context.bench.settings.handoff_folder or str(documents_folder())
        self.folder = PathField("Hand-off folder", folder, QFileDialog.FileMode.Directory)
        self.lay_out(
            self.summary,
            self.instruction,
            *([column(choosing, self.notes, spacing=2)] if self.notes.count() else []),
            self.folder,
            self.signature(),
            confirm="Send to Revisor",
        )

    def tick_all(self) -> None:
        for at in range(self.notes.count()):
            self.notes.item(at).setCheckState(Qt.CheckState.Checked)

    def confirmed(self) -> None:
        if (folder := self.folder.path) is None or not folder.is_absolute():
            self.complain("Choose the folder that the Revisor collects from.")
            return
        items = [self.notes.item(at) for at in range(self.notes.count())]
        ticked = {each.data(Qt.ItemDataRole.UserRole) for each in items if each.checkState() == Qt.CheckState.Checked}
        instruction = self.instruction.toPlainText()
        self.decide(lambda review: decisions.send_to_revisor(review, self.prepared, folder, instruction, ticked))

    def accept(self) -> None:
        self.context.bench.save_settings(handoff_folder=str(self.folder.path))
        super().accept()


class RejectDialog(DecisionDialog):
    def __init__(self, context: Context, prepared: Prepared) -> None:
        super().__init__(context, prepared, "Reject this document?")
        self.reason = named(QComboBox(), "Reason")
        self.reason.addItems(list(_REASONS.values()))
        self.words = text_box("Note", 70, "A note for the record, if you wish")
        effect = Label("This records that the draft is not to be used. Nothing is sent for repair.", wrap=True)
        self.lay_out(self.summary, effect, self.reason, self.words, self.signature(), confirm="Reject", role="danger")

    def confirmed(self) -> None:
        code, words = list(_REASONS)[self.reason.currentIndex()], self.words.toPlainText().strip()
        note = RejectionNote(reason_code=code, free_text=words or None) if code or words else None
        self.decide(lambda review: decisions.reject(review, self.prepared, note))
