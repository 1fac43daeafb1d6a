"""A sequence of stages, what each stage is sent, and what it gives back."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from studio.records.base import Model, Record, StorageRef
from studio.records.findings import EvaluationFinding, FindingDisposition
from studio.records.notes import ReviewComment, ReviewInstruction
from studio.records.packages import PreservationConstraint, RepairInstruction, ReviewSourceContext
from studio.records.ports import Group

MOST_STAGES = 20

ExecutionMode = Literal[
    "manual_advance", "auto_until_stage_review", "auto_until_error", "always_return_to_review_studio"
]
SequenceAuthor = Literal["human", "task_agent_proposed", "template"]
SequenceStatus = Literal["running", "paused_for_review", "completed", "cancelled"]
AfterResponse = Literal[
    "continue_to_next_stage", "pause_for_user_review", "rerun_same_stage", "stop_sequence", "route_to_task_agent"
]
StageOutput = Literal[
    "research_memo", "revised_artifact", "evaluation_findings", "formatting_report", "task_graph_patch", "agent_reply"
]
StageTarget = Literal[
    "research_module",
    "drafting_module",
    "regular_agent",
    "revisor",
    "outcome_evaluator",
    "formatting_module",
    "task_agent",
]


class StageDestination(Model):
    kind: StageTarget
    target_ref: StorageRef
    input_port: str


class ReviewActionStage(Record):
    stage_number: int
    output_port: Annotated[str, Field(pattern=r"^stage_instruction_out\[\d+\]$")]
    response_port: Annotated[str, Field(pattern=r"^stage_response_in\[\d+\]$")]
    destination: StageDestination
    instruction: ReviewInstruction
    include_data_groups: tuple[Group, ...]
    include_prior_stage_responses: tuple[int, ...]
    expected_response: StageOutput
    after_response: AfterResponse

    @property
    def module_id(self) -> str:
        return self.destination.target_ref.removeprefix("module:")


class ReviewActionSequence(Record):
    sequence_id: str
    review_session_id: str
    stages: Annotated[tuple[ReviewActionStage, ...], Field(min_length=1, max_length=MOST_STAGES)]
    execution_mode: ExecutionMode
    created_by: SequenceAuthor
    current_stage_number: int
    status: SequenceStatus
    runtime_binding_ref: StorageRef
    created_at: datetime


class ReviewActionSequenceRuntimeBinding(Record):
    sequence_id: str
    runtime_mode: Literal["review_studio_sequence_runner"] = "review_studio_sequence_runner"
    owner_decision: Literal["admit_review_studio_runner"] = "admit_review_studio_runner"


class StageResponsePackage(Record):
    response_id: str
    sequence_id: str
    review_session_id: str
    stage_number: int
    output_kind: StageOutput
    artifact_ref: StorageRef | None = None
    artifact_version_ref: StorageRef | None = None  # Of the draft that it made, or else the version that it judged.
    research_memo_ref: StorageRef | None = None
    finding_package_ref: StorageRef | None = None
    task_graph_patch_ref: StorageRef | None = None
    summary: str
    requires_user_review_before_next_stage: bool
    created_at: datetime


class StageInstructionPackage(Record):
    package_id: str
    sequence_id: str
    review_session_id: str
    stage_number: int
    artifact_ref: StorageRef | None = None
    artifact_version_ref: StorageRef | None = None
    user_comments: tuple[ReviewComment, ...] | None = None
    review_instructions: tuple[ReviewInstruction, ...]
    repair_instructions: tuple[RepairInstruction, ...] | None = None
    findings_to_address: tuple[EvaluationFinding, ...] | None = None
    finding_decisions: tuple[FindingDisposition, ...] | None = None
    preservation_locks: tuple[PreservationConstraint, ...] | None = None
    source_context: ReviewSourceContext | None = None
    prior_stage_responses: tuple[StageResponsePackage, ...]
    destination: StageDestination
    expected_response: StageOutput
    review_record_ref: StorageRef
    created_at: datetime
