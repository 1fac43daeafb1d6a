"""The form in which an approved document leaves."""

from typing import NamedTuple

from studio.artifact import Artifact
from studio.content import Content
from studio.errors import UserError
from studio.records.base import Model, now
from studio.records.packages import OutputMode
from studio.returns import not_in
from studio.review.outside import is_theirs
from studio.review.review import Review
from studio.review.state import ReviewState, Version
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
    artifact = review.open_bytes(data)
    if choice.accepts_pending and (left := artifact.settle(accept=True).left):
        raise UserError(f"A clean copy cannot be made: only Word can decide {counted(left, 'change')}.")
    notices = _redline(review, artifact, version(review, choice.against)) if choice.mode == "redline" else []
    data, removed, remaining = artifact.scrub(keep_comments=choice.has_comments)
    return Output(data, review.open_bytes(data).content, removed, remaining, notices)


def unmarked_in_reply(review: Review, choice: OutputChoice) -> list[str]:
    """The other side will take whatever is not marked to be as they sent it."""
    theirs = next(filter(is_theirs, reversed(review.state.versions)), None)
    if theirs is None or (choice.mode == "redline" and version(review, choice.against).ref == theirs.ref):
        return []
    reply = review.open_bytes(review.log.read_ref(review.state.current.ref))
    if choice.accepts_pending:
        reply.settle(accept=True)
    reply.reveal_untracked(review.log.read_ref(theirs.ref), now())
    places = sum(change.origin in ("untracked", "rejected") for change in reply.content.changes)
    if not places:
        return []
    return [
        f"The text differs from the other side’s version {theirs.number} in {counted(places, 'place')} with no tracked "
        f"change to show it. Sending it as a redline against version {theirs.number} marks every difference."
    ]


def _redline(review: Review, artifact: Artifact, against: Version) -> list[str]:
    old, shared = review.open_bytes(review.log.read_ref(against.ref)), _is_shared(review.state, against)
    notices = []
    if not shared and not_in(old.content.changes, review.content.changes):
        notices.append(
            f"Version {against.number} was not approved here or imported from the other side. Of the changes pending "
            "in it, those since rejected are left out, and those since accepted are not marked."
        )
    by = review.signature()
    return notices + artifact.redline(old, by, keep_pending=True, visible_only=True, show_rejected=shared)


def _is_shared(state: ReviewState, asked: Version) -> bool:
    """Whether the other side can have seen these very bytes. The Revisor is on our side."""
    approved = [each.version for each in state.decisions if each.decided.action == "approve_continue"]
    return any(each.ref == asked.ref for each in (*approved, *filter(is_theirs, state.versions)))
