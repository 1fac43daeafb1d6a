"""Confirming an instruction as a criterion."""

from PySide6.QtWidgets import QCheckBox

from studio.records.notes import ReviewComment
from studio.review.instructions import make_criterion
from studio.wording import quoted
from ui.context import Context
from ui.deciding.fields import Reason
from ui.dialogs.base import Dialog
from ui.widgets import Label, column, text_box

_REASONS = ("The client requires it", "It is our policy", "Drafts keep missing it")


class CriterionDialog(Dialog):
    def __init__(self, context: Context, note: ReviewComment) -> None:
        super().__init__(context.view, "Test drafts against this?")
        self._context, self._note = context, note
        self.condition, self.required = text_box("To pass", 70), QCheckBox("A draft that misses it fails")
        self.condition.setPlainText(note.body)
        self.required.setChecked(True)
        self.reason = Reason("Why should drafts be tested against it?", _REASONS)
        effect = Label(
            f"{quoted(note.body, 200)} becomes a criterion, and goes to an evaluator with each recheck.", wrap=True
        )
        self.lay_out(
            effect,
            column(Label("To pass, a draft must…"), self.condition, spacing=4),
            self.required,
            self.reason,
            confirm="Make it a criterion",
        )

    def confirmed(self) -> None:
        condition, reason, required = self.condition.toPlainText(), self.reason.text, self.required.isChecked()
        self._context.bench.run(
            lambda review: make_criterion(review, self._note.comment_id, condition, reason, required=required),
            self.while_open(lambda _: self.accept()),
            self.while_open(self.complain),
        )
