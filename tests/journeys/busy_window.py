"""Works the real window until it is killed, printing the number of each event as the window shows it."""

import random
import sys
from pathlib import Path

from PySide6.QtCore import QTimer

from studio import settings
from studio.anchors import anchor_at
from studio.review import editing, notes
from tests.support import gate
from ui.app import application
from ui.window import MainWindow
from ui.workbench import Workbench


def main(source, seed):
    app, generator = application(), random.Random(seed)
    bench = Workbench(settings.home())
    window = MainWindow(bench)
    window.show()
    bench.changed.connect(lambda: print(bench.snapshot.state.sequence, len(bench.snapshot.content.text), flush=True))
    window.open_file(source)

    def approve(review):
        out = source.with_name(f"approved-{review.state.sequence}.docx")
        gate.approve(review, out)

    def act():
        if bench.busy or not bench.snapshot:
            return
        start = bench.snapshot.content.body.start
        anchor = anchor_at(bench.snapshot.content, (start, start + 6))
        choice = (
            "reopen"
            if bench.snapshot.state.sealed
            else generator.choice(["accept", "reject", "undo", "checkpoint", 1, 2, 3])
        )
        if isinstance(choice, str):
            window.commands.run("next_change")
            window.commands.run(choice)
        else:
            writers = [lambda r: notes.add_note(r, anchor, "Note"), lambda r: editing.add_comment(r, anchor, "Comment")]
            bench.run([*writers, approve][choice - 1])

    timer = QTimer(interval=0)
    timer.timeout.connect(act)
    timer.start()
    app.exec()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
