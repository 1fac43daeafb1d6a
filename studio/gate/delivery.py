"""Writing a decision's files where the lawyer chose. Safe to repeat, so a crash only delays it."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from studio.errors import UserError
from studio.files import read_file, same_file, sha256, write_file
from studio.records.base import SYSTEM, StorageRef
from studio.review.events import Delivered, Delivery, OutgoingFile
from studio.review.log import Entry, Log, list_reviews
from studio.review.review import Review
from studio.store.store import Attachments, Store, hash_of


def plan_file(review: Review, package_id: str, ref: StorageRef, destination: Path) -> Delivery:
    destination = destination.expanduser().absolute()
    check_destination(review, destination)
    existing = sha256(read_file(destination)) if destination.exists() else None
    outgoing = OutgoingFile(name=destination.name, ref=ref, replaces_hash=existing)
    return Delivery(package_id=package_id, folder=str(destination.parent), files=(outgoing,))


def plan_folder(review: Review, package_id: str, files: Mapping[str, StorageRef], parent: Path) -> Delivery:
    """A folder of its own within `parent`, named so that two packages never meet."""
    folder = parent.expanduser().absolute() / f"{review.state.title[:60].strip()} - {package_id}"
    _check_folder(review, folder.parent)
    outgoing = tuple(OutgoingFile(name=name, ref=ref) for name, ref in files.items())
    return Delivery(package_id=package_id, folder=str(folder), files=outgoing)


def check_destination(review: Review, destination: Path) -> None:
    _check_folder(review, destination.parent)
    originals = {*review.state.user_paths, *(each.source_path for each in list_reviews(review.log.store))}
    if any(same_file(destination, Path(original)) for original in originals if original):
        raise UserError(f"“{destination.name}” is an original, which is never changed. Choose another name.")


def _check_folder(review: Review, folder: Path) -> None:
    if not folder.is_dir():
        raise UserError(f"The folder “{folder}” was not found. Choose another.")
    if not os.access(folder, os.W_OK):
        raise UserError(f"The folder “{folder}” is read-only. Choose another.")
    if folder.resolve().is_relative_to(review.log.store.folder.resolve()):
        raise UserError("That folder is the studio’s own store. Choose another.")


def deliver(review: Review, delivery: Delivery) -> None:
    _deliver(review.log, delivery)


def deliver_elsewhere(review: Review, delivery: Delivery, destination: Path) -> None:
    """For a delivery whose first destination failed, or one more copy of what was decided."""
    files = {each.name: each.ref for each in delivery.files}
    if len(files) == 1:
        deliver(review, plan_file(review, delivery.package_id, delivery.files[0].ref, destination))
    else:
        deliver(review, plan_folder(review, delivery.package_id, files, destination))


def retry_outboxes(store: Store) -> None:
    """Finishes what a crash interrupted. What still fails stays in its review's outbox, in plain sight."""
    for summary in list_reviews(store):
        if summary.undelivered:
            with contextlib.suppress(UserError):
                log = Log.read(store, summary.id)
                for delivery in log.state.outbox:
                    _deliver(log, delivery)


def _deliver(log: Log, delivery: Delivery) -> None:
    folder = Path(delivery.folder)
    if len(delivery.files) > 1:
        with contextlib.suppress(OSError):  # Writing into it says what is wrong.
            folder.mkdir(exist_ok=True)
    for outgoing in delivery.files:
        path = folder / outgoing.name
        present = sha256(read_file(path)) if path.exists() else None
        if present not in (None, outgoing.replaces_hash, hash_of(outgoing.ref)):
            raise UserError(
                f"“{path}” has changed since the decision, so it was not overwritten. Choose another place."
            )
        if present != hash_of(outgoing.ref):
            write_file(path, log.read_ref(outgoing.ref))
    where = folder if len(delivery.files) > 1 else folder / delivery.files[0].name
    log.append(
        [Entry(Delivered(package_id=delivery.package_id, path=str(where)), f"Saved to “{where}”", SYSTEM)],
        Attachments(),
    )
