"""The modules that the lawyer has connected."""

import shutil
from pathlib import Path

from studio.errors import UserError
from studio.files import check_folder, read_file, write_file
from studio.modules.compatibility import check_connection
from studio.modules.roles import BUILT_IN
from studio.records.base import Model
from studio.records.destinations import Destination, Receiver
from studio.records.reading import json_of, validated

MANIFEST = "module.json"  # In a module's folder: what it can read.
_FILE_NAME = "modules.json"


class _Modules(Model):
    modules: tuple[Destination, ...] = ()


def connected(home: Path) -> list[Destination]:
    path = home / _FILE_NAME
    return list(validated(_Modules, json_of(read_file(path), str(path)), str(path)).modules) if path.exists() else []


def connect(home: Path, module: Destination) -> None:
    """Adds it, or replaces the one with its id."""
    modules = {each.id: each for each in connected(home)}
    if not module.name.strip() or any(
        each.name == module.name for each in (*modules.values(), BUILT_IN) if each.id != module.id
    ):
        raise UserError("Give it a name that no other connection has.")
    if not module.routes:
        raise UserError("Tick at least one thing for it to receive.")
    check_connection(as_it_is_now(module, home))
    _save(home, modules | {module.id: module})


def disconnect(home: Path, module_id: str) -> None:
    _save(home, {each.id: each for each in connected(home) if each.id != module_id})


def as_it_is_now(destination: Destination, home: Path) -> Destination:
    """With what its folder says today that it can read."""
    if destination.kind == "command" and not (destination.command and shutil.which(destination.command[0])):
        raise UserError(f"The program of “{destination.name}” was not found, or cannot be run. Choose it again.")
    if destination.kind != "folder":
        return destination
    check_folder(folder := Path(destination.folder), home)
    if not (path := folder / MANIFEST).exists():
        return destination
    return destination.but(receiver=validated(Receiver, json_of(read_file(path), str(path)), str(path)))


def _save(home: Path, modules: dict[str, Destination]) -> None:
    text = _Modules(modules=tuple(modules.values())).model_dump_json(indent=2, exclude_none=True)
    write_file(home / _FILE_NAME, text.encode())
