"""The decisions that seal a round. Each commits with its attestation and packages, then delivers."""

from collections.abc import Collection
from pathlib import Path

from studio.anchors import anchor_at
from studio.deltas import revision_delta
from studio.errors import StaleError, UserError
from studio.gate.delivery import deliver, plan_file, plan_folder
from studio.gate.preflight import Sheet
from studio.records.base import Model, StorageRef, TextAnchor, new_id, now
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
from studio.review.events import Decided, Delivery, Port
from studio.review.review import Review
from studio.store.store import Attachments, hash_of


class _Seal:
    """A decision being put together. Nothing is stored until `commit`."""

    def __init__(self, review: Review, sheet: Sheet, action: ReviewTerminalAction) -> None:
        review.require_open()
        self.review, self.sheet, self.attachments = review, sheet, Attachments()
        self.sheet_ref = self.attachments.record(sheet)
        if sheet.action != action or self.sheet_ref != review.state.sheet_ref:
            raise StaleError("The review changed after you were shown its summary, so nothing was decided. Look again.")
        unsealed = ReviewAttestation(
            attestation_id=new_id("attestation"),
            review_session_id=review.state.session_id,
            reviewer=review.actor,
            reviewed_version_ref=sheet.version_ref,
            shown_summary_ref=self.sheet_ref,
            terminal_decision=action,
            decided_at=now(),
            content_hash="",
        )
        self.attestation_ref = self.attachments.record(unsealed.model_copy(update={"content_hash": unsealed.seal()}))

    def delta_ref(self) -> StorageRef | None:
        content, state = self.review.content, self.review.state
        if not (content.changes or content.threads):
            return None
        base = state.versions[state.round_base - 1].ref
        return self.attachments.record(revision_delta(content, state.ref, base, self.sheet.version_ref))

    def commit(self, port: Port, package: Model, verb: str, delivery: Delivery | None = None) -> None:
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
            current_artifact_version_ref=self.sheet.version_ref,
            base_content_hash=hash_of(base),
            current_content_hash=hash_of(self.sheet.version_ref),
            action_event_log_ref=state.ref,
            finish_preflight_ref=self.sheet_ref,
            governance=subject.governance,
        )
        decided = Decided(
            action=self.sheet.action,
            version_ref=self.sheet.version_ref,
            attestation_ref=self.attestation_ref,
            session_ref=self.attachments.record(session),
            packages={port: self.attachments.record(package)},
            delivery=delivery,
        )
        self.review.record(decided, verb.format(f"version {self.sheet.version_number}"), self.attachments)
        if delivery:
            deliver(self.review, delivery)


def approve(review: Review, sheet: Sheet, destination: Path) -> None:
    seal, state, content = _Seal(review, sheet, "approve_continue"), review.state, review.content
    status: ApprovalStatus = "approved_with_comments" if content.threads else "approved_clean"
    delta_ref = seal.delta_ref()
    package = ApprovedReviewPackage(
        package_id=new_id("package"),
        review_session_id=state.session_id,
        approved_artifact_ref=state.ref,
        approved_artifact_version_ref=sheet.version_ref,
        original_review_input_ref=state.versions[0].ref,
        output_mode="native_current",
        included_sidecars=("native_revision_delta",) if delta_ref else (),
        native_revision_delta_ref=delta_ref,
        approval_status="approved_with_track_changes" if content.changes else status,
        review_record_ref=seal.attestation_ref,
        created_at=now(),
    )
    delivery = plan_file(review, package.package_id, sheet.version_ref, destination)
    seal.commit("approved_review_package_out", package, "Approved {}", delivery)


def send_to_revisor(review: Review, sheet: Sheet, folder: Path, instruction: str, note_ids: Collection[str]) -> None:
    """Only the private notes that the lawyer picked go with it."""
    seal, state = _Seal(review, sheet, "send_to_revisor"), review.state
    notes = [note for note in review.notes() if note.comment_id in note_ids or note.reply_to in note_ids]
    comments = [
        *(note.model_copy(update={"anchor": _as_it_reads_now(review, note.anchor)}) for note in notes),
        *_open_comments(review),
    ]
    instructions = [_instruction(instruction.strip())] if instruction.strip() else []
    if not comments and not instructions:
        raise UserError("The Revisor would have nothing to do. Write an instruction or include a note.")
    decisions = tuple(
        item
        for ref in state.change_decisions()
        for item in UserRevisionData.model_validate_json(review.log.read_ref(ref)).change_decisions
    )
    locks = {key: _as_it_reads_now(review, state.margins.anchors[key]) for key in state.margins.locks}
    package = RevisorRequestPackage(
        package_id=new_id("package"),
        review_session_id=state.session_id,
        artifact_to_revise_ref=state.ref,
        artifact_version_to_revise_ref=sheet.version_ref,
        comments_to_address=tuple(comments),
        instructions_to_address=tuple(instructions),
        user_revision_data=UserRevisionData(change_decisions=decisions) if decisions else None,
        native_revision_delta_ref=seal.delta_ref(),
        preservation_locks=tuple(
            PreservationConstraint(constraint_id=key, reason="human_edit", anchor=anchor)
            for key, anchor in locks.items()
            if anchor and anchor.attached
        ),
        requested_repair_strategy="incorporate_comments",
        review_record_ref=seal.attestation_ref,
        created_at=now(),
    )
    files = {
        state.opened.file_name: sheet.version_ref,
        "native-revision-delta.json": package.native_revision_delta_ref,
        "revisor-request.json": seal.attachments.record(package),  # Last, so that a watcher finds the rest.
    }
    delivery = plan_folder(review, package.package_id, {name: ref for name, ref in files.items() if ref}, folder)
    seal.commit("revisor_request_out", package, "Sent {} to the Revisor", delivery)


def reject(review: Review, sheet: Sheet, note: RejectionNote | None) -> None:
    seal = _Seal(review, sheet, "reject_stop")
    signal = ReviewSignalPackage(
        signal_id=new_id("signal"),
        review_session_id=review.state.session_id,
        signal_kind="rejected",
        artifact_ref=review.state.ref,
        artifact_version_ref=sheet.version_ref,
        rejection_note=note,
        review_record_ref=seal.attestation_ref,
        created_at=now(),
    )
    seal.commit("rejected_signal_out", signal, "Rejected {}")


def _as_it_reads_now(review: Review, anchor: TextAnchor | None) -> TextAnchor | None:
    return (
        anchor_at(review.content, (anchor.start, anchor.end), anchor.status) if anchor and anchor.attached else anchor
    )


def _open_comments(review: Review) -> list[ReviewComment]:
    return [
        ReviewComment(
            comment_id=comment.id,
            visibility="document_comment",
            author=comment.author,
            body=comment.text,
            anchor=anchor_at(review.content, thread.range) if thread.range else None,
            reply_to=None if comment.id == thread.id else thread.id,
            created_at=comment.date,
        )
        for thread in review.content.threads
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
