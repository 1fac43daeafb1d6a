"""Runs every operation on one worker thread, and hands the window the state that results."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from native.formats import open_artifact
from native.roundtrip.editors import Editor
from native.roundtrip.trips import Outside, Trips
from native.roundtrip.watcher import FolderWatcher
from studio.errors import UserError
from studio.gate.delivery import retry_outboxes
from studio.review.comparing import start_comparison
from studio.review.log import ReviewSummary, list_reviews
from studio.review.review import Review, Snapshot
from studio.settings import Settings
from studio.store.store import Store

Result = TypeVar("Result")


@dataclass
class Opened:
    """The worker thread's own objects for the review on screen."""

    review: Review
    trips: Trips


class Workbench(QObject):
    changed = Signal()  # `snapshot` or `outside` is new. Whatever they show is already on disk.
    told = Signal(str)  # Something for the user to read, most often why a step failed.
    busy_changed = Signal(bool)
    _finished = Signal(object)
    _stirred = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.snapshot: Snapshot | None = None
        self.outside = Outside()
        self.settings = Settings.load(folder)
        self._store = Store(folder)
        self._opened: Opened | None = None
        self._pending = 0
        self._checking = self._closed = False
        self._worker = ThreadPoolExecutor(1, "writer")
        self._watcher: FolderWatcher | None = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._stirred.connect(self.check_outside, Qt.ConnectionType.QueuedConnection)
        self._submit(lambda: retry_outboxes(self._store), quiet=True)

    @property
    def busy(self) -> bool:
        return self._pending > 0

    @property
    def editor(self) -> Editor:
        return Editor(self.settings.editor)

    def close(self) -> None:
        """Waits for what was asked to reach the disk."""
        self._closed = True
        self._worker.shutdown()
        if self._watcher:
            self._watcher.stop()
        self._store.close()

    def list_reviews(self, then: Callable[[list[ReviewSummary]], None]) -> None:
        self._submit(lambda: list_reviews(self._store), then, quiet=True)

    def open_file(self, path: Path) -> None:
        self._open(lambda: Review.open_file(self._store, path, open_artifact, self.settings.name))

    def open_review(self, review_id: str) -> None:
        self._open(lambda: Review.load(self._store, review_id, open_artifact, self.settings.name))

    def open_sample(self) -> None:
        def start() -> Review:
            from native.docx.sample import SAMPLE_NAME, sample_agreement  # python-docx is slow to import.

            return Review.start(self._store, sample_agreement(), SAMPLE_NAME, open_artifact, self.settings.name)

        self._open(start)

    def open_comparison(self, old: Path, new: Path) -> None:
        def start() -> Review:
            review, notices = start_comparison(self._store, old, new, open_artifact, self.settings.name)
            if notices:
                self._finished.emit(partial(self.told.emit, " ".join(notices)))
            return review

        self._open(start)

    def close_review(self) -> None:
        self._submit(partial(setattr, self, "_opened", None))

    def save_settings(self, **changes: str) -> None:
        self.settings = settings = self.settings.model_copy(update=changes)
        self._submit(lambda: settings.save(self.folder), lambda _: self.changed.emit())

    def run(
        self,
        operation: Callable[[Review], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[str], object] | None = None,
    ) -> None:
        self.run_with_trips(lambda review, _: operation(review), then, otherwise)

    def run_with_trips(
        self,
        operation: Callable[[Review, Trips], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[str], object] | None = None,
    ) -> None:
        meant_for = self.snapshot.state.id if self.snapshot else None

        def task() -> Result:
            if self._opened is None or self._opened.review.state.id != meant_for:
                raise UserError("That review is no longer open.")
            self._opened.review.user = self.settings.name
            return operation(self._opened.review, self._opened.trips)

        self._submit(task, then, otherwise)

    def check_outside(self, *, reread: bool = False) -> None:
        if self._checking or not self.snapshot or not self.snapshot.state.trips:
            return
        self._checking = True

        def done(_: object) -> None:
            self._checking = False

        self._submit(lambda: self._opened and self._opened.trips.check(reread=reread), done, done, quiet=True)

    def _open(self, load: Callable[[], Review]) -> None:
        def task() -> None:
            review = load()
            _ = review.content
            self._opened = Opened(review, Trips(review))

        self._submit(task, lambda _: self.check_outside())

    def _submit(
        self,
        task: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[str], object] | None = None,
        *,
        quiet: bool = False,
    ) -> None:
        def work() -> None:
            follow_up: Callable[[], object] | None = None
            try:
                result = task()
                follow_up = partial(then, result) if then else None
            except Exception as error:
                follow_up = partial(otherwise or self.told.emit, _explain(error))
            try:
                shown = self._observe()
            except Exception as error:  # The review can no longer be read back, so it cannot stay open.
                self._opened, shown = None, (None, Outside())
                follow_up = partial(self.told.emit, _explain(error))
            self._finished.emit(partial(self._show, *shown, follow_up, quiet))

        if not self._closed:
            self._count(0 if quiet else 1)
            self._worker.submit(work)

    def _observe(self) -> tuple[Snapshot | None, Outside]:
        if self._opened is None:
            return None, Outside()
        if folders := self._opened.trips.folders():
            self._watcher = self._watcher or FolderWatcher(self._stirred.emit)
            self._watcher.watch(folders)
        return self._opened.review.snapshot(), self._opened.trips.outside

    def _deliver(self, call: Callable[[], None]) -> None:
        if not self._closed:
            call()

    def _show(
        self, snapshot: Snapshot | None, outside: Outside, follow_up: Callable[[], object] | None, quiet: bool
    ) -> None:
        old = self.snapshot
        self._count(0 if quiet else -1)
        if (snapshot and snapshot.state) is not (old and old.state) or outside != self.outside:
            self.snapshot, self.outside = snapshot, outside
            self.changed.emit()
        if follow_up:
            follow_up()

    def _count(self, step: int) -> None:
        was_busy = self.busy
        self._pending += step
        if self.busy != was_busy:
            self.busy_changed.emit(self.busy)


def _explain(error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There was not enough memory for that. Close other programs and try again."
    logging.getLogger(__name__).error("An operation failed", exc_info=error)
    return f"Something went wrong inside the studio ({type(error).__name__}). That step was not done; nothing was lost."
