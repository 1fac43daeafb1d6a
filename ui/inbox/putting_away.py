"""Archiving and deleting: of the open review or, in the inbox, of the selected one."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from native.formats import open_artifact
from studio.review.review import Review
from studio.review.state import ReviewState
from studio.review.terms import archive
from studio.store.store import Store
from studio.wording import quoted
from ui.context import Context
from ui.inbox.deleting import DeleteDialog, warnings_about
from ui.inbox.review_list import ReviewList

_STILL_DUE = {
    "auto_reject": " It is still rejected at its deadline.",
    "return_to_task_agent": " It is still handed back at its deadline.",
    "escalate": " It is still escalated at its deadline.",
}


class _Target(NamedTuple):
    id: str
    title: str
    is_archived: bool


class PuttingAway:
    def __init__(self, context: Context, reviews: ReviewList, refresh: Callable[[], object]) -> None:
        self._context, self._reviews, self._refresh = context, reviews, refresh
        self._archive_name = context.commands.name("archive")
        for name, action in (("archive", self._archive), ("delete_review", self._ask_to_delete)):
            context.commands.bind(name, partial(self._on_target, action), lambda: self._target() is not None)
        context.bench.changed.connect(self._rename)
        reviews.chosen.connect(self._rename)
        reviews.chosen.connect(context.commands.refresh)

    def _target(self) -> _Target | None:
        if self._context.is_open():
            state = self._context.state
            return _Target(state.id, state.title, state.standing.is_archived)
        if (listed := self._reviews.selected) is None:
            return None
        return _Target(listed.id, self._reviews.entry(self._reviews.current).title, listed.shelf == "archived")

    def _on_target(self, action: Callable[[_Target], None]) -> None:
        if target := self._target():
            action(target)

    def _rename(self) -> None:
        is_archived = (target := self._target()) and target.is_archived
        self._context.commands.rename("archive", "Bring this review back" if is_archived else self._archive_name)

    def _archive(self, target: _Target) -> None:
        bench = self._context.bench

        def record(store: Store) -> str:
            review = Review.load(store, target.id, open_artifact, bench.settings.name)
            archive(review, archived=not target.is_archived)
            return _outcome(review.state)

        bench.with_store(record, self._done)

    def _ask_to_delete(self, target: _Target) -> None:
        bench, done = self._context.bench, partial(self._done, f"Deleted {quoted(target.title)} for good.")

        def ask(warnings: list[str]) -> None:
            if not self._reviews.window().findChild(DeleteDialog):
                DeleteDialog(
                    self._reviews, target.title, warnings, partial(bench.delete_review, target.id, done)
                ).open()

        bench.with_store(lambda store: warnings_about(store, target.id), ask)

    def _done(self, message: str) -> None:
        self._refresh()
        self._context.said.emit(message)


def _outcome(state: ReviewState) -> str:
    standing, title = state.standing, quoted(state.title)
    if not standing.is_archived:
        return f"Brought {title} back to the inbox."
    if state.sealed:
        return f"Archived {title}."
    fate = _STILL_DUE.get(standing.terms.expiry.on_expiry, "") if not standing.is_overdue else ""
    waiting = f" {submitter.name} is still waiting for a decision." if (submitter := state.opened.submitter) else ""
    return f"Archived {title}.{(standing.expires_at and fate) or waiting}"
