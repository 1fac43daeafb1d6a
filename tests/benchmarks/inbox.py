"""How the inbox's speed depends on the number of reviews, and how soon it shows another program's submission."""

import random
import subprocess
import sys
import time
from functools import partial

from PySide6.QtCore import QEvent

from native.formats import open_artifact
from studio.gate.callers import Caller, Submission
from studio.records.inputs import SubmissionPolicy
from studio.store.store import Store
from tests.benchmarks.bench_window import BenchWindow
from tests.benchmarks.measuring import heading, line, medians
from tests.support.documents import docx

SIZES = 10, 1000, 10_000
# It says when its submission has been stored.
SUBMITTER = """
import sys, time, legal_review_studio
from pathlib import Path
from native.formats import open_artifact
from studio.gate.callers import Caller, Submission
from studio.store.store import Store
from tests.support.documents import docx
with Store(Path(sys.argv[1])) as store:
    Caller(store, open_artifact, "Pipeline").submit(Submission("Latest.docx", docx("Rent")))
print(time.time())
"""


class InboxWindow(BenchWindow):
    def __init__(self, home):
        self.listed = self.reviews = None  # The arrangement that was last painted.
        super().__init__(home)
        self.reviews = self.window.home.recent
        self.reviews.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if self.reviews and watched is self.reviews.viewport() and event.type() == QEvent.Type.Paint:
            self.listed = self.reviews.arrangement
        return super().eventFilter(watched, event)

    def until_listed(self, action):
        """Seconds from an action to the end of painting a list that was read after it."""
        before, began = self.reviews.arrangement, time.perf_counter()
        action()
        self.wait(lambda: self.listed is self.reviews.arrangement is not before)
        return time.perf_counter() - began

    def close(self):
        self.window.hide()
        self.window.shut_down()
        self.reviews = None
        self._ticks.stop()
        self.app.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # Or later runs would pay for this window.


def fill(home, size):
    data = docx("The rent is due monthly.")
    with Store(home) as store:
        store.query("PRAGMA synchronous = OFF")  # Only the filling is hurried.
        caller = Caller(store, open_artifact, "Pipeline")
        for number in range(size):
            governance = {"matter": f"Matter {number % (size // 10 + 2)}", "privileged": number % 3 == 0}
            policy = SubmissionPolicy.model_validate({"governance": governance})
            caller.submit(Submission(f"Agreement {number}.docx", data, policy=policy))


def new_window(home):
    began, desk = time.perf_counter(), InboxWindow(home)
    desk.until_listed(lambda: None)
    seconds = time.perf_counter() - began
    desk.close()
    return seconds


def in_a_window(job, home):
    desk = InboxWindow(home)
    desk.until_listed(lambda: None)
    desk.rest(0.1)
    seconds = job(desk)
    desk.close()
    return seconds


def coming_back(desk):
    desk.until_repainted(lambda: desk.reviews.activated.emit(0))
    desk.rest(0.1)
    return desk.until_listed(lambda: desk.window.commands.run("home"))


def refreshing(desk):
    return desk.until_listed(desk.window.home.refresh)


def searching(desk):
    return desk.until_listed(lambda: desk.window.home.inbox.search.setText("agreement 7"))


def submission(desk):
    count = desk.reviews.count
    desk.rest(random.uniform(0, 0.25))  # So that it does not always land at the same point between two looks.
    with subprocess.Popen([sys.executable, "-c", SUBMITTER, desk.bench.folder], stdout=subprocess.PIPE) as process:
        desk.wait(lambda: len(desk.listed.reviews) > count or process.poll())
        shown = time.time()
        assert desk.reviews.entry(0).title == "Latest"
        return shown - float(process.stdout.readline())


def run(folder):
    homes = [folder / f"home{size}" for size in SIZES]
    for home, size in zip(homes, SIZES, strict=True):
        fill(home, size)
    jobs = {
        "A new window, to the painted inbox": new_window,
        "From a review back to the inbox": partial(in_a_window, coming_back),
        "Reading and painting the list alone": partial(in_a_window, refreshing),
        "A search": partial(in_a_window, searching),
        "From another process’s submission to its card": partial(in_a_window, submission),
    }
    heading("The inbox", "Job", *(f"{size:,} reviews" for size in SIZES), "1,000 against 10")
    for name, job in jobs.items():
        seconds = medians(*(partial(job, home) for home in homes), runs=15)
        line(name, *seconds, f"{seconds[1] / seconds[0]:.1f}x")
