"""The findings that evaluators have raised, folded from events."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from studio.records.base import StorageRef
from studio.review.events import (
    Assessment,
    Decided,
    DeliveryStepped,
    Evaluated,
    EvaluationRequested,
    Event,
    VersionCreated,
)


class Raised(NamedTuple):
    assessment: Assessment
    sender: str
    whole_hash: str  # Of all the wording that was evaluated.
    is_resolved: bool = False  # By its evaluator.


@dataclass(frozen=True)
class Evaluations:
    findings: Mapping[str, Raised] = field(default_factory=dict)
    failing: frozenset[str] = frozenset()  # The evaluators whose latest verdict is a fail.
    latest_ref: StorageRef | None = None
    revision: int = 0  # Of the document, at the latest evaluation.
    checkpoints_since: int = 0  # Of the lawyer's own edits.
    requests: Mapping[str, EvaluationRequested] = field(default_factory=dict)
    awaited: Mapping[str, EvaluationRequested] = field(default_factory=dict)
    dry_run: Evaluated | None = None  # The latest, until a real evaluation comes.
    submitted: frozenset[str] = frozenset()  # Dispositions.

    def after(self, event: Event, revision: int) -> "Evaluations":
        match payload := event.payload:
            case EvaluationRequested():
                asked = {payload.request_id: payload}
                return replace(self, requests={**self.requests, **asked}, awaited={**self.awaited, **asked})
            case DeliveryStepped(type="withdrawn"):
                kept = {key: each for key, each in self.awaited.items() if each.delivery.id != payload.delivery_id}
                return replace(self, awaited=kept)
            case Evaluated():
                awaited = {key: each for key, each in self.awaited.items() if key != payload.request_id}
                result = (
                    self._with(payload, revision) if payload.type == "evaluated" else replace(self, dry_run=payload)
                )
                return replace(result, awaited=awaited)
            case VersionCreated() if payload.authored_ref:
                return replace(self, checkpoints_since=self.checkpoints_since + 1)
            case Decided():
                return replace(self, submitted=self.submitted | set(payload.submitted))
        return self

    def superseded_by(self, result: Evaluated) -> set[str]:
        """The keys of the anchors that it makes useless."""
        again = (
            self.findings.get(each.finding.finding_id) for each in result.assessments if result.type == "evaluated"
        )
        rehearsed = self.dry_run.assessments if self.dry_run else ()
        return {each.assessment.key for each in again if each} | {each.key for each in rehearsed}

    def _with(self, result: Evaluated, revision: int) -> "Evaluations":
        findings = dict(self.findings)
        findings |= {key: findings[key]._replace(is_resolved=True) for key in result.resolved}
        for each in result.assessments:
            earlier = findings.get(each.finding.finding_id)
            findings[each.finding.finding_id] = Raised(
                each, earlier.sender if earlier else result.sender, result.whole_hash
            )
        failing = self.failing | {result.evaluator} if result.verdict == "fail" else self.failing
        taken = replace(self, findings=findings, failing=failing, latest_ref=result.result_ref, dry_run=None)
        if not result.is_current:
            return taken
        failing -= {result.evaluator} if result.verdict == "pass" else set()
        return replace(taken, failing=failing, revision=revision, checkpoints_since=0)
