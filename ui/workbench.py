"""Runs every operation on one worker thread, and hands the window the state that results."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from native.formats import open_artifact
from native.roundtrip.editors import Editor
from native.roundtrip.trips import Outside, Trips
from studio.collection import collect_everything, sparing_collection
from studio.errors import UserError
from studio.records.base import StorageRef
from studio.review import typing
from studio.review.base_check import changed_original
from studio.review.comparing import start_comparison
from studio.review.review import Origin, Review, Snapshot
from studio.review.summary import ReviewSummary, list_reviews
from studio.review.versions import checkpoint
from studio.settings import Settings
from studio.store import listings
from studio.store.store import Store

if TYPE_CHECKING:
    from native.roundtrip.watcher import FolderWatcher

Result = TypeVar("Result")

# Milliseconds. Keystrokes are stored at the first pause, or at the latest by the deadline.
_PAUSE, _DEADLINE, _IDLE = 250, 1500, 60_000
_LOOK, _DEADLINES = 250, 5000  # How often to look for what other programs have written, and for what is due.
_LONG_JOURNAL = 100
_CLAIMING = threading.Lock()


@dataclass
class Opened:
    """The worker thread's own objects for the review on screen."""

    review: Review
    trips: Trips
    original: StorageRef | None  # What its source file has become, if that has changed.

    def unseen_original(self) -> Path | None:
        state = self.review.state
        is_unseen = self.original and all(each.ref != self.original for each in state.versions)
        return Path(state.opened.source_path) if is_unseen else None


