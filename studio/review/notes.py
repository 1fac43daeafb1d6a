"""Private notes. They live only in the store, and never enter a document."""

from studio.errors import StaleError
from studio.records.base import TextAnchor, new_id, now
from studio.records.packages import ReviewComment
from studio.review.editing import required, still_there
from studio.review.events import Edited, EditType
from studio.review.review import Review
from studio.wording import quoted


def add_note(review: Review, anchor: TextAnchor | None, text: str, reply_to: str | None = None) -> None:
    """With no anchor, the note is on the whole document."""
    if reply_to:
        _note(review, reply_to)
    note = ReviewComment(
        comment_id=new_id("note"),
        visibility="private_note",
        author=review.user,
        body=required(text),
        anchor=anchor and still_there(review, anchor),
        reply_to=reply_to,
        created_at=now(),
    )
    _write(review, "note_added", "Added a private note" + (f" on {quoted(anchor.quote)}" if anchor else ""), note)


def reword_note(review: Review, note_id: str, text: str) -> None:
    note = _note(review, note_id).model_copy(update={"body": required(text)})
    _write(review, "note_changed", "Edited a private note", note)


def reattach_note(review: Review, note_id: str, anchor: TextAnchor) -> None:
    note = _note(review, note_id).model_copy(update={"anchor": still_there(review, anchor)})
    _write(review, "note_changed", f"Attached a private note to {quoted(anchor.quote)}", note)


def resolve_note(review: Review, note_id: str, *, resolved: bool) -> None:
    note = _note(review, note_id).model_copy(update={"resolved": resolved})
    summary = f"{'Resolved' if resolved else 'Reopened'} a private note"
    _write(review, "note_resolved" if resolved else "note_changed", summary, note)


def delete_note(review: Review, note_id: str) -> None:
    review.require_open()
    replies = [key for key, note in review.state.margins.notes.items() if note.reply_to == note_id]
    doomed = (_note(review, note_id).comment_id, *replies)
    review.record(Edited(type="note_deleted", deleted_notes=doomed), "Deleted a private note")


def _note(review: Review, note_id: str) -> ReviewComment:
    if note_id not in review.state.margins.notes:
        raise StaleError("That note no longer exists.")
    return review.state.margins.notes[note_id]


def _write(review: Review, kind: EditType, summary: str, note: ReviewComment) -> None:
    review.require_open()
    review.record(Edited(type=kind, notes=(note,)), summary)
