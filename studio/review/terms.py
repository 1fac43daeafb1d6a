"""Changing a review's labels and terms, clearing its taint, and putting it away."""

import shutil

from studio.errors import RefusedError, UserError
from studio.records.base import TaintClass, new_id, now
from studio.records.terms import ClearanceBasis, ClearanceScope, ReviewTaintClearanceAuthorization, Terms
from studio.review.events import Marked, TaintCleared, TermsChanged
from studio.review.review import Review
from studio.review.state import ReviewState
from studio.store.store import Attachments, Store

TAINT_NAMES: dict[TaintClass, str] = {
    "untrusted_external": "Untrusted outside content",
    "unverified_model_output": "Unverified AI output",
}
BASIS_NAMES: dict[ClearanceBasis, str] = {
    "human_verified_source": "I checked it against its sources",
    "trusted_internal_work_product": "It is our own work",
    "sanitized_summary": "It is a cleaned summary",
    "other": "Another reason",
}
_PARTS = {"governance": "labels", "assignment": "assignment", "expiry": "deadline", "budget": "limits"}


def change_terms(review: Review, terms: Terms) -> None:
    review.require_person()
    old = review.state.standing.terms
    if not set(old.governance.taint) <= set(terms.governance.taint):
        raise RefusedError("A mark of untrusted content is not removed, but cleared. Use “Clear for sending”.")
    if terms.gate != old.gate:
        raise RefusedError("Which decisions are open was set by whoever submitted this review.")
    if changed := [name for part, name in _PARTS.items() if getattr(terms, part) != getattr(old, part)]:
        labels = f": {', '.join(labels_of(terms)) or 'none'}" * (changed == ["labels"])
        review.record(TermsChanged(terms=terms), f"Changed the review’s {', '.join(changed)}{labels}")


def labels_of(terms: Terms) -> list[str]:
    governance = terms.governance
    labels = governance.matter, "Privileged" * governance.privileged, *(TAINT_NAMES[each] for each in governance.taint)
    return [each for each in labels if each]


def clear_taint(review: Review, scope: ClearanceScope, basis: ClearanceBasis, destination_id: str = "") -> None:
    """For a version, it must first have been made one: see `versions.checkpoint`."""
    review.require_person()
    state, attachments = review.state, Attachments()
    if not state.governance.taint or (scope == "specific_downstream_target") != bool(destination_id):
        raise RefusedError("There is nothing to clear for that.")
    authorization = ReviewTaintClearanceAuthorization(
        authorization_id=new_id("clearance"),
        review_session_id=state.session_id,
        cleared_object_refs=(state.current.ref, *state.standing.taint_origins),
        clearance_scope=scope,
        clearance_basis=basis,
        actor=review.actor,
        governance=state.governance,
        created_at=now(),
    )
    cleared = TaintCleared(
        authorization_ref=attachments.record(authorization), scope=scope, target=_target(state, scope, destination_id)
    )
    extent = {"current_run_only": "this round", "current_artifact_version": f"version {state.current_number}"}
    summary = f"Cleared untrusted content for {extent.get(scope, 'one destination')}: {BASIS_NAMES[basis]}"
    review.record(cleared, summary, attachments)


def taint_for(state: ReviewState, destination_id: str = "") -> tuple[TaintClass, ...]:
    """What has not been cleared, as things stand."""
    is_cleared = any(
        each.target == _target(state, each.scope, destination_id)
        and not (each.scope == "current_artifact_version" and state.journal)
        for each in state.standing.clearances
    )
    return () if is_cleared else state.governance.taint


def archive(review: Review, *, archived: bool) -> None:
    if archived != review.state.standing.is_archived:
        marked = Marked(type="archived" if archived else "unarchived")
        review.record(marked, "Archived the review" if archived else "Brought the review out of the archive")


def delete_for_good(store: Store, review_id: str) -> None:
    """Its log, its records, its files and its working copies. It needs no readable log."""
    try:
        for folder in (store.folder / "working").glob(f"{review_id}-*"):
            shutil.rmtree(folder)
    except OSError as error:
        raise UserError(f"A working copy could not be deleted ({error.strerror}). Close it, then try again.") from None
    store.delete(review_id)


def _target(state: ReviewState, scope: ClearanceScope, destination_id: str) -> str:
    return {"current_run_only": state.session_id, "current_artifact_version": state.current.ref}.get(
        scope, destination_id
    )
