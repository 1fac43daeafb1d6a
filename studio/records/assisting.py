"""A question or an edit request that closes no round, and the conversation that it belongs to."""

from datetime import datetime
from typing import Literal

from studio.records.base import Record, StorageRef

AssistPurpose = Literal["question", "edit", "room"]
ContinuationStatus = Literal["not_resumable", "resumable", "archived", "policy_blocked", "capability_missing"]


class ModuleActivationChatRef(Record):
    chat_ref: StorageRef
    task_id: str
    run_id: str
    module_id: str
    activation_seq: int | None = None  # How many requests the conversation has had.
    chat_kind: Literal["review_studio_assist", "module_continuation", "task_agent_followup"]
    continuation_status: ContinuationStatus


class ReviewAssistRequest(Record):
    """Its words, their place and the locks are in the parcel's `asks` and `locked`."""

    request_id: str
    review_session_id: str
    purpose: AssistPurpose
    artifact_version_ref: StorageRef
    chat: ModuleActivationChatRef | None = None  # As it stood before this request. A room has none.
    created_at: datetime
