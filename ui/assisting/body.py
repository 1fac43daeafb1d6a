"""What the insides of the four panels share."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from studio.review.review import Review
from ui.cards import CardList
from ui.context import Context
from ui.widgets import Label


class Body(QWidget):
    def __init__(self, context: Context, cards: CardList) -> None:
        super().__init__()
        self.context, self.cards, self.is_busy = context, cards, False
        self.error = Label(role="error", wrap=True)
        self.error.hide()

    def begin(self) -> None:
        """Whenever it comes into view."""
        self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        self.complain("")

    def complain(self, message: str) -> None:
        self.error.setText(message)
        self.error.setVisible(bool(message))

    def attempt(self, operation: Callable[[Review], object], then: Callable[[], object]) -> None:
        """One at a time, so that a double click sends once. A refusal is shown in the panel."""

        def ended(refusal: str) -> None:
            self.is_busy = False
            self.complain(refusal)
            if self.context.is_open():
                if not refusal:
                    then()
                self.refresh()

        if not self.is_busy:
            self.is_busy = True
            self.context.bench.run(operation, lambda _: ended(""), ended)
