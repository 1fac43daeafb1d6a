"""How each command's time and memory grow when its input is ten times the size."""

import random
import subprocess
import sys
import time

from tests.benchmarks import inputs
from tests.benchmarks.measuring import heading, line
from tests.support.documents import docx


def measure(*arguments):
    began = time.perf_counter()
    command = [sys.executable, "-m", "legal_review_studio", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        # The peak that the kernel reports at exit would include this process's own, from before the fork.
        peak = 0
        while process.poll() is None:
            with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
                peak = max([peak, *(int(each.split()[1]) for each in status if each.startswith("VmHWM"))])
            time.sleep(0.01)
    assert process.returncode == 0, arguments
    return time.perf_counter() - began, peak / 1024


def prose(seed, paragraphs):
    generator = random.Random(seed)
    vocabulary = [f"word{number}" for number in range(3000)]
    weights = [1 / (rank + 1) for rank in range(3000)]
    return docx(*(" ".join(generator.choices(vocabulary, weights, k=40)) for _ in range(paragraphs)))


def cases(times):
    """By title: the command and its files."""
    contract = inputs.repeated(inputs.source("221-page contract"), times)
    edited, marked = (inputs.with_edits(contract, 1000 * times, tracked=each)[0] for each in (False, True))
    same = ["The same clause appears here again and again."] * 3000 * times
    altered = [each.replace("same", "other") if at % 97 == 0 else each for at, each in enumerate(same)]
    return {
        "compare, 221-page contract": ("compare", contract, edited),
        "compare, unrelated documents": ("compare", prose(1, 2000 * times), prose(2, 2000 * times)),
        "compare, identical paragraphs": ("compare", docx(*same), docx(*altered[7:])),
        **{f"{name}, 221-page contract": (name, marked) for name in ("text", "changes", "accept", "clean")},
    }


def run(folder):
    def once(command, *files):
        paths = [folder / f"{number}.docx" for number in range(len(files))]
        for path, data in zip(paths, files, strict=True):
            path.write_bytes(data)
        return measure(command, *paths, *([] if command in ("text", "changes") else ["-o", folder / "out.docx"]))

    heading("At ten times the size, whole process", "Job", "Usual", "Tenfold", "Time grows", "Memory grows")
    usual, tenfold = cases(1), cases(10)
    for title in usual:
        (small, little), (large, much) = once(*usual[title]), once(*tenfold[title])
        sizes = f"{small:.2f} s, {little:.0f} MB", f"{large:.1f} s, {much:.0f} MB"
        line(title, *sizes, f"{large / small:.1f}x", f"{much / little:.1f}x")
