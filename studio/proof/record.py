"""What an exported record holds. The fields are its format: change them only with `FORMAT_VERSION`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import PurePath
from typing import Annotated, Literal, NamedTuple, Self, TypeVar

from pydantic import Field, RootModel, TypeAdapter

from studio.files import sha256
from studio.gate.sheet import Sheet
from studio.proof.archive import AlteredError
from studio.records.base import Model, StorageRef
from studio.records.findings import FindingDisposition
from studio.records.packages import ReviewAttestation
from studio.review.events import Heading, Payload, SignedOff
from studio.review.sending_events import Decided
from studio.store.chain import halves, link
from studio.store.store import StoredEvent, hash_of
from studio.wording import when

FORMAT_VERSION = 1
Dispositions = RootModel[tuple[FindingDisposition, ...]]
Kind = TypeVar("Kind", bound=Model | Dispositions)


class Manifest(Model):
    """The last event names it, and it names everything else."""

    format: Literal["review-studio-record"] = "review-studio-record"
    format_version: int = FORMAT_VERSION
    review_id: str
    title: str
    with_private_notes: bool
    contents: dict[str, str]  # The SHA-256 of each member, by name.


class Link(Model):
    """One event. A half that is withheld is given only by its hash."""

    heading: str | None = None
    heading_hash: str
    payload: str | None = None
    payload_hash: str
    hash: str

    @classmethod
    def of(cls, event: StoredEvent, *, with_heading: bool, with_payload: bool) -> Self:
        heading, payload = halves(event.body)
        return cls(
            heading=heading.decode() if with_heading else None,
            heading_hash=sha256(heading),
            payload=payload.decode() if with_payload else None,
            payload_hash=sha256(payload),
            hash=event.hash,
        )

    def line(self) -> bytes:
        return self.canonical() + b"\n"

    def follows(self, previous: str) -> bool:
        given = (self.heading, self.heading_hash), (self.payload, self.payload_hash)
        return self.hash == link(previous, self.heading_hash, self.payload_hash) and all(
            text is None or sha256(text.encode()) == digest for text, digest in given
        )


class Step(NamedTuple):
    hash: str
    heading: Heading | None
    payload: Payload | None

    @classmethod
    def of(cls, given: Link) -> "Step":
        """The halves are the event's JSON cut in two, so each is mended to be read alone."""
        heading = Heading.model_validate_json(given.heading + "}") if given.heading else None
        payload = _payloads().validate_json(given.payload.partition(":")[2][:-1]) if given.payload else None
        return cls(given.hash, heading, payload)


class Act(NamedTuple):
    """A decision or a sign-off."""

    heading: Heading
    payload: Decided | SignedOff
    attestation: ReviewAttestation | None  # A sign-off has none.
    sheet: Sheet | None  # An expiry has none.


@dataclass(frozen=True)
class ReviewRecord:
    """A review, as far as a record discloses it."""

    review_id: str
    title: str
    with_private_notes: bool
    steps: list[Step]
    members: Mapping[str, bytes]

    @property
    def head(self) -> str:
        return self.steps[-1].hash

    @property
    def withheld(self) -> int:
        return sum(step.heading is None for step in self.steps)

    def raw(self, ref: StorageRef) -> bytes:
        if (data := self.members.get(name := record_name(ref))) is None:
            raise AlteredError(f"“{name}” is missing.")
        return data

    def read(self, kind: type[Kind], ref: StorageRef) -> Kind:
        return kind.model_validate_json(self.raw(ref))  # type: ignore[return-value]

    def file_named(self, ref: StorageRef) -> str | None:
        return next((name for name in self.members if name.startswith(file_name(ref, ""))), None)

    def acts(self) -> Iterator[Act]:
        for _, heading, payload in self.steps:
            if heading and isinstance(payload, SignedOff):
                yield Act(heading, payload, None, self.read(Sheet, payload.sheet_ref))
            elif heading and isinstance(payload, Decided):
                attestation = self.read(ReviewAttestation, payload.attestation_ref)
                shown = attestation.shown_summary_ref
                yield Act(heading, payload, attestation, self.read(Sheet, shown) if shown else None)


def record_name(ref: StorageRef) -> str:
    return f"records/{hash_of(ref)}.json"


def file_name(ref: StorageRef, like: str) -> str:
    """With the ending of the name `like`, so that it can be opened."""
    ending = PurePath(like).suffix
    return f"files/{hash_of(ref)}{ending if re.fullmatch('[.][A-Za-z0-9]{1,8}', ending) else ''}"


def when_and_zone(moment: datetime) -> str:
    """A record is read in other places than it was made in."""
    offset = f"{moment.astimezone():%z}" if 1970 < moment.year < 3000 else f"{moment:%z}"
    return f"{when(moment)} UTC" + f"{offset[:3]}:{offset[3:5]}" * bool(offset.strip("+0"))


@cache
def _payloads() -> TypeAdapter[Payload]:
    return TypeAdapter(Annotated[Payload, Field(discriminator="type")])
