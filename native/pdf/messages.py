"""What the window asks of the page worker, and what it answers. A job's number ties the two together."""

from pathlib import Path
from typing import NamedTuple

from native.pdf.pages import Size, Tile, Words
from studio.typesetting import Printable


class LayOut(NamedTuple):
    """Answered by `LaidOut`, again if the pages had to be mended, and then by `Read`.

    The pages are kept until the job is dropped.
    """

    job: int
    printable: Printable
    markup: bool
    traced: bool


class Export(NamedTuple):
    job: int
    printable: Printable
    markup: bool
    path: Path


class Draw(NamedTuple):
    """Replaces the tiles that the job was still waiting for."""

    job: int
    tiles: list[Tile]


class Drop(NamedTuple):
    job: int


class LaidOut(NamedTuple):
    job: int
    sizes: list[Size]


class Read(NamedTuple):
    job: int
    words: Words | None  # Of a traced layout.
    warning: str


class Drawn(NamedTuple):
    job: int
    tile: Tile
    pixels: bytes


class Exported(NamedTuple):
    job: int
    warning: str


class Failed(NamedTuple):
    job: int
    reason: str


Request = LayOut | Export | Draw | Drop
Reply = LaidOut | Read | Drawn | Exported | Failed
