"""One review's log: reading it back, and adding to it."""

from datetime import datetime
from typing import NamedTuple, Self

from pydantic import ValidationError

from studio.errors import UserError
from studio.records.base import LifecycleActorEnvelope, Model, StorageRef, new_id, now
from studio.records.session import ReviewStudioSessionState
from studio.review.events import Event, Payload, RoundOpened
from studio.review.state import ReviewState
from studio.store.store import Attachments, Store, StoredEvent, chain

OUTCOMES = {"approve_continue": "Approved", "send_to_revisor": "Sent to Revisor", "reject_stop": "Rejected"}


class Entry(NamedTuple):
    payload: Payload
    summary: str
    actor: LifecycleActorEnvelope


class ReviewSummary(Model):
    """One line of the list of reviews."""

    id: str
    title: str
    status: str
    state: ReviewStudioSessionState
    round: int
    version: int
    source_path: str
    original_ref: StorageRef
    undelivered: int
    opened_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, state: ReviewState) -> Self:
        status = f"Open in {state.open_trip.editor_name}" if state.open_trip else "In review"
        return cls(
            id=state.id,
            title=state.title,
            status=OUTCOMES[state.decisions[-1].decided.action] if state.sealed else status,
            state=state.session_state,
            round=state.round_number,
            version=state.current_number,
            source_path=state.opened.source_path,
            original_ref=state.opened.subject.primary_artifact_version_ref,
            undelivered=len(state.outbox),
            opened_at=state.opened_at,
            updated_at=state.updated_at,
        )


def list_reviews(store: Store) -> list[ReviewSummary]:
    """The most recently worked on first."""
    try:
        summaries = [ReviewSummary.model_validate_json(body) for body in store.summaries()]
    except ValidationError:
        raise UserError("The list of reviews is damaged. Run “review-studio verify”.") from None
    return sorted(summaries, key=lambda summary: summary.updated_at, reverse=True)


class Log:
    state: ReviewState  # Replaced, never changed, so that it can be shown while work goes on.

    def __init__(self, store: Store, review_id: str) -> None:
        self.store, self.id = store, review_id
        self.events: list[Event] = []
        self.head = ""

    @classmethod
    def read(cls, store: Store, review_id: str) -> Self:
        log = cls(store, review_id)
        with store.consistent_view():
            rows, recorded = store.events(review_id), store.head(review_id)
        if not rows and recorded is None:
            raise UserError(f"There is no review “{review_id}”. Run “review-studio list” to see the ids.")
        for row in rows:
            log.head = chain(log.head, row.body)
            if log.head != row.hash:
                raise _tampered(review_id, f"event {row.sequence} does not match its hash")
            try:
                event = Event.model_validate_json(row.body)
            except ValidationError:
                raise _tampered(review_id, f"event {row.sequence} cannot be read") from None
            if (event.review_id, event.sequence) != (review_id, len(log.events) + 1):
                raise _tampered(review_id, f"event {row.sequence} is out of place")
            if not log.events:
                log.state = ReviewState.begin(event)
            log.state.apply(event)
            log.events.append(event)
        if recorded is None or recorded[0] != log.head or not rows:
            raise _tampered(review_id, "it does not end where it should")
        return log

    def append(self, entries: list[Entry], attachments: Attachments) -> None:
        state = self.state.clone() if self.events else None
        head, events, rows = self.head, [], []
        for sequence, (payload, summary, actor) in enumerate(entries, len(self.events) + 1):
            continuing = None if isinstance(payload, RoundOpened) else state
            event = Event(
                review_id=self.id,
                sequence=sequence,
                session_id=continuing.session_id if continuing else new_id("session"),
                actor=actor,
                created_at=now(),
                summary=summary,
                payload=payload,
            )
            state = state or ReviewState.begin(event)
            state.apply(event)
            body = event.model_dump_json().encode()
            rows.append(StoredEvent(sequence, body, head := chain(head, body)))
            events.append(event)
        assert state is not None
        self.store.commit(self.id, rows, attachments, ReviewSummary.of(state).model_dump_json().encode())
        self.state, self.head, self.events = state, head, [*self.events, *events]

    def read_ref(self, ref: StorageRef) -> bytes:
        return self.store.read(self.id, ref)


def _tampered(review_id: str, detail: str) -> UserError:
    return UserError(f"The history of review {review_id} is damaged or altered: {detail}. Restore a backup.")
