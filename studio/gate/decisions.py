"""The decisions that seal a round. Each commits with its attestation and packages, then delivers."""

from collections.abc import Collection, Mapping
from pathlib import Path

from studio.anchors import across_versions, anchor_at
from studio.comment_identity import identity
from studio.content import Content
from studio.deltas import revision_delta
from studio.errors import StaleError, UserError
from studio.gate.delivery import deliver, plan_file, plan_folder
from studio.gate.outputs import MODE_NAMES
from studio.gate.preflight import Prepared
from studio.records.base import Model, StorageRef, TextAnchor, new_id, now
from studio.records.native import NativeRevisionItem
from studio.records.packages import (
    ApprovalStatus,
    ApprovedReviewPackage,
    PreservationConstraint,
    RejectionNote,
    ReviewAttestation,
    ReviewComment,
    ReviewInstruction,
    ReviewSignalPackage,
    ReviewTerminalAction,
    RevisorRequestPackage,
    UserRevisionData,
)
from studio.records.session import ReviewStudioSessionRecord
from studio.review.events import Decided, Delivery, Port, VersionCreated
from studio.review.review import Review
from studio.store.store import Attachments, hash_of
from studio.wording import counted


class _Seal:
    """A decision being put together. Nothing is stored until `commit`."""

    def __init__(self, review: Review, prepared: Prepared, action: ReviewTerminalAction) -> None:
        review.require_open()
        self.review, self.attachments = review, Attachments()
        self.sheet, self.output = sheet, output = prepared
        self.sheet_ref, self.ref = self.attachments.record(sheet), self.attachments.file(output.data)
        if (sheet.action, self.sheet_ref, sheet.file_hash) != (action, review.state.sheet_ref, hash_of(self.ref)):
            raise StaleError("The review changed after you were shown its summary, so nothing was decided. Look again.")
        unsealed = ReviewAttestation(
            attestation_id=new_id("attestation"),
            review_session_id=review.state.session_id,
            reviewer=review.actor,
            reviewed_version_ref=self.ref,
            shown_summary_ref=self.sheet_ref,
            terminal_decision=action,
            decided_at=now(),
            content_hash="",
        )
        self.attestation_ref = self.attachments.record(unsealed.model_copy(update={"content_hash": unsealed.seal()}))

    def delta_ref(self) -> StorageRef | None:
        content, state = self.output.content, self.review.state
        if not (content.changes or content.threads):
            return None
        base = state.versions[state.round_base - 1].ref
        return self.attachments.record(revision_delta(content, state.ref, base, self.ref, state.comment_ids))

    def commit(self, port: Port, package: Model, summary: str, delivery: Delivery | None = None) -> None:
        state = self.review.state
        base, subject = state.versions[state.round_base - 1].ref, state.opened.subject
        session = ReviewStudioSessionRecord(
            session_id=state.session_id,
            subject_ref=state.ref,
            task_id=subject.task_id,
            run_id=subject.run_id,
            state="terminal_submitted",
            opened_at=state.round_start.created_at,
            opened_by_ref=state.round_start.actor.name,
            base_artifact_version_ref=base,
            current_artifact_version_ref=self.ref,
            base_content_hash=hash_of(base),
            current_content_hash=hash_of(self.ref),
            action_event_log_ref=state.ref,
            finish_preflight_ref=self.sheet_ref,
            governance=subject.governance,
        )
        entries, number = [], self.sheet.version_number
        if self.sheet.choice.mode != "native_current":
            record = self.review.checkpoint_of(self.ref, "manual_checkpoint", "review_studio")
            form = f"Version {number} as it left: {MODE_NAMES[self.sheet.choice.mode].lower()}"
            entries.append(self.review.entry(VersionCreated(checkpoint=record, effect="output"), form))
        decided = Decided(
            action=self.sheet.action,
            version=len(state.versions) + 1 if entries else number,
            version_ref=self.ref,
            attestation_ref=self.attestation_ref,
            session_ref=self.attachments.record(session),
            packages={port: self.attachments.record(package)},
            delivery=delivery,
        )
        entries.append(self.review.entry(decided, summary))
        self.review.log.append(entries, self.attachments)
        if delivery:
            deliver(self.review, delivery)


def approve(review: Review, prepared: Prepared, destination: Path) -> None:
    seal, state, content = _Seal(review, prepared, "approve_continue"), review.state, prepared.output.content
    status: ApprovalStatus = "approved_with_comments" if content.threads else "approved_clean"
    delta_ref = seal.delta_ref()
    package = ApprovedReviewPackage(
        package_id=new_id("package"),
        review_session_id=state.session_id,
        approved_artifact_ref=state.ref,
        approved_artifact_version_ref=seal.ref,
        original_review_input_ref=state.versions[0].ref,
        output_mode=seal.sheet.choice.mode,
        included_sidecars=("native_revision_delta",) if delta_ref else (),
        native_revision_delta_ref=delta_ref,
        approval_status="approved_with_track_changes" if content.changes else status,
        review_record_ref=seal.attestation_ref,
        created_at=now(),
    )
    delivery = plan_file(review, package.package_id, seal.ref, destination)
    accepted = seal.sheet.accepts_pending
    summary = f"Approved version {seal.sheet.version_number}" + (
        f", accepting {counted(accepted, 'pending change')}" * bool(accepted)
    )
    seal.commit("approved_review_package_out", package, summary, delivery)


