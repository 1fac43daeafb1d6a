"""What the lawyer does to a sequence: starting it, pausing it, going on, and cancelling it."""

from typing import Literal

from studio.errors import RefusedError
from studio.gate.delivery import deliver_outbox
from studio.records.base import new_id, now
from studio.records.stages import ReviewActionSequence, ReviewActionSequenceRuntimeBinding, SequenceAuthor
from studio.review.review import Review
from studio.review.sending_events import SequenceStarted, SequenceStepped, Settled, Ticked
from studio.review.sequences import Progress
from studio.review.versions import reopen
from studio.stages.checking import preview
from studio.stages.drafts import draft_before
from studio.stages.outline import Outline, receivers, stage_of
from studio.stages.sending import send_stage
from studio.store.store import Attachments
from studio.wording import counted


def start(review: Review, outline: Outline, ticked: Ticked, proposal_id: str | None = None) -> None:
    """Starting what a Task Agent proposed reopens a round that has been decided."""
    review.require_person()
    if review.state.sequences.live:
        raise RefusedError("A sequence is already under way. Let it finish, or cancel it.")
    with review.together():
        if proposal_id:
            _settle(review, proposal_id, "started")
            reopen(review)
        review.require_open()
        previews = preview(review, outline, ticked)
        for number, each in enumerate(previews, 1):
            if each.refusal:
                raise RefusedError(f"Stage {number}: {each.refusal}", each.refusal.code.partition(".")[2])
        offered, attachments, key = receivers(review.state, review.log.store.folder), Attachments(), new_id("sequence")
        author: SequenceAuthor = "task_agent_proposed" if proposal_id else "template" if outline.name else "human"
        record = ReviewActionSequence(
            sequence_id=key,
            review_session_id=review.state.session_id,
            stages=tuple(stage_of(number, step, offered) for number, step in enumerate(outline.steps, 1)),
            execution_mode=outline.mode,
            created_by=author,
            current_stage_number=1,
            status="running",
            runtime_binding_ref=attachments.record(ReviewActionSequenceRuntimeBinding(sequence_id=key)),
            created_at=now(),
        )
        names = tuple(each.module.name for each in previews if each.module)
        started = SequenceStarted(record=record, names=names, ticked=ticked)
        review.record(started, f"Started a sequence of {counted(len(names), 'stage')}", attachments)
        send_stage(review, _live(review), 1, review.actor)
    deliver_outbox(review.log)


def run_stage(review: Review, number: int) -> None:
    """The next one, or the latest again. It is named, so that a second press cannot run a further one."""
    progress, state = _paused(review), review.state
    if number not in (progress.number, progress.due):
        raise RefusedError("Stages run in order, and never backwards.", "sequence_runner_duplicates_existing_looper")
    is_returning = progress.record.execution_mode == "always_return_to_review_studio"
    if is_returning and draft_before(state, progress, number):
        raise RefusedError("Take the draft in, or discard it, before the next stage.")
    with review.together():
        send_stage(review, progress, number, review.actor)
    deliver_outbox(review.log)


def finish(review: Review) -> None:
    """For a sequence that paused after its last stage."""
    if _paused(review).due:
        raise RefusedError("There is still a stage to run. Run it, or cancel the sequence.")
    review.record(SequenceStepped(type="sequence_completed"), "Finished the sequence")


def pause(review: Review, *, wanted: bool = True) -> None:
    """The stage that is out is left to answer."""
    number = _live(review).number
    review.record(
        SequenceStepped(type="pause_requested" if wanted else "pause_withdrawn"),
        f"Asked {'for a' if wanted else 'for no'} pause after stage {number}",
    )


def cancel(review: Review) -> None:
    """What has come back is kept. An answer that still comes is not taken."""
    number = _live(review).number
    review.record(SequenceStepped(type="sequence_cancelled"), f"Cancelled the sequence at stage {number}")
    deliver_outbox(review.log)


def dismiss(review: Review, proposal_id: str) -> None:
    review.require_person()
    _settle(review, proposal_id, "dismissed")


def _settle(review: Review, proposal_id: str, outcome: Literal["started", "dismissed"]) -> None:
    if proposal_id not in review.state.sequences.proposals:
        raise RefusedError("That proposal has already been started or dismissed.")
    name = review.state.dispatches.by_id[proposal_id].delivery.destination.name
    review.record(
        Settled(type="proposal_reviewed", subject_id=proposal_id, outcome=outcome),
        f"{'Took up' if outcome == 'started' else 'Dismissed'} what {name} proposed",
    )


def _live(review: Review) -> Progress:
    review.require_person()
    if (progress := review.state.sequences.live) is None:
        raise RefusedError("No sequence is under way.")
    return progress


def _paused(review: Review) -> Progress:
    progress = _live(review)
    if review.state.dispatches.by_id[progress.runs[progress.number].id].is_open:
        raise RefusedError(f"Stage {progress.number} has not answered yet.")
    return progress
