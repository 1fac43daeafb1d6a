"""The terms of a review: what may be decided, by whom, by when, and how often."""

from datetime import datetime, timedelta
from typing import Annotated, Literal, get_args

from pydantic import Field, NonNegativeInt

from studio.records.base import GovernanceEnvelope, LifecycleActorEnvelope, Model, Record, StorageRef
from studio.records.ports import GateOutput

Duration = Annotated[timedelta, Field(gt=timedelta(0), le=timedelta(days=3660))]
Person = Annotated[str, Field(pattern=r"\S", max_length=120)]
GateButton = Literal["approve_continue", "send_comments_revisions", "send_to_revisor", "submit_findings", "reject_stop"]
OnExpiry = Literal["notify_user", "escalate", "auto_reject", "return_to_task_agent", "hold_indefinitely"]
ClearanceScope = Literal["current_run_only", "current_artifact_version", "specific_downstream_target"]
ClearanceBasis = Literal["human_verified_source", "trusted_internal_work_product", "sanitized_summary", "other"]


class ReviewGateDecisionPolicy(Record):
    review_gate_id: str = ""
    allowed_outputs: tuple[GateOutput, ...] = get_args(GateOutput)
    default_button: GateButton = "approve_continue"
    hidden_button_reasons: dict[str, Annotated[str, Field(max_length=500)]] = Field(default_factory=dict)


class ReviewAssignment(Record):
    assignment_id: str = ""
    review_session_id: str = ""
    assigned_to_ref: Person | None = None
    sign_off_chain: Annotated[tuple[Person, ...], Field(max_length=20)] = ()
    current_signoff_index: int | None = None
    status: Literal["unassigned", "assigned", "in_review", "signed_off", "reassigned", "cancelled"] = "unassigned"


class ReviewGateExpiryPolicy(Record):
    """Durations run from the start of the round, or from when they were set if that is later."""

    policy_id: str = ""
    review_session_id: str = ""
    expires_after: Duration | None = None
    on_expiry: OnExpiry = "notify_user"
    reminder_schedule: Annotated[tuple[Duration, ...], Field(max_length=50)] = ()


class ReviewIterationBudget(Model):
    """A route with no maximum is not limited."""

    budget_id: str = ""
    review_session_id: str = ""
    max_advise_turns: NonNegativeInt | Literal["unlimited"] | None = None
    max_mutating_assist_rounds: NonNegativeInt | None = None
    max_external_roundtrips: NonNegativeInt | None = None
    max_revisor_dispatches: NonNegativeInt | None = None
    max_direct_user_edit_checkpoints_before_revalidation_prompt: NonNegativeInt | None = None
    used_advise_turns: int = 0
    used_mutating_assist_rounds: int = 0
    used_external_roundtrips: int = 0
    used_revisor_dispatches: int = 0
    direct_user_edit_checkpoints_since_revalidation: int = 0
    on_budget_exceeded: Literal["block", "warn_and_allow", "require_task_agent_assessment"] = "block"


class Terms(Model):
    governance: GovernanceEnvelope = Field(default_factory=GovernanceEnvelope)
    gate: ReviewGateDecisionPolicy = Field(default_factory=ReviewGateDecisionPolicy)
    assignment: ReviewAssignment = Field(default_factory=ReviewAssignment)
    expiry: ReviewGateExpiryPolicy = Field(default_factory=ReviewGateExpiryPolicy)
    budget: ReviewIterationBudget = Field(default_factory=ReviewIterationBudget)


class ReviewTaintClearanceAuthorization(Record):
    authorization_id: str
    review_session_id: str
    cleared_object_refs: tuple[StorageRef, ...]
    clearance_scope: ClearanceScope
    clearance_basis: ClearanceBasis
    actor: LifecycleActorEnvelope
    governance: GovernanceEnvelope
    created_at: datetime


class ReviewResumeIdempotencyRecord(Record):
    record_id: str
    review_session_id: str
    last_committed_action_event_id: str
    dispatched_output_package_refs: tuple[StorageRef, ...]
    completed_stage_numbers: tuple[int, ...] = ()
    process_restart_count: int
    resumed_at: datetime
