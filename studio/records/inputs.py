"""What other programs hand to a review, and what they are told of it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from studio.records.base import LifecycleActorEnvelope, Model, Record, StorageRef, TaintClass
from studio.records.destinations import Clearance, Receiver
from studio.records.findings import Words
from studio.records.routing import Parcel
from studio.records.terms import Terms

ClosureStatus = Literal["addressed", "partially_addressed", "not_addressed", "superseded", "unable_to_address"]


class SubmissionPolicy(Terms):
    """The terms of a submitted review, and what its submitter wants sent back."""

    routes: dict[str, str] | None = None  # From the studio's outputs to the submitter's inputs. None is all of them.
    receiver: Receiver = Field(default_factory=Receiver)
    clearance: Clearance | None = None  # None is exactly what `governance` says.


class ReviewContextIn(Record):
    review_session_id: str
    feedback_bundle_ref: StorageRef | None = None
    source_refs: tuple[StorageRef, ...] = ()
    upstream_artifact_refs: tuple[StorageRef, ...] = ()


class Claim(Model):
    """A module's own account of what it did about one comment, instruction or finding."""

    id: str
    status: ClosureStatus
    note: Words = ""


class Reply(Model):
    """What comes with a returned draft, or in place of one."""

    base_version_ref: StorageRef | None = None  # What a draft was made from.
    message: Annotated[str, Field(max_length=200_000)] = ""
    claims: Annotated[tuple[Claim, ...], Field(max_length=10_000)] = ()
    taint: tuple[TaintClass, ...] = ()


class Claims(Model):
    """A file of claims."""

    claims: tuple[Claim, ...]


class Status(Model):
    """What was decided is told only by the parcels, and so only if it was routed to the caller."""

    review_id: str
    state: Literal["pending", "decided", "expired"]
    round: int
    uncollected: int
    parcels: tuple[Parcel, ...] = ()

    @property
    def has_news(self) -> bool:
        return self.state != "pending" or self.uncollected > 0


class ReviewStudioMutationPrecondition(Record):
    review_session_id: str
    subject_ref: StorageRef
    expected_artifact_version_ref: StorageRef
    policy_decision_required: Literal[True] = True
    taint_class_acceptable: tuple[TaintClass, ...]
    on_precondition_failure: Literal["block_and_rebase", "show_compare", "create_branch"]


class ReviewBaseVersionCheck(Record):
    check_id: str
    review_session_id: str
    base_artifact_version_ref: StorageRef
    base_content_hash: str
    observed_current_version_ref: StorageRef | None = None
    observed_current_hash: str | None = None
    result: Literal[
        "base_current", "base_stale_reanchor_available", "base_stale_manual_review_required", "base_missing"
    ]
    created_at: datetime


class CommentClosureEntry(Record):
    comment_ref: StorageRef
    status: ClosureStatus
    change_refs: tuple[StorageRef, ...]
    response_note: str | None = None
    actor: LifecycleActorEnvelope
    created_at: datetime


class CommentClosureMap(Record):
    closure_map_id: str
    review_session_id: str
    returned_artifact_version_ref: StorageRef
    entries: tuple[CommentClosureEntry, ...]
    created_at: datetime
