"""Reviewing the plan with which a Revisor has paused, and sending it back to be carried out or recompiled."""

from collections import Counter
from collections.abc import Sequence

from studio.assisting.asking import in_words
from studio.assisting.exchanges import PausedPlan, paused_plans
from studio.assisting.keeping import add_instruction, anchor_now, parcel_of
from studio.assisting.plan_asks import KEPT, Decisions, remaining_asks, steps_by_ask, unplanned_asks
from studio.assisting.receivers import require_readable
from studio.errors import RefusedError
from studio.gate.delivery import deliver_outbox
from studio.gate.routing import still_allowed
from studio.records.asking import Asked, Expected, RevisionPlanReviewResult, StepDecision, StepDisposition
from studio.records.base import new_id, now
from studio.records.ports import Group
from studio.records.routing import Parcel
from studio.review import budget
from studio.review.anchoring import required
from studio.review.dispatches import Dispatch
from studio.review.review import Review
from studio.review.sending_events import Requested, Settled
from studio.store.store import Attachments
from studio.wording import listed

DECIDED: dict[StepDecision, str] = {
    "approve_step": "approved",
    "modify_step": "modified",
    "defer_step": "deferred",
    "drop_step": "dropped",
}


def review_plan(review: Review, plan_id: str, dispositions: Sequence[StepDisposition]) -> RevisionPlanReviewResult:
    """With no step approved or modified, the plan is rejected and nothing is sent."""
    review.require_open()
    paused, attachments = _paused(review, plan_id), Attachments()
    decisions = {each.plan_step_id: _checked(each) for each in dispositions}
    if decisions.keys() != {each.plan_step_id for each in paused.plan.steps}:
        raise RefusedError("Decide each step of the plan first.")
    counts, parcel = Counter(each.decision for each in decisions.values()), parcel_of(review, paused.dispatch)
    result = RevisionPlanReviewResult(
        result_id=new_id("plan-review"),
        review_session_id=review.state.session_id,
        revision_plan_ref=attachments.record(paused.plan),
        overall_decision="approve_with_step_changes_requires_recompile"
        if counts["modify_step"]
        else "approve_plan_for_execution"
        if counts["approve_step"]
        else "reject_plan",
        step_dispositions=tuple(decisions.values()),
        requires_recompile=bool(counts["modify_step"]),
        actor=review.actor,
        created_at=now(),
    )
    settled = Settled(
        type="plan_reviewed", subject_id=plan_id, outcome=result.overall_decision, record_ref=attachments.record(result)
    )
    tally = listed([f"{counts[key]:,} {word}" for key, word in DECIDED.items() if counts[key]])
    with review.together():
        review.record(settled, f"Decided the steps of the plan from {paused.name}: {tally}", attachments)
        _keep_deferred(review, paused, parcel, decisions)
        _keep_unplanned(review, paused, parcel, decisions)
        if result.overall_decision != "reject_plan":
            _send_back(review, paused, parcel, result, decisions)
    deliver_outbox(review.log)
    return result


def reject_plan(review: Review, plan_id: str) -> RevisionPlanReviewResult:
    steps = _paused(review, plan_id).plan.steps
    dropped = [StepDisposition(plan_step_id=each.plan_step_id, decision="drop_step") for each in steps]
    return review_plan(review, plan_id, dropped)


def keep_instructions(review: Review, dispatch: Dispatch) -> None:
    """Those of a request for a plan that was answered without one."""
    review.require_open()
    parcel = parcel_of(review, dispatch)
    with review.together():
        _keep_typed(review, dispatch, parcel, parcel.asks)


def _paused(review: Review, plan_id: str) -> PausedPlan:
    if paused := next((each for each in paused_plans(review.state) if each.id == plan_id), None):
        return paused
    raise RefusedError("That plan is no longer waiting for you.")


def _checked(disposition: StepDisposition) -> StepDisposition:
    is_modified = disposition.decision == "modify_step"
    return disposition.but(
        modified_instruction=required(disposition.modified_instruction or "") if is_modified else None
    )


