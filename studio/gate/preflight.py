"""What the lawyer is shown before a decision. The attestation names it."""

from collections.abc import Sequence
from typing import Literal

from studio.records.base import Model, StorageRef, new_id
from studio.records.packages import PreflightAction, ReviewFinishPreflight, ReviewTerminalAction
from studio.review.events import PreflightShown
from studio.review.review import Review
from studio.review.versions import checkpoint
from studio.store.store import Attachments
from studio.wording import counted, when

_OCCASIONS = {"approve_continue": "approving", "send_to_revisor": "sending", "reject_stop": "rejecting"}


class SheetLine(Model):
    tone: Literal["fine", "warning"]
    text: str


class Sheet(Model):
    action: ReviewTerminalAction
    version_number: int
    version_ref: StorageRef
    lines: tuple[SheetLine, ...]
    preflight: ReviewFinishPreflight


def prepare(review: Review, action: ReviewTerminalAction, editor_warnings: Sequence[str] = ()) -> Sheet:
    """Fixes the bytes that the decision will name. The sheet holds only until something else happens."""
    review.require_open()
    version = checkpoint(review, "before_revisor_dispatch" if action == "send_to_revisor" else "after_user_save")
    state, content = review.state, review.content
    open_threads = [thread for thread in content.threads if not thread.resolved]
    open_notes = [note for note in review.notes() if not note.resolved and not note.reply_to]
    warnings = [*editor_warnings, *content.notices]
    for number in state.unseen_versions:
        saved = when(state.versions[number - 1].checkpoint.created_at)
        warnings.append(f"Version {number}, saved on {saved}, was set aside. Its edits are not in this version.")
    fine = []
    if action == "approve_continue":
        if content.changes:
            warnings.append(f"{counted(len(content.changes), 'tracked change')} still pending will stay in the file.")
        else:
            fine.append("No tracked changes are pending.")
        if content.threads:
            threads = f"{counted(len(content.threads), 'comment')} ({len(open_threads) or 'none'} open)"
            warnings.append(f"{threads} will stay in the file, for anyone who opens it to read.")
        else:
            fine.append("The file has no comments.")
        if open_notes:
            warnings.append(f"You have {counted(len(open_notes), 'private note')} not yet resolved.")
        fine.append("Private notes are never in the file.")
    approval: PreflightAction = "approve_with_comments" if content.threads or content.changes else "approve_clean"
    sheet = Sheet(
        action=action,
        version_number=version.number,
        version_ref=version.ref,
        lines=(
            *(SheetLine(tone="warning", text=text) for text in warnings),
            *(SheetLine(tone="fine", text=text) for text in fine),
        ),
        preflight=ReviewFinishPreflight(
            preflight_id=new_id("preflight"),
            review_session_id=state.session_id,
            unresolved_user_comments=(*(each.id for each in open_threads), *(each.comment_id for each in open_notes)),
            stale_base_version=bool(state.unseen_versions or editor_warnings),
            allowed_terminal_actions=(approval, "send_to_revisor", "reject"),
            requires_user_confirmation=bool(warnings),
        ),
    )
    attachments = Attachments()
    summary = f"Checked version {version.number} before {_OCCASIONS[action]}"
    review.record(PreflightShown(sheet_ref=attachments.record(sheet)), summary, attachments)
    return sheet
