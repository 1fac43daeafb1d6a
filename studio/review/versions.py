"""Making and restoring versions, and telling where they came from."""

from studio.anchors import across_versions
from studio.errors import UserError
from studio.records.versions import (
    ArtifactCheckpointReason,
    ArtifactProvenanceEntry,
    ArtifactProvenanceView,
    ProvenanceAction,
)
from studio.review.events import Edited, Event, HistoryStepped, PreflightShown, RoundOpened, VersionCreated
from studio.review.review import Review, Snapshot
from studio.review.state import Version
from studio.store.store import Attachments
from studio.wording import counted

_OCCASIONS: dict[ArtifactCheckpointReason, str] = {
    "before_external_editor_launch": "before opening it in an outside editor",
    "before_accept_reject_all": "before deciding several changes at once",
    "before_revisor_dispatch": "before sending to the Revisor",
    "before_user_edit": "before another version took its place",
    "after_user_save": "before the decision",
}


def checkpoint(review: Review, reason: ArtifactCheckpointReason) -> Version:
    """The version that holds the document as it is now. One is made only if there are edits to keep."""
    if edits := len(review.state.journal):
        attachments = Attachments()
        record = review.checkpoint_of(attachments.file(review.artifact.to_bytes()), reason, "review_studio")
        summary = f"{counted(edits, 'edit')} made here, saved {_OCCASIONS.get(reason, 'on request')}"
        review.record(VersionCreated(checkpoint=record, effect="checkpoint"), summary, attachments)
    return review.state.current


def version(review: Review, number: int) -> Version:
    if not 1 <= number <= len(review.state.versions):
        raise UserError(f"There is no version {number}.")
    return review.state.versions[number - 1]


def restore(review: Review, number: int) -> None:
    """Makes a new version from an old one, so that nothing in between is lost."""
    review.require_editable()
    ref = version(review, number).ref
    artifact = review.open_version(ref)
    checkpoint(review, "before_user_edit")
    margins = review.state.margins
    restored = VersionCreated(
        checkpoint=review.checkpoint_of(ref, "revert_created"),
        effect="replaces",
        anchors=across_versions(margins.anchors, review.content, artifact.content),
        locks=margins.locks,
        restores=number,
    )
    review.record(restored, f"Restored version {number}")
    review.replace_document(artifact)


def reopen(review: Review) -> None:
    if review.state.sealed:
        review.record(RoundOpened(), f"Reopened the review for round {review.state.round_number + 1}")


def provenance(snapshot: Snapshot) -> ArtifactProvenanceView:
    entries = tuple(
        ArtifactProvenanceEntry(
            step_ref=event.ref,
            actor=event.actor,
            action_kind=_action(event),
            summary=event.summary,
            produced_artifact_version_ref=(
                event.payload.checkpoint.artifact_version_ref if isinstance(event.payload, VersionCreated) else None
            ),
            occurred_at=event.created_at,
        )
        for event in snapshot.events
        if not isinstance(event.payload, PreflightShown)
    )
    state = snapshot.state
    return ArtifactProvenanceView(artifact_ref=state.ref, current_version_ref=state.current.ref, entries=entries)


def _action(event: Event) -> ProvenanceAction:
    match event.payload:
        case VersionCreated(save=save) if save:
            return "native_editor_roundtrip"
        case VersionCreated() if event.sequence == 2:
            return "draft"
        case VersionCreated() | Edited() | HistoryStepped():
            return "human_edit"
    return "other"
