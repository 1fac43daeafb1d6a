"""Reminders and expiry: the only acts that nobody presses a button for. None of them approves or sends a document."""

import contextlib

from studio.artifact import Opener
from studio.errors import UserError
from studio.gate.delivery import deliver_outbox
from studio.gate.outputs import as_it_is
from studio.gate.plan import Plan
from studio.gate.preflight import prepare, standing_approval
from studio.gate.sealing import seal
from studio.records.base import SYSTEM, now
from studio.records.packages import RejectionNote
from studio.review.events import Marked, Payload, TermsChanged
from studio.review.log import Entry
from studio.review.review import Review
from studio.store import listings
from studio.store.store import Attachments, Store


def sweep(store: Store, opener: Opener) -> list[str]:
    """Acts on every review that has fallen due, and gives their titles. One that cannot be is tried again next time."""
    titles = []
    for review_id in listings.due_by(store, now().timestamp()):
        with contextlib.suppress(UserError):
            review = Review.load(store, review_id, opener, SYSTEM.name)
            titles += [review.state.title] * _act_on(review)
    return titles


def _act_on(review: Review) -> bool:
    state, standing = review.state, review.state.standing
    if state.due_at is None or state.due_at > now():
        return False
    if standing.is_overdue or standing.expires_at is None or standing.expires_at > now():
        _record(review, (Marked(type="reminded"), "Reminded that this is waiting for a decision"))
    elif standing.terms.expiry.on_expiry == "auto_reject" and not standing_approval(state):
        plan = Plan(action="reject_stop", rejection=RejectionNote(free_text="It expired undecided."))
        seal(review, plan, prepare(review, plan, as_it_is(review), ()), None, SYSTEM)
        deliver_outbox(review.log)
    elif standing.terms.expiry.on_expiry == "return_to_task_agent":
        _record(review, (Marked(type="handed_back"), "Expired undecided, and was handed back"))
    else:
        _record(review, *_escalation(review), (Marked(type="overdue"), "Passed its deadline"))
    return True


def _escalation(review: Review) -> list[tuple[Payload, str]]:
    """To the last in the sign-off chain. Those before still sign."""
    terms = review.state.standing.terms
    if terms.expiry.on_expiry != "escalate" or not (chain := terms.assignment.sign_off_chain):
        return []
    assignment = terms.assignment.but(assigned_to_ref=chain[-1], status="reassigned")
    return [(TermsChanged(terms=terms.but(assignment=assignment)), f"Escalated to {chain[-1]}")]


def _record(review: Review, *steps: tuple[Payload, str]) -> None:
    review.log.append([Entry(payload, summary, SYSTEM) for payload, summary in steps], Attachments())
