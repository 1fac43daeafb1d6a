"""The inbox's sidebar: a state and a matter to narrow the list to, each with its count."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from studio.review.summary import Shelf
from studio.wording import shortened
from ui.card_layout import Card, Run, byline
from ui.cards import CardList
from ui.inbox.arrangement import NO_MATTER, SHELF_NAMES, Arrangement
from ui.widgets import Label, column, row

_WIDTH, _SHELVES_HEIGHT = 236, 204


class Filters(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shelf: Shelf | None = None
        self.matter: str | None = None  # None is every matter, and the empty one is none.
        self._names: list[str | None] = [None]
        self.shelves, self.matters = CardList("State", padding=8), CardList("Matter", padding=8)
        self.shelves.setFixedHeight(_SHELVES_HEIGHT)
        self.shelves.chosen.connect(lambda index: self.choose(list(SHELF_NAMES)[index], self.matter))
        self.matters.chosen.connect(lambda index: self.choose(self.shelf, self._names[index]))
        state, matter = (row(Label(each, "caption"), margins=(16, 4)) for each in ("STATE", "MATTER"))
        self.setLayout(column(state, self.shelves, matter, self.matters, margins=(0, 16), spacing=4))
        self.setFixedWidth(_WIDTH)
        self.setProperty("role", "filters")

    def choose(self, shelf: Shelf | None, matter: str | None) -> None:
        if (shelf, matter) != (self.shelf, self.matter):
            self.shelf, self.matter = shelf, matter
            self.changed.emit()

    def show_counts(self, arrangement: Arrangement) -> None:
        shelves, counts = list(SHELF_NAMES), arrangement.matter_counts
        present = {*counts} if self.matter is None else {*counts, self.matter}
        self._names = names = [None, *sorted(present, key=lambda each: (not each, each.casefold()))]

        def shelf(index: int) -> Card:
            return _choice(SHELF_NAMES[shelves[index]], arrangement.shelf_counts[shelves[index]])

        def matter(index: int) -> Card:
            name = names[index]
            return _choice("All matters", counts.total()) if name is None else _choice(name or NO_MATTER, counts[name])

        self.shelves.set_cards(len(shelves), shelf, shelves.index(self.shelf))
        self.matters.set_cards(len(names), matter, names.index(self.matter))


def _choice(name: str, count: int) -> Card:
    return Card([[Run(f"{shortened(name)}\u00a0\u00a0"), byline(f"{count:,}")]])
