"""The panel in which a sequence of stages is followed."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from studio.layout import ReviewStudioPanel
from studio.records.ports import STAGE
from ui.card_layout import Action
from ui.cards import CardList
from ui.context import Context
from ui.side_panels import ModulePanel
from ui.staging.steering import headline, open_builder, steer, way_on
from ui.widgets import STRETCH, Label, button, column, replace_contents, row, tell

_PROGRESS_MILLISECONDS = 700
_EMPTY = (
    "Have several modules work in turn: research, then revise, then evaluate.\n\n"
    "Nothing enters your document until you take it in."
)


def staging_panels(context: Context) -> dict[ReviewStudioPanel, ModulePanel]:
    return {"stages": StagesPanel(context)}


class StagesPanel(QWidget):
    title = "Stages"

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._shown: object = None
        self._occasion: object = None  # When it changes, the card that matters most becomes current.
        self._offered: object = None
        self.headline, self.cards, self._tools = Label(role="muted", wrap=True), CardList("Stages", _EMPTY), QWidget()
        self._tools.setLayout(row(spacing=6))
        self._progress = QTimer(self, singleShot=True, interval=_PROGRESS_MILLISECONDS)
        self._progress.timeout.connect(self.refresh)
        tools = column(self.headline, row(self._tools, STRETCH), margins=(12, 10))
        self.setLayout(column(tools, self.cards, spacing=0))
        self.setFocusProxy(self.cards)

    @property
    def is_empty(self) -> bool:
        return not (self._context.state.sequences.latest or self._context.state.sequences.proposals)

    def refresh(self) -> None:
        if not (self.isVisible() and self._context.is_open()):
            return
        from ui.staging.cards import proposal_card, stage_card  # Left out of starting up.

        context, state = self._context, self._context.state
        progress, proposals = state.sequences.latest, state.sequences.proposals
        self.headline.setText(text := self._headline())
        self.headline.setVisible(bool(text))
        self._offer(self._actions())
        if state.sequences.status == "running":
            self._progress.start()
        if (shown := (state.id, state.sequence, text)) == self._shown:
            return
        cards = [proposal_card(context, state.dispatches.by_id[each]) for each in proposals]
        if progress:
            cards += [stage_card(context, progress, each.stage_number) for each in progress.record.stages]
        occasion = proposals, progress and (progress.record.sequence_id, progress.number)
        current = self.cards.current if occasion == self._occasion else progress.number - 1 if progress else 0
        current = 0 if proposals and occasion != self._occasion else current
        self._shown, self._occasion = shown, occasion
        self.cards.set_cards(len(cards), cards.__getitem__, current)

    def forget(self) -> None:
        self._shown = self._occasion = self._offered = None

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _headline(self) -> str:
        state = self._context.state
        if state.sequences.latest:
            return headline(self._context, state.sequences.latest)
        if STAGE not in state.standing.terms.gate.allowed_outputs:
            return "This review’s policy does not allow work in stages."
        return "This round has been decided. Reopen the review to run stages." * (state.sealed and self.is_empty)

    def _actions(self) -> list[Action]:
        context, state = self._context, self._context.state
        if progress := state.sequences.live:
            question = "Cancel the sequence? What has come back is kept, and no further stage runs."
            cancel = partial(tell, self, question, "Cancel the sequence", steer(context, "cancel"), "Keep it")
            return [*way_on(context, progress), ("Cancel sequence", cancel)]
        is_allowed = not state.sealed and STAGE in state.standing.terms.gate.allowed_outputs
        return [("New sequence…", partial(open_builder, context, None))] if is_allowed else []

    def _offer(self, actions: list[Action]) -> None:
        """Buttons that still do the same are kept, so that the keyboard stays on them."""
        live = self._context.state.sequences.live
        if (offered := ([name for name, _ in actions], live and live.runs[live.number].id)) != self._offered:
            self._offered = offered
            replace_contents(self._tools, [button(name, action, small=True) for name, action in actions])
