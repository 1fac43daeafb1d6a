"""From starting the program to its first document on screen, and its peak memory, beside LibreOffice Writer."""

import os
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median

from tests.benchmarks import inputs
from tests.benchmarks.measuring import heading, line, ratio
from tests.support.outside_tools import LibreOffice

# The real command, which also says when it has painted a document.
WATCHED = """
import sys, time, legal_review_studio
from PySide6.QtCore import QTimer
from surfaces.document.canvas import Canvas
paint, said = Canvas._paint_paper, []
def watched(*arguments):
    paint(*arguments)
    if not said:
        said.append(QTimer.singleShot(0, lambda: print(time.time(), flush=True)))
Canvas._paint_paper = watched
sys.exit(legal_review_studio.main())
"""
SETTLING_SECONDS = 3  # Writer goes on laying pages out after its window is up.


def peak_megabytes(process):
    """Of a process and those that it started."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    children = [
        each for task in Path(f"/proc/{process}/task").iterdir() for each in (task / "children").read_text().split()
    ]
    return sum(int(each.split()[1]) for each in lines if each.startswith("VmHWM")) / 1024 + sum(
        map(peak_megabytes, children)
    )


def run(folder):
    office, numbers = LibreOffice(folder), count()

    def ours(path):
        environment, began = os.environ | {"REVIEW_STUDIO_HOME": str(folder / f"home{next(numbers)}")}, time.time()
        with subprocess.Popen(
            [sys.executable, "-c", WATCHED, path], stdout=subprocess.PIPE, env=environment
        ) as process:
            seconds = float(process.stdout.readline()) - began
            time.sleep(SETTLING_SECONDS)
            peak = peak_megabytes(process.pid)
            process.kill()
        return seconds, peak

    def theirs(path):
        began = time.time()
        with subprocess.Popen(
            [*office.listening, "--writer", path], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as process:
            seconds = office.do("ready_at") - began
            time.sleep(SETTLING_SECONDS)
            peak = peak_megabytes(process.pid)
            office.do("leave")
        return seconds, peak

    files = {name: inputs.marked_up(name) for name in ("22-page contract", "140-page judgment")}
    files["221-page contract, 2,000 changes, 500 comments"] = inputs.busy_contract()
    heading(
        "Cold start to the first document",
        "File",
        "Review Studio",
        "LibreOffice",
        "Faster by",
        "Peak memory, ours",
        "LibreOffice’s",
    )
    for name, data in files.items():
        (path := folder / "first.docx").write_bytes(data)
        rounds = [(*ours(path), *theirs(path)) for _ in range(4)][1:]  # The first makes LibreOffice's profile.
        mine, my_peak, other, other_peak = map(median, zip(*rounds, strict=True))
        line(name, mine, other, ratio(other, mine), f"{my_peak:.0f} MB", f"{other_peak:.0f} MB")
