"""Which answers the lawyer has had in front of them, so that a notice tells only of the others."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, QTimer

from studio.assisting.exchanges import Exchange
from ui.context import Context


class Attention(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context, self._review_id = context, ""
        self._last_act = 0  # The lawyer's, before the review was opened here. What came earlier is no news.
        self._seen: dict[str, str] = {}  # Each request's status when it was last on screen.
        self._in_view: dict[str, set[str]] = {}  # By panel.

    @classmethod
    def of(cls, context: Context) -> "Attention":
        return context.findChild(cls) or cls(context)

    def is_news(self, exchange: Exchange) -> bool:
        self._follow_review()
        dispatch = exchange.dispatch
        has_come = dispatch.answer.sequence > self._last_act if dispatch.answer else bool(dispatch.problem)
        is_in_view = any(exchange.id in each for each in self._in_view.values())
        return has_come and not is_in_view and self._seen.get(exchange.id) != dispatch.status

    def show(self, panel: str, exchanges: Iterable[Exchange]) -> None:
        """These are now what the panel has on screen."""
        shown = list(exchanges)
        if any(self.is_news(each) for each in shown):
            QTimer.singleShot(0, self, self._take_notices_down)
        self._in_view[panel] = {each.id for each in shown}
        self._seen |= {each.id: each.dispatch.status for each in shown}

    def _take_notices_down(self) -> None:
        if self._context.is_open():
            self._context.changed.emit()

    def _follow_review(self) -> None:
        snapshot = self._context.snapshot
        if snapshot.state.id != self._review_id:
            acts = (each.sequence for each in reversed(snapshot.events) if each.actor.kind == "human")
            self._review_id, self._last_act = snapshot.state.id, next(acts, 0)
