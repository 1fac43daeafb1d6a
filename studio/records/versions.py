"""Checkpoints, and where each version came from."""

from datetime import datetime
from typing import Literal

from studio.records.base import LifecycleActorEnvelope, Model, Record, StorageRef

ArtifactCheckpointReason = Literal[
    "review_session_opened",
    "before_user_edit",
    "after_user_save",
    "before_agent_assist",
    "after_agent_assist_proposal",
    "after_agent_assist_applied",
    "before_external_editor_launch",
    "after_external_editor_return",
    "before_revisor_dispatch",
    "after_revisor_candidate_created",
    "before_accept_reject_all",
    "manual_checkpoint",
    "auto_idle_checkpoint",
    "revert_created",
]
CheckpointCreator = Literal[
    "user", "review_studio", "doc20_editor", "external_editor_roundtrip", "agent_assist", "revisor", "system"
]
ProvenanceAction = Literal[
    "research",
    "draft",
    "red_team_review",
    "revise",
    "evaluate",
    "format",
    "human_edit",
    "native_editor_roundtrip",
    "other",
]


class ArtifactCheckpointRecord(Record):
    checkpoint_id: str
    artifact_ref: StorageRef
    artifact_version_ref: StorageRef
    file_ref: StorageRef
    file_hash: str
    created_by: CheckpointCreator
    reason: ArtifactCheckpointReason
    parent_checkpoint_id: str | None = None
    branch_id: str | None = None
    native_revision_delta_ref: StorageRef | None = None
    created_at: datetime


class SemanticChangelogEntry(Record):
    from_version_ref: StorageRef
    to_version_ref: StorageRef
    summary: str
    synthesized_by: Literal["agent", "human"]


class HumanAuthoredVersionEvent(Model):
    kind: Literal["human_authored_version_created"] = "human_authored_version_created"
    review_session_id: str
    subject_ref: StorageRef
    base_version_ref: StorageRef
    new_version_ref: StorageRef
    authored_by: LifecycleActorEnvelope
    edit_provenance: Literal["human_direct"] = "human_direct"
    semantic_changelog: tuple[SemanticChangelogEntry, ...] | None = None
    created_at: datetime


class ArtifactProvenanceEntry(Model):
    step_ref: StorageRef
    actor: LifecycleActorEnvelope
    action_kind: ProvenanceAction
    summary: str
    produced_artifact_version_ref: StorageRef | None = None
    occurred_at: datetime


class ArtifactProvenanceView(Record):
    artifact_ref: StorageRef
    current_version_ref: StorageRef
    entries: tuple[ArtifactProvenanceEntry, ...]
