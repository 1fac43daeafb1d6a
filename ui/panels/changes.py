"""The tracked changes, and deciding them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from studio.content import Change, Content
from studio.review import editing
from studio.wording import counted, when
from surfaces import palette
from ui.cards import Card, CardList, Run, byline
from ui.context import Context
from ui.panels.redline import in_context, kind_name
from ui.widgets import STRETCH, column, row


class ChangesPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._content: Content | None = None
        self.cards = CardList("Changes", "No tracked changes are pending.")
        self.cards.chosen.connect(self._show)
        commands = context.commands
        for name, accept in (("accept", True), ("reject", False)):
            commands.bind(name, partial(self._decide_current, accept), self._can_decide_current)
            commands.bind(f"{name}_all", partial(self._decide_all, accept), self._can_decide_all)
        commands.bind("next_change", partial(self._step, 1), self._has_changes)
        commands.bind("previous_change", partial(self._step, -1), self._has_changes)
        buttons = [commands.button(name, small=True) for name in ("accept_all", "reject_all")]
        self.setLayout(column(row(*buttons, STRETCH, margins=(12, 10)), self.cards, spacing=0))

    @property
    def title(self) -> str:
        return f"Changes {len(self._context.content.changes) or ''}".strip()

    @property
    def current(self) -> Change | None:
        return self._content.changes[self.cards.current] if self._content and self.cards.current >= 0 else None

    def refresh(self) -> None:
        content = self._context.content
        current = self.cards.current if content is self._content else -1
        self._content = content
        self.cards.set_cards(len(content.changes), partial(self._card, content), current)
        self._highlight()

    def select_at(self, position: int) -> bool:
        """Picks the narrowest change at a position, if there is one."""
        found = [
            (end - start, index)
            for index, change in enumerate(self._context.content.changes)
            for start, end in change.ranges
            if start <= position <= end and (change.before or change.after or position < end)
        ]
        self.cards.set_current(min(found)[1] if found else -1)
        self._highlight()
        return bool(found)

    def _card(self, content: Content, index: int) -> Card:
        context, change = self._context, content.changes[index]
        colour = context.colours.of(change.author)
        place = content.place(change.ranges[0][0]) if change.ranges else ""
        heading = [Run(f"{place}  ", "small bold")] if place else []
        lines = [
            [*heading, byline(kind_name(change), change.author, when(change.date))],
            [Run(change.description, colour=palette.INK if change.decidable else palette.DANGER)]
            * bool(change.description),
            in_context(change, content, colour),
        ]
        actions = [(name.capitalize(), partial(context.commands.run, name)) for name in ("accept", "reject")]
        return Card(lines, colour, actions=actions if change.decidable and context.can_edit() else ())

    def _show(self) -> None:
        if (change := self.current) and change.ranges:
            start = change.ranges[0][0]
            self._context.view.select(start, start)
            self._context.view.show_position(start)
        self._highlight()

    def _highlight(self) -> None:
        change = self.current
        self._context.view.set_highlights("current_change", change.ranges if change else ())
        self._context.commands.refresh()

    def _has_changes(self) -> bool:
        return self._context.is_open() and bool(self._context.content.changes)

    def _can_decide_current(self) -> bool:
        return self._context.can_edit() and self.current is not None and self.current.decidable

    def _can_decide_all(self) -> bool:
        return self._context.can_edit() and any(change.decidable for change in self._context.content.changes)

    def _step(self, direction: int) -> None:
        changes = self._context.content.changes
        if self.cards.current >= 0:
            index = self.cards.current + direction
        else:
            caret = self._context.view.caret
            index = sum(1 for each in changes if each.ranges and each.ranges[0][0] < caret) - (direction < 0)
        self.cards.choose(index % len(changes))

    def _decide_current(self, accept: bool) -> None:
        assert self.current is not None
        self._decide([self.current], accept, self.cards.current)

    def _decide_all(self, accept: bool) -> None:
        self._decide([change for change in self._context.content.changes if change.decidable], accept, 0)

    def _decide(self, changes: Sequence[Change], accept: bool, following: int) -> None:
        context = self._context
        if context.bench.busy:
            return  # A second press would decide a change that the lawyer has not yet seen.
        ids, revision = [change.id for change in changes], context.state.document_revision

        def move_on(_: None) -> None:
            if self.cards.count:
                self.cards.choose(following)
            if len(ids) > 1:
                context.said.emit(f"{'Accepted' if accept else 'Rejected'} {counted(len(ids), 'change')}.")

        context.bench.run(lambda review: editing.decide(review, ids, accept=accept, revision=revision), move_on)