def send_to_revisor(
    review: Review, prepared: Prepared, folder: Path, instruction: str, note_ids: Collection[str]
) -> None:
    """Only the private notes that the lawyer picked go with it."""
    seal, state = _Seal(review, prepared, "send_to_revisor"), review.state
    content, picked = (
        prepared.output.content,
        [each for each in review.notes() if {each.comment_id, each.reply_to} & set(note_ids)],
    )
    anchors = _in_outgoing_file(review, content)
    comments = [
        *(note.model_copy(update={"anchor": anchors.get(note.comment_id)}) for note in picked),
        *_open_comments(content, state.comment_ids),
    ]
    instructions = [_instruction(instruction.strip())] if instruction.strip() else []
    if not comments and not instructions:
        raise UserError("The Revisor would have nothing to do. Write an instruction or include a note.")
    decisions = _standing_decisions(review, content)
    package = RevisorRequestPackage(
        package_id=new_id("package"),
        review_session_id=state.session_id,
        artifact_to_revise_ref=state.ref,
        artifact_version_to_revise_ref=seal.ref,
        comments_to_address=tuple(comments),
        instructions_to_address=tuple(instructions),
        user_revision_data=UserRevisionData(change_decisions=decisions) if decisions else None,
        native_revision_delta_ref=seal.delta_ref(),
        preservation_locks=tuple(
            PreservationConstraint(constraint_id=key, reason="human_edit", anchor=anchors[key])
            for key in state.margins.locks
            if anchors[key].attached
        ),
        requested_repair_strategy="incorporate_comments",
        review_record_ref=seal.attestation_ref,
        created_at=now(),
    )
    files = {
        state.opened.file_name: seal.ref,
        "native-revision-delta.json": package.native_revision_delta_ref,
        "revisor-request.json": seal.attachments.record(package),  # Last, so that a watcher finds the rest.
    }
    delivery = plan_folder(review, package.package_id, {name: ref for name, ref in files.items() if ref}, folder)
    seal.commit("revisor_request_out", package, f"Sent version {seal.sheet.version_number} to the Revisor", delivery)


def reject(review: Review, prepared: Prepared, note: RejectionNote | None) -> None:
    seal = _Seal(review, prepared, "reject_stop")
    signal = ReviewSignalPackage(
        signal_id=new_id("signal"),
        review_session_id=review.state.session_id,
        signal_kind="rejected",
        artifact_ref=review.state.ref,
        artifact_version_ref=seal.ref,
        rejection_note=note,
        review_record_ref=seal.attestation_ref,
        created_at=now(),
    )
    reasons = [note.reason_code.replace("_", " ") if note.reason_code else "", note.free_text or ""] if note else []
    because = f": {'; '.join(filter(None, reasons))}" if any(reasons) else ""
    seal.commit("rejected_signal_out", signal, f"Rejected version {seal.sheet.version_number}{because}")


def _in_outgoing_file(review: Review, content: Content) -> dict[str, TextAnchor]:
    """The anchors of notes and locks, quoting the words as they now read there."""
    return across_versions(review.state.margins.anchors, review.content, content)


def _standing_decisions(review: Review, content: Content) -> tuple[NativeRevisionItem, ...]:
    """Less those that a restored or imported version has made pending again."""
    pending = {(change.author, change.before, change.after) for change in content.changes}
    items = (
        item
        for ref in review.state.change_decisions()
        for item in UserRevisionData.model_validate_json(review.log.read_ref(ref)).change_decisions
        if (item.author_display_name or "", item.before_text or "", item.after_text or "") not in pending
    )
    return tuple(item.model_copy(update={"revision_id": f"decided-{number}"}) for number, item in enumerate(items, 1))


def _open_comments(content: Content, ids: Mapping[str, str]) -> list[ReviewComment]:
    return [
        ReviewComment(
            comment_id=identity(comment, ids),
            visibility="document_comment",
            author=comment.author,
            body=comment.text,
            anchor=anchor_at(content, thread.range) if thread.range else None,
            reply_to=None if comment.id == thread.id else identity(thread.comments[0], ids),
            created_at=comment.date,
        )
        for thread in content.threads
        if not thread.resolved
        for comment in thread.comments
    ]


def _instruction(text: str) -> ReviewInstruction:
    return ReviewInstruction(
        instruction_id=new_id("instruction"),
        text=text,
        scope="whole_artifact",
        intent="revise",
        priority="normal",
        created_by="human",
        created_at=now(),
    )
