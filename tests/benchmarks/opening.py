"""From asking for a file to a painted, usable window, beside a LibreOffice Writer that is already running."""

import subprocess
from itertools import count

from PySide6.QtCore import QEvent, QEventLoop, QObject

from tests.benchmarks import inputs
from tests.benchmarks.measuring import heading, line, medians, ratio, timed
from tests.support.outside_tools import LibreOffice
from ui.app import application
from ui.window import MainWindow
from ui.workbench import Workbench


class Paints(QObject):
    seen = False

    def eventFilter(self, watched, event):
        self.seen = self.seen or event.type() == QEvent.Type.Paint
        return False


def run(folder):
    app, office, numbers = application(), LibreOffice(folder), count()
    window = MainWindow(bench := Workbench(folder / "home"))
    window.desk.view.viewport().installEventFilter(paints := Paints())
    window.show()

    def wait(holds):
        while not holds():
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def ours(data):
        # A file that the store has never seen, so that each run also pays for storing it.
        path = folder / f"{next(numbers)}.docx"
        path.write_bytes(data[:-2] + len(path.name).to_bytes(2, "little") + path.name.encode())
        bench.close_review()
        wait(lambda: not bench.busy)
        app.processEvents()
        paints.seen = False

        def job():
            window.open_file(path)
            wait(lambda: bench.snapshot and paints.seen and not bench.busy)

        seconds = timed(job)
        assert window.desk.changes.cards.count >= 100
        return seconds

    heading("Open to a usable window", "File", "Review Studio", "LibreOffice", "Faster by")
    with subprocess.Popen(office.listening, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        try:
            for name in inputs.SOURCES:
                (path := folder / "peer.docx").write_bytes(data := inputs.marked_up(name))
                mine, theirs = medians(lambda d=data: ours(d), lambda p=path: office.do("time_opening", p))
                line(name, mine, theirs, ratio(theirs, mine))
        finally:
            office.do("leave")
            bench.close()
