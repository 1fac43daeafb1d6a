"""What the parts of the desk share: which document is on screen, and what may be done to it."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from studio.content import Content
from studio.review.review import Snapshot
from studio.review.state import ReviewState, Version
from surfaces.document.view import DocumentView
from surfaces.palette import AuthorColours
from ui.commands import Commands
from ui.workbench import Workbench


@dataclass(frozen=True)
class Viewing:
    version: Version
    content: Content


class Context(QObject):
    changed = Signal()
    said = Signal(str)  # A passing message for the status line.

    def __init__(self, bench: Workbench, commands: Commands) -> None:
        super().__init__()
        self.bench, self.commands = bench, commands
        self.colours = AuthorColours()
        self.view = DocumentView(self.colours)
        self.viewing: Viewing | None = None  # An earlier version, read-only.

    @property
    def snapshot(self) -> Snapshot:
        assert self.bench.snapshot is not None
        return self.bench.snapshot

    @property
    def state(self) -> ReviewState:
        return self.snapshot.state

    @property
    def content(self) -> Content:
        return self.viewing.content if self.viewing else self.snapshot.content

    @property
    def folder(self) -> str:
        """Where the original came from, for file dialogs to start in."""
        source = self.state.opened.source_path
        return str(Path(source).parent) if source else ""

    def is_open(self) -> bool:
        return self.bench.snapshot is not None

    def is_undecided(self) -> bool:
        return self.is_open() and not self.state.sealed

    def can_annotate(self) -> bool:
        return self.is_undecided() and self.viewing is None

    def can_edit(self) -> bool:
        return self.can_annotate() and self.state.open_trip is None

    def view_version(self, version: Version | None) -> None:
        """None returns to the current document."""

        def show(content: Content | None) -> None:
            self.viewing = Viewing(version, content) if version and content else None
            self.changed.emit()

        if version:
            self.bench.run(lambda review: review.open_version(version).content, show)
        elif self.viewing:
            show(None)
