"""Comparing, accepting and listing changes, beside jubarte-redlines and python-redlines' Docxodus engine."""

import subprocess
import sys
from functools import partial

import jubarte_redlines
from jubarte_redlines import _native as jubarte
from python_redlines import DocxodusEngine

from tests.benchmarks import inputs
from tests.benchmarks.measuring import heading, line, medians, ratio, timed
from tests.support.documents import read, settled

NAMES = ["140-page judgment", "221-page contract"]


def compare_command(old, new, out):
    subprocess.run(
        [sys.executable, "-m", "legal_review_studio", "compare", old, new, "-o", out], check=True, capture_output=True
    )


def marked(redline, really):
    """Characters marked for each one really edited, and the number of formatting changes, which none was."""
    changes = read(redline).content.changes
    size = sum(len(each.before) + len(each.after) for each in changes)
    return f"{size / really:.2f}, {sum(not (each.before or each.after) for each in changes)} strays"


def run(folder):
    old, new, out = (folder / f"{name}.docx" for name in ("old", "new", "out"))
    quality = []
    heading(
        "Compare", "File", "Review Studio, whole process", "jubarte, call alone", "Docxodus, call alone", "Faster by"
    )
    for name in NAMES:
        before = inputs.source(name)
        after, really = inputs.with_edits(before, inputs.SOURCES[name][1], tracked=False)
        old.write_bytes(before)
        new.write_bytes(after)
        results = {}

        def peer(key, job, results=results):
            return timed(lambda: results.update({key: job()}))

        ours, *theirs = medians(
            partial(timed, partial(compare_command, old, new, out)),
            partial(peer, "jubarte", partial(jubarte_redlines.compare_documents, before, after)),
            partial(peer, "docxodus", lambda a=before, b=after: DocxodusEngine().run_redline("Peer", a, b)[0]),
            runs=1,
        )
        line(name, ours, *theirs, ratio(min(theirs), ours))
        quality.append((name, *(marked(each, really) for each in (out.read_bytes(), *results.values()))))

    heading("Text marked for each character really edited", "File", "Review Studio", "jubarte", "Docxodus")
    for cells in quality:
        line(*cells)

    jobs = {
        "Accept all and save": (partial(settled, accept=True), jubarte_redlines.accept_revisions),
        "List changes": (lambda data: read(data).content.changes, jubarte.list_changes_json),
    }
    for title, pair in jobs.items():
        heading(f"{title}, in process", "File", "Review Studio", "jubarte", "Faster by")
        for name in NAMES:
            data = inputs.marked_up(name)
            ours, theirs = medians(*(partial(timed, partial(job, data)) for job in pair))
            line(name, ours, theirs, ratio(theirs, ours))
