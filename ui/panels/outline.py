"""The document's headings, with the number of changes under each."""

from bisect import bisect_right
from collections import Counter

from PySide6.QtWidgets import QFrame

from studio.content import Content
from studio.outline import Heading, outline
from studio.wording import shortened
from surfaces import palette
from ui.cards import Card, CardList, Run
from ui.context import Context
from ui.widgets import Label, column, row


class OutlinePanel(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._content: Content | None = None
        self._headings: list[Heading] = []
        self.cards = CardList("Outline", "This document has no headings.", padding=7, background=palette.SIDEBAR)
        self.cards.chosen.connect(self._go)
        context.view.scrolled.connect(self._follow)
        self.setProperty("role", "sidebar")
        self.setLayout(column(row(Label("OUTLINE", "caption"), margins=(16, 12)), self.cards, spacing=0))

    def refresh(self) -> None:
        if (content := self._context.content) is self._content:
            return
        self._content, self._headings = content, outline(content)
        counts = Counter(self._index_at(change.ranges[0][0]) for change in content.changes if change.ranges)

        def card(index: int) -> Card:
            heading = self._headings[index]
            return Card([[Run(shortened(heading.text, 52))]], badge=str(counts[index] or ""), indent=12 * heading.depth)

        self.cards.set_cards(len(self._headings), card)
        self._follow()

    def _index_at(self, position: int) -> int:
        return bisect_right(self._headings, position, key=lambda heading: heading.start) - 1

    def _go(self, index: int) -> None:
        view, start = self._context.view, self._headings[index].start
        view.select(start, start)
        view.put_at_top(start)
        self.cards.set_current(index)

    def _follow(self) -> None:
        view = self._context.view
        if view.flow and (found := view.strip_at(24)):
            index = self._index_at(view.flow.start_of(found[0]))
            if index != self.cards.current:
                self.cards.set_current(index)
