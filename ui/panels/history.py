"""Everything that has been done in a review, the latest first."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from studio.review.events import Event, SignedOff
from studio.review.history import history
from studio.review.sending_events import Decided
from studio.wording import when
from surfaces import palette
from ui.card_layout import Card, Run, byline
from ui.cards import CardList
from ui.context import Context
from ui.gate_notices import show_receipts
from ui.widgets import STRETCH, column, row

_KINDS = {"human": "", "system": "automatic", "module": "a program"}


class HistoryPanel(QWidget):
    title, is_empty = "History", False

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.cards, self.human_only = (
            CardList("History", "No person has done anything yet.", padding=7),
            QCheckBox("Only what people did"),
        )
        self.human_only.toggled.connect(self.refresh)
        exporting = context.commands.button("export_record", text="Export…", small=True)
        self.setLayout(column(row(self.human_only, STRETCH, exporting, margins=(12, 10)), self.cards, spacing=0))
        self.setFocusProxy(self.cards)

    def refresh(self) -> None:
        events = history(self._context.snapshot.events, human_only=self.human_only.isChecked())[::-1]
        current = self.cards.current if self.cards.count == len(events) else -1
        self.cards.set_cards(len(events), lambda index: self._card(events[index]), current)

    def _card(self, event: Event) -> Card:
        is_decision = isinstance(event.payload, Decided | SignedOff)
        lines = [
            [Run(event.summary, "bold" * is_decision)],
            [byline(event.actor.name, _KINDS[event.actor.kind], when(event.created_at))],
        ]
        sent = self._context.state.dispatches.of(event)
        actions = [("Receipt", partial(show_receipts, self._context, sent))] * bool(sent)
        return Card(
            lines,
            palette.SUCCESS if is_decision else palette.ACCENT if event.actor.kind == "human" else palette.LINE,
            actions=actions,
        )
