"""One stage of a sequence that is being built, beside what it would be sent."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from studio.gate.routing import lacks_consent
from studio.modules.roles import ROLES
from studio.records.ports import STAGE, Group
from studio.stages.checking import Preview
from studio.stages.outline import Step, obvious_receiver
from studio.wording import listed
from ui.context import Context
from ui.deciding.fields import DestinationChoice
from ui.widgets import STRETCH, Label, button, column, named, row, set_role, text_box

_GROUPS = {
    "Document": (Group.DOCUMENT,),
    "Earlier answers": (Group.STAGE_RESPONSES,),
    "Instructions": (Group.INSTRUCTIONS, Group.REPAIRS),
    "Notes": (Group.NOTES,),
    "Findings": (Group.FINDINGS, Group.FINDING_DECISIONS),
    "Changes": (Group.REVISIONS,),
    "Sources": (Group.SOURCES,),
}


class StepEditor(QFrame):
    changed = Signal()
    rewired = Signal()  # A connection may have been added.
    moved = Signal(int)
    removed = Signal()

    def __init__(self, context: Context, step: Step) -> None:
        super().__init__()
        self.setProperty("role", "inset")
        self._context, self._step = context, step
        self._allow: Callable[[], object] = lambda: None
        self.to = DestinationChoice(context, STAGE, step.role, none=f"Choose: {ROLES[step.role].name}…")
        self.to.fill(obvious_receiver(step, self.to.offered))
        self.instruction = text_box("Instruction", 54, "What is it to do? One instruction a line.")
        self.instruction.setPlainText(step.instruction)
        self.pauses = QCheckBox("Pause after it")
        self.pauses.setChecked(step.after == "pause_for_user_review")
        self.groups = {name: QCheckBox(name) for name in _GROUPS}
        for name, box in self.groups.items():
            box.setChecked(_GROUPS[name][0] in step.groups)
            box.toggled.connect(self.changed)
        self.to.changed.connect(self.rewired)
        self.instruction.textChanged.connect(self.changed)
        self._number, self.goes = Label(role="strong"), Label(wrap=True)
        self.cost, self.warning = Label(role="muted", wrap=True), Label(role="warning", wrap=True)
        self.up, self.down = (
            button(name, partial(self.moved.emit, by), "inline") for name, by in (("Up", -1), ("Down", 1))
        )
        self.remove, self.allow = button("Remove", self.removed.emit, "inline"), button("Allow…", self._ask, small=True)
        self.allow.hide()
        choices = column(
            row(self._number, self.to, self.pauses, self.up, self.down, self.remove),
            self.instruction,
            row(Label("Send", "muted"), *self.groups.values(), STRETCH),
            STRETCH,
            spacing=6,
        )
        outcome = column(self.goes, self.cost, self.warning, row(self.allow, STRETCH), STRETCH, spacing=3)
        self.setLayout(sides := row(choices, outcome, margins=(12, 8), spacing=18))
        for side, width in enumerate((2, 1)):
            sides.setStretch(side, width)

    @property
    def step(self) -> Step:
        module = next((each for each in self.to.offered if each.id == self.to.currentData()), None)
        return Step(
            role=module.role if module else self._step.role,
            module_id=module.id if module else None,
            instruction=self.instruction.toPlainText(),
            groups=tuple(each for name, box in self.groups.items() if box.isChecked() for each in _GROUPS[name]),
            after="pause_for_user_review" if self.pauses.isChecked() else "continue_to_next_stage",
        )

    @property
    def controls(self) -> list[QWidget]:
        """In the order that Tab visits them."""
        first = [self.to, self.pauses, self.up, self.down, self.remove]
        return [*first, self.instruction, *self.groups.values(), self.allow]

    def place(self, number: int, count: int, *, can_pause: bool) -> None:
        self._number.setText(f"Stage {number}")
        named(self.to, f"Who does stage {number}")
        named(self.instruction, f"Instruction for stage {number}")
        self.pauses.setVisible(can_pause and number < count)
        self.groups["Earlier answers"].setVisible(number > 1)
        self.up.setEnabled(number > 1)
        self.down.setEnabled(number < count)
        self.remove.setEnabled(count > 1)

    def show_preview(self, preview: Preview) -> None:
        module, refusal = preview.module, preview.refusal
        left_out = f"It cannot take {listed(preview.left_out)}. " * bool(preview.left_out)
        self.goes.setText(f"{module.name} gets {listed(preview.what)}." if module and not refusal else "")
        self.cost.setText(preview.cost)
        self.warning.setText(str(refusal) if refusal else left_out + preview.warning)
        set_role(self.warning, "error" if refusal and refusal.code else "warning")
        for label in (self.goes, self.cost, self.warning):
            label.setVisible(bool(label.text()))
        self.allow.setVisible(bool(module and lacks_consent(self._context.state, module)))
        if module:
            self._allow = partial(self._context.with_consent, module, self, self.rewired.emit)

    def _ask(self) -> None:
        self._allow()
