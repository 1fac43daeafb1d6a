"""An open review: its log, and the document as the log says it now is."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

from studio import system
from studio.anchors import checked, through_edit
from studio.artifact import Artifact, Hunk, Opener, Signature
from studio.content import Content, Range
from studio.digest import Digest
from studio.errors import RefusedError, StaleError, UserError
from studio.files import read_file
from studio.records.base import GovernanceEnvelope, LifecycleActorEnvelope, StorageRef, new_id, now
from studio.records.packages import ReviewComment
from studio.records.session import ReviewableSubject
from studio.records.versions import ArtifactCheckpointReason, ArtifactCheckpointRecord, CheckpointCreator
from studio.review.events import Event, Payload, ReviewOpened, VersionCreated
from studio.review.log import Entry, Log, list_reviews
from studio.review.state import ReviewState, Version
from studio.store.store import Attachments, Store, hash_of, ref_of

Result = TypeVar("Result")


@dataclass(frozen=True)
class Snapshot:
    """Everything that a window shows. It never changes, so any thread may hold it."""

    state: ReviewState
    content: Content
    notes: list[ReviewComment]
    events: list[Event]
    digest: Digest
    revision: int  # For an edit to say which state of the document it was meant for.
    is_stored: bool  # False while it shows keystrokes that are not yet in the store.


@dataclass(frozen=True)
class Burst:
    """Keystrokes that are in the document, and not yet in the log."""

    patch: bytes
    steps: tuple[tuple[Hunk, ...], ...]
    written: Range  # By the last of them.
    continues: bool


class Review:
    def __init__(self, log: Log, opener: Opener, user: str, artifact: Artifact | None = None) -> None:
        self.log, self.opener, self.user = log, opener, user
        self._artifact = artifact
        self._digest: Digest | None = None
        self.burst: Burst | None = None

    @classmethod
    def load(cls, store: Store, review_id: str, opener: Opener, user: str) -> Self:
        return cls(Log.read(store, review_id), opener, user)

    @classmethod
    def open_file(cls, store: Store, path: Path, opener: Opener, user: str) -> Self:
        """Resumes the review of this very file, or starts one."""
        data, source = read_file(path), printable(str(path.resolve()))
        ref = ref_of(data)
        for summary in list_reviews(store):
            if (summary.source_path, summary.original_ref) == (source, ref):
                return cls.load(store, summary.id, opener, user)
        return cls.start(store, data, printable(path.name), opener, user, source, system.download_marker(path))

    @classmethod
    def start(
        cls,
        store: Store,
        data: bytes,
        name: str,
        opener: Opener,
        user: str,
        source: str = "",
        marker: str = "",
        other_path: str = "",
    ) -> Self:
        review = cls(Log(store, secrets.token_hex(5)), opener, user, opener(data, name))
        _ = review.content  # A file that cannot be read leaves nothing in the store.
        attachments = Attachments()
        ref, review_id = attachments.file(data), review.log.id
        subject = ReviewableSubject(
            subject_id=review_id,
            kind="external_document",
            task_id=review_id,
            run_id=review_id,
            primary_artifact_ref=f"review:{review_id}",
            primary_artifact_version_ref=ref,
            preferred_surface_mode="doc20_document_viewer",
            allowed_surface_modes=("doc20_document_viewer", "doc20_desktop_word_roundtrip"),
            mutation_policy="native_copy_on_write",
            governance=GovernanceEnvelope(),
            created_at=now(),
        )
        opened = ReviewOpened(
            subject=subject, file_name=name, source_path=source, download_marker=marker, other_path=other_path
        )
        first = VersionCreated(
            checkpoint=review.checkpoint_of(ref, "review_session_opened"),
            effect="replaces",
            other_authors=tuple(sorted({change.author for change in review.content.changes} - {user})),
        )
        entries = [review.entry(opened, f"Opened “{name}”"), review.entry(first, "The file as it was received")]
        review.log.append(entries, attachments)
        return review

    @property
    def state(self) -> ReviewState:
        return self.log.state

    @property
    def artifact(self) -> Artifact:
        if self._artifact is None:
            artifact = self.open_version(self.state.current)
            for patch_ref, backwards in self.state.journal:
                artifact.replay(self.log.read_ref(patch_ref), backwards=backwards)
            if self.burst:
                artifact.replay(self.burst.patch)
            self._artifact = artifact
        return self._artifact

    @property
    def content(self) -> Content:
        return self.artifact.content

    @property
    def revision(self) -> int:
        """The sequence of the last event that changed the document, or of the one that is about to."""
        return self.state.sequence + 1 if self.burst else self.state.document_revision

    @property
    def actor(self) -> LifecycleActorEnvelope:
        return LifecycleActorEnvelope(kind="human", name=self.user)

    def signature(self) -> Signature:
        return Signature(self.user, now())

    def open_version(self, version: Version) -> Artifact:
        """As the lawyer sees it, with any untracked edits marked."""
        return self.open_bytes(self.log.read_ref(version.created.marked_ref or version.ref))

    def open_bytes(self, data: bytes, name: str = "") -> Artifact:
        return self.opener(data, name or self.state.opened.file_name, self.state.token)

    def file_content(self) -> Content:
        """The current version as others would find it, without the marks of untracked edits."""
        current = self.state.current
        return self.open_bytes(self.log.read_ref(current.ref)).content if current.created.marked_ref else self.content

    def snapshot(self) -> Snapshot:
        content = self.content
        if self._digest is None or not self.burst:
            self._digest = self._digest.after(content) if self._digest else Digest(content)
        content.clauses()  # Here, rather than on the thread that paints.
        return Snapshot(self.state, content, self.notes(), self.log.events, self._digest, self.revision, not self.burst)

    def notes(self) -> list[ReviewComment]:
        notes, anchors, _ = self.state.margins
        for hunks in self.burst.steps if self.burst else ():
            anchors = {key: through_edit(anchors[key], hunks) for key in notes if key in anchors}
        return [
            note.model_copy(update={"anchor": checked(anchors[key], self.content)}) if key in anchors else note
            for key, note in notes.items()
        ]

    def entry(self, payload: Payload, summary: str) -> Entry:
        return Entry(payload, summary, self.actor)

    def record(self, payload: Payload, summary: str, attachments: Attachments | None = None) -> None:
        self.log.append([self.entry(payload, summary)], attachments or Attachments())

    def change_document(self, change: Callable[[Artifact], Result]) -> Result:
        """Runs an edit and its commit. If either fails, the document is again what the store says."""
        artifact, self._artifact = self.artifact, None
        content = artifact.content
        try:
            result = change(artifact)
        except Exception as error:
            self._artifact = artifact if isinstance(error, RefusedError) and artifact.content is content else None
            raise
        self._artifact = artifact
        return result

    def replace_document(self, artifact: Artifact) -> None:
        self._artifact = artifact

    def checkpoint_of(
        self,
        ref: StorageRef,
        reason: ArtifactCheckpointReason,
        created_by: CheckpointCreator = "user",
        **details: str | None,
    ) -> ArtifactCheckpointRecord:
        parent = self.state.current.checkpoint.checkpoint_id if self.log.events else None
        return ArtifactCheckpointRecord.model_validate(
            {
                "checkpoint_id": new_id("checkpoint"),
                "artifact_ref": f"review:{self.log.id}",
                "artifact_version_ref": ref,
                "file_ref": ref,
                "file_hash": hash_of(ref),
                "created_by": created_by,
                "reason": reason,
                "parent_checkpoint_id": parent,
                "created_at": now(),
            }
            | details
        )

    def require_open(self) -> None:
        if self.state.sealed:
            raise UserError("This round has been decided. Reopen the review to change it.")

    def require_editable(self, expected_revision: int | None = None) -> None:
        self.require_open()
        if trip := self.state.open_trip:
            raise UserError(f"{trip.editor_name} has the document. Finish there before changing it here.")
        if expected_revision not in (None, self.revision):
            raise StaleError("The document changed just before that. Look again and repeat it.")


def printable(path: str) -> str:
    """A file name may hold bytes that are not text, which JSON cannot store."""
    return path.encode(errors="replace").decode()
