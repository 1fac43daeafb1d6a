"""The edits since the current version, and what undo and redo would do, folded from events."""

from dataclasses import dataclass, field
from typing import NamedTuple

from studio.artifact import Hunk
from studio.records.base import StorageRef
from studio.review.events import Edited, Event
from studio.review.margins import Margins


class Step(NamedTuple):
    summary: str
    edit: Edited  # The last of them, if it is made of several.
    before: Margins
    after: Margins
    patch_refs: tuple[StorageRef, ...]
    moves: tuple[tuple[Hunk, ...], ...]
    position: int | None  # Where to look once it is undone.


class Replay(NamedTuple):
    patch_ref: StorageRef
    backwards: bool


@dataclass(kw_only=True)
class Journalled:
    document_revision: int = 0  # How many events have changed the document.
    journal: list[Replay] = field(default_factory=list)  # The edits made since the current version.
    margins: Margins = field(default_factory=Margins)
    undo_stack: list[Step] = field(default_factory=list)
    redo_stack: list[Step] = field(default_factory=list)
    earlier_decisions: list[StorageRef] = field(default_factory=list)  # On changes; beyond undo's reach.

    def _edit(self, event: Event, edit: Edited) -> None:
        before, after = self.margins, self.margins.after(edit)
        patch_refs = (edit.patch_ref,) if edit.patch_ref else ()
        began = edit.moves[0][0].old_start if edit.moves and edit.type == "text_edited" else edit.position
        step = Step(event.summary, edit, before, after, patch_refs, edit.moves, began)
        if (
            edit.continues
            and self.undo_stack
            and not self.redo_stack
            and self.undo_stack[-1].edit.type == "text_edited"
        ):
            last = self.undo_stack.pop()
            step = Step(
                step.summary,
                edit,
                last.before,
                after,
                last.patch_refs + patch_refs,
                last.moves + edit.moves,
                last.position,
            )
        self.undo_stack.append(step)
        self.redo_stack, self.margins = [], after
        self._journal(patch_refs, backwards=False)

    def _step(self, *, backwards: bool) -> None:
        source, target = (self.undo_stack, self.redo_stack) if backwards else (self.redo_stack, self.undo_stack)
        step = source.pop()
        # The side that is left is remembered as it is now, with the findings that have come since.
        target.append(step._replace(after=self.margins) if backwards else step._replace(before=self.margins))
        self.margins = self.margins.stepped(step.before if backwards else step.after, step.moves, backwards=backwards)
        self._journal(step.patch_refs, backwards=backwards)

    def _journal(self, patch_refs: tuple[StorageRef, ...], *, backwards: bool) -> None:
        self.document_revision += bool(patch_refs)
        for patch_ref in reversed(patch_refs) if backwards else patch_refs:
            if self.journal[-1:] == [Replay(patch_ref, not backwards)]:
                self.journal.pop()  # So that undoing everything gives the version's own bytes again.
            else:
                self.journal.append(Replay(patch_ref, backwards))

    def change_decisions(self) -> list[StorageRef]:
        """The records of the changes accepted and rejected in this round, less those undone."""
        return [*self.earlier_decisions, *filter(None, (step.edit.decisions_ref for step in self.undo_stack))]

    def _forget_history(self) -> None:
        self.earlier_decisions, self.undo_stack, self.redo_stack = self.change_decisions(), [], []
