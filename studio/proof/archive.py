"""The zip that holds a record. The same members always give the same bytes, so every byte can be checked."""

import io
import struct
import zipfile
import zlib
from collections.abc import Mapping

from studio.errors import UserError
from studio.files import MAX_FILE_BYTES, MEGABYTE

MANIFEST, SEAL, HISTORY, REPORT = "review-record.json", "seal.json", "history.jsonl", "report.html"
MOST_ENTRIES, MOST_UNPACKED, MOST_HISTORY = 50_000, MAX_FILE_BYTES, 100 * MEGABYTE

_LOCAL, _CENTRAL, _END = b"PK\x03\x04", b"PK\x01\x02", b"PK\x05\x06"
_ZIP_VERSION, _FIRST_DAY = 20, 0x21  # 1 January 1980.
_NAME_AT, _END_SIZE = 30, 22  # Bytes: into a member's header, and of the zip's last header.
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError, struct.error)


class AlteredError(Exception):
    """A record is not as it was exported. The message says where."""


def pack(members: Mapping[str, bytes]) -> bytes:
    """Written out here, since the headers that `zipfile` writes vary with the system and the version of Python."""
    body, directory = bytearray(), bytearray()
    for name in sorted(members, key=lambda each: (each != MANIFEST, each)):
        data, label = members[name], name.encode()
        sizes = zlib.crc32(data), len(data), len(data), len(label), 0
        fields = struct.pack("<5H3L2H", _ZIP_VERSION, 0, zipfile.ZIP_STORED, 0, _FIRST_DAY, *sizes)
        directory += _CENTRAL + struct.pack("<H", _ZIP_VERSION) + fields + struct.pack("<3H2L", 0, 0, 0, 0, len(body))
        directory += label
        body += _LOCAL + fields + label + data
    ending = struct.pack("<4H2LH", 0, 0, len(members), len(members), len(directory), len(body), 0)
    return bytes(body + directory + _END + ending)


def is_record(data: bytes) -> bool:
    """Also one that has been cut short, repacked, or has lost members."""
    if data.startswith(MANIFEST.encode(), _NAME_AT):
        return True
    try:
        with _opened(data) as archive:
            names = set(archive.namelist())
    except (UserError, *_BROKEN):
        return False
    return MANIFEST in names or {SEAL, HISTORY} <= names


def unpack(data: bytes) -> dict[str, bytes]:
    if not data[-_END_SIZE:].startswith(_END):  # `zipfile` would take an enclosed document's end for the zip's own.
        raise AlteredError("The zip has been cut short, or something has been added to its end.")
    members: dict[str, bytes] = {}
    where = "The zip’s directory"
    try:
        with _opened(data) as archive:
            _check_sizes(archive.infolist())
            for entry in archive.infolist():
                where = f"“{entry.filename}”"
                if entry.filename in members:
                    raise AlteredError(f"{where} is in the zip twice.")
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise AlteredError(f"{where} has been repacked.")  # Other methods unpack without a bound.
                with archive.open(entry) as member:
                    members[entry.filename] = member.read(entry.file_size)
    except _BROKEN:
        raise AlteredError(f"{where} is damaged.") from None
    return members


def _opened(data: bytes) -> zipfile.ZipFile:
    if data.count(_CENTRAL) > MOST_ENTRIES:  # Before the directory is parsed.
        raise UserError(f"The record is over the limit of {MOST_ENTRIES:,} entries, so it cannot be checked.")
    return zipfile.ZipFile(io.BytesIO(data))


def _check_sizes(entries: list[zipfile.ZipInfo]) -> None:
    parsed = [each for each in entries if not each.filename.startswith("files/")]
    for counted, limit, what in ((entries, MOST_UNPACKED, ""), (parsed, MOST_HISTORY, " apart from its documents")):
        if sum(each.file_size for each in counted) > limit:
            raise UserError(
                f"The record is over the limit of {limit // MEGABYTE} MB unpacked{what}, so it cannot be checked."
            )
