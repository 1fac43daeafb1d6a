"""The one writer of durable state: a hash-chained log for each review, and the records and files it names."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

from studio.errors import StaleError, UserError
from studio.files import read_file, sha256, write_file
from studio.records.base import Model, StorageRef

FORMAT_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS events (
    review TEXT NOT NULL, sequence INTEGER NOT NULL, body BLOB NOT NULL, hash TEXT NOT NULL,
    PRIMARY KEY (review, sequence)
);
CREATE TABLE IF NOT EXISTS objects (
    review TEXT NOT NULL, ref TEXT NOT NULL, body BLOB NOT NULL, PRIMARY KEY (review, ref)
);
-- A view of each log, for lists. It can be rebuilt from the events.
CREATE TABLE IF NOT EXISTS summaries (review TEXT PRIMARY KEY, head TEXT NOT NULL, body BLOB NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_SCHEME = "sha256:"


def ref_of(data: bytes) -> StorageRef:
    return _SCHEME + sha256(data)


def hash_of(ref: StorageRef) -> str:
    return ref.removeprefix(_SCHEME)


def chain(previous: str, body: bytes) -> str:
    return sha256(previous.encode() + body)


class StoredEvent(NamedTuple):
    sequence: int
    body: bytes
    hash: str


@dataclass
class Attachments:
    """What a commit stores beside its events: records and patches in the database, documents as files."""

    objects: dict[StorageRef, bytes] = field(default_factory=dict)
    files: dict[StorageRef, bytes] = field(default_factory=dict)

    def record(self, record: Model | bytes) -> StorageRef:
        data = record if isinstance(record, bytes) else record.model_dump_json(exclude_none=True).encode()
        self.objects[ref := ref_of(data)] = data
        return ref

    def file(self, data: bytes) -> StorageRef:
        self.files[ref := ref_of(data)] = data
        return ref


class Store:
    """Use from one thread at a time. Several processes may share a store."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with self._explained():
            folder.mkdir(parents=True, exist_ok=True)
            if not (folder / "store.sqlite3").exists():
                folder.chmod(0o700)
            (folder / "files").mkdir(exist_ok=True)
            self._database = sqlite3.connect(
                folder / "store.sqlite3", timeout=30, isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except UserError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def commit(self, review: str, events: Sequence[StoredEvent], attachments: Attachments, summary: bytes) -> None:
        """All of it is stored, or none. Files are flushed before the events that name them."""
        for ref, data in attachments.files.items():
            if not self._holds(ref):
                write_file(self._path(ref), data)
        with self._explained(), self._database as database:
            database.execute("BEGIN IMMEDIATE")
            try:
                database.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", [(review, *each) for each in events])
            except sqlite3.IntegrityError:
                raise StaleError("This review was changed in another window. Open it again.") from None
            objects = [(review, ref, data) for ref, data in attachments.objects.items()]
            database.executemany("INSERT OR IGNORE INTO objects VALUES (?, ?, ?)", objects)
            database.execute("REPLACE INTO summaries VALUES (?, ?, ?)", (review, events[-1].hash, summary))

    def events(self, review: str) -> list[StoredEvent]:
        query = "SELECT sequence, CAST(body AS BLOB), hash FROM events WHERE review = ? ORDER BY sequence"
        with self._explained():
            return [StoredEvent(*row) for row in self._database.execute(query, (review,))]

    def review_ids(self) -> list[str]:
        with self._explained():
            rows = self._database.execute("SELECT review FROM events UNION SELECT review FROM summaries")
            return [review for (review,) in rows]

    def summaries(self) -> list[bytes]:
        with self._explained():
            return [body for (body,) in self._database.execute("SELECT CAST(body AS BLOB) FROM summaries")]

    def head(self, review: str) -> tuple[str, bytes] | None:
        """The hash of the review's last event, and its summary."""
        with self._explained():
            query = "SELECT head, CAST(body AS BLOB) FROM summaries WHERE review = ?"
            return next(self._database.execute(query, (review,)), None)

    def read(self, review: str, ref: StorageRef) -> bytes:
        """A record, a patch or a file, checked against its name."""
        query = "SELECT CAST(body AS BLOB) FROM objects WHERE review = ? AND ref = ?"
        with self._explained():
            row = self._database.execute(query, (review, ref)).fetchone()
        if row is None and not self._path(ref).exists():
            raise UserError(f"The stored item {ref} is missing from “{self.folder}”. Restore it from a backup.")
        data: bytes = row[0] if row else read_file(self._path(ref))
        if ref_of(data) != ref:
            raise UserError(f"The stored item {ref} in “{self.folder}” is damaged. Restore it from a backup.")
        return data

    def integrity_faults(self) -> list[str]:
        with self._explained():
            return [fault for (fault,) in self._database.execute("PRAGMA integrity_check") if fault != "ok"]

    @contextmanager
    def consistent_view(self) -> Iterator[None]:
        """Reads within it see no other process's commit."""
        with self._explained(), self._database:
            self._database.execute("BEGIN")
            yield

    def _prepare(self) -> None:
        with self._explained():
            # The rollback journal, because SQLite before 3.51.3 can lose commits in WAL mode.
            self._database.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;")
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise UserError(f"The reviews in “{self.folder}” were saved by a newer Review Studio. Update this one.")
            if version == 0:
                self._database.executescript(_SCHEMA)

    def _path(self, ref: StorageRef) -> Path:
        return self.folder / "files" / Path(hash_of(ref)).name

    def _holds(self, ref: StorageRef) -> bool:
        return self._path(ref).exists() and ref_of(read_file(self._path(ref))) == ref

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise UserError(
                f"The store in “{self.folder}” cannot be used ({cause}). Check the folder and the free space."
            ) from None
