"""What follows a stage's answer, in the same commit: the next stage, a pause, or the end."""

from studio.errors import UserError
from studio.gate.parcels import Wrapping
from studio.records.asking import Turn
from studio.records.base import SYSTEM, new_id, now
from studio.records.stages import AfterResponse, StageOutput, StageResponsePackage
from studio.review.dispatches import Dispatch
from studio.review.events import Evaluated, Payload
from studio.review.log import Entry
from studio.review.review import Review
from studio.review.sending_events import Answered, SequenceStepped, Settled, StageReturned
from studio.review.sequences import Progress
from studio.stages import drafts
from studio.stages.sending import send_stage
from studio.store.store import Attachments
from studio.wording import counted, shortened

_ALWAYS_PAUSING: dict[AfterResponse, str] = {
    "rerun_same_stage": "This stage is to be run again if you wish.",
    "route_to_task_agent": "Its answer is for a Task Agent to look at: use Send Comments.",
}


def follow_answer(review: Review, delivery_id: str, evaluated: Evaluated | None) -> None:
    """`review` acts in the module's name."""
    dispatch, progress = review.state.dispatches.by_id[delivery_id], review.state.sequences.live
    assert progress is not None
    assert dispatch.answered is not None
    why = _why_pause(progress, dispatch.answered)
    _record_response(review, progress, dispatch, evaluated, is_for_review=why is not None)
    progress = review.state.sequences.live
    assert progress is not None
    if why is None and progress.due and progress.stage(progress.number).after_response != "stop_sequence":
        lawyers = Review(review.log, review.opener, progress.start.actor.name, review.artifact)
        try:
            send_stage(lawyers, progress, progress.due, SYSTEM)
            return
        except UserError as refusal:
            why = f"Stage {progress.due} could not go. {refusal}"
    if why is None:
        _note(review, SequenceStepped(type="sequence_completed"), f"The sequence ended with stage {progress.number}")
    else:
        _note(review, SequenceStepped(type="sequence_paused", reason=why), f"Paused after stage {progress.number}")


def _why_pause(progress: Progress, answered: Answered) -> str | None:
    """None if there is no pause. One that the lawyer planned needs no words."""
    mode, after = progress.record.execution_mode, progress.stage(progress.number).after_response
    if after == "stop_sequence":
        return None
    raised = {"a plan": answered.plan, "a question": answered.calls, "a proposal": answered.stages}
    if what := next((name for name, there in raised.items() if there), None):
        return f"It came back with {what} for you to look at."
    if after in _ALWAYS_PAUSING:
        return _ALWAYS_PAUSING[after]
    is_planned = after == "pause_for_user_review" if mode == "auto_until_stage_review" else mode != "auto_until_error"
    return "" if (is_planned or progress.is_pause_wanted) and progress.number < len(progress.record.stages) else None


def _record_response(
    review: Review, progress: Progress, dispatch: Dispatch, evaluated: Evaluated | None, *, is_for_review: bool
) -> None:
    state, answered, wrapping = review.state, dispatch.answered, Wrapping(review.state, Attachments(), review.actor)
    assert answered is not None
    draft = state.versions[answered.version - 1] if answered.version else None
    kind, sent = _kind(progress, answered, evaluated), drafts.sent_on_draft(state, dispatch)
    judged = dispatch.delivery.files[0].ref if evaluated else None
    parts = [f"A draft, version {draft.number}"] if draft else []
    parts += [counted(len(evaluated.assessments), "finding")] if evaluated else []
    response = StageResponsePackage(
        response_id=new_id("response"),
        sequence_id=progress.record.sequence_id,
        review_session_id=state.session_id,
        stage_number=progress.number,
        output_kind=kind,
        artifact_ref=state.ref if draft or judged else None,
        artifact_version_ref=draft.ref if draft else judged,
        research_memo_ref=wrapping.enclose(Turn(speaker="module", text=answered.message))
        if kind == "research_memo"
        else None,
        finding_package_ref=evaluated.result_ref if evaluated else None,
        task_graph_patch_ref=answered.answer_ref if kind == "task_graph_patch" else None,
        summary=". ".join(parts) or shortened(answered.message, 200),
        requires_user_review_before_next_stage=is_for_review,
        created_at=now(),
    )
    returned = StageReturned(
        delivery_id=dispatch.delivery.id,
        response=response,
        finding_ids=tuple(each.finding.finding_id for each in evaluated.assessments) if evaluated else (),
        anchors=drafts.detached(review, evaluated, sent.version) if evaluated and sent else {},
        verdict=evaluated.verdict if evaluated else None,
    )
    review.record(returned, f"Completed stage {progress.number}", wrapping.attachments)
    if draft and sent and sent.version in state.unseen_versions and sent.version != draft.number:
        superseded = Settled(type="draft_superseded", subject_id=str(sent.version), outcome=str(draft.number))
        _note(review, superseded, f"The draft in version {draft.number} takes the place of version {sent.version}")


def _kind(progress: Progress, answered: Answered, evaluated: Evaluated | None) -> StageOutput:
    """What came, which need not be what was expected."""
    expected = progress.stage(progress.number).expected_response
    if answered.version:
        return "revised_artifact"
    if evaluated:
        return "evaluation_findings"
    return "agent_reply" if expected == "revised_artifact" else expected


def _note(review: Review, payload: Payload, summary: str) -> None:
    review.log.append([Entry(payload, summary, SYSTEM)], Attachments())
