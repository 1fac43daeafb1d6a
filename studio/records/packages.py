"""What leaves the studio, and the records that seal a decision."""

from datetime import datetime
from typing import Literal

import rfc8785

from studio.files import sha256
from studio.records.base import LifecycleActorEnvelope, Model, Record, StorageRef, TextAnchor
from studio.records.native import NativeRevisionItem

ReviewTerminalAction = Literal["approve_continue", "send_to_revisor", "reject_stop"]
PreflightAction = Literal["approve_clean", "approve_with_comments", "send_to_revisor", "reject"]
OutputMode = Literal["clean", "with_comments", "with_track_changes", "redline", "native_current"]
ApprovalStatus = Literal["approved_clean", "approved_with_comments", "approved_with_track_changes"]
RejectionReason = Literal["wrong_direction", "unusable", "bad_sources", "needs_full_redo", "other"]
RepairStrategy = Literal[
    "minimal_patch",
    "address_findings",
    "incorporate_comments",
    "rewrite_section",
    "format_only",
    "research_informed_revision",
]


class ReviewComment(Model):
    """A private note, or a comment in the document."""

    comment_id: str
    visibility: Literal["private_note", "document_comment"]
    author: str
    body: str
    anchor: TextAnchor | None = None
    reply_to: str | None = None
    resolved: bool = False
    created_at: datetime | None = None


class ReviewInstruction(Record):
    instruction_id: str
    text: str
    scope: Literal["whole_artifact"]
    intent: Literal["revise"]
    priority: Literal["low", "normal", "high"]
    created_by: Literal["human"]
    created_at: datetime


class PreservationConstraint(Model):
    constraint_id: str
    reason: Literal["human_edit"]
    anchor: TextAnchor


class UserRevisionData(Model):
    change_decisions: tuple[NativeRevisionItem, ...]


class ReviewFinishPreflight(Record):
    preflight_id: str
    review_session_id: str
    unresolved_user_comments: tuple[str, ...]
    unresolved_review_instructions: tuple[str, ...] = ()
    unsubmitted_finding_decisions: tuple[str, ...] = ()
    pending_revisor_repair_items: tuple[str, ...] = ()
    stale_base_version: bool
    revalidation_required: bool = False
    allowed_terminal_actions: tuple[PreflightAction, ...]
    requires_user_confirmation: bool


class ReviewAttestation(Record):
    attestation_id: str
    review_session_id: str
    reviewer: LifecycleActorEnvelope
    reviewed_version_ref: StorageRef
    shown_summary_ref: StorageRef
    terminal_decision: ReviewTerminalAction
    decided_at: datetime
    content_hash: str

    def seal(self) -> str:
        """SHA-256 of the RFC 8785 form of every other field."""
        return sha256(rfc8785.dumps({key: item for key, item in self.to_json().items() if key != "content_hash"}))


class ApprovedReviewPackage(Record):
    package_id: str
    review_session_id: str
    approved_artifact_ref: StorageRef
    approved_artifact_version_ref: StorageRef
    original_review_input_ref: StorageRef
    output_mode: OutputMode
    included_sidecars: tuple[Literal["native_revision_delta"], ...]
    native_revision_delta_ref: StorageRef | None = None
    approval_status: ApprovalStatus
    review_record_ref: StorageRef
    created_at: datetime


class RevisorRequestPackage(Record):
    package_id: str
    review_session_id: str
    required_target_port: Literal["revision_in"] = "revision_in"
    artifact_to_revise_ref: StorageRef
    artifact_version_to_revise_ref: StorageRef
    comments_to_address: tuple[ReviewComment, ...]
    instructions_to_address: tuple[ReviewInstruction, ...]
    findings_to_address: tuple[()] = ()
    finding_decisions: tuple[()] = ()
    user_revision_data: UserRevisionData | None = None
    native_revision_delta_ref: StorageRef | None = None
    preservation_locks: tuple[PreservationConstraint, ...]
    requested_repair_strategy: RepairStrategy
    return_route: Literal["return_to_review_studio"] = "return_to_review_studio"
    review_record_ref: StorageRef
    created_at: datetime


class RejectionNote(Model):
    reason_code: RejectionReason | None = None
    free_text: str | None = None


class ReviewSignalPackage(Record):
    signal_id: str
    review_session_id: str
    signal_kind: Literal["approved", "rejected"]
    artifact_ref: StorageRef
    artifact_version_ref: StorageRef
    rejection_note: RejectionNote | None = None
    review_record_ref: StorageRef
    created_at: datetime