class Workbench(QObject):
    changed = Signal()  # `snapshot` or `outside` is new. Whatever they show is already on disk.
    told = Signal(str)  # Something for the user to read, most often why a step failed.
    busy_changed = Signal(bool)
    open_elsewhere = Signal(object)  # The workbench that already has the review that was asked for.
    settings_saved = Signal()
    store_changed = Signal()  # By another window or program, or by a deadline.
    fell_due = Signal(list)  # The titles of the reviews whose reminder or deadline has come.
    _finished = Signal(object)
    _stirred = Signal()

    def __init__(self, folder: Path, siblings: list["Workbench"] | None = None) -> None:
        super().__init__()
        self._siblings = [] if siblings is None else siblings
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
        self._pause, self._deadline, self._idle = (
            QTimer(self, singleShot=True, interval=each) for each in (_PAUSE, _DEADLINE, _IDLE)
        )
        for timer in (self._pause, self._deadline):
            timer.timeout.connect(lambda: self._submit(lambda: None, quiet=True))
        self._idle.timeout.connect(lambda: self._submit(self._checkpoint_if_long, quiet=True))
        self._stamp = self._announced = self._store.stamp()
        self._is_looking = False
        for interval, look in ((_LOOK, self._look_at_store), (_DEADLINES, self._look_for_deadlines)):
            timer = QTimer(self, interval=interval)
            timer.timeout.connect(look)
            timer.start()
        if not self._siblings:
            self._submit(self._resume_deliveries, quiet=True)
            self._look_for_deadlines()
        self._siblings.append(self)

    @property
    def busy(self) -> bool:
        return self._pending > 0

    @property
    def editor(self) -> Editor:
        return Editor(self.settings.editor)

    def close(self) -> None:
        """Waits for what was asked to reach the disk."""
        if self._closed:
            return
        self._submit(lambda: None, quiet=True)
        self._closed = True
        self._worker.shutdown()
        self._siblings.remove(self)
        self._opened = None
        if self._watcher:
            self._watcher.stop()
        self._store.close()

    def sibling(self) -> "Workbench":
        """For another window."""
        bench = Workbench(self.folder, self._siblings)
        bench.settings = self.settings
        return bench

    def list_reviews(self, then: Callable[[list[ReviewSummary]], None]) -> None:
        self._submit(lambda: list_reviews(self._store), then, quiet=True)

    def open_file(self, path: Path) -> None:
        self._open(lambda: Review.open_file(self._store, path, open_artifact, self.settings.name))

    def open_review(self, review_id: str) -> None:
        self._open(lambda: Review.load(self._store, review_id, open_artifact, self.settings.name))

    def open_sample(self) -> None:
        def start() -> Review:
            from native.docx.sample import SAMPLE_NAME, sample_agreement  # python-docx is slow to import.

            return Review.start(self._store, sample_agreement(), Origin(SAMPLE_NAME), open_artifact, self.settings.name)

        self._open(start)

    def open_comparison(
        self, old: Path, new: Path, then: Callable[[], object], otherwise: Callable[[str], object]
    ) -> None:
        def start() -> Review:
            review, notices = start_comparison(self._store, old, new, open_artifact, self.settings.name)
            self._finished.emit(then)
            if notices:
                self._finished.emit(partial(self.told.emit, " ".join(notices)))
            return review

        self._open(start, otherwise)

    def close_review(self) -> None:
        self._submit(partial(setattr, self, "_opened", None), lambda _: collect_everything())

    def save_settings(self, **changes: object) -> None:
        settings = self.settings.model_copy(update=changes)
        for bench in self._siblings:
            bench.settings = settings
            bench.settings_saved.emit()
        self._submit(lambda: settings.save(self.folder), lambda _: self.changed.emit())

    def run(
        self,
        operation: Callable[[Review], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[str], object] | None = None,
        *,
        is_keystroke: bool = False,
    ) -> None:
        """Any other operation first stores the keystrokes before it."""
        self.run_with_trips(lambda review, _: operation(review), then, otherwise, is_keystroke=is_keystroke)

    def run_alone(
        self,
        task: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[str], object] | None = None,
    ) -> None:
        """For work that needs no review to be open."""
        self._submit(task, then, otherwise)

    def with_store(
        self,
        task: Callable[[Store], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[str], object] | None = None,
    ) -> None:
        self._submit(lambda: task(self._store), then, otherwise)

    def run_with_trips(
        self,
        operation: Callable[[Review, Trips], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[str], object] | None = None,
        *,
        is_keystroke: bool = False,
    ) -> None:
        meant_for = self.snapshot.state.id if self.snapshot else None

        def task() -> Result:
            if self._opened is None or self._opened.review.state.id != meant_for:
                raise UserError("That review is no longer open.")
            self._opened.review.user = self.settings.name
            return operation(self._opened.review, self._opened.trips)

        self._submit(task, then, otherwise, is_keystroke=is_keystroke)

    def check_outside(self, *, reread: bool = False) -> None:
        if self._checking or not self.snapshot or not self.snapshot.state.trips:
            return
        self._checking = True

        def done(_: object) -> None:
            self._checking = False

        self._submit(lambda: self._opened and self._opened.trips.check(reread=reread), done, done, quiet=True)

    def _open(self, load: Callable[[], Review], otherwise: Callable[[str], object] | None = None) -> None:
        def task() -> Workbench | None:
            review = load()
            _ = review.content
            with _CLAIMING:
                others = (each for each in self._siblings if each is not self and each._opened)
                if owner := next(
                    (each for each in others if each._opened and each._opened.review.log.id == review.log.id), None
                ):
                    return owner
                self._opened = Opened(review, Trips(review), changed_original(review.log))
            return None

        self._submit(task, lambda owner: self.open_elsewhere.emit(owner) if owner else self.check_outside(), otherwise)

    def _look_at_store(self) -> None:
        """It stays out of the way of typing unless there is something to take in."""

        def look() -> None:
            with contextlib.suppress(UserError):
                if (stamp := self._store.stamp()) != self._announced:
                    self._announced = stamp
                    self._finished.emit(
                        partial(self._submit, lambda: None, lambda _: self.store_changed.emit(), quiet=True)
                    )
            self._is_looking = False

        if not (self._is_looking or self._closed):
            self._is_looking = True
            self._worker.submit(look)

    def _look_for_deadlines(self) -> None:
        def act() -> list[str]:
            from studio.gate.expiry import sweep  # Left out of starting up.

            self._stamp = -1  # What this connection writes does not change the stamp.
            titles = sweep(self._store, open_artifact)
            self._catch_up()
            return titles

        def tell(titles: list[str]) -> None:
            if titles:
                self.store_changed.emit()
                self.fell_due.emit(titles)

        def look() -> None:
            with contextlib.suppress(UserError):
                if listings.due_by(self._store, time.time()):
                    self._finished.emit(partial(self._submit, act, tell, quiet=True))

        if not self._closed:
            self._worker.submit(look)

    def _resume_deliveries(self) -> None:
        if listings.owing(self._store):
            from studio.gate.delivery import retry_outboxes  # Left out of starting up.

            retry_outboxes(self._store)

    def _catch_up(self) -> None:
        if self._opened and (stamp := self._store.stamp()) != self._stamp:
            if self._store.head(self._opened.review.log.id) is None:
                self._opened = None
                raise UserError("This review has been deleted in another window.")
            self._stamp = stamp
            self._opened.review.catch_up()

    def _checkpoint_if_long(self) -> None:
        """A long journal is slow to replay when the review is next opened."""
        if self._opened and len((review := self._opened.review).state.journal) >= _LONG_JOURNAL:
            checkpoint(review, "auto_idle_checkpoint")

    def _submit(
        self,
        task: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: Callable[[str], object] | None = None,
        *,
        quiet: bool = False,
        is_keystroke: bool = False,
    ) -> None:
        @sparing_collection()
        def work() -> None:
            follow_up: Callable[[], object] | None = None
            try:
                self._catch_up()
                if self._opened and not is_keystroke:
                    typing.commit(self._opened.review)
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
            if is_keystroke:
                self._pause.start()
                if not self._deadline.isActive():
                    self._deadline.start()
            else:
                self._pause.stop()
                self._deadline.stop()

    def _observe(self) -> tuple[Snapshot | None, Outside]:
        if self._opened is None:
            return None, Outside()
        if folders := self._opened.trips.folders():
            from native.roundtrip.watcher import FolderWatcher  # Left out of starting up.

            self._watcher = self._watcher or FolderWatcher(self._stirred.emit)
            self._watcher.watch(folders)
        return self._opened.review.snapshot(), replace(
            self._opened.trips.outside, changed_original=self._opened.unseen_original()
        )

    def _deliver(self, call: Callable[[], None]) -> None:
        if not self._closed:
            call()

    def _show(
        self, snapshot: Snapshot | None, outside: Outside, follow_up: Callable[[], object] | None, quiet: bool
    ) -> None:
        old = self.snapshot
        self._count(0 if quiet else -1)
        is_same = (
            snapshot.state is old.state and snapshot.content is old.content if snapshot and old else snapshot is old
        )
        if not is_same or outside != self.outside:
            self.snapshot, self.outside = snapshot, outside
            self._idle.start()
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
