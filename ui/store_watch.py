"""Looks out for what other windows and programs have written, and for reminders and deadlines that have come."""

import contextlib
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from native.formats import open_artifact
from studio.errors import UserError
from studio.store import listings
from studio.store.store import Store
from ui.worker import Worker

_WRITES_MILLISECONDS, _DEADLINES_MILLISECONDS = 250, 5000


class StoreWatch(QObject):
    """A look stores no keystrokes and shows nothing, so it stays out of the way of typing."""

    written = Signal()
    due = Signal()

    def __init__(self, store: Store, worker: Worker) -> None:
        super().__init__(worker)
        self._store, self._worker = store, worker
        self._stamp = store.stamp()
        self._looking: set[Callable[[], bool]] = set()  # So that looks do not pile up behind a long job.
        for interval, look in (
            (_WRITES_MILLISECONDS, self.look_for_writes),
            (_DEADLINES_MILLISECONDS, self.look_for_deadlines),
        ):
            timer = QTimer(self, interval=interval)
            timer.timeout.connect(look)
            timer.start()

    def look_for_writes(self) -> None:
        self._look(self._is_written, self.written.emit)

    def look_for_deadlines(self) -> None:
        self._look(self._is_due, self.due.emit)

    def _is_written(self) -> bool:
        before, self._stamp = self._stamp, self._store.stamp()
        return before != self._stamp

    def _is_due(self) -> bool:
        return bool(listings.due_by(self._store, time.time()))

    def _look(self, holds: Callable[[], bool], then: Callable[[], object]) -> None:
        def look() -> None:
            self._looking.discard(holds)
            with contextlib.suppress(UserError):  # The next real operation says what is wrong with the store.
                if holds():
                    self._worker.hand_back(then)

        if holds not in self._looking:
            self._looking.add(holds)
            self._worker.put(look)


def act_on_deadlines(store: Store) -> list[str]:
    from studio.gate.expiry import sweep  # Left out of starting up.

    return sweep(store, open_artifact)


def resume_deliveries(store: Store) -> None:
    if listings.owing(store):
        from studio.gate.delivery import retry_outboxes  # Left out of starting up.

        retry_outboxes(store)
