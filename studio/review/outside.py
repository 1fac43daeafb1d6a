"""The review's side of a trip to an outside editor. The files themselves are `native.roundtrip`'s."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from studio.anchors import across_versions, anchor_at
from studio.content import Change, Comment, Content, Thread
from studio.deltas import revision_delta, revision_item
from studio.records.base import Model, TextAnchor, new_id, now
from studio.records.native import DetectionMethod, ExternalNativeEditRoundTrip, LaunchRef
from studio.returns import Returned, compare_return
from studio.review.events import EditorClosed, EditorLaunched, EditorSave, VersionCreated
from studio.review.review import Review, printable
from studio.review.state import Trip, Version
from studio.review.versions import checkpoint
from studio.store.store import Attachments, ref_of

ReportKind = Literal[
    "untracked", "tracked", "accepted", "rejected", "gone", "comment", "comment_removed", "comment_resolved"
]


class ReportLine(Model):
    kind: ReportKind
    author: str = ""
    place: str = ""
    before: str = ""
    after: str = ""
    description: str = ""
    anchor: TextAnchor | None = None  # In the returned version.


class ReturnReport(Model):
    """What came back, as the lawyer is told it."""

    summary: str
    lines: tuple[ReportLine, ...]


def record_launch(review: Review, roundtrip_id: str, path: Path, editor_name: str) -> None:
    state = review.state
    roundtrip = ExternalNativeEditRoundTrip(
        roundtrip_id=roundtrip_id,
        review_session_id=state.session_id,
        artifact_ref=state.ref,
        launched_editor="desktop_word",
        launch_ref=LaunchRef(local_path=printable(str(path)), launched_at=now()),
        pre_launch_checkpoint_ref=state.current.ref,
        pre_launch_hash=state.current.checkpoint.file_hash,
        detection_method="filesystem_watch",
        ingestion_state="waiting",
    )
    launched = EditorLaunched(roundtrip=roundtrip, editor_name=editor_name)
    review.record(launched, f"Opened version {state.current_number} in {editor_name}")


def record_close(review: Review) -> None:
    if trip := review.state.open_trip:
        review.record(EditorClosed(), f"Finished in {trip.editor_name}")


def take_in(
    review: Review, data: bytes, trip: Trip | None, method: DetectionMethod, source: Path | None = None
) -> Version | None:
    """Stores a save as a version, or returns None if it is nothing new. `source` is a file the lawyer chose.

    A save that would overwrite later work, or a decided round, is kept but set aside.
    """
    state = review.state
    if trip and not source and ref_of(data) == trip.version.ref:
        return None
    returned = review.opener(data, source.name if source else state.opened.file_name)
    if source:
        review.require_open()
        checkpoint(review, "before_user_edit")
        if ref_of(data) == review.state.current.ref:
            return None
    state = review.state
    base = trip.version if trip and not source else state.current
    aside = state.sealed or bool(state.journal) or base.ref != state.current.ref
    aside = aside or (not source and state.open_trip is not None and state.open_trip is not trip)
    sent = review.open_version(base.ref).content if aside else review.content
    back = returned.content
    found = compare_return(sent, back)

    attachments = Attachments()
    ref = attachments.file(data)
    inferred = [
        *(revision_item(back, each, "unknown", "native_editor") for each in found.untracked),
        *(revision_item(sent, each, "accepted", "native_editor") for each in found.accepted),
        *(revision_item(sent, each, "rejected", "native_editor") for each in found.rejected),
        *(revision_item(sent, each, "unknown", "native_editor") for each in found.gone),
    ]
    inferred = [each.model_copy(update={"revision_id": f"inferred-{n}"}) for n, each in enumerate(inferred, 1)]
    record = review.checkpoint_of(
        ref,
        "after_external_editor_return",
        "external_editor_roundtrip",
        parent_checkpoint_id=base.checkpoint.checkpoint_id,
        branch_id=trip.record.roundtrip_id if trip and aside else None,
        native_revision_delta_ref=attachments.record(revision_delta(back, state.ref, base.ref, ref, inferred)),
    )
    report = ReturnReport(summary=found.summary(), lines=tuple(_report(found, sent, back)))
    edited = {
        new_id("lock"): anchor_at(back, where) for each in (*found.tracked, *found.untracked) for where in each.ranges
    }
    created = VersionCreated(
        checkpoint=record,
        effect="set_aside" if aside else "replaces",
        anchors={} if aside else across_versions(state.margins.anchors, sent, back) | edited,
        locks=() if aside else (*state.margins.locks, *edited),
        save=EditorSave(
            roundtrip_id=trip.record.roundtrip_id if trip else None,
            detection_method=method,
            source_path=printable(str(source.resolve())) if source else None,
            report_ref=attachments.record(report),
        ),
    )
    origin = (
        f"Saved in {trip.editor_name}"
        if trip and not source
        else f"Imported “{printable(source.name if source else '')}”"
    )
    review.record(created, f"{origin}: {report.summary}", attachments)
    if not aside:
        review.replace_document(returned)
    return review.state.versions[-1]


def read_report(review: Review, version: Version) -> ReturnReport | None:
    return ReturnReport.model_validate_json(review.log.read_ref(version.report_ref)) if version.report_ref else None


def _report(found: Returned, sent: Content, back: Content) -> Iterator[ReportLine]:
    groups: list[tuple[ReportKind, list[Change], Content]] = [
        ("untracked", found.untracked, back),
        ("tracked", found.tracked, back),
        ("accepted", found.accepted, sent),
        ("rejected", found.rejected, sent),
        ("gone", found.gone, sent),
    ]
    for kind, changes, content in groups:
        for change in changes:
            anchor = anchor_at(content, change.ranges[0]) if change.ranges else None
            yield ReportLine(
                kind=kind,
                author=change.author,
                place=anchor.place if anchor else "",
                before=change.before,
                after=change.after,
                description=change.description,
                anchor=anchor if content is back else None,
            )
    comments: list[tuple[ReportKind, Thread | None, Comment]] = [
        *(("comment", thread, comment) for thread, comment in found.new_comments),
        *(("comment_resolved", thread, thread.comments[0]) for thread in found.resolved),
        *(("comment_removed", None, comment) for comment in found.removed_comments),
    ]
    for kind, thread, comment in comments:
        anchor = anchor_at(back, thread.range) if thread and thread.range else None
        place = anchor.place if anchor else ""
        yield ReportLine(kind=kind, author=comment.author, place=place, description=comment.text, anchor=anchor)
