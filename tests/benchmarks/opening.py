"""From asking for a file to a painted, usable window, beside a LibreOffice Writer that is already running."""

import subprocess
from itertools import count

from tests.benchmarks import inputs
from tests.benchmarks.bench_window import BenchWindow
from tests.benchmarks.measuring import heading, line, medians, ratio
from tests.support.outside_tools import LibreOffice


def run(folder):
    desk, office, numbers = BenchWindow(folder / "home"), LibreOffice(folder), count()

    def ours(data):
        # A file that the store has never seen, so that each run also pays for storing it.
        path = folder / f"{next(numbers)}.docx"
        path.write_bytes(data[:-2] + len(path.name).to_bytes(2, "little") + path.name.encode())
        desk.bench.close_review()
        desk.rest(0.2)
        seconds = desk.until_repainted(lambda: desk.window.open_file(path))
        assert desk.desk.changes.cards.count >= 100
        return seconds

    files = {name: inputs.marked_up(name) for name in inputs.SOURCES}
    files["221-page contract, 2,000 changes, 500 comments"] = inputs.busy_contract()
    heading("Open to a usable window", "File", "Review Studio", "LibreOffice", "Faster by")
    with subprocess.Popen(office.listening, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        try:
            for name, data in files.items():
                (path := folder / "peer.docx").write_bytes(data)
                mine, theirs = medians(lambda d=data: ours(d), lambda p=path: office.do("time_opening", p))
                line(name, mine, theirs, ratio(theirs, mine))
        finally:
            office.do("leave")
            desk.window.shut_down()
