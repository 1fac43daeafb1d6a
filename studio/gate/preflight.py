"""What the lawyer is shown before a decision. The attestation names it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from studio.content import Content, Thread
from studio.files import sha256
from studio.gate.outputs import Output, OutputChoice, produce, unmarked_in_reply, usual_choice
from studio.records.base import Model, new_id
from studio.records.packages import PreflightAction, ReviewFinishPreflight, ReviewTerminalAction
from studio.review.events import PreflightShown
from studio.review.review import Review
from studio.review.versions import checkpoint
from studio.store.store import Attachments
from studio.wording import counted, when

Tone = Literal["warning", "fine"]
_OCCASIONS = {"approve_continue": "approving", "send_to_revisor": "sending", "reject_stop": "rejecting"}


class SheetLine(Model):
    tone: Tone
    text: str


class Sheet(Model):
    action: ReviewTerminalAction
    version_number: int
    choice: OutputChoice
    file_hash: str  # Of the bytes that the decision will name.
    accepts_pending: int  # How many pending changes those bytes accept.
    lines: tuple[SheetLine, ...]
    preflight: ReviewFinishPreflight


class Prepared(NamedTuple):
    sheet: Sheet
    output: Output


def prepare(
    review: Review,
    action: ReviewTerminalAction,
    editor_warnings: Sequence[str] = (),
    choice: OutputChoice | None = None,
) -> Prepared:
    """Fixes the bytes that the decision will name. The sheet holds only until something else happens."""
    review.require_open()
    version = checkpoint(review, "before_revisor_dispatch" if action == "send_to_revisor" else "after_user_save")
    state, content = review.state, review.content
    approving = action == "approve_continue"
    choice = (choice or usual_choice(content)) if approving else OutputChoice(mode="native_current")
    output = produce(review, choice)
    open_threads = [thread.id for thread in content.threads if not thread.resolved]
    open_notes = [note.comment_id for note in review.notes() if not note.resolved and not note.reply_to]
    pending = sum(change.origin == "tracked" for change in content.changes)

    lines: list[tuple[Tone, str]] = [("warning", text) for text in (*editor_warnings, *content.notices)]
    for number in state.unseen_versions:
        saved = when(state.versions[number - 1].checkpoint.created_at)
        lines.append(("warning", f"Version {number} of {saved} has not been merged, so its edits are not included."))
    if action != "reject_stop":
        lines += [("warning", text) for text in _undecided(content)]
        lines += _about_output(output, choice, pending)
    if approving:
        lines += [("warning", text) for text in unmarked_in_reply(review, choice)]
        lines += [("warning", f"You have {counted(len(open_notes), 'private note')} not yet resolved.")] * bool(
            open_notes
        )
        lines.append(("fine", "Private notes are never in the file."))
    approval: PreflightAction = "approve_with_comments" if output.content.threads else "approve_clean"
    sheet = Sheet(
        action=action,
        version_number=version.number,
        choice=choice,
        file_hash=sha256(output.data),
        accepts_pending=pending if choice.accepts_pending else 0,
        lines=tuple(
            SheetLine(tone=tone, text=text) for tone, text in sorted(lines, key=lambda each: each[0] == "fine")
        ),
        preflight=ReviewFinishPreflight(
            preflight_id=new_id("preflight"),
            review_session_id=state.session_id,
            unresolved_user_comments=(*open_threads, *open_notes),
            stale_base_version=bool(state.unseen_versions or editor_warnings),
            allowed_terminal_actions=(approval, "send_to_revisor", "reject"),
            requires_user_confirmation=any(tone == "warning" for tone, _ in lines),
        ),
    )
    attachments = Attachments()
    summary = f"Checked version {version.number} before {_OCCASIONS[action]}"
    review.record(PreflightShown(sheet_ref=attachments.record(sheet)), summary, attachments)
    return Prepared(sheet, output)


def _undecided(content: Content) -> Iterator[str]:
    origins = Counter(change.origin for change in content.changes)
    if untracked := origins["untracked"]:
        yield f"You have not kept or reverted {counted(untracked, 'untracked change')}, now in the text."
    for verb in ("accepted", "rejected"):
        if decided := origins[verb]:
            yield f"You have not kept or reverted {counted(decided, 'change')} {verb} outside the studio."


def _about_comments(threads: Sequence[Thread]) -> str:
    authors = Counter(comment.author or "an unnamed author" for thread in threads for comment in thread.comments)
    details = ", ".join(f"{count:,} by {author}" for author, count in authors.most_common())
    if resolved := sum(len(thread.comments) for thread in threads if thread.resolved):
        details += f"; {resolved:,} resolved"
    return f"The file carries {counted(authors.total(), 'comment')} ({details}), which anyone who opens it can read."


def _about_output(output: Output, choice: OutputChoice, pending: int) -> Iterator[tuple[Tone, str]]:
    changes, threads = len(output.content.changes), output.content.threads
    if pending and choice.accepts_pending:
        yield "warning", f"This copy accepts {counted(pending, 'tracked change')} that you have not decided."
    elif choice.mode == "redline":
        shows = f"The redline shows {counted(changes, 'change')} against version {choice.against}"
        yield ("warning", f"{shows}, with deleted text and authors’ names.") if changes else ("fine", f"{shows}.")
    elif changes:
        yield "warning", f"The file carries {counted(changes, 'tracked change')}, with deleted text and authors’ names."
    else:
        yield "fine", "No tracked changes are pending."
    if threads:
        yield "warning", _about_comments(threads)
    yield from (("warning", text) for text in output.notices)
    yield from (("warning", f"Still in the file: {text[0].lower()}{text[1:]}.") for text in output.remaining)
    if output.removed:
        yield "fine", f"Removed: {'; '.join(each[0].lower() + each[1:] for each in output.removed)}."
    else:
        yield "warning", "Nothing is removed, so any hidden text, properties and names go with it."
