"""A plan after the lawyer's review. Their decisions are carried out here, and not left to the model."""

from collections.abc import Iterable, Iterator, Sequence

from studio.records.asking import Asked, PlanStep, RevisionPlan
from studio.records.routing import Parcel


def is_recompiling(parcel: Parcel) -> bool:
    return parcel.expected_response == "revision_plan" and bool(parcel.plan and parcel.plan_review)


def kept_steps(parcel: Parcel) -> list[PlanStep]:
    """Without those dropped or deferred, and in the lawyer's words where they were modified."""
    decisions = parcel.plan_review.step_dispositions if parcel.plan_review else ()
    gone = {each.plan_step_id for each in decisions if each.decision in ("drop_step", "defer_step")}
    modified = _modified(parcel)
    return [
        each.but(description=modified.get(each.plan_step_id, each.description))
        for each in (parcel.plan.steps if parcel.plan else ())
        if each.plan_step_id not in gone
    ]


def modifications(parcel: Parcel) -> Iterator[Asked]:
    """Each modified step as a request, under the step's id and in the place of what was first asked."""
    anchors, modified = {each.id: each.anchor for each in parcel.asks}, _modified(parcel)
    for step in kept_steps(parcel):
        if step.plan_step_id in modified:
            anchor = anchors.get(step.for_id or "")
            yield Asked(id=step.plan_step_id, kind="instruction", text=step.description, anchor=anchor)


def recompiled(parcel: Parcel, fresh: Sequence[PlanStep]) -> Iterator[PlanStep]:
    """`fresh` are the model's steps for the modifications."""
    for step in kept_steps(parcel):
        yield from [each.but(for_id=step.for_id) for each in fresh if each.for_id == step.plan_step_id] or [step]


def plan_of(steps: Iterable[PlanStep]) -> RevisionPlan | None:
    in_order = tuple(each.but(plan_step_id=f"step-{number}") for number, each in enumerate(steps, 1))
    return RevisionPlan(steps=in_order) if in_order else None


def _modified(parcel: Parcel) -> dict[str, str]:
    return {
        each.plan_step_id: each.modified_instruction
        for each in (parcel.plan_review.step_dispositions if parcel.plan_review else ())
        if each.decision == "modify_step" and each.modified_instruction
    }
