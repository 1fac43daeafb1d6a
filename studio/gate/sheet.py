"""What the lawyer is shown before a decision. The attestation names it. It quotes no private note."""

from typing import Literal

from studio.layout import ReviewStudioPanel
from studio.records.asking import RoutingCostEstimate
from studio.records.base import Model, StorageRef
from studio.records.notes import RationaleRequirementTrigger
from studio.records.packages import OutputChoice, ReviewFinishPreflight
from studio.records.ports import OutputPort, ReviewTerminalAction
from studio.records.routing import NamedFile

Tone = Literal["stop", "warning", "fine"]


class Link(Model):
    """Where a line leads: a panel or the review's details, and a place in the text if there is one."""

    to: ReviewStudioPanel | Literal["details", "connections", "consent"]
    position: int | None = None
    note_id: str | None = None  # In place of its position, which is private.


class SheetLine(Model):
    tone: Tone
    text: str
    link: Link | None = None


class Leaving(Model):
    port: OutputPort
    to: str
    what: tuple[str, ...]
    left_out: tuple[str, ...]  # Offered, but not sent.
    cost: RoutingCostEstimate | None = None
    about: str = ""  # The cost and the delay in words, and where the data goes.


class Sheet(Model):
    action: ReviewTerminalAction
    log_head: str  # So the attestation covers the whole history, and the sheet holds only until something happens.
    version_number: int
    version_ref: StorageRef
    choice: OutputChoice
    file_hash: str  # Of the bytes that the decision will name.
    companions: tuple[NamedFile, ...]  # A redline and an issues list, named by what they are.
    accepts_pending: int  # How many pending changes those bytes accept.
    leaving: tuple[Leaving, ...]
    lines: tuple[SheetLine, ...]
    reason_needed_for: tuple[RationaleRequirementTrigger, ...]
    has_limitations: bool
    only_signs_off: bool  # Others in the sign-off chain come after.
    preflight: ReviewFinishPreflight

    @property
    def is_stopped(self) -> bool:
        return any(line.tone == "stop" for line in self.lines)


def line(tone: Tone, text: str, to: str = "", position: int | None = None) -> SheetLine:
    place = position if position is not None and 0 <= position < 2**30 else None
    return SheetLine(tone=tone, text=text, link=Link.model_validate({"to": to, "position": place}) if to else None)
