"""What a review needs from a file format."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

from studio.content import Content, Range


class Hunk(NamedTuple):
    """A stretch of an old text and what stands in its place in the new one."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Signature(NamedTuple):
    author: str
    moment: datetime


@dataclass(frozen=True)
class Edit:
    patch: bytes  # The format's own record of before and after, for `Artifact.replay`.
    hunks: Sequence[Hunk] = ()  # Exactly how positions moved.


class Settled(NamedTuple):
    """Counts of the file's own pieces of markup, of which one change may have several."""

    decided: int
    left: int  # Of kinds that cannot be decided here.


class Artifact(Protocol):
    """An open file. If an edit raises, the artifact may be half changed and must be thrown away."""

    @property
    def content(self) -> Content: ...

    def to_bytes(self) -> bytes: ...

    def replay(self, patch: bytes, *, backwards: bool = False) -> None: ...

    def decide(self, change_ids: Sequence[str], *, accept: bool) -> Edit: ...

    def settle(self, *, accept: bool) -> Settled:
        """Decides every change, with no way back. Much faster than `decide`."""

    def add_comment(self, where: Range, text: str, by: Signature) -> Edit: ...

    def reply(self, thread_id: str, text: str, by: Signature) -> Edit: ...

    def reword_comment(self, comment_id: str, text: str) -> Edit: ...

    def resolve_thread(self, thread_id: str, *, resolved: bool) -> Edit: ...

    def delete_comment(self, comment_id: str) -> Edit: ...


# Takes a file's bytes and its name, for messages. Raises UserError for a file it cannot read.
Opener = Callable[[bytes, str], Artifact]
