"""The document's comment threads and the lawyer's private notes, in reading order."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from operator import itemgetter

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from studio.content import NOWHERE, Change, Comment, Range, Thread
from studio.records.packages import ReviewComment
from studio.review import editing, notes
from studio.wording import quoted
from ui.cards import CardList
from ui.context import Context
from ui.margin import Remark
from ui.panels.comment_cards import CommentCards, Entry
from ui.panels.composer import Composer, Draft
from ui.widgets import STRETCH, column, row


class CommentsPanel(QWidget):
    current_changed = Signal()

    def __init__(self, context: Context, current_change: Callable[[], Change | None]) -> None:
        super().__init__()
        self._context, self._current_change = context, current_change
        self._threads: list[tuple[int, int, Thread | ReviewComment]] = []  # Each one's start and length, in order.
        self._row_starts: list[int] = [0]  # For each, the index of its first card.
        self._current_id = ""
        self._replies: dict[str, list[ReviewComment]] = {}
        self._known: set[str] = set()
        self.open_starts: list[int] = []
        self.composer = Composer(context.bench)
        self._cards = CommentCards(context, self.composer)
        self.composer.opened.connect(self._note_known)
        self.composer.closed.connect(self._composed)
        self.cards = CardList("Comments", "No comments yet.\nSelect some text, then add a private note or a comment.")
        self.cards.chosen.connect(self._show)
        self.setFocusProxy(self.cards)
        commands = context.commands
        commands.bind("comment", self._compose, context.can_annotate)
        for name, step in (("next_comment", 1), ("previous_comment", -1)):
            commands.bind(name, partial(self._step, step), lambda: context.is_open() and self.cards.count > 0)
        commands.add_letters(
            self.cards, next_change="next_comment", previous_change="previous_comment", accept="", reject=""
        )
        for layer in ("comment", "note"):
            context.stage.set_highlights(layer, partial(self._highlighted, layer, is_current=False))
            context.stage.set_highlights(f"current_{layer}", partial(self._highlighted, layer, is_current=True))
        self.setLayout(
            column(row(commands.button("comment", small=True), STRETCH, margins=(12, 10)), self.cards, spacing=0)
        )

    @property
    def title(self) -> str:
        return f"Comments {len(self.open_starts):,}".removesuffix(" 0")

    @property
    def is_empty(self) -> bool:
        return not self._threads

    def refresh(self) -> None:
        threads, notes = self._context.content.threads, self._notes()
        listed: list[tuple[int, int, Thread | ReviewComment]] = list(
            zip(threads.starts, threads.lengths, threads.unshifted, strict=True)
        )
        self._replies = {first.comment_id: replies for first, *replies in notes}
        self._threads = sorted([*listed, *((*_place(each[0]), each[0]) for each in notes)], key=itemgetter(0))
        sizes = [
            len(first.comments) if isinstance(first, Thread) else 1 + len(self._replies[first.comment_id])
            for _, _, first in self._threads
        ]
        self._row_starts = list(accumulate(sizes, initial=0))
        self.open_starts = [start for start, _, first in self._threads if not first.resolved]
        self.cards.set_cards(
            self._row_starts[-1], lambda index: self._cards.card(self._row(index)), self._index_of(self._current_id)
        )

    def forget(self) -> None:
        self._threads, self._row_starts, self._current_id = [], [0], ""

    def select_at(self, position: int) -> bool:
        found = [(each.length, each.id) for each in self._near(position, position) if not each.is_reply]
        self._make_current(min(found)[1] if found else "")
        return bool(found)

    def deselect(self) -> None:
        if self._current_id:
            self._make_current("")

    def remarks(self, start: int, end: int) -> Iterator[Remark]:
        for entry in self._near(start, end):
            card, choose = (
                partial(self._cards.margin_card, entry, entry.id == self._current_id),
                partial(self._pick, entry.id),
            )
            yield Remark(entry.start, False, entry.id == self._current_id, card, choose)

    def _notes(self) -> list[list[ReviewComment]]:
        by_first: dict[str, list[ReviewComment]] = {}
        for note in [] if self._context.viewing else self._context.snapshot.notes:
            by_first.setdefault(note.reply_to or note.comment_id, []).append(note)
        return list(by_first.values())

    def _near(self, start: int, end: int) -> list[Entry]:
        """The open ones that touch a range, in the document as it is this instant."""
        threads = self._context.content.threads
        rows = [
            Entry(c.id, each.start, each.end - each.start, each, c)
            for each in map(threads.__getitem__, threads.touching(start, end))
            for c in each.comments
        ]
        for thread in self._notes():
            low, length = _place(thread[0])
            if 0 <= low <= end and start <= low + length:
                rows += [Entry(each.comment_id, low, length, thread[0], each) for each in thread]
        return [each for each in rows if not each.first.resolved]

    def _highlighted(self, layer: str, start: int, end: int, *, is_current: bool) -> list[Range]:
        if (
            not self._context.is_open()
            or (is_current and not self._current_id)
            or (self._context.view.markup == "final" and not is_current)
        ):
            return []
        near = (
            each
            for each in self._near(start, end)
            if each.layer == layer and (not is_current or each.id == self._current_id)
        )
        return list({each.where for each in near if each.where})

    def _rows_of(self, at: int) -> list[Entry]:
        start, length, first = self._threads[at]
        start = -1 if start >= NOWHERE // 2 else start
        if isinstance(first, Thread):
            return [Entry(each.id, start, length, first, each) for each in first.comments]
        return [
            Entry(each.comment_id, start, length, first, each) for each in (first, *self._replies[first.comment_id])
        ]

    def _row(self, index: int) -> Entry:
        at = bisect_right(self._row_starts, index) - 1
        return self._rows_of(at)[index - self._row_starts[at]]

    def _ids(self) -> list[str]:
        return [
            each.id if isinstance(each, Comment) else each.comment_id
            for _, _, first in self._threads
            for each in (first.comments if isinstance(first, Thread) else (first, *self._replies[first.comment_id]))
        ]

    def _index_of(self, row_id: str) -> int:
        ids = self._ids() if row_id else []
        return ids.index(row_id) if row_id in ids else -1

    def _make_current(self, row_id: str) -> None:
        self._current_id = row_id
        self.cards.set_current(self._index_of(row_id))
        self.current_changed.emit()

    def _pick(self, row_id: str) -> None:
        self.refresh()
        if (index := self._index_of(row_id)) >= 0:
            self.cards.choose(index)

    def _step(self, direction: int) -> None:
        at = bisect_right(self._row_starts, self.cards.current) - 1 + direction
        if self.cards.current < 0:
            at = bisect_left(self._threads, self._context.stage.selection[0], key=itemgetter(0)) - (direction < 0)
        self.cards.choose(self._row_starts[at % len(self._threads)])

    def _compose(self) -> None:
        """On the selection, or else on the current change. With neither, a note on the whole document."""
        change = self._current_change() if self._context.stage.is_on_document else None
        anchor = self._cards.anchor(self._context.stage.selection) or self._cards.anchor(
            change.ranges[0] if change and change.ranges else None
        )
        self.composer.begin(
            Draft(
                f"On {quoted(self._context.content.final(anchor.start, anchor.end) or anchor.quote, 70)}"
                if anchor
                else "On the whole document. Select text to comment on it.",
                lambda review, text: notes.add_note(review, anchor, text),
                (lambda review, text: editing.add_comment(review, anchor, text))
                if anchor and self._context.can_edit()
                else None,
            )
        )

    def _note_known(self) -> None:
        self._known = set(self._ids())

    def _composed(self, stored: bool) -> None:
        stage = self._context.stage
        if stored and self._current_change() is None:
            stage.select(stage.selection[1], stage.selection[1])
            self._make_current(next((each for each in self._ids() if each not in self._known), self._current_id))
        stage.setFocus()

    def _show(self, index: int) -> None:
        entry = self._row(index)
        if entry.where:
            self._context.stage.go_to(entry.start)
        self._current_id = entry.id
        self.current_changed.emit()


def _place(note: ReviewComment) -> tuple[int, int]:
    anchor = note.anchor
    return (anchor.start, anchor.end - anchor.start) if anchor and anchor.attached else (-1, 0)
