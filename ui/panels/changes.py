"""The tracked changes, and deciding them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from studio.content import UNTRACKED, Change, Content
from studio.review import editing
from studio.wording import when
from surfaces import palette
from ui.cards import Card, CardList, Run, byline
from ui.context import Context
from ui.panels.redline import ORIGIN_NAMES, in_context, kind_name
from ui.widgets import STRETCH, column, named, row

_EVERYONE, _EVERY_KIND = "All authors", "All kinds"


def _who(change: Change) -> str:
    """For the filter, in which what was done outside stands apart from what an author tracked."""
    return ORIGIN_NAMES.get(change.origin) or change.author or "No author"


def _verbs(is_inferred: bool) -> tuple[str, str]:
    return ("Keep", "Revert") if is_inferred else ("Accept", "Reject")


class ChangesPanel(QWidget):
    filtered = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._content: Content | None = None
        self.shown: list[Change] = []
        self.cards = CardList("Changes", "No tracked changes are pending.")
        self.cards.chosen.connect(self._show)
        self.authors, self.kinds = named(QComboBox(), "Author"), named(QComboBox(), "Kind")
        for choice in (self.authors, self.kinds):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            choice.activated.connect(self._filter)
        commands = context.commands
        for name, accept in (("accept", True), ("reject", False)):
            commands.bind(name, partial(self._decide_current, accept), self._can_decide_current)
            commands.bind(f"{name}_selected", partial(self._decide_selected, accept), self._can_decide_selected)
            commands.bind(f"{name}_all", partial(self._decide_all, accept), self._can_decide_all)
        commands.bind("next_change", partial(self._step, 1), self._has_changes)
        commands.bind("previous_change", partial(self._step, -1), self._has_changes)
        context.view.selection_changed.connect(commands.refresh)
        buttons = [commands.button(name, small=True) for name in ("accept_all", "reject_all")]
        tools = column(row(self.authors, self.kinds), row(*buttons, STRETCH), margins=(12, 10), spacing=6)
        self.setLayout(column(tools, self.cards, spacing=0))

    @property
    def title(self) -> str:
        return f"Changes {len(self._context.content.changes) or ''}".strip()

    @property
    def current(self) -> Change | None:
        return self.shown[self.cards.current] if self.cards.current >= 0 else None

    def refresh(self) -> None:
        content = self._context.content
        current = self.cards.current if content is self._content else -1
        self._content = content
        for choice, everything, name in ((self.authors, _EVERYONE, _who), (self.kinds, _EVERY_KIND, kind_name)):
            chosen, names = choice.currentText(), sorted({name(change) for change in content.changes})
            choice.clear()
            choice.addItems([everything, *names])
            choice.setCurrentIndex(names.index(chosen) + 1 if chosen in names else 0)
            choice.setEnabled(bool(names))
        self._list(current)

    def show_everything(self) -> None:
        for choice in (self.authors, self.kinds):
            choice.setCurrentIndex(0)

    def select_at(self, position: int) -> bool:
        """Picks the narrowest change at a position, if there is one."""
        found = [
            (end - start, index)
            for index, change in enumerate(self.shown)
            for start, end in change.ranges
            if start <= position <= end and (change.before or change.after or position < end)
        ]
        self.cards.set_current(min(found)[1] if found else -1)
        self._highlight()
        return bool(found)

    def _filter(self) -> None:
        self._list(-1)
        self.filtered.emit()

    def _list(self, current: int) -> None:
        content = self._context.content
        who, kind = (each.currentText() if each.currentIndex() > 0 else None for each in (self.authors, self.kinds))
        self.shown = [each for each in content.changes if who in (None, _who(each)) and kind in (None, kind_name(each))]
        self.cards.empty = "No change fits both filters." if content.changes else "No tracked changes are pending."
        self.cards.set_cards(len(self.shown), partial(self._card, content, self.shown), current)
        is_inferred = bool(self.shown) and all(each.origin != "tracked" for each in self.shown)
        amount = "all" if len(self.shown) == len(content.changes) else f"{len(self.shown):,} shown"
        for name, verb in zip(("accept", "reject"), _verbs(is_inferred), strict=True):
            self._context.commands.rename(f"{name}_all", f"{verb} {amount}")
        self._highlight()

    def _card(self, content: Content, changes: list[Change], index: int) -> Card:
        context, change = self._context, changes[index]
        is_inferred = change.origin != "tracked"
        colour = context.colours.of(UNTRACKED if is_inferred else change.author)
        place = content.place(change.ranges[0][0]) if change.ranges else ""
        heading = [Run(f"{place}  ", "small bold")] if place else []
        if is_inferred:
            heading.append(Run(f"{ORIGIN_NAMES[change.origin]}  ", "small bold", colour))
            heading.append(byline(f"{change.author}’s change" if change.author else kind_name(change)))
        else:
            heading.append(byline(kind_name(change), change.author, when(change.date)))
        description = Run(change.description, colour=palette.INK if change.decidable else palette.DANGER)
        lines = [heading, [description] if change.description else [], in_context(change, content, colour)]
        commands = (partial(context.commands.run, name) for name in ("accept", "reject"))
        actions = list(zip(_verbs(is_inferred), commands, strict=True))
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
        return self._context.is_open() and bool(self.shown)

    def _can_decide_current(self) -> bool:
        return self._context.can_edit() and self.current is not None and self.current.decidable

    def _can_decide_all(self) -> bool:
        return self._context.can_edit() and any(change.decidable for change in self.shown)

    def _step(self, direction: int) -> None:
        changes = self.shown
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
        self._decide([change for change in self.shown if change.decidable], accept, 0)

    def _selected(self) -> list[Change]:
        low, high = self._context.view.selection
        touched = (each for each in self.shown if any(start < high and low < end for start, end in each.ranges))
        return [change for change in touched if change.decidable] if low < high else []

    def _can_decide_selected(self) -> bool:
        low, high = self._context.view.selection
        return low < high and self._context.can_edit() and bool(self._selected())

    def _decide_selected(self, accept: bool) -> None:
        self._decide(changes := self._selected(), accept, self.shown.index(changes[0]))

    def _decide(self, changes: Sequence[Change], accept: bool, following: int) -> None:
        context = self._context
        if context.bench.busy:
            return  # A second press would decide a change that the lawyer has not yet seen.
        ids, revision = [change.id for change in changes], context.state.document_revision

        def move_on(_: None) -> None:
            if self.cards.count:
                self.cards.choose(following)
            if len(ids) > 1:
                context.said.emit(f"{context.snapshot.events[-1].summary}.")

        context.bench.run(lambda review: editing.decide(review, ids, accept=accept, revision=revision), move_on)