def _keep_deferred(review: Review, paused: PausedPlan, parcel: Parcel, decisions: Decisions) -> None:
    """Each becomes an instruction, unless what it was for still waits, whole, as a note, comment or finding."""
    asks, state = {each.id: each for each in parcel.asks}, review.state
    waiting = {key for key, each in state.margins.notes.items() if not each.resolved} | set(state.evaluations.findings)
    waiting |= {each.id for each in parcel.asks if each.kind == "comment"}
    for key, steps in steps_by_ask(paused.plan, parcel.asks).items():
        asked, made = asks.get(key or ""), [decisions[each.plan_step_id].decision for each in steps]
        words = [step.description for step, each in zip(steps, made, strict=True) if each == "defer_step"]
        if not words or (key in waiting and not set(made) & set(KEPT)):
            continue
        if asked and asked.kind == "instruction" and len(words) == len(steps):
            words = [asked.text]
        anchor = anchor_now(review, paused.dispatch, asked.anchor if asked else None)
        for text in filter(str.strip, words):
            add_instruction(review, anchor, text)


def _keep_unplanned(review: Review, paused: PausedPlan, parcel: Parcel, decisions: Decisions) -> None:
    going = {each.id for each in remaining_asks(paused.plan, parcel.asks, decisions)}
    left = [each for each in unplanned_asks(paused.plan, parcel.asks) if each.id not in going]
    _keep_typed(review, paused.dispatch, parcel, left)


def _keep_typed(review: Review, dispatch: Dispatch, parcel: Parcel, asks: Sequence[Asked]) -> None:
    """What was typed on the sheet, or into a step, is nowhere else. Notes, comments and findings are still there."""
    for asked in (each for each in asks if each.kind == "instruction"):
        notes = review.state.margins.notes
        is_from_a_note = asked.id in notes and (parcel.plan_review is None or notes[asked.id].body == asked.text)
        is_waiting = any(each.directions and not each.resolved and each.body == asked.text for each in notes.values())
        if not (is_from_a_note or is_waiting):
            add_instruction(review, anchor_now(review, dispatch, asked.anchor), asked.text)


def _send_back(
    review: Review, paused: PausedPlan, parcel: Parcel, result: RevisionPlanReviewResult, decisions: Decisions
) -> None:
    """With the same document, locks and package. Carrying a plan out completes the send that was already counted."""
    state, earlier, attachments = review.state, paused.dispatch.delivery, Attachments()
    module = still_allowed(state, review.log.store.folder, earlier)
    size = sum(review.log.store.size(each.ref) for each in earlier.files)
    require_readable(module, size, [Group.LOCKS] * bool(parcel.locked))
    counted_as = (earlier.budget_route or "revisor_dispatches") if result.requires_recompile else None
    if counted_as:
        budget.require_allowance(state, counted_as)
    expects: Expected = "revision_plan" if result.requires_recompile else "revised_artifact"
    asks = tuple(remaining_asks(paused.plan, parcel.asks, decisions))
    lead = "Plan again for these, and make no edit yet." if result.requires_recompile else "Make only these edits."
    parcel = parcel.but(
        delivery_id=new_id("delivery"),
        governance=state.governance,
        expected_response=expects,
        asks=asks,
        plan=paused.plan,
        plan_review=result,
        instructions_text=f"{lead}\n\n{in_words(asks, parcel.locked)}",
    )
    delivery = earlier.but(
        id=parcel.delivery_id,
        destination=module,
        parcel_ref=attachments.record(parcel),
        budget_route=counted_as,
        expects=expects,
    )
    before = paused.dispatch.event.payload
    group = before.group if isinstance(before, Requested) and before.purpose == "plan" else paused.id
    summary = f"Asked {module.name} {'to plan again' if result.requires_recompile else 'to carry out its plan'}"
    review.record(Requested(purpose="plan", delivery=delivery, group=group), summary, attachments)
