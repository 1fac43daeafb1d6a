"""The document's comment threads and the lawyer's private notes, in reading order."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from studio.anchors import anchor_at
from studio.content import Comment, Range, Thread
from studio.records.base import TextAnchor
from studio.records.packages import ReviewComment
from studio.review import editing, notes
from studio.review.review import Review
from studio.wording import quoted, when
from surfaces import palette
from ui.cards import Card, CardList, Run, byline
from ui.context import Context
from ui.panels.composer import Composer, Draft
from ui.widgets import STRETCH, column, row, tell

Actions = list[tuple[str, Callable[[], object]]]
_REPLY_INDENT = 16
_LONGEST = 4000


class _Row(NamedTuple):
    id: str
    where: Range | None
    first: Thread | ReviewComment  # The thread, or the note that began it.
    item: Comment | ReviewComment

    @property
    def is_reply(self) -> bool:
        return self.id != (self.first.id if isinstance(self.first, Thread) else self.first.comment_id)

    @property
    def layer(self) -> str:
        return "comment" if isinstance(self.first, Thread) else "note"


class CommentsPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._rows: list[_Row] = []
        self._newest = ""
        self.composer = Composer(context.bench)
        self.composer.closed.connect(self._composed)
        self.cards = CardList("Comments", "No comments yet.\nSelect some text, then add a private note or a comment.")
        self.cards.chosen.connect(self._show)
        context.commands.bind("comment", self._compose, context.can_annotate)
        adding = row(context.commands.button("comment", small=True), STRETCH, margins=(12, 10))
        self.setLayout(layout := column(self.composer, adding, self.cards, spacing=0))
        layout.setStretch(2, 1)

    @property
    def title(self) -> str:
        unresolved = sum(1 for each in self._rows if not each.is_reply and not each.first.resolved)
        return f"Comments {unresolved or ''}".strip()

    def refresh(self) -> None:
        previous = self._rows[self.cards.current].id if self.cards.current >= 0 else ""
        known = {each.id for each in self._rows}
        self._rows = self._list_rows()
        ids = [each.id for each in self._rows]
        self._newest = next((each for each in reversed(ids) if each not in known), previous)
        self.cards.set_cards(len(ids), self._card, ids.index(previous) if previous in ids else -1)
        for layer in ("comment", "note"):
            ranges = {each.where for each in self._rows if each.layer == layer and not each.first.resolved}
            self._context.view.set_highlights(layer, filter(None, ranges))
        self._highlight()

    def select_at(self, position: int) -> bool:
        found = [
            (each.where[1] - each.where[0], index)
            for index, each in enumerate(self._rows)
            if each.where and not each.first.resolved and each.where[0] <= position <= each.where[1]
        ]
        self.cards.set_current(min(found)[1] if found else -1)
        self._highlight()
        return bool(found)

    def _list_rows(self) -> list[_Row]:
        context = self._context
        threads = [[_Row(c.id, each.range, each, c) for c in each.comments] for each in context.content.threads]
        by_first: dict[str, list[ReviewComment]] = {}
        for note in [] if context.viewing else context.snapshot.notes:
            by_first.setdefault(note.reply_to or note.comment_id, []).append(note)
        for first, *replies in by_first.values():
            where = (first.anchor.start, first.anchor.end) if first.anchor and first.anchor.attached else None
            threads.append([_Row(each.comment_id, where, first, each) for each in (first, *replies)])
        return [each for thread in sorted(threads, key=lambda rows: rows[0].where or (-1, 0)) for each in thread]

    def _card(self, index: int) -> Card:
        entry, context = self._rows[index], self._context
        item, resolved = entry.item, entry.first.resolved
        if isinstance(item, Comment):
            who, date, text = item.author or "Unnamed author", item.date, item.text
            colour, actions = context.colours.of(item.author), self._comment_actions(entry, item)
        else:
            who, date, text = "Private note", item.created_at, item.body
            colour, actions = palette.NOTE, self._note_actions(entry, item)
        place = context.content.place(entry.where[0]) if entry.where and not entry.is_reply else ""
        status = "Resolved" if resolved and not entry.is_reply else ""
        lines = [
            [Run(f"{who}  ", "small bold", palette.MUTED if resolved else colour), byline(place, when(date), status)],
            [] if entry.is_reply else self._subject(entry),
            [Run(text[:_LONGEST] + "…" * (len(text) > _LONGEST), colour=palette.MUTED if resolved else palette.INK)],
        ]
        return Card(lines, palette.LINE if resolved else colour, indent=_REPLY_INDENT * entry.is_reply, actions=actions)

    def _subject(self, entry: _Row) -> list[Run]:
        anchor = None if isinstance(entry.first, Thread) else entry.first.anchor
        if anchor and not anchor.attached:
            why = "could now be in more than one place" if anchor.status == "ambiguous" else "is no longer there"
            return [Run(f"Detached: {quoted(anchor.quote, 70)} {why}.", "small", palette.CAUTION)]
        if entry.where is None:
            return [Run("On the whole document", "small italic", palette.MUTED)]
        words = self._context.content.final(*entry.where) or self._context.content.plain(*entry.where)
        changed = " (changed since)" if anchor and anchor.status == "changed" else ""
        return [Run(quoted(words, 70) + changed, "small italic", palette.MUTED)] if words.strip() else []

    def _comment_actions(self, entry: _Row, comment: Comment) -> Actions:
        thread = entry.first
        if not self._context.can_edit() or not isinstance(thread, Thread):
            return []
        reply = Draft(
            f"On {thread.comments[0].author}’s comment. Choose Comment to answer them.",
            (lambda review, text: notes.add_note(review, anchor, text))
            if (anchor := self._anchor(entry.where))
            else None,
            lambda review, text: editing.reply(review, thread.id, text),
        )
        resolve = partial(editing.resolve_thread, thread_id=thread.id, resolved=not thread.resolved)
        actions: Actions = [
            ("Reply", partial(self.composer.begin, reply)),
            ("Reopen" if thread.resolved else "Resolve", self._operation(resolve)),
        ]
        if comment.author == self._context.bench.settings.name:
            edit = Draft(
                "Your comment",
                None,
                lambda review, text: editing.reword_comment(review, comment.id, text),
                comment.text,
                "Save",
            )
            actions.append(("Edit", partial(self.composer.begin, edit)))
        return [*actions, ("Delete", self._operation(partial(editing.delete_comment, comment_id=comment.id)))]

    def _note_actions(self, entry: _Row, note: ReviewComment) -> Actions:
        first = entry.first
        if not self._context.can_annotate() or isinstance(first, Thread):
            return []
        reply = Draft(
            "Reply to your note", lambda review, text: notes.add_note(review, None, text, first.comment_id), None
        )
        edit = Draft(
            "Your note", lambda review, text: notes.reword_note(review, note.comment_id, text), None, note.body, "Save"
        )
        resolve = partial(notes.resolve_note, note_id=first.comment_id, resolved=not first.resolved)
        detached = first.anchor is not None and not first.anchor.attached
        return [
            ("Attach", partial(self._reattach, first)) if detached else ("Reply", partial(self.composer.begin, reply)),
            ("Reopen" if first.resolved else "Resolve", self._operation(resolve)),
            ("Edit", partial(self.composer.begin, edit)),
            ("Delete", self._operation(partial(notes.delete_note, note_id=note.comment_id))),
        ]

    def _operation(self, operation: Callable[[Review], None]) -> Callable[[], None]:
        return lambda: None if self._context.bench.busy else self._context.bench.run(operation)

    def _anchor(self, where: Range | None) -> TextAnchor | None:
        return anchor_at(self._context.content, where) if where and where[0] < where[1] else None

    def _compose(self) -> None:
        """On the selection; with none, a note on the whole document."""
        anchor = self._anchor(self._context.view.selection)
        self.composer.begin(
            Draft(
                f"On {quoted(anchor.quote, 70)}" if anchor else "On the whole document. Select text to comment on it.",
                lambda review, text: notes.add_note(review, anchor, text),
                (lambda review, text: editing.add_comment(review, anchor, text))
                if anchor and self._context.can_edit()
                else None,
            )
        )

    def _reattach(self, note: ReviewComment) -> None:
        if anchor := self._anchor(self._context.view.selection):
            self._context.bench.run(lambda review: notes.reattach_note(review, note.comment_id, anchor))
        else:
            tell(self, "Select the text that this note belongs to, then press Attach.")

    def _composed(self, stored: bool) -> None:
        view = self._context.view
        if stored:
            view.select(view.caret, view.caret)
            self.cards.set_current(next((at for at, each in enumerate(self._rows) if each.id == self._newest), -1))
            self._highlight()
        view.setFocus()

    def _show(self, index: int) -> None:
        if where := self._rows[index].where:
            self._context.view.show_position(where[0])
        self._highlight()

    def _highlight(self) -> None:
        entry = self._rows[self.cards.current] if self.cards.current >= 0 else None
        for layer in ("comment", "note"):
            ranges = [entry.where] if entry and entry.where and entry.layer == layer else []
            self._context.view.set_highlights(f"current_{layer}", ranges)
