"""The first screen: a welcome until there are reviews, and from then on the inbox."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from studio.store import listings
from studio.store.listings import Listed
from studio.store.store import Store
from ui.context import Context
from ui.inbox.news import News
from ui.inbox.putting_away import PuttingAway
from ui.inbox.screen import Inbox
from ui.inbox.welcome import Welcome
from ui.widgets import column, frame


class Home(QStackedWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, bench = context, context.bench
        self.welcome, self.inbox = Welcome(context), Inbox(context, self._read)
        self.recent = self.inbox.reviews
        self._last_open = ""  # To be selected on coming back from it.
        self._readings = 0
        for page in (frame("sidebar", column()), self.welcome, self.inbox):  # Blank, until it is known which is due.
            self.addWidget(page)
        self._parts = PuttingAway(context, self.recent, self.refresh), News(context, self)
        self.inbox.search.textChanged.connect(self.refresh)
        bench.store_changed.connect(self.refresh)
        bench.settings_saved.connect(self.refresh)
        bench.changed.connect(self._note_open)

    def refresh(self) -> None:
        if not self._context.is_open():
            self.welcome.show_standing()
            self.inbox.show_standing()
            self._read()

    def _read(self, then: Callable[[], object] | None = None) -> None:
        self._readings += 1
        words, reading = self.inbox.search.text().strip(), self._readings

        def read(store: Store) -> tuple[list[Listed], bool] | None:
            is_superseded = reading != self._readings and not then
            return None if is_superseded else (listings.listed(store, words), listings.is_empty(store))

        def show(result: tuple[list[Listed], bool] | None) -> None:
            if result and not self._context.is_open():
                self._show(result[0], words, is_empty=result[1])
                if then:
                    then()

        self._context.bench.with_store(read, show, quiet=True)

    def _show(self, found: list[Listed], words: str, *, is_empty: bool) -> None:
        if (page := self.welcome if is_empty else self.inbox) is not self.currentWidget():
            self.setCurrentWidget(page)
            (self.welcome if is_empty else self.recent).setFocus()
        elif is_empty:
            self.welcome.setFocus()
        self.inbox.show_found(found, words)
        if self._last_open and (index := self.recent.arrangement.index_of(self._last_open)) is not None:
            self.recent.choose(index)
        self._last_open = ""
        if is_empty:  # The next review must not be hidden by a search for the last.
            self.inbox.search.clear()
            self.inbox.filters.choose(None, None)

    def _note_open(self) -> None:
        if self._context.is_open():
            self._last_open = self._context.state.id
