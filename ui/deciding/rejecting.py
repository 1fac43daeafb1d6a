"""The sheet for rejecting."""

from studio.gate.plan import Plan, is_allowed
from studio.records.packages import RejectionNote, RejectionReason
from studio.records.ports import COMMENTS, ReviewTerminalAction
from ui.context import Context
from ui.deciding.base import SheetDialog
from ui.deciding.fields import DestinationChoice
from ui.widgets import Label, choice_of, column, frame, row, text_box

_REASONS: dict[RejectionReason | None, str] = {
    None: "No reason given",
    "wrong_direction": "It goes in the wrong direction",
    "unusable": "It is unusable",
    "bad_sources": "Its sources are bad",
    "needs_full_redo": "It needs to be done again from the start",
    "other": "Another reason",
}


class RejectDialog(SheetDialog):
    def __init__(self, context: Context, action: ReviewTerminalAction) -> None:
        super().__init__(context, action, "Reject this document?")
        self.reason, self.words = choice_of("Reason", _REASONS), text_box("Note", 62, "A note on why, if you wish")
        self.to = DestinationChoice(context, COMMENTS, "task_agent", none="Nobody", only="task_agent")
        self.instruction = text_box("Instruction", 62, "What should the new plan do differently?")
        self.to.changed.connect(self.redraft)
        replan = frame("", column(row(Label("Separately, ask for a new plan from"), self.to), self.instruction))
        effect = Label("This version can then never be approved. Nothing is sent for repair.", wrap=True)
        self.begin(effect, self.reason, self.words, replan, confirm="Reject", role="danger")
        replan.setVisible(bool(self.to.offered) and is_allowed(context.state, COMMENTS))

    def redraft(self) -> None:
        self.instruction.setVisible(bool(self.to.route))
        super().redraft()

    def plan(self) -> Plan:
        code, words = self.reason.currentData(), self.words.toPlainText().strip()
        return Plan(
            action=self.action,
            to=self.to.route,
            instruction=self.instruction.toPlainText() if self.to.route else "",
            rejection=RejectionNote(reason_code=code, free_text=words or None) if code or words else None,
        )
