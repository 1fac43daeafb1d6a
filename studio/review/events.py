"""What a review's log holds. The type strings and fields are the store's format: never change them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from studio.artifact import Hunk
from studio.records.base import LifecycleActorEnvelope, Model, StorageRef, TextAnchor
from studio.records.native import DetectionMethod, ExternalNativeEditRoundTrip
from studio.records.packages import ReviewComment, ReviewTerminalAction
from studio.records.session import ReviewableSubject, ReviewStudioActionKind
from studio.records.versions import ArtifactCheckpointRecord

Port = Literal["approved_review_package_out", "revisor_request_out", "rejected_signal_out"]
EditType = Literal[
    "text_edited",
    "changes_accepted",
    "changes_rejected",
    "comment_added",
    "comment_reworded",
    "comment_resolved",
    "comment_reopened",
    "comment_deleted",
    "note_added",
    "note_changed",
    "note_resolved",
    "note_deleted",
]


class ReviewOpened(Model):
    type: Literal["review_opened"] = "review_opened"
    subject: ReviewableSubject
    file_name: str
    source_path: str
    other_path: str = ""  # For a comparison, the earlier of the two files.
    download_marker: str = ""


class RoundOpened(Model):
    type: Literal["round_opened"] = "round_opened"


class Arrival(Model):
    """How a version came from outside."""

    sender: Literal["lawyer", "other_side"]
    base: int  # The version that it was made from.
    roundtrip_id: str | None = None
    detection_method: DetectionMethod
    source_path: str | None = None  # Of a file that was imported.
    report_ref: StorageRef


class VersionCreated(Model):
    """A checkpoint holds the edits made so far, and an output is the form in which a version left the studio.
    Any other version replaces the document, or is set aside.
    """

    type: Literal["version_created"] = "version_created"
    checkpoint: ArtifactCheckpointRecord
    effect: Literal["checkpoint", "output", "replaces", "set_aside"]
    marked_ref: StorageRef | None = None  # The same file with its untracked edits marked, which is what is shown.
    anchors: dict[str, TextAnchor] = Field(default_factory=dict)
    locks: tuple[str, ...] = ()
    comment_ids: dict[str, str] = Field(default_factory=dict)
    identity_map_ref: StorageRef | None = None
    other_authors: tuple[str, ...] = ()  # Whose tracked changes are known not to be the lawyer's.
    arrival: Arrival | None = None
    authored_ref: StorageRef | None = None  # A HumanAuthoredVersionEvent, if the lawyer made it.
    settles: int | None = None  # The version that it restores or merges.


class Edited(Model):
    """Anything that can be undone."""

    type: EditType
    patch_ref: StorageRef | None = None
    position: int | None = None  # Where to look when it is undone.
    moves: tuple[tuple[Hunk, ...], ...] = ()  # How positions moved, step by step.
    continues: bool = False  # It is undone together with the edit before it.
    locks: dict[str, TextAnchor] = Field(default_factory=dict)  # On the wording that the lawyer wrote.
    decisions_ref: StorageRef | None = None
    notes: tuple[ReviewComment, ...] = ()
    deleted_notes: tuple[str, ...] = ()


class HistoryStepped(Model):
    type: Literal["undone", "redone"]


class EditorLaunched(Model):
    type: Literal["editor_launched"] = "editor_launched"
    roundtrip: ExternalNativeEditRoundTrip
    editor_name: str


class EditorClosed(Model):
    type: Literal["editor_closed"] = "editor_closed"


class PreflightShown(Model):
    type: Literal["preflight_shown"] = "preflight_shown"
    sheet_ref: StorageRef


class OutgoingFile(Model):
    name: str
    ref: StorageRef
    replaces_hash: str | None = None  # Of the file that the lawyer agreed to overwrite.


class Delivery(Model):
    package_id: str
    folder: str
    files: tuple[OutgoingFile, ...]


class Decided(Model):
    type: Literal["decided"] = "decided"
    action: ReviewTerminalAction
    version: int
    version_ref: StorageRef
    attestation_ref: StorageRef
    session_ref: StorageRef
    packages: dict[Port, StorageRef]
    delivery: Delivery | None = None


class Delivered(Model):
    type: Literal["delivered"] = "delivered"
    package_id: str
    path: str


Payload = (
    ReviewOpened
    | RoundOpened
    | VersionCreated
    | Edited
    | HistoryStepped
    | EditorLaunched
    | EditorClosed
    | PreflightShown
    | Decided
    | Delivered
)

_ACTION_KINDS: dict[str, ReviewStudioActionKind] = {
    "review_opened": "session_opened",
    "round_opened": "session_opened",
    "version_created": "artifact_version_created",
    "changes_accepted": "tracked_change_decision_added",
    "changes_rejected": "tracked_change_decision_added",
    "comment_added": "comment_added",
    "note_added": "comment_added",
    "comment_resolved": "comment_resolved",
    "note_resolved": "comment_resolved",
    "editor_launched": "external_editor_launched",
    "decided": "terminal_decision_submitted",
}


class Event(Model):
    review_id: str
    sequence: int
    session_id: str
    actor: LifecycleActorEnvelope
    created_at: datetime
    summary: str
    payload: Annotated[Payload, Field(discriminator="type")]

    @property
    def ref(self) -> StorageRef:
        return f"review:{self.review_id}/{self.sequence}"

    @property
    def action_kind(self) -> ReviewStudioActionKind | None:
        """The specification's name for this event. It has none for some, such as an undo."""
        if isinstance(self.payload, VersionCreated) and self.payload.arrival:
            return "external_roundtrip_ingested"
        return _ACTION_KINDS.get(self.payload.type)
