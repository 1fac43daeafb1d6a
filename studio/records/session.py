"""The subject of a review, its rounds, and what was done in them."""

from datetime import datetime
from typing import Literal

from studio.records.base import GovernanceEnvelope, LifecycleActorEnvelope, Record, StorageRef

ReviewStudioSessionState = Literal[
    "opened",
    "reviewing",
    "dirty_user_edit",
    "assist_running",
    "assist_result_pending",
    "external_editor_open",
    "external_save_detected",
    "stale_base_requires_rebase",
    "revalidation_required",
    "revalidation_running",
    "stage_running",
    "paused_between_stages",
    "ready_for_terminal_decision",
    "terminal_submitted",
    "aborted",
    "expired",
]
ReviewStudioActionKind = Literal[
    "session_opened",
    "comment_added",
    "comment_resolved",
    "finding_disposition_added",
    "finding_decisions_submitted",
    "review_instruction_added",
    "review_instruction_classified",
    "tracked_change_decision_added",
    "assist_requested",
    "assist_result_received",
    "assist_result_applied",
    "artifact_version_created",
    "external_editor_launched",
    "external_roundtrip_ingested",
    "stage_instruction_dispatched",
    "stage_response_received",
    "revalidation_requested",
    "revalidation_completed",
    "terminal_decision_submitted",
]
ReviewSurfaceMode = Literal["doc20_document_viewer", "doc20_desktop_word_roundtrip"]


class ReviewableSubject(Record):
    subject_id: str
    kind: Literal["external_document", "module_output"]
    task_id: str
    run_id: str
    source_module_id: str | None = None
    primary_artifact_ref: StorageRef
    primary_artifact_version_ref: StorageRef
    evaluation_result_envelope_refs: tuple[StorageRef, ...] = ()
    feedback_bundle_refs: tuple[StorageRef, ...] = ()
    preferred_surface_mode: ReviewSurfaceMode
    allowed_surface_modes: tuple[ReviewSurfaceMode, ...]
    mutation_policy: Literal["native_copy_on_write"]
    governance: GovernanceEnvelope
    created_at: datetime


class ReviewStudioSessionRecord(Record):
    session_id: str
    subject_ref: StorageRef
    task_id: str
    run_id: str
    state: ReviewStudioSessionState
    opened_at: datetime
    opened_by_ref: str
    base_artifact_version_ref: StorageRef
    current_artifact_version_ref: StorageRef
    base_content_hash: str
    current_content_hash: str
    current_evaluation_snapshot_ref: StorageRef | None = None
    action_event_log_ref: StorageRef
    latest_delta_brief_ref: StorageRef | None = None
    finish_preflight_ref: StorageRef | None = None
    governance: GovernanceEnvelope


class ReviewStudioActionEvent(Record):
    event_id: str
    session_id: str
    kind: ReviewStudioActionKind
    payload_ref: StorageRef
    actor: LifecycleActorEnvelope
    governance: GovernanceEnvelope
    created_at: datetime
