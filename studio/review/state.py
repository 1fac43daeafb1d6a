"""A review's state, folded from its events."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

from studio.anchors import through_edit
from studio.records.base import LifecycleActorEnvelope, StorageRef, TextAnchor
from studio.records.native import ExternalNativeEditRoundTrip
from studio.records.packages import ReviewComment
from studio.records.session import ReviewStudioSessionState
from studio.records.versions import ArtifactCheckpointRecord
from studio.review.events import (
    Arrival,
    Decided,
    Delivered,
    Delivery,
    Edited,
    EditorClosed,
    EditorLaunched,
    Event,
    HistoryStepped,
    PreflightShown,
    ReviewOpened,
    RoundOpened,
    VersionCreated,
)


@dataclass(frozen=True)
class Version:
    number: int
    created: VersionCreated
    actor: LifecycleActorEnvelope
    summary: str
    follows: int  # The version that was current when it was made.

    @property
    def checkpoint(self) -> ArtifactCheckpointRecord:
        return self.created.checkpoint

    @property
    def ref(self) -> StorageRef:
        return self.checkpoint.artifact_version_ref

    @property
    def set_aside(self) -> bool:
        return self.created.effect == "set_aside"

    @property
    def is_output(self) -> bool:
        return self.created.effect == "output"


@dataclass(frozen=True)
class Trip:
    """One working copy."""

    record: ExternalNativeEditRoundTrip
    editor_name: str
    version: Version  # What the working copy last held.
    brought_back: bool = False


@dataclass(frozen=True)
class Decision:
    event: Event
    decided: Decided
    version: Version
    delivered_to: str | None = None


class Margins(NamedTuple):
    """What the store keeps beside the document. Anchors are by the id of a note or a lock."""

    notes: Mapping[str, ReviewComment]
    anchors: Mapping[str, TextAnchor]
    locks: tuple[str, ...]


class Step(NamedTuple):
    summary: str
    edit: Edited  # The last of them, if it is made of several.
    before: Margins
    after: Margins
    patch_refs: tuple[StorageRef, ...]
    position: int | None  # Where to look once it is undone.


class Replay(NamedTuple):
    patch_ref: StorageRef
    backwards: bool


@dataclass
class ReviewState:
    id: str
    opened: ReviewOpened
    opened_at: datetime
    updated_at: datetime
    round_start: Event
    round_number: int = 1
    round_base: int = 1
    sequence: int = 0
    session_state: ReviewStudioSessionState = "opened"
    document_revision: int = 0  # The sequence of the last event that changed the document.
    versions: list[Version] = field(default_factory=list)
    current_number: int = 0
    journal: list[Replay] = field(default_factory=list)  # The edits made since the current version.
    margins: Margins = field(default_factory=lambda: Margins({}, {}, ()))
    undo_stack: list[Step] = field(default_factory=list)
    redo_stack: list[Step] = field(default_factory=list)
    earlier_decisions: list[StorageRef] = field(default_factory=list)  # On changes; beyond undo's reach.
    trips: dict[str, Trip] = field(default_factory=dict)
    open_trip_id: str | None = None
    unseen_versions: list[int] = field(default_factory=list)  # Set aside since the round began.
    sheet_ref: StorageRef | None = None  # The preflight, until anything else happens.
    decisions: list[Decision] = field(default_factory=list)
    sealed: bool = False
    user_paths: list[str] = field(default_factory=list)
    other_authors: frozenset[str] = frozenset()
    comment_ids: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def begin(cls, event: Event) -> "ReviewState":
        assert isinstance(event.payload, ReviewOpened)
        return cls(event.review_id, event.payload, event.created_at, event.created_at, event)

    @property
    def title(self) -> str:
        return PurePath(self.opened.file_name).stem

    @property
    def ref(self) -> StorageRef:
        return self.opened.subject.primary_artifact_ref

    @property
    def session_id(self) -> str:
        return self.round_start.session_id

    @property
    def current(self) -> Version:
        return self.versions[self.current_number - 1]

    @property
    def token(self) -> str:
        """A secret of this review: it is in no package and no outgoing file."""
        return self.versions[0].checkpoint.checkpoint_id

    @property
    def last_trip(self) -> Trip | None:
        """The latest one of this round."""
        trip = next(reversed(self.trips.values()), None)
        return trip if trip and trip.record.review_session_id == self.session_id else None

    @property
    def last_seen(self) -> int:
        """The version that the lawyer had before the latest came from outside, or else the one the round began with."""
        arrived = next((each for each in reversed(self.versions) if each.created.arrival), None)
        while arrived and (arrival := arrived.created.arrival):
            earlier = self.versions[arrived.follows - 1].created.arrival
            if not (arrival.roundtrip_id and earlier and earlier.roundtrip_id == arrival.roundtrip_id):
                return arrived.follows
            arrived = self.versions[arrived.follows - 1]  # An earlier save of the same working copy.
        return self.round_base

    def has_moved_on_from(self, base: Version) -> bool:
        source = self.versions[base.follows - 1] if base.is_output else base
        return bool(self.journal) or source.ref != self.current.ref

    @property
    def open_trip(self) -> Trip | None:
        return self.trips[self.open_trip_id] if self.open_trip_id else None

    @property
    def outbox(self) -> list[Delivery]:
        return [each.decided.delivery for each in self.decisions if each.decided.delivery and not each.delivered_to]

    def clone(self) -> "ReviewState":
        """Independent of this one, which is all that another thread may be given."""
        twin = copy(self)
        for name, held in vars(self).items():
            if isinstance(held, list | dict):
                setattr(twin, name, copy(held))
        return twin

    def apply(self, event: Event) -> None:
        self.sequence, self.updated_at, self.sheet_ref = event.sequence, event.created_at, None
        match payload := event.payload:
            case ReviewOpened():
                self.user_paths += [payload.source_path, payload.other_path]
            case RoundOpened():
                self.round_start, self.round_base = event, self.current_number
                self.round_number += 1
                self.sealed, self.earlier_decisions = False, []
            case VersionCreated():
                self._add_version(event, payload)
            case Edited():
                self._edit(event, payload)
            case HistoryStepped():
                self._step(backwards=payload.type == "undone")
            case EditorLaunched():
                self.open_trip_id = payload.roundtrip.roundtrip_id
                self.trips[self.open_trip_id] = Trip(payload.roundtrip, payload.editor_name, self.current)
            case EditorClosed():
                self.open_trip_id = None
            case PreflightShown():
                self.sheet_ref = payload.sheet_ref
            case Decided():
                self.decisions.append(Decision(event, payload, self.versions[payload.version - 1]))
                self.sealed, self.open_trip_id, self.unseen_versions = True, None, []
                self._forget_history()
            case Delivered():
                for at, decision in enumerate(self.decisions):
                    if decision.decided.delivery and decision.decided.delivery.package_id == payload.package_id:
                        self.decisions[at] = replace(decision, delivered_to=payload.path)
        self.session_state = self._session_state(event)

    def _session_state(self, last: Event) -> ReviewStudioSessionState:
        if self.sealed:
            return "terminal_submitted"
        if self.sheet_ref:
            return "ready_for_terminal_decision"
        if trip := self.open_trip:
            return "external_editor_open" if trip.record.ingestion_state == "waiting" else "external_save_detected"
        if self.unseen_versions:
            return "stale_base_requires_rebase"
        if self.journal:
            return "dirty_user_edit"
        return "opened" if last is self.round_start or last.sequence <= 2 else "reviewing"

    def _add_version(self, event: Event, created: VersionCreated) -> None:
        number = len(self.versions) + 1
        self.versions.append(version := Version(number, created, event.actor, event.summary, self.current_number))
        self.other_authors |= set(created.other_authors)
        if version.set_aside:
            self.unseen_versions.append(number)
        elif not version.is_output:
            self.current_number, self.journal = number, []
        if created.effect == "replaces":
            self.document_revision, self.comment_ids = event.sequence, created.comment_ids
            self.margins = Margins(self.margins.notes, created.anchors, created.locks)
            self._forget_history()
        if created.settles in self.unseen_versions:
            self.unseen_versions.remove(created.settles)
        if created.arrival:
            self._arrive(event, version, created.arrival)

    def _arrive(self, event: Event, version: Version, arrival: Arrival) -> None:
        if arrival.source_path:
            self.user_paths.append(arrival.source_path)
        if arrival.roundtrip_id:
            trip = self.trips[arrival.roundtrip_id]
            outcome = {
                "detection_method": arrival.detection_method,
                "ingestion_state": "conflict" if version.set_aside else "ingested",
                "ingested_native_revision_delta_ref": version.checkpoint.native_revision_delta_ref,
                "post_roundtrip_checkpoint_ref": event.ref,
            }
            held = trip.version if arrival.source_path else version
            if held is version and trip.version.number in self.unseen_versions:  # A later save of the same copy.
                self.unseen_versions.remove(trip.version.number)
            self.trips[arrival.roundtrip_id] = Trip(
                trip.record.model_copy(update=outcome), trip.editor_name, held, True
            )

    def _edit(self, event: Event, edit: Edited) -> None:
        before = self.margins
        notes, anchors, locks = before
        for hunks in edit.moves:
            anchors = {key: through_edit(anchor, hunks) for key, anchor in anchors.items()}
        if edit.locks or edit.moves:
            # A lock goes with its words, or gives way to a later one on the same words.
            covered = {(each.start, each.end) for each in edit.locks.values()}
            spent = {key for key in locks if not anchors[key].attached or _overlaps(anchors[key], covered)}
            anchors = {key: anchor for key, anchor in anchors.items() if key not in spent} | edit.locks
            locks = (*(key for key in locks if key not in spent), *edit.locks)
        if edit.notes or edit.deleted_notes:
            notes = {key: note for key, note in notes.items() if key not in edit.deleted_notes}
            anchors = {key: anchor for key, anchor in anchors.items() if key not in edit.deleted_notes}
            for note in edit.notes:
                notes[note.comment_id] = note.model_copy(update={"anchor": None})
                if note.anchor:
                    anchors[note.comment_id] = note.anchor
        patch_refs, after = (edit.patch_ref,) if edit.patch_ref else (), Margins(notes, anchors, locks)
        began = edit.moves[0][0].old_start if edit.moves and edit.type == "text_edited" else edit.position
        step = Step(event.summary, edit, before, after, patch_refs, began)
        if edit.continues and self.undo_stack and not self.redo_stack and self.undo_stack[-1].edit.type == edit.type:
            last = self.undo_stack.pop()
            step = step._replace(before=last.before, patch_refs=last.patch_refs + patch_refs, position=last.position)
        self.undo_stack.append(step)
        self.redo_stack, self.margins = [], after
        self._journal(patch_refs, backwards=False)

    def _step(self, *, backwards: bool) -> None:
        source, target = (self.undo_stack, self.redo_stack) if backwards else (self.redo_stack, self.undo_stack)
        target.append(step := source.pop())
        self.margins = step.before if backwards else step.after
        self._journal(step.patch_refs, backwards=backwards)

    def _journal(self, patch_refs: tuple[StorageRef, ...], *, backwards: bool) -> None:
        for patch_ref in reversed(patch_refs) if backwards else patch_refs:
            self.document_revision = self.sequence
            if self.journal[-1:] == [Replay(patch_ref, not backwards)]:
                self.journal.pop()  # So that undoing everything gives the version's own bytes again.
            else:
                self.journal.append(Replay(patch_ref, backwards))

    def change_decisions(self) -> list[StorageRef]:
        """The records of the changes accepted and rejected in this round, less those undone."""
        return [*self.earlier_decisions, *filter(None, (step.edit.decisions_ref for step in self.undo_stack))]

    def _forget_history(self) -> None:
        self.earlier_decisions, self.undo_stack, self.redo_stack = self.change_decisions(), [], []


def _overlaps(anchor: TextAnchor, ranges: set[tuple[int, int]]) -> bool:
    return any(start < anchor.end and anchor.start < end for start, end in ranges)
