"""The findings that evaluators have raised, folded from events."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from studio.records.base import StorageRef
from studio.review.events import Assessment, Evaluated, Event, VersionCreated
from studio.review.sending_events import Decided, DeliveryStepped, EvaluationRequested


class Raised(NamedTuple):
    assessment: Assessment
    sender: str
    whole_hash: str  # Of all the wording that was evaluated.
    is_resolved: bool = False  # By its evaluator.
    draft: int | None = None  # The version of a module's draft, if it was found only there.


@dataclass(frozen=True)
class Evaluations:
    findings: Mapping[str, Raised] = field(default_factory=dict)
    failing: frozenset[str] = frozenset()  # The evaluators whose latest verdict is a fail.
    failed_drafts: frozenset[tuple[str, int]] = frozenset()  # The same for drafts, each with the draft's version.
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
            is_in_document = earlier is not None and earlier.draft is None and not earlier.is_resolved
            sender, draft = earlier.sender if earlier else result.sender, None if is_in_document else result.draft
            findings[each.finding.finding_id] = Raised(each, sender, result.whole_hash, draft=draft)
        taken = replace(self._with_verdict(result), findings=findings, latest_ref=result.result_ref, dry_run=None)
        return replace(taken, revision=revision, checkpoints_since=0) if result.is_current else taken

    def _with_verdict(self, result: Evaluated) -> "Evaluations":
        name = result.evaluator
        if result.verdict == "fail" and result.draft:
            return replace(self, failed_drafts=self.failed_drafts | {(name, result.draft)})
        if result.verdict == "fail":
            return replace(self, failing=self.failing | {name})
        if result.verdict == "pass" and result.is_current:
            others = frozenset(each for each in self.failed_drafts if each[0] != name)
            return replace(self, failing=self.failing - {name}, failed_drafts=others)
        return self
