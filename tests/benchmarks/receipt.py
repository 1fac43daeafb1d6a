"""From a Revisor's draft arriving to its receipt on screen, beside our own comparison of the same two files."""

import random
import time
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QEvent

from studio.records.ports import REVISOR
from tests.benchmarks import inputs
from tests.benchmarks.bench_window import BenchWindow
from tests.benchmarks.measuring import heading, line, medians, timed
from tests.support import gate
from tests.support.documents import redlined
from tests.support.modules import returning
from tests.support.revisors import plot

NAMES = ["22-page contract", "140-page judgment", "221-page contract"]
_numbers = count()


class ReceiptWindow(BenchWindow):
    def __init__(self, home):
        self.cards, self.has_receipt = None, False
        super().__init__(home)
        self.cards = self.desk.receipt.cards
        self.cards.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if self.cards and watched is self.cards.viewport() and event.type() == QEvent.Type.Paint:
            self.has_receipt = self.desk.receipt.draft is not None
        return super().eventFilter(watched, event)


def to_the_receipt(desk, folder, story, ended):
    number = next(_numbers)  # Other bytes each time, or the same review would be reopened.
    (path := folder / f"draft {number}.docx").write_bytes(
        story.data[:-2] + number.to_bytes(2, "little") + b" " * number
    )
    desk.until_repainted(lambda: desk.bench.open_file(path))

    def send(review):
        notes = [gate.note(review, "Put it plainly.", each.passage, "revise") for each in story.literal + story.loose]
        gate.send(review, "revisor", "", REVISOR, note_ids=tuple(notes))

    desk.has_receipt = False
    desk.bench.run(send)
    desk.wait(lambda: desk.has_receipt)
    seconds = time.time() - ended.stat().st_mtime
    desk.rest(0.3)
    return seconds


def run(folder):
    desk = ReceiptWindow(home := folder / "home")
    heading("The receipt", "File", "Edits", "Compare", "Arrival to the painted receipt", "Against compare")
    for name in NAMES:
        story = plot(inputs.source(name), random.Random(1), 20)
        edits = inputs.SOURCES[name][1] // 5
        draft = inputs.with_edits(story.honest_draft, edits, tracked=False)[0]
        module = returning(home, draft)
        with Path(module.command[-1]).open("a") as code:
            code.write(f"\nsys.stdout.flush(); pathlib.Path({str(folder / 'ended')!r}).touch()\n")
        compare, receipt = medians(
            partial(timed, partial(redlined, story.data, draft)),
            partial(to_the_receipt, desk, folder, story, folder / "ended"),
        )
        line(
            name,
            edits + len(story.literal + story.loose + story.ignored),
            compare,
            receipt,
            f"{receipt / compare:.1f}x",
        )
    desk.window.shut_down()
