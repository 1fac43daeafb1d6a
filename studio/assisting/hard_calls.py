"""Deciding a choice that a module has left to the lawyer."""

from typing import NamedTuple

from studio.anchors import checked
from studio.assisting.exchanges import OpenCall, open_calls
from studio.assisting.keeping import add_instruction
from studio.errors import RefusedError
from studio.modules.taking import discard
from studio.records.asking import HardCallDecision, ReviewHardCallResolution
from studio.records.base import TextAnchor, new_id, now
from studio.review.anchoring import required
from studio.review.notes import add_note
from studio.review.review import Review
from studio.review.sending_events import Settled
from studio.store.store import Attachments
from studio.wording import quoted


class Wording(NamedTuple):
    choice: str
    effect: str
    done: str


_AS_INSTRUCTION = "This adds an instruction, which starts ticked the next time you send. Nothing is sent now."
DECISIONS: dict[HardCallDecision, Wording] = {
    "send_to_revisor": Wording("Have it revised as I say", _AS_INSTRUCTION, "to be revised"),
    "rewrite_for_neutrality": Wording("Have it reworded to favour neither side", _AS_INSTRUCTION, "to be made neutral"),
    "accept_risk": Wording("Leave it, and accept the risk", "The wording stays as it is.", "risk accepted"),
    "escalate_to_human": Wording(
        "Refer it to a colleague or the client",
        "It stays open, here and on the approval sheet, until you decide it. Nobody is told for you.",
        "referred to someone else",
    ),
    "reject_output": Wording(
        "Discard the draft that raised it", "None of that draft’s edits is taken in.", "draft rejected"
    ),
    "custom": Wording("Settle it another way", "Say how in the note. Nothing else changes.", "settled another way"),
}
_REPAIRS = ("send_to_revisor", "rewrite_for_neutrality")


def resolve_call(
    review: Review, call_id: str, decision: HardCallDecision, option: int | None = None, note: str = ""
) -> ReviewHardCallResolution:
    """`option` is an index into the call's own. A note that is not part of an instruction is kept as a private one."""
    review.require_open()
    call, note, attachments = _open(review, call_id), note.strip() and required(note), Attachments()
    _check(call, decision, option, note)
    chosen = "" if option is None else call.raised.call.options[option]
    question, anchor, repair = quoted(call.raised.call.question, 400), _anchor(review, call_id), None
    with review.together():
        if decision in _REPAIRS:
            lines = [
                f"Reword this to favour neither side on {question}" * (decision == "rewrite_for_neutrality"),
                f"The answer to {question} is: {chosen}" * bool(chosen),
                note,
            ]
            repair = "item:" + add_instruction(review, anchor, "\n".join(filter(None, lines)))
        elif note:
            add_note(review, anchor, f"On the hard call {question} ({DECISIONS[decision].done}):\n{note}")
        if decision == "reject_output" and call.waiting_draft:
            discard(review, review.state.versions[call.waiting_draft - 1])
        resolution = ReviewHardCallResolution(
            resolution_id=new_id("resolution"),
            review_session_id=review.state.session_id,
            hard_call_ref=call.raised.ref,
            decision=decision,
            selected_option_ref=None if option is None else f"item:{call_id}/option-{option + 1}",
            user_note=note or None,
            generated_repair_instruction_ref=repair,
            actor=review.actor,
            governance=review.state.governance,
            created_at=now(),
        )
        settled = Settled(
            type="hard_call_resolved", subject_id=call_id, outcome=decision, record_ref=attachments.record(resolution)
        )
        review.record(settled, f"A hard call from {call.name}: {DECISIONS[decision].done}", attachments)
    return resolution


def _open(review: Review, call_id: str) -> OpenCall:
    if call := next((each for each in open_calls(review.state) if each.raised.id == call_id), None):
        return call
    raise RefusedError("That hard call has already been decided.")


def _check(call: OpenCall, decision: HardCallDecision, option: int | None, note: str) -> None:
    if option is not None and not 0 <= option < len(call.raised.call.options):
        raise RefusedError("That is not one of its options.")
    if decision in ("send_to_revisor", "custom") and option is None and not note:
        raise RefusedError(f"{'Choose an option, or say' if call.raised.call.options else 'Say'} what is to be done.")
    if decision == "reject_output" and not call.waiting_draft:
        raise RefusedError("No draft that came with it is waiting, so there is nothing to discard.")


def _anchor(review: Review, call_id: str) -> TextAnchor | None:
    anchor = review.placed().anchors([call_id]).get(call_id)
    anchor = anchor and checked(anchor, review.content)
    return anchor if anchor and anchor.attached else None
