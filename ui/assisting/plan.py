"""The plan with which a Revisor has paused, step by step."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QTextCursor

from studio.assisting.exchanges import PausedPlan, paused_plans, replanning
from studio.assisting.keeping import anchor_now, parcel_of
from studio.assisting.plan_asks import unplanned_asks
from studio.assisting.plans import DECIDED, reject_plan, review_plan
from studio.gate.routing import find_module
from studio.records.asking import Asked, PlanStep, StepDecision, StepDisposition
from studio.review.review import Review
from studio.wording import counted, shortened
from surfaces import palette
from ui.assisting.body import Body
from ui.card_layout import Action, Card, Run, byline
from ui.cards import CardList
from ui.context import Context
from ui.dialogs.base import Dialog
from ui.widgets import STRETCH, Label, button, column, frame, row, tell, text_box

_VERBS: dict[StepDecision, str] = {
    "approve_step": "Approve",
    "modify_step": "Modify…",
    "defer_step": "Defer",
    "drop_step": "Drop",
}
_COLOURS = {"approve_step": "SUCCESS", "modify_step": "ACCENT", "defer_step": "CAUTION", "drop_step": "MUTED"}
_DEFERRED = "What you defer waits under Comments, or under Findings, for your next send."
_UNPLANNED = "What is not planned waits under Comments, or under Findings, for your next send."
_MAYBE_PLANNED = "It goes back if you approve every step that names no request. Otherwise it waits for your next send."


class PlanBody(Body):
    def __init__(self, context: Context) -> None:
        super().__init__(context, CardList("Steps of the plan", "A plan’s steps appear here."))
        self._paused: PausedPlan | None = None
        self._asks: dict[str, Asked] = {}
        self._decisions: dict[str, StepDisposition] = {}
        self._decisions_by_plan: dict[str, dict[str, StepDisposition]] = {}  # They outlast a visit to the Inbox.
        self.headline, self.effect = Label(role="muted", wrap=True), Label(role="muted", wrap=True)
        self._reject = button("Reject the plan", self._ask_to_reject, "danger", small=True)
        self._send = button("", self._confirm, "primary", small=True)
        self.cards.activated.connect(self._go_to)
        self.setFocusProxy(self.cards)
        foot = column(self.effect, self.error, row(self._reject, STRETCH, self._send), margins=(12, 10))
        top = column(self.headline, margins=(12, 10))
        self.setLayout(layout := column(top, self.cards, frame("footer", foot), spacing=0))
        layout.setStretch(1, 1)

    def refresh(self) -> None:
        paused = next(iter(paused_plans(self.context.state)), None)
        if (paused and paused.id) != (self._paused and self._paused.id):
            self.forget()
            if paused:
                self._decisions = self._decisions_by_plan.setdefault(paused.id, {})
                self.context.bench.run(
                    lambda review: parcel_of(review, paused.dispatch).asks, partial(self._take_asks, paused.id)
                )
        self._paused = paused
        self._list()

    def forget(self) -> None:
        super().forget()
        self._paused, self._asks, self._decisions = None, {}, {}
        self.cards.clear()

    def _take_asks(self, plan_id: str, asks: tuple[Asked, ...]) -> None:
        if self._paused and self._paused.id == plan_id and self.context.is_open():
            self._asks = {each.id: each for each in asks}
            self._list()

    def _list(self) -> None:
        paused, steps = self._paused, self._paused.plan.steps if self._paused else ()
        unplanned = unplanned_asks(paused.plan, [*self._asks.values()]) if paused else []
        has_loose_steps = any(each.for_id not in self._asks for each in steps)

        def card(at: int) -> Card:
            if at < len(steps):
                return self._card(at, steps[at])
            return _unplanned_card(unplanned[at - len(steps)], has_loose_steps=has_loose_steps)

        self.cards.set_cards(len(steps) + len(unplanned), card, max(0, self.cards.current))
        counts = Counter(made.decision if (made := self._decisions.get(each.plan_step_id)) else None for each in steps)
        if counts["modify_step"]:
            name, effect = "Send back to replan", "It plans again, and you see the new plan before anything is edited."
        elif counts["approve_step"] or counts[None]:
            name = (
                "Carry it out"
                if not counts[None]
                else "Approve all"
                if counts[None] == len(steps)
                else "Approve the rest"
            )
            effect = "It works from the document as you sent it, and returns a draft for you to check."
        else:
            name, effect = "Close the plan", "No step is left, so nothing is sent."
        message = shortened(paused.dispatch.answered.message, 300) if paused and paused.dispatch.answered else ""
        said = f" It says: {message}" * bool(message)
        left = f", and none for {len(unplanned):,} of your requests" * bool(unplanned and not has_loose_steps)
        self.headline.setText(
            f"{paused.name} proposes {counted(len(steps), 'step')}{left}.{said}" if paused else self._awaited()
        )
        self.effect.setText(effect + f" {_DEFERRED}" * bool(counts["defer_step"]) if paused else "")
        self._send.setText(name)
        for each in (self._send, self._reject):
            each.setVisible(paused is not None)
            each.setEnabled(self.context.can_annotate())

    def _awaited(self) -> str:
        return " ".join(
            f"{each.delivery.destination.name} is planning again." for each in replanning(self.context.state)
        )

    def _card(self, at: int, step: PlanStep) -> Card:
        made, asked = self._decisions.get(step.plan_step_id), self._asks.get(step.for_id or "")
        colour = getattr(palette, _COLOURS[made.decision]) if made else palette.FAINT
        is_gone = made is not None and made.decision in ("drop_step", "modify_step")
        heading = [Run(f"Step {at + 1}  ", "small bold"), byline(asked.anchor.place if asked and asked.anchor else "")]
        lines = [
            [*heading, Run(f"  {DECIDED[made.decision].capitalize()}" if made else "", "small bold", colour)],
            [Run(step.description, "strike" * is_gone, palette.MUTED if is_gone else "")],
            [Run(made.modified_instruction)] if made and made.modified_instruction else [],
            [Run(_origin(asked), "small italic", palette.MUTED if asked else palette.CAUTION)] if self._asks else [],
        ]
        actions: list[Action] = [(verb, partial(self._choose, step, key)) for key, verb in _VERBS.items()]
        return Card(lines, colour, actions=actions)

    def _choose(self, step: PlanStep, decision: StepDecision) -> None:
        if decision != "modify_step":
            self._decide(step, decision)
            return
        made, asked = self._decisions.get(step.plan_step_id), self._asks.get(step.for_id or "")
        steps = self._paused.plan.steps if self._paused else ()
        is_whole_ask = sum(each.for_id == step.for_id for each in steps) == 1
        usual = asked.text if asked and asked.kind == "instruction" and is_whole_ask else step.description
        words = (made and made.modified_instruction) or usual
        ModifyDialog(self, step, words, partial(self._decide, step, decision)).open()

    def _decide(self, step: PlanStep, decision: StepDecision, words: str | None = None) -> None:
        key = step.plan_step_id
        self._decisions[key] = StepDisposition(plan_step_id=key, decision=decision, modified_instruction=words)
        self._list()
        self.cards.set_current(self.cards.current + 1)

    def _go_to(self, at: int) -> None:
        paused, context = self._paused, self.context
        if paused is None:
            return
        for_steps = (self._asks.get(each.for_id or "") for each in paused.plan.steps)
        asked = [*for_steps, *unplanned_asks(paused.plan, [*self._asks.values()])][at]
        if asked and asked.anchor:
            context.bench.run(
                lambda review: anchor_now(review, paused.dispatch, asked.anchor),
                lambda anchor: context.stage.go_to(anchor.start) if anchor and context.can_annotate() else None,
            )

    def _confirm(self) -> None:
        if (paused := self._paused) is None:
            return
        dispositions = [
            self._decisions.get(key, StepDisposition(plan_step_id=key, decision="approve_step"))
            for key in (each.plan_step_id for each in paused.plan.steps)
        ]
        made = {each.decision for each in dispositions}
        said = _DEFERRED if "defer_step" in made else "Your decisions on the plan are recorded."
        send = partial(self._submit, lambda review: review_plan(review, paused.id, dispositions), said)
        module = find_module(self.context.state, self.context.bench.folder, paused.dispatch.delivery.destination.id)
        self.context.with_consent(module, self, send) if module and made & {"approve_step", "modify_step"} else send()

    def _ask_to_reject(self) -> None:
        if paused := self._paused:
            reject = partial(self._submit, lambda review: reject_plan(review, paused.id), "The plan is rejected.")
            tell(self, f"Reject the whole plan? {paused.name} will make none of these edits.", "Reject", reject)

    def _submit(self, operation: Callable[[Review], object], said: str) -> None:
        self.attempt(operation, partial(self.context.said.emit, said))


def _unplanned_card(asked: Asked, *, has_loose_steps: bool) -> Card:
    standing, fate = ("No step names this", _MAYBE_PLANNED) if has_loose_steps else ("Not planned", _UNPLANNED)
    heading = [Run(f"{standing}  ", "small bold", palette.CAUTION), byline(asked.anchor.place if asked.anchor else "")]
    return Card([heading, [Run(_origin(asked))], [Run(fate, "small italic", palette.MUTED)]], palette.CAUTION)


def _origin(asked: Asked | None) -> str:
    if asked is None:
        return "It does not say which of your requests this is for."
    source = {"finding": "A finding", "comment": f"A comment by {asked.author or 'you'}"}.get(asked.kind, "You asked")
    return f"{source}: {shortened(asked.text, 140)}"


class ModifyDialog(Dialog):
    def __init__(self, parent: Body, step: PlanStep, words: str, then: Callable[[str], object]) -> None:
        super().__init__(parent, "Modify this step")
        self._then, self.text = then, text_box("What it should do instead", 90)
        self.text.setPlainText(words)
        self.lay_out(
            Label(f"It proposes: {shortened(step.description, 600)}", "muted", wrap=True),
            Label("What should it do instead?"),
            self.text,
            Label("A modified plan goes back to be planned again. You see it before anything is edited.", wrap=True),
            confirm="Modify",
        )
        self.text.setFocus()
        self.text.moveCursor(QTextCursor.MoveOperation.End)

    def confirmed(self) -> None:
        if words := self.text.toPlainText().strip():
            self._then(words)
            self.accept()
        else:
            self.complain("Say what it should do instead, or cancel and drop the step.")
