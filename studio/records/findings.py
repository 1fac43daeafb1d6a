"""What an evaluator found, and what the lawyer decided about it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field

from studio.records.base import GovernanceEnvelope, LifecycleActorEnvelope, Model, Record, StorageRef

MOST_FINDINGS = 10_000

_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Severity = Annotated[Literal["high", "medium", "low"], _ANY_CASE]
Words = Annotated[str, Field(max_length=20_000)]
Name = Annotated[str, Field(max_length=200, coerce_numbers_to_str=True)]
FindingDispositionKind = Literal[
    "confirm_finding",
    "contest_finding",
    "dismiss_finding",
    "modify_finding",
    "mark_addressed_by_user_edit",
    "defer_finding",
    "send_to_repair",
]


class QuotedPlace(Model):
    """`prefix`, `suffix` and `place` choose between several copies of the quote."""

    model_config = ConfigDict(extra="ignore")

    quote: Words = ""
    prefix: Words = ""
    suffix: Words = ""
    place: Name = ""


class EvaluationFinding(Model):
    model_config = ConfigDict(extra="ignore")  # Evaluators add fields of their own.

    finding_id: Name = ""
    rule: Name = ""
    severity: Severity = "medium"
    message: Annotated[Words, Field(pattern=r"\S")]
    anchor: QuotedPlace | None = None
    required: bool | None = None  # Whether approving over it takes a reason. If not said, a high one does.
    suggested_fix: Words | None = None  # Wording to stand in place of the quote.
    criterion: Words | None = None
    evaluator: Name = ""

    @property
    def is_required(self) -> bool:
        return self.severity == "high" if self.required is None else self.required


class EvaluationResult(Record):
    """With `artifact_version_ref` it is the evaluator's receipt, and can refresh or resolve its earlier findings."""

    model_config = ConfigDict(extra="ignore")

    findings: Annotated[tuple[EvaluationFinding, ...], Field(max_length=MOST_FINDINGS)]
    evaluator: Name = ""
    artifact_version_ref: StorageRef | None = None
    request_id: str | None = None
    verdict: Annotated[Literal["pass", "fail"], _ANY_CASE] | None = None
    resolved_finding_ids: Annotated[tuple[Name, ...], Field(max_length=MOST_FINDINGS)] = ()


class FindingDisposition(Record):
    disposition_id: str
    finding_id: str
    kind: FindingDispositionKind
    replacement_finding_ref: StorageRef | None = None
    comment_ref: StorageRef | None = None  # A `Rationale`.
    actor: LifecycleActorEnvelope
    governance: GovernanceEnvelope
    created_at: datetime


class CommentFindingLinkEvent(Record):
    event_id: str
    comment_id: str
    finding_id: str
    comment_status: Literal["open", "resolved", "deleted"]
    proposed_finding_effect: Literal["comment_only", "propose_finding_state_change"]
    requires_review_confirmation: bool
    created_at: datetime


class ReviewRevalidationRequest(Record):
    request_id: str
    review_session_id: str
    subject_ref: StorageRef
    reason: Literal[
        "human_authored_version_created",
        "external_editor_roundtrip_ingested",
        "finding_marked_addressed",
        "directive_changed_run_criteria",
        "manual_user_request",
    ]
    base_evaluation_snapshot_ref: StorageRef | None = None
    current_artifact_version_ref: StorageRef
    finding_ids_to_revalidate: tuple[str, ...]
    criterion_ids_to_revalidate: tuple[str, ...]
    on_result: Literal["return_to_review_studio"] = "return_to_review_studio"
    created_at: datetime


class ReviewStudioDryRunEvaluationRequest(Record):
    request_id: str
    review_session_id: str
    current_artifact_version_ref: StorageRef
    target_finding_ids: tuple[str, ...] | None = None
    evaluation_mode: Literal["selected_findings", "whole_artifact"]
    mutate_graph_state: Literal[False] = False
    return_port: Literal["evaluator_result_in"] = "evaluator_result_in"
    created_at: datetime
