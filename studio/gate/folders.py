"""Handing a parcel to a module's folder: whole, and once only."""

import shutil
from pathlib import Path

from studio import system
from studio.errors import OvertakenError, UserError
from studio.files import check_folder, write_file
from studio.gate.parcels import PARCEL_NAME
from studio.gate.routing import barred
from studio.modules import registry
from studio.modules.compatibility import check_route
from studio.records.base import SYSTEM, new_id
from studio.records.destinations import Destination
from studio.review.dispatches import Dispatch
from studio.review.events import Delivery, DeliveryStepped
from studio.review.log import Entry, Log
from studio.store.store import Attachments


def hand_over(log: Log, dispatch: Dispatch) -> Path:
    """By one rename, recorded beforehand. So a receiver that has taken a folder away is never given it again."""
    delivery, name = dispatch.delivery, f"{log.state.title[:60].strip(' .')} - {dispatch.delivery.id}"
    if has_left(dispatch):
        return Path(dispatch.path).with_name(name)
    folder = Path(_receiver(log, delivery).folder)
    try:
        staged = Path(dispatch.path) if dispatch.status == "staged" else _stage(log, delivery, folder)
        check_folder(staged.parent, log.store.folder)
        final = staged.rename(staged.with_name(name))
        system.flush_folder(final.parent)
    except OSError as error:
        raise UserError(f"“{folder}” could not be written to ({error.strerror}).") from None
    remove_partials(final.parent, delivery)
    return final


def has_left(dispatch: Dispatch) -> bool:
    """Whether it was renamed, with only the record of that missing. A folder that is out of reach proves nothing."""
    staged = Path(dispatch.path)
    return dispatch.status == "staged" and staged.parent.is_dir() and not staged.exists()


def remove_partials(folder: Path, delivery: Delivery) -> None:
    for each in folder.glob(f".{delivery.id}.*.partial"):
        shutil.rmtree(each, ignore_errors=True)


def _receiver(log: Log, delivery: Delivery) -> Destination:
    """The module as it is set now, if it may still be sent this."""
    home, meant = log.store.folder, delivery.destination
    module = next((each for each in registry.connected(home) if each.id == meant.id), None)
    if module is None:
        raise UserError(f"“{meant.name}” is no longer connected.")
    if why := barred(log.state, module):
        raise UserError(why)
    module = registry.as_it_is_now(module, home)
    if delivery.port:
        check_route(module, delivery.port)
    return module


def _stage(log: Log, delivery: Delivery, folder: Path) -> Path:
    """Each attempt has a name of its own, since another window may be making the same delivery."""
    (staged := folder / f".{delivery.id}.{new_id('attempt')}.partial").mkdir()
    assert delivery.parcel_ref is not None
    try:
        for name, ref in (*((each.name, each.ref) for each in delivery.files), (PARCEL_NAME, delivery.parcel_ref)):
            write_file(staged / name, log.read_ref(ref))
    except UserError as error:
        shutil.rmtree(staged, ignore_errors=True)
        raise UserError(str(error).replace(str(staged), str(folder))) from None  # So each retry gives the same cause.
    stepped = DeliveryStepped(type="staged", delivery_id=delivery.id, path=str(staged))
    try:
        log.append([Entry(stepped, "Made ready to send", SYSTEM)], Attachments())
    except OvertakenError:
        shutil.rmtree(staged, ignore_errors=True)
        raise
    return staged
