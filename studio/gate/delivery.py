"""Putting a decision's files where they are to go. It is safe to repeat, so a crash only delays it."""

import contextlib
import os
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from studio.errors import OvertakenError, UserError
from studio.files import read_file, sha256, write_file
from studio.gate import folders
from studio.gate.failures import record_failure
from studio.gate.outputs import REDLINE
from studio.records.base import SYSTEM, LifecycleActorEnvelope, StorageRef, new_id, now
from studio.records.ports import APPROVED, APPROVED_SIGNAL
from studio.records.terms import ReviewResumeIdempotencyRecord
from studio.review.dispatches import Dispatch
from studio.review.events import Noted
from studio.review.log import Entry, Log
from studio.review.originals import check_destination
from studio.review.review import Review
from studio.review.sending_events import Decided, Delivery, DeliveryStepped, OutgoingFile, Requested
from studio.review.state import ReviewState
from studio.store import listings
from studio.store.store import Attachments, Store, hash_of


def saved_files(
    review: Review, save_as: str, ref: StorageRef, companions: Mapping[str, StorageRef]
) -> tuple[OutgoingFile, ...]:
    """The approved file, which may replace one that the lawyer named, and others beside it under free names."""
    path = Path(save_as).expanduser().absolute()
    check_destination(review, path)
    files = [OutgoingFile(name=path.name, ref=ref, replaces_hash=sha256(read_file(path)) if path.exists() else None)]
    for kind, other in companions.items():
        free = free_path(path.parent, path.stem, kind, path.suffix if kind == REDLINE else ".docx")
        files.append(OutgoingFile(name=free.name, ref=other))
    return tuple(files)


