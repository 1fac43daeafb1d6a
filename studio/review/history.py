"""Reading the log: everything that was done, and the steps that made the document."""

from collections.abc import Sequence

from studio.records.session import ReviewStudioActionEvent
from studio.records.versions import ArtifactProvenanceEntry, ArtifactProvenanceView, ProvenanceAction
from studio.review.events import Edited, Evaluated, Event, VersionCreated
from studio.review.review import Snapshot
from studio.review.sending_events import DeliveryStepped


def history(events: Sequence[Event], *, human_only: bool = False) -> list[Event]:
    """Steps that are undone as one are told once."""
    return [
        event
        for event, following in zip(events, [*events[1:], None], strict=True)
        if event.actor.kind == "human" or not human_only
        if not (isinstance(event.payload, DeliveryStepped) and event.payload.type in ("staged", "running"))
        if not (following and _goes_on(following))
    ]


def action_event(event: Event) -> ReviewStudioActionEvent | None:
    return event.action_kind and ReviewStudioActionEvent(
        event_id=f"{event.review_id}-{event.sequence}",
        session_id=event.session_id,
        kind=event.action_kind,
        payload_ref=event.ref,
        actor=event.actor,
        governance=event.governance,
        created_at=event.created_at,
    )


def provenance(snapshot: Snapshot) -> ArtifactProvenanceView:
    entries = tuple(
        ArtifactProvenanceEntry(
            step_ref=event.ref,
            actor=event.actor,
            action_kind=action,
            summary=event.summary,
            produced_artifact_version_ref=(
                event.payload.checkpoint.artifact_version_ref if isinstance(event.payload, VersionCreated) else None
            ),
            occurred_at=event.created_at,
        )
        for event in snapshot.events
        if (action := _action(event))
    )
    state = snapshot.state
    return ArtifactProvenanceView(artifact_ref=state.ref, current_version_ref=state.current.ref, entries=entries)


def _goes_on(event: Event) -> bool:
    return isinstance(event.payload, Edited) and event.payload.continues and event.payload.type == "text_edited"


def _action(event: Event) -> ProvenanceAction | None:
    match event.payload:
        case VersionCreated(arrival=arrival) if arrival:
            return "native_editor_roundtrip" if arrival.sender == "lawyer" else "revise"
        case VersionCreated(effect="output"):
            return "format"
        case VersionCreated():
            return "draft" if event.sequence == 2 else "human_edit"
        case Evaluated(type="evaluated"):
            return "evaluate"
    return None
