"""What is still asked of a Revisor once the lawyer has decided each step of its plan."""

from collections.abc import Iterator, Mapping, Sequence

from studio.records.asking import Asked, PlanStep, RevisionPlan, StepDisposition
from studio.records.base import new_id

Decisions = Mapping[str, StepDisposition]  # By step.
KEPT = ("approve_step", "modify_step")


def steps_by_ask(plan: RevisionPlan, asks: Sequence[Asked]) -> dict[str | None, list[PlanStep]]:
    """Steps that name nothing that was asked are under None."""
    known, found = {each.id for each in asks}, dict[str | None, list[PlanStep]]()
    for step in plan.steps:
        found.setdefault(step.for_id if step.for_id in known else None, []).append(step)
    return found


def unplanned_asks(plan: RevisionPlan, asks: Sequence[Asked]) -> list[Asked]:
    planned = {each.for_id for each in plan.steps}
    return [each for each in asks if each.id not in planned]


def remaining_asks(plan: RevisionPlan, asks: Sequence[Asked], decisions: Decisions) -> Iterator[Asked]:
    """An ask that is only partly approved is narrowed, so that an edit for a dropped step counts as not asked for."""
    by_ask = steps_by_ask(plan, asks)
    loose = by_ask.get(None, [])
    for asked in asks:
        steps = by_ask.get(asked.id, [])
        covering = steps or loose  # With no step of its own, only those that name no ask can be for it.
        if covering and all(decisions[each.plan_step_id].decision == "approve_step" for each in covering):
            yield asked
        elif words := _kept_words(steps, decisions):
            yield Asked(id=asked.id, kind="instruction", text="\n".join(words), anchor=asked.anchor)
    yield from (Asked(id=new_id("ask"), kind="instruction", text=each) for each in _kept_words(loose, decisions))


def _kept_words(steps: Sequence[PlanStep], decisions: Decisions) -> list[str]:
    decided = ((each, decisions[each.plan_step_id]) for each in steps)
    return [made.modified_instruction or step.description for step, made in decided if made.decision in KEPT]