def free_path(folder: Path, stem: str, label: str, suffix: str) -> Path:
    names = (f"{stem} ({label}{f' {number}' if number > 1 else ''}){suffix}" for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


def is_withdrawn(state: ReviewState, dispatch: Dispatch) -> bool:
    """Whether it says that a version is approved which has since been rejected, or is a stage of an ended sequence."""
    decided, live = dispatch.event.payload, state.sequences.live
    if isinstance(decided, Requested) and decided.stage and not (live and live.record.sequence_id == decided.group):
        return dispatch.status != "answered"
    return dispatch.status == "withdrawn" or (
        isinstance(decided, Decided)
        and dispatch.delivery.port in (APPROVED, APPROVED_SIGNAL)
        and state.rejection_of(state.versions[decided.version - 1]) is not None
    )


def withdrawals(state: ReviewState) -> list[Entry]:
    """Of what a caller has yet to collect. What the studio owes is withdrawn in place of being delivered."""
    waiting = (each for each in state.dispatches.by_id.values() if each.status == "waiting" and not each.is_owed)
    return [_withdrawal(each, SYSTEM) for each in waiting if is_withdrawn(state, each)]


def deliver_outbox(log: Log) -> None:
    """What fails stays in the outbox, in plain sight, and is reported to whatever is wired for errors."""
    tried: set[str] = set()
    while dispatch := next((each for each in log.state.dispatches.outbox if each.delivery.id not in tried), None):
        try:
            _attempt(log, dispatch)
            tried.add(dispatch.delivery.id)
        except OvertakenError:
            log = Log.read(log.store, log.id)  # Its owner catches up for itself, since the document may have changed.


def _attempt(log: Log, dispatch: Dispatch) -> None:
    try:
        deliver(log, dispatch.delivery.id)
    except OvertakenError:
        raise
    except UserError as error:
        record_failure(log, log.state.dispatches.by_id[dispatch.delivery.id], str(error))


def deliver(log: Log, delivery_id: str) -> None:
    dispatch = log.state.dispatches.by_id[delivery_id]
    if not dispatch.is_owed:
        return
    if is_withdrawn(log.state, dispatch) and not folders.has_left(dispatch):
        _withdraw(log, dispatch, SYSTEM)
    elif dispatch.delivery.destination.kind == "file":
        _record_saved(log, delivery_id, _write_files(log, dispatch.delivery))
    else:
        stepped = DeliveryStepped(type="delivered", delivery_id=delivery_id, path=str(folders.hand_over(log, dispatch)))
        log.append([Entry(stepped, f"Delivered to {dispatch.delivery.destination.name}", SYSTEM)], Attachments())


def save_elsewhere(review: Review, delivery_id: str, destination: Path) -> None:
    """For an approved file whose first place failed, or for one more copy of it."""
    dispatch = review.state.dispatches.by_id[delivery_id]
    if dispatch.delivery.port != APPROVED or is_withdrawn(review.state, dispatch):
        raise UserError("That is not an approved file, or its approval has been withdrawn.")
    ref, *others = (each.ref for each in dispatch.delivery.files)
    labels = (
        each.name.rpartition("(")[2].partition(")")[0].rstrip(" 0123456789") for each in dispatch.delivery.files[1:]
    )
    files = saved_files(review, str(destination), ref, dict(zip(labels, others, strict=True)))
    place = dispatch.delivery.destination.but(folder=str(destination.absolute().parent))
    path = _write_files(review.log, dispatch.delivery.but(destination=place, files=files))
    if dispatch.delivery.destination.kind == "file":
        _record_saved(review.log, delivery_id, path)


def give_up(review: Review, delivery_id: str) -> None:
    dispatch = review.state.dispatches.by_id[delivery_id]
    if folders.has_left(dispatch):
        deliver(review.log, delivery_id)
        raise UserError(f"It had already reached {dispatch.delivery.destination.name}, so it cannot be held back.")
    if dispatch.is_owed:
        _withdraw(review.log, dispatch, review.actor)


def retry_outboxes(store: Store) -> None:
    """Finishes what a crash interrupted."""
    for review_id in listings.owing(store):
        with contextlib.suppress(UserError):
            log = Log.read(store, review_id)
            if any(not each.problem for each in log.state.dispatches.outbox):
                _record_resume(log)
            deliver_outbox(log)


def _withdrawal(dispatch: Dispatch, actor: LifecycleActorEnvelope) -> Entry:
    stepped = DeliveryStepped(type="withdrawn", delivery_id=dispatch.delivery.id)
    return Entry(stepped, f"Withdrew what had not yet reached {dispatch.delivery.destination.name}", actor)


def _withdraw(log: Log, dispatch: Dispatch, actor: LifecycleActorEnvelope) -> None:
    log.append([_withdrawal(dispatch, actor)], Attachments())
    if dispatch.delivery.destination.kind == "folder":
        folder = Path(dispatch.path).parent if dispatch.path else Path(dispatch.delivery.destination.folder)
        folders.remove_partials(folder, dispatch.delivery)


def _record_saved(log: Log, delivery_id: str, path: Path) -> None:
    stepped = DeliveryStepped(type="delivered", delivery_id=delivery_id, path=str(path))
    log.append([Entry(stepped, f"Saved to “{path}”", SYSTEM)], Attachments())


def _write_files(log: Log, delivery: Delivery) -> Path:
    folder = Path(delivery.destination.folder)
    for outgoing in delivery.files:
        path = folder / outgoing.name
        present = sha256(read_file(path)) if path.exists() else None
        if present not in (None, outgoing.replaces_hash, hash_of(outgoing.ref)):
            raise UserError(
                f"“{path}” has changed since the decision, so it was not overwritten. Choose another place."
            )
        if present != hash_of(outgoing.ref):
            write_file(path, log.read_ref(outgoing.ref))
    return folder / delivery.files[0].name


def _record_resume(log: Log) -> None:
    state, attachments = log.state, Attachments()
    record = ReviewResumeIdempotencyRecord(
        record_id=new_id("resume"),
        review_session_id=state.session_id,
        last_committed_action_event_id=f"{state.id}-{state.sequence}",
        dispatched_output_package_refs=tuple(
            each.delivery.package_ref for each in state.dispatches.by_id.values() if each.status == "delivered"
        ),
        completed_stage_numbers=state.sequences.latest.completed if state.sequences.latest else (),
        process_restart_count=1 + sum(each.payload.type == "resumed" for each in log.events),
        resumed_at=now(),
    )
    resumed = Noted(type="resumed", record_ref=attachments.record(record))
    log.append([Entry(resumed, "Took up a delivery that had been interrupted", SYSTEM)], attachments)
