"""How quickly the real window answers, in a long and heavily marked-up contract and in one ten times as long."""

import random
import statistics
import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.benchmarks import inputs
from tests.benchmarks.bench_window import BenchWindow
from tests.benchmarks.measuring import heading, line
from ui import exports, trip_actions

SENTENCE = " provided that the Supplier gives thirty days notice"


def percentile(seconds):
    return statistics.quantiles(seconds, n=20)[-1]


def answers(desk):
    """By action, the seconds that each of many took."""
    generator, view, run = random.Random(7), desk.view, desk.window.commands.run
    found = {name: [] for name in ("Keystroke", "Enter", "Scroll frame", "Accept", "Reject", "Comment", "Undo")}

    def go_somewhere():
        content = desk.window.context.content
        paragraph = generator.choice(
            [
                each
                for each in generator.sample(content.paragraphs, 60)
                if len(each.text) > 80 and not each.source.scan.fields
            ]
        )
        view.select(*[paragraph.start + paragraph.text.index(" ", 20)] * 2)
        view.show_position(view.caret)
        desk.rest(0.35)

    def press(name, key):
        found[name].append(desk.until_repainted(lambda: QTest.keyClick(view, key)))
        desk.rest(0.06)  # A quick typist.

    for _ in range(8):
        go_somewhere()
        for key in [*SENTENCE, *[Qt.Key.Key_Backspace] * 4]:
            press("Keystroke", key)
        for _ in range(3):
            press("Enter", Qt.Key.Key_Return)
    for _ in range(6):
        go_somewhere()
        for _ in range(60):
            began, desk.painted = time.perf_counter(), None
            view.verticalScrollBar().setValue(view.verticalScrollBar().value() + 96)  # One notch of the wheel.
            desk.wait(lambda: desk.painted)
            found["Scroll frame"].append(time.perf_counter() - began)
    for _ in range(4):
        go_somewhere()
        run("next_change")
        for name in ("Accept", "Reject") * 8:
            desk.rest(0.1)
            found[name].append(desk.until_repainted(lambda name=name: run(name.lower())))
        for _ in range(8):
            desk.rest(0.1)
            found["Undo"].append(desk.until_repainted(lambda: run("undo")))
    composer = desk.desk.comments.composer
    for _ in range(30):
        go_somewhere()
        view.select(view.caret, view.caret + 12)
        run("comment")
        composer.shared.click()
        composer.text.setPlainText("Please explain.")
        desk.rest(0.05)
        found["Comment"].append(desk.until_repainted(composer.submit.click))
    return found


def stalls(desk, folder):
    context, views, run = desk.window.context, desk.desk.views, desk.window.commands.run
    theirs, saved = folder / "theirs.docx", folder / "saved.pdf"
    theirs.write_bytes(inputs.with_edits(inputs.busy_contract(), 300, tracked=False)[0])
    (path := folder / "fresh.docx").write_bytes(inputs.busy_contract())
    jobs = {
        "Open": (lambda: desk.bench.open_file(path), lambda: True),
        "Import the other side’s version": (
            lambda: trip_actions.import_file(context, theirs, context.state.current),
            lambda: True,
        ),
        "Compare two versions": (lambda: run("show_compare"), lambda: views.comparison.result),
        "Side by side": (lambda: views.comparison.side_by_side.click(), lambda: views.comparison.left.flow),
        "Lay out pages": (lambda: run("show_pages"), lambda: views.pages.view.words),
        "Export as PDF": (lambda: exports.export_pdf(context, views, saved), saved.exists),
        "Export the issues list": (lambda: exports.export_issues(context, folder / "issues.docx"), lambda: True),
    }
    heading("Long jobs on the 221-page contract", "Job", "Takes", "Longest stall of the window")
    for title, job in jobs.items():
        took, stall = desk.longest_stall(*job)
        line(title, f"{took:.1f} s", f"{stall * 1000:.0f} ms")


def run(folder):
    desk, results = BenchWindow(folder / "home"), []
    for times in (1, 10):
        (path := folder / f"contract{times}.docx").write_bytes(inputs.busy_contract(times))
        desk.until_repainted(lambda path=path: desk.bench.open_file(path))
        assert (len(desk.painted.changes), len(desk.painted.threads)) >= (1900 * times, 500 * times)
        results.append(answers(desk))
    heading("From the action to the painted result, 95th percentile", "Action", "221 pages", "Ten times that", "Grows")
    for name in results[0]:
        usual, tenfold = (percentile(each[name]) for each in results)
        line(name, f"{usual * 1000:.0f} ms", f"{tenfold * 1000:.0f} ms", f"{tenfold / usual:.1f}x")
    desk.bench.close_review()
    desk.rest(0.5)
    stalls(desk, folder)
    desk.window.shut_down()
