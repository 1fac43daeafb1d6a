"""Putting the forms that a model filled in together, as one answer."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from studio.modules.job import Job
from studio.modules.model import plans
from studio.modules.model.coverage import seen_in_all
from studio.modules.model.forms import Evaluation, Finding, Form, Message, Outcome, Plan, Revision, Stages
from studio.modules.model.material import Material
from studio.modules.model.portions import Portion
from studio.modules.model.prompts import Request
from studio.records.answers import Answer, QuotedEdit
from studio.records.asking import Asked, HardCall, PlanStep, ProposedStage
from studio.records.findings import EvaluationFinding, EvaluationResult, QuotedPlace
from studio.records.inputs import Claim, ClosureStatus
from studio.wording import counted, listed, quoted, shortened

Filled = TypeVar("Filled", bound=Form)
_STATUSES: dict[Outcome, ClosureStatus] = {
    "done": "addressed",
    "partly_done": "partially_addressed",
    "unable": "unable_to_address",
    "nothing_to_change": "not_addressed",
}
_CONTEXT = 48  # Characters on each side of a quote.


class Answering:
    def __init__(
        self,
        job: Job,
        material: Material,
        requests: Sequence[Request],
        portions: Sequence[Portion],
        forms: Sequence[Form],
    ) -> None:
        self._job, self._material, self._requests = job, material, requests
        self._portions, self._forms = portions, forms

    def answer(self, form: type[Form]) -> Answer:
        makers = {Revision: self._revision, Plan: self._plan, Evaluation: self._evaluation, Stages: self._stages}
        answer = makers.get(form, self._message)()
        seen = "\n".join(seen_in_all(self._requests, self._portions, self._material)) if self._portions else ""
        return answer.but(message="\n\n".join(filter(None, [answer.message, seen])), resumable=True)

    def _each(self, kind: type[Filled]) -> Iterator[tuple[Filled, dict[str, Asked]]]:
        """With what that call was asked, by the ids that the model knows."""
        for form, portion in zip(self._forms, self._portions, strict=True):
            assert isinstance(form, kind)
            yield form, {each.id: each.asked for each in portion.requests}

    def _revision(self) -> Answer:
        edits, calls, unquoted = [], [], 0
        for form, asks in self._each(Revision):
            for edit in form.edits:
                if not edit.quote.strip():
                    unquoted += 1
                    continue
                where = {"quote": edit.quote, "paragraph": edit.paragraph or None}
                edits.append(QuotedEdit(**where, replacement=edit.replacement, for_id=_id(asks.get(edit.request))))
            calls += [
                HardCall(question=each.question, options=each.options, anchor=self._place(each.paragraph, each.quote))
                for each in form.hard_calls
                if each.question.strip()
            ]
        claims = tuple(claim for each in self._requests if each.asked.id and (claim := self._claim(each)))
        message = f"{counted(unquoted, 'edit')} quoted no words, and could not be placed." if unquoted else ""
        return Answer(
            edits=tuple(dict.fromkeys(edits)),
            claims=claims,
            hard_calls=tuple(dict.fromkeys(calls)),
            message=message or "The model did not say why it made no edit." * (not (edits or claims or calls)),
        )

    def _claim(self, request: Request) -> Claim | None:
        """Done only if no part of the draft was left undone, or passed over in silence. None if all were."""
        if not any(
            each.request == request.id
            for form, asks in self._each(Revision)
            if request.id in asks
            for each in form.outcomes
        ):
            return None
        statuses, notes = set[ClosureStatus](), []
        for form, asks in self._each(Revision):
            accounts = [each for each in form.outcomes if each.request == request.id]
            if request.id in asks and accounts:
                statuses |= {_STATUSES[each.outcome] for each in accounts if each.outcome != "nothing_to_change"}
                notes += [each.note.strip() for each in accounts]
            elif request.id in asks:
                statuses.add("not_addressed")
                notes.append("For part of the draft, the model did not say what it did.")
        if len(statuses) > 1:
            statuses = {"partially_addressed" if statuses & {"addressed", "partially_addressed"} else "not_addressed"}
        note = shortened(" ".join(dict.fromkeys(notes)), 4000).strip()
        return Claim(id=request.asked.id, status=next(iter(statuses), "not_addressed"), note=note)

    def _plan(self) -> Answer:
        steps = [
            PlanStep(plan_step_id="", description=each.description.strip(), for_id=_id(asks.get(each.request)))
            for form, asks in self._each(Plan)
            for each in form.steps
            if each.description.strip()
        ]
        steps, parcel = list(dict.fromkeys(steps)), self._job.parcel
        if plans.is_recompiling(parcel):
            plan = plans.plan_of(plans.recompiled(parcel, steps))
            return Answer(plan=plan, message="" if plan else "No step of the plan is left.")
        planned = {each.for_id for each in steps}
        missed = [quoted(each.asked.text) for each in self._requests if _id(each.asked) not in planned]
        return Answer(plan=plans.plan_of(steps), message=f"The model has no step for {listed(missed)}." * bool(missed))

    def _evaluation(self) -> Answer:
        findings: dict[object, EvaluationFinding] = {}
        cured = {each.id for each in self._job.parcel.asks}
        for form, asks in self._each(Evaluation):
            # Every part must agree, since most of them cannot see the fault.
            cured -= {asks[name].id for name in asks.keys() - {each.request for each in form.resolved}}
            for each in form.findings:
                finding = self._finding(each, asks.get(each.request))
                first = findings.setdefault(finding.finding_id or finding, finding)
                if (first.message, first.anchor) != (finding.message, finding.anchor):  # An id names one finding.
                    findings.setdefault(finding.but(finding_id=""), finding.but(finding_id=""))
        unlisted = [each for each in self._job.parcel.asks if each.kind == "finding" and each.id not in findings]
        silent = [quoted(each.text) for each in unlisted if each.id not in cured]
        package = self._job.parcel.package
        result = EvaluationResult(
            findings=tuple(findings.values()),
            evaluator=self._job.module.name,
            artifact_version_ref=package.get("current_artifact_version_ref") or package.get("artifact_version_ref"),
            request_id=package.get("request_id"),
            verdict="fail" if findings else None if silent else "pass",
            resolved_finding_ids=tuple(each.id for each in unlisted if each.id in cured),
        )
        message = f"The model did not say whether these findings still hold: {listed(silent)}." if silent else ""
        return Answer(evaluation=result, message=message)

    def _finding(self, found: Finding, asked: Asked | None) -> EvaluationFinding:
        place = self._place(found.paragraph, found.quote)
        return EvaluationFinding(
            finding_id=asked.id if asked and asked.kind == "finding" else "",
            criterion=asked.text if asked and asked.id and asked.kind == "instruction" else None,
            severity=found.severity,
            message=found.message,
            anchor=place,
            suggested_fix=found.suggested_fix if place and found.suggested_fix else None,
        )

    def _place(self, paragraph: int | None, quote: str) -> QuotedPlace | None:
        """A finding has no field for its paragraph, so the words around the quote stand for it."""
        if not quote.strip():
            return None
        if (line := self._material.lines.get(paragraph or 0)) is None:
            return QuotedPlace(quote=quote)
        before, _, after = line.text.partition(quote) if line.text.count(quote) == 1 else ("", "", "")
        return QuotedPlace(quote=quote, prefix=before[-_CONTEXT:], suffix=after[:_CONTEXT], place=line.place[:200])

    def _stages(self) -> Answer:
        stages = dict.fromkeys(
            ProposedStage(role=each.role, instruction=each.instruction)
            for form, _ in self._each(Stages)
            for each in form.stages
            if each.instruction.strip()
        )
        return Answer(stages=tuple(stages), message="" if stages else "The model proposed no stages.")

    def _message(self) -> Answer:
        texts = [form.message.strip() for form, _ in self._each(Message)]
        if texts[1:]:
            texts = [f"Part {number} of {len(texts)}\n{text}" for number, text in enumerate(texts, 1)]
        return Answer(message="\n\n".join(texts))


def _id(asked: Asked | None) -> str | None:
    """The request that stands in when the lawyer made none has no id."""
    return (asked.id or None) if asked else None
