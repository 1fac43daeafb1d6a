"""The inbox's sidebar: a state and a matter to narrow the list to, each with its count."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from studio.review.summary import Shelf
from studio.wording import counted
from surfaces import palette
from ui.card_layout import Card, Run
from ui.cards import CardList
from ui.inbox.arrangement import NO_MATTER, SHELF_NAMES, Arrangement
from ui.inbox.painting import paint_choice
from ui.widgets import Label, column, row

_WIDTH, _ROW = 248, 32


class Choices(CardList):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._choices: list[tuple[str, int]] = []
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)

    def offer(self, choices: list[tuple[str, int]], current: int) -> None:
        """Each is a name, and how many reviews it has."""
        self._choices = choices
        self.set_cards(len(choices), self._spoken, current)
        self.set_strips([_ROW] * len(choices), self.position)

    def measure(self, index: int) -> float:
        return _ROW

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(palette.PAPER))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, top in self.visible_strips():
                area = QRectF(8, round(top) + 1, self.viewport().width() - 16, _ROW - 3)
                edge = ("ACCENT" if self.hasFocus() else "ACCENT_WASH") * (index == self.current)
                paint_choice(painter, area, *self._choices[index], edge=edge)

    def _spoken(self, index: int) -> Card:
        name, count = self._choices[index]
        return Card([[Run(f"{name}, {counted(count, 'review')}")]])


class Filters(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.shelf: Shelf | None = None
        self.matter: str | None = None  # None is every matter, and the empty one is none.
        self._names: list[str | None] = [None]
        self.shelves, self.matters = Choices("State"), Choices("Matter")
        self.shelves.setFixedHeight(_ROW * len(SHELF_NAMES) + 12)
        self.shelves.chosen.connect(lambda index: self.choose(list(SHELF_NAMES)[index], self.matter))
        self.matters.chosen.connect(lambda index: self.choose(self.shelf, self._names[index]))
        state, matter = (row(Label(each, "caption"), margins=(16, 4)) for each in ("STATE", "MATTER"))
        self.setLayout(column(state, self.shelves, matter, self.matters, margins=(1, 16), spacing=4))
        self.setFixedWidth(_WIDTH)
        self.setProperty("role", "filters")

    def choose(self, shelf: Shelf | None, matter: str | None) -> None:
        if (shelf, matter) != (self.shelf, self.matter):
            self.shelf, self.matter = shelf, matter
            self.changed.emit()

    def show_counts(self, arrangement: Arrangement) -> None:
        counts = arrangement.matter_counts
        present = {*counts} if self.matter is None else {*counts, self.matter}
        names = sorted(present, key=lambda each: (not each, each.casefold()))
        self._names = [None, *names]
        shelves = [(name, arrangement.shelf_counts[shelf]) for shelf, name in SHELF_NAMES.items()]
        matters = [("All matters", counts.total()), *((name or NO_MATTER, counts[name]) for name in names)]
        self.shelves.offer(shelves, list(SHELF_NAMES).index(self.shelf))
        self.matters.offer(matters, self._names.index(self.matter))
