"""A review's terms, its labels and its deadlines, folded from events."""

from dataclasses import dataclass, replace
from datetime import datetime

from studio.records.base import StorageRef, TaintClass
from studio.records.terms import Terms
from studio.review.events import (
    ContextAdded,
    Event,
    Marked,
    ReviewOpened,
    RoundOpened,
    SignedOff,
    TaintCleared,
    TermsChanged,
    VersionCreated,
)
from studio.review.sending_events import Answered


@dataclass(frozen=True)
class Standing:
    terms: Terms
    clock_start: datetime
    taint_origins: tuple[StorageRef, ...] = ()  # The events that brought it.
    clearances: tuple[TaintCleared, ...] = ()
    sign_offs: tuple[Event, ...] = ()
    reminded_at: datetime | None = None
    is_overdue: bool = False
    is_archived: bool = False
    is_begun: bool = False  # Whether a person has done anything in this round.

    @classmethod
    def begin(cls, event: Event, opened: ReviewOpened) -> "Standing":
        return cls(opened.terms, event.created_at, (event.ref,) * bool(opened.terms.governance.taint))

    @property
    def expires_at(self) -> datetime | None:
        expiry = self.terms.expiry
        is_held = expiry.on_expiry == "hold_indefinitely"
        return None if is_held or expiry.expires_after is None else self.clock_start + expiry.expires_after

    @property
    def reminder_at(self) -> datetime | None:
        """The next that has not been given."""
        moments = (self.clock_start + each for each in self.terms.expiry.reminder_schedule)
        return min((each for each in moments if self.reminded_at is None or each > self.reminded_at), default=None)

    def signers_of(self, ref: StorageRef) -> list[Event]:
        """A sign-off holds only for the bytes that it was given for."""
        return [
            each for each in self.sign_offs if isinstance(each.payload, SignedOff) and each.payload.version_ref == ref
        ]

    def after(self, event: Event) -> "Standing":
        result = self._changed_by(event)
        is_work = event.actor.kind == "human" and event.sequence > 2 and not isinstance(event.payload, RoundOpened)
        return replace(result, is_begun=True) if is_work and not result.is_begun else result

    def _changed_by(self, event: Event) -> "Standing":
        match payload := event.payload:
            case RoundOpened():
                return replace(self._restarted(event), sign_offs=(), is_archived=False, is_begun=False)
            case TermsChanged():
                return self._with_terms(event, payload.terms)
            case ContextAdded() | Answered():
                return self._tainted(event, payload.taint)
            case VersionCreated() if payload.arrival:
                return replace(self._tainted(event, payload.arrival.taint), is_archived=False)
            case TaintCleared():
                return replace(self, clearances=(*self.clearances, payload))
            case SignedOff():
                return replace(self, sign_offs=(*self.sign_offs, event))
            case Marked(type="reminded"):
                return replace(self, reminded_at=event.created_at)
            case Marked(type="overdue"):
                return replace(self, is_overdue=True)
            case Marked(type="archived" | "unarchived"):
                return replace(self, is_archived=payload.type == "archived")
        return self

    def _with_terms(self, event: Event, terms: Terms) -> "Standing":
        old = self.terms
        result = self._tainted(event, tuple(set(terms.governance.taint) - set(old.governance.taint)))
        if terms.expiry != old.expiry:
            result = result._restarted(event)
        is_same_chain = terms.assignment.sign_off_chain == old.assignment.sign_off_chain
        return replace(result, terms=terms, sign_offs=self.sign_offs * is_same_chain)

    def _restarted(self, event: Event) -> "Standing":
        return replace(self, clock_start=event.created_at, reminded_at=None, is_overdue=False)

    def _tainted(self, event: Event, taint: tuple[TaintClass, ...]) -> "Standing":
        """What was cleared before does not cover what comes after."""
        if not taint:
            return self
        terms = self.terms.but(governance=self.terms.governance.tainted(taint))
        return replace(self, terms=terms, taint_origins=(*self.taint_origins, event.ref), clearances=())
