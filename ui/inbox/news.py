"""Tells the lawyer of what arrives or falls due, without taking the keyboard from them."""

from PySide6.QtWidgets import QApplication, QWidget

from studio.store import listings
from studio.store.listings import Listed
from studio.wording import counted, quoted
from ui.context import Context
from ui.inbox.entry import entry_of


class News:
    def __init__(self, context: Context, screen: QWidget) -> None:
        self._context, self._screen = context, screen
        self._known: set[str] | None = None  # What was there from the start is not news.
        context.bench.store_changed.connect(self._look)
        context.bench.fell_due.connect(self._tell_due)
        self._look()

    def _look(self) -> None:
        self._context.bench.with_store(listings.new_arrivals, self._tell_arrivals, lambda _: None, quiet=True)

    def _tell_arrivals(self, waiting: list[Listed]) -> None:
        context, known = self._context, self._known
        self._known, on_screen = {each.id for each in waiting}, context.is_open() and context.state.id
        arrived = [] if known is None else [each for each in waiting if each.id not in known and each.id != on_screen]
        if len(arrived) > 1:
            self._tell(f"New in the inbox: {counted(len(arrived), 'review')}.")
        elif arrived:
            self._tell(f"New in the inbox: {quoted(entry_of(arrived[0]).title, 60)}.")

    def _tell_due(self, titles: list[str]) -> None:
        which = quoted(titles[0], 60) if len(titles) == 1 else counted(len(titles), "review")
        self._tell(f"A reminder or deadline has come for {which}.")

    def _tell(self, message: str) -> None:
        self._context.said.emit(message)
        QApplication.alert(self._screen.window())
