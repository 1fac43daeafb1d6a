"""The form in which an approved document leaves."""

from typing import NamedTuple

from studio.artifact import Signature
from studio.content import Content
from studio.errors import UserError
from studio.records.base import Model, now
from studio.records.packages import OutputMode
from studio.review.review import Review
from studio.review.versions import version
from studio.wording import counted

MODE_NAMES: dict[OutputMode, str] = {
    "clean": "Clean copy",
    "with_comments": "Clean copy with comments",
    "with_track_changes": "With tracked changes",
    "redline": "Redline against another version",
    "native_current": "Exactly as it is, with nothing removed",
}


class OutputChoice(Model):
    mode: OutputMode
    keep_comments: bool = False  # For the two modes with tracked changes.
    against: int = 1  # For a redline.

    @property
    def has_comments(self) -> bool:
        return self.mode in ("with_comments", "native_current") or (self.keep_comments and self.mode != "clean")

    @property
    def accepts_pending(self) -> bool:
        return self.mode in ("clean", "with_comments")


class Output(NamedTuple):
    data: bytes
    content: Content
    removed: list[str]
    remaining: list[str]
    notices: list[str]


def usual_choice(content: Content) -> OutputChoice:
    """Decides nothing for the lawyer: what is pending or open stays, and everything else is scrubbed."""
    discussing = any(not thread.resolved for thread in content.threads)
    if any(change.origin == "tracked" for change in content.changes):
        return OutputChoice(mode="with_track_changes", keep_comments=discussing)
    return OutputChoice(mode="with_comments" if discussing else "clean")


def produce(review: Review, choice: OutputChoice) -> Output:
    """From the current version, which must hold all the edits."""
    data = review.log.read_ref(review.state.current.ref)
    if choice.mode == "native_current":
        return Output(data, review.file_content(), [], [], [])
    artifact, notices = review.open_bytes(data), []
    if choice.accepts_pending and (left := artifact.settle(accept=True).left):
        raise UserError(f"A clean copy cannot be made: only Word can decide {counted(left, 'change')}.")
    if choice.mode == "redline":
        against = review.open_bytes(review.log.read_ref(version(review, choice.against).ref))
        notices = artifact.redline(against, Signature(review.user, now()), keep_pending=True)
    data, removed, remaining = artifact.scrub(keep_comments=choice.has_comments)
    return Output(data, review.open_bytes(data).content, removed, remaining, notices)
